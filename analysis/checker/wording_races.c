// Puts races into words.
#include "analysis/checker/phrases.h"

#include "support/arith.h"

static bool has_barrier_between(const Program *program, uint32_t first, uint32_t last,
                                bool among_lanes) {
    if (program_function_at(program, first) != program_function_at(program, last))
        return false;
    for (uint32_t at = first; at < last; at++) {
        Opcode opcode = program->code.items[at].opcode;
        if (opcode == OP_BARRIER || (among_lanes && opcode == OP_BARRIER_WARP))
            return true;
    }
    return false;
}

// Whether a branch after both instructions goes back to before both.
static bool are_in_a_loop(const Program *program, uint32_t first, uint32_t last) {
    uint32_t end = program->functions.items[program_function_at(program, last)].end;
    for (uint32_t at = last; at < end; at++) {
        const Instruction *instruction = &program->code.items[at];
        for (size_t i = 0; i < instruction_operand_count(instruction); i++) {
            const Operand *operand = instruction_operand(instruction, i);
            if (operand->kind == OPERAND_LABEL && operand->index <= first)
                return true;
        }
    }
    return false;
}

// The other instruction should come first: in the text, or from one turn of a loop to the next.
static const char *race_hint(const RunnerCheck *check, const Finding *finding, bool round_loop) {
    const Sighting *found = &finding->found, *earlier = &finding->earlier;
    if (found->block != earlier->block)
        return "no barrier orders different blocks: use atomics, a fence and then an atomic that "
               "the other block's atomic sees, or two launches";
    if (found->moment.instructions == earlier->moment.instructions)
        return "give each lane an element of its own, let only one store, or use an atomic";
    if (finding->instruction == finding->other_instruction)
        return "give each thread an element of its own, let only one store, or use an atomic";
    return FINDING_TEXT(check, "a %s after %s and before %s%s would order them",
                        found->warp == earlier->warp ? "barrier.warp" : "barrier",
                        place_name(check, finding, finding->other_instruction),
                        round_loop ? "the loop comes back to " : "",
                        place_name(check, finding, finding->instruction));
}

static bool is_load_and_atomic(const Program *program, uint32_t load, uint32_t atomic) {
    return instruction_has(&program->code.items[load], FLAG_READS) &&
           !instruction_has(&program->code.items[load], FLAG_WRITES) &&
           instruction_has(&program->code.items[atomic], FLAG_READS | FLAG_WRITES);
}

static void describe_race(RunnerCheck *check, Record *record, const Conflict *conflict) {
    Event now = event_now(check, EVENT_PLAIN, 0), then = conflict->earlier;
    record->reach = conflict->reach;
    record->rank = present_rank(check);
    // Which of the two ran first is luck, so the program's text decides which it is listed under.
    const Program *program = check->program;
    uint32_t first = (uint32_t)min_u64(now.instruction, then.instruction);
    uint32_t last = (uint32_t)max_u64(now.instruction, then.instruction);
    bool round_loop = has_barrier_between(program, first, last, conflict->reach == SAME_WARP) &&
                      are_in_a_loop(program, first, last);
    Finding *finding = &record->finding;
    place_finding(check, finding, round_loop ? first : last, round_loop ? last : first);

    const char *element = element_name(check, conflict->address);
    finding->found =
        sighting(check, now, conflict->lane, "the %s is", access_name(check, now.instruction));
    finding->earlier =
        sighting(check, then, conflict->earlier_lane, "the %s%s is", first == last ? "other " : "",
                 access_name(check, then.instruction));
    finding->hint = race_hint(check, finding, round_loop);
    static const char *const others[] = {
        [SAME_WARP] = "lane", [SAME_BLOCK] = "warp", [OTHER_BLOCK] = "block"};
    if (conflict->reach == SAME_WARP && now.time == then.time)
        finding->message =
            FINDING_TEXT(check, "lanes of this store write different values to %s", element);
    else
        finding->message =
            FINDING_TEXT(check, "nothing orders this %s of %s and another %s's %s at %s",
                         access_name(check, finding->instruction), element, others[conflict->reach],
                         access_name(check, finding->other_instruction),
                         place_name(check, finding, finding->other_instruction));
}

bool found_race(RunnerCheck *check, const Conflict *conflict) {
    uint32_t now = check->issue->op->index, then = conflict->earlier.instruction;
    uint32_t load = is_load_and_atomic(check->program, now, then)   ? now
                    : is_load_and_atomic(check->program, then, now) ? then
                                                                    : NO_INDEX;
    if (findings_is_guess(check->findings, load))
        return false;
    Record *record = findings_record(check->findings, FINDING_RACE, now, then, load);
    count_in(check, record, count_lanes(conflict->lanes));
    if (!record->finding.message || conflict->reach > record->reach)
        describe_race(check, record, conflict);
    return true;
}
