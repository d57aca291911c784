// Puts the first of each finding into words.
#include "vm/check/wording.h"

#include "support/arith.h"
#include "support/demangle.h"
#include "vm/check/convention.h"
#include "vm/describe.h"

// A fast run has no cycles, but on one thread it would take the blocks in turn.
static uint64_t present_rank(const CoreCheck *check) {
    const Block *block = check->warp->warp->block;
    return check->launch->timed ? block->core->cycle : block->index;
}

// A new one has no message yet, and the caller must describe it.
static Record *count_in(const CoreCheck *check, Record *record, uint64_t count) {
    if (record->finding.count == 0)
        record->rank = present_rank(check);
    record->finding.count += count;
    return record;
}

static Record *count_finding(CoreCheck *check, FindingKind kind, uint32_t one, uint32_t other) {
    return count_in(check, findings_record(check->findings, kind, one, other, NO_INDEX), 1);
}

static void place_finding(const CoreCheck *check, Finding *finding, uint32_t instruction,
                          uint32_t other) {
    Position position = program_user_line(check->program, instruction).assembly;
    finding->instruction = instruction;
    finding->other_instruction = other;
    finding->file = position.file ? check->program->files.items[position.file - 1]->name : "";
    finding->line = position.line;
}

// Names an instruction, as briefly as it can be for someone who is looking at the finding's line.
static const char *place_name(const CoreCheck *check, const Finding *finding,
                              uint32_t instruction) {
    const Program *program = check->program;
    Line line = program_user_line(program, instruction);
    Text text = {.pool = check->pool};
    if (!finding->line ||
        line.assembly.file != program_user_line(program, finding->instruction).assembly.file) {
        describe_instruction(program, instruction, &text);
        return text_string(&text);
    }
    text_printf(&text, "line %u", line.assembly.line);
    if (line.origin.file)
        text_printf(&text, " (%s:%u)", program->files.items[line.origin.file - 1]->name,
                    line.origin.line);
    return text_string(&text);
}

static const char *element_name(const CoreCheck *check, uint32_t address) {
    Text text = {.pool = check->pool};
    describe_address(check->launch->state, address, &text);
    return text_string(&text);
}

static const char *register_name(const CoreCheck *check, unsigned number) {
    return number == REGISTER_SP ? "sp" : pool_printf(check->pool, "r%u", number);
}

static Sighting sighting(const CoreCheck *check, Event event, unsigned lane, const char *format,
                         ...) PRINTF_LIKE(4);

// The format says what the lane did.
static Sighting sighting(const CoreCheck *check, Event event, unsigned lane, const char *format,
                         ...) {
    Text text = {.pool = check->findings->pool};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    text_add(&text, " in ");
    describe_thread(check->program, check->launch->state->launch, event.block, event.warp, lane,
                    &text);
    return (Sighting){{NO_LIMIT, event.time}, event.instruction, event.block, event.warp, lane,
                      text_string(&text)};
}

static const char *access_name(const CoreCheck *check, uint32_t at) {
    const Instruction *instruction = &check->program->code.items[at];
    return instruction->opcode == OP_PRINT        ? "print"
           : instruction->opcode == OP_ASYNC_WAIT ? "wait for a copy"
                                                  : describe_access(instruction);
}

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
static const char *race_hint(const CoreCheck *check, const Finding *finding, bool round_loop) {
    const Sighting *found = &finding->found, *earlier = &finding->earlier;
    if (found->block != earlier->block)
        return "no barrier orders different blocks: use atomics, a fence and then an atomic that "
               "the other block's atomic sees, or two launches";
    if (found->moment.instructions == earlier->moment.instructions)
        return "give each lane an element of its own, let only one store, or use an atomic";
    if (finding->instruction == finding->other_instruction)
        return "give each thread an element of its own, let only one store, or use an atomic";
    return pool_printf(check->findings->pool, "a %s after %s and before %s%s would order them",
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

static void describe_race(CoreCheck *check, Record *record, const Rival *rival) {
    Event now = event_now(check, EVENT_PLAIN, 0), then = rival->earlier;
    record->reach = rival->reach;
    record->rank = present_rank(check);
    // Which of the two ran first is luck, so the program's text decides which it is listed under.
    const Program *program = check->program;
    uint32_t first = (uint32_t)min_u64(now.instruction, then.instruction);
    uint32_t last = (uint32_t)max_u64(now.instruction, then.instruction);
    bool round_loop = has_barrier_between(program, first, last, rival->reach == SAME_WARP) &&
                      are_in_a_loop(program, first, last);
    Finding *finding = &record->finding;
    place_finding(check, finding, round_loop ? first : last, round_loop ? last : first);

    const char *element = element_name(check, rival->address);
    finding->found =
        sighting(check, now, rival->lane, "the %s is", access_name(check, now.instruction));
    finding->earlier =
        sighting(check, then, rival->earlier_lane, "the %s%s is", first == last ? "other " : "",
                 access_name(check, then.instruction));
    finding->hint = race_hint(check, finding, round_loop);
    static const char *const others[] = {
        [SAME_WARP] = "lane", [SAME_BLOCK] = "warp", [OTHER_BLOCK] = "block"};
    if (rival->reach == SAME_WARP && now.time == then.time)
        finding->message = pool_printf(check->findings->pool,
                                       "lanes of this store write different values to %s", element);
    else
        finding->message = pool_printf(
            check->findings->pool, "nothing orders this %s of %s and another %s's %s at %s",
            access_name(check, finding->instruction), element, others[rival->reach],
            access_name(check, finding->other_instruction),
            place_name(check, finding, finding->other_instruction));
}

bool found_race(CoreCheck *check, const Rival *rival) {
    uint32_t now = check->issue->op->index, then = rival->earlier.instruction;
    uint32_t load = is_load_and_atomic(check->program, now, then)   ? now
                    : is_load_and_atomic(check->program, then, now) ? then
                                                                    : NO_INDEX;
    if (findings_is_guess(check->findings, load))
        return false;
    Record *record = findings_record(check->findings, FINDING_RACE, now, then, load);
    count_in(check, record, count_lanes(rival->lanes));
    if (!record->finding.message || rival->reach > record->reach)
        describe_race(check, record, rival);
    return true;
}

static void describe_below_sp(const CoreCheck *check, Finding *finding, const char *use,
                              Stamp origin) {
    Event event = past_event(check, origin);
    finding->message =
        pool_printf(check->findings->pool, "a value %s, but it was below sp during the call at %s",
                    use, place_name(check, finding, event.instruction));
    finding->earlier = sighting(check, event, stamp_lane(origin), "the call is");
    finding->hint = "a call may overwrite all that is below sp, so subtract from sp before storing";
}

static void describe_past_end(const CoreCheck *check, Finding *finding, const char *use,
                              Stamp origin) {
    Event event = past_event(check, origin);
    finding->message = pool_printf(
        check->findings->pool, "an unset value %s: the load at %s ran past the end of its variable",
        use, place_name(check, finding, event.instruction));
    finding->earlier = sighting(check, event, stamp_lane(origin), "the load is");
    finding->hint = "use only the part of it that is inside the variable";
}

static void describe_pending(const CoreCheck *check, Finding *finding, const char *use,
                             Stamp origin) {
    Event event = past_event(check, origin);
    finding->message = pool_printf(check->findings->pool,
                                   "a value %s, but it was read before a wait for the copy at %s",
                                   use, place_name(check, finding, event.instruction));
    finding->earlier = sighting(check, event, stamp_lane(origin), "the copy starts");
    finding->hint = "a barrier does not wait for asynchronous copies: commit the copy, and wait "
                    "for its group or its mbarrier before the barrier";
}

static void describe_no_result(const CoreCheck *check, Finding *finding, const char *use,
                               Stamp origin) {
    Event event = past_event(check, origin);
    uint32_t function = program_function_at(check->program, event.instruction);
    finding->message = pool_printf(check->findings->pool,
                                   "the result of '%s' %s, but it returned at %s without one",
                                   describe_function(check->pool, check->program, function), use,
                                   place_name(check, finding, event.instruction));
    finding->earlier = sighting(check, event, stamp_lane(origin), "it returns");
    finding->hint = check->program->functions.items[function].used_names
                        ? "give every ret a value"
                        : "put the result in r0, or in r0 and r1, on every way out";
}

static void describe_lost(const CoreCheck *check, Finding *finding, const char *use, Stamp origin) {
    Event event = past_event(check, origin);
    Lost lost = lost_in(event);
    const char *damage = lost.writer ? pool_printf(check->pool, "which overwrote it at %s",
                                                   place_name(check, finding, lost.writer - 1))
                                     : "which may change r0 to r15";
    finding->message = pool_printf(
        check->findings->pool, "a value from r%u %s, but r%u was set before the call at %s, %s",
        lost.number, use, lost.number, place_name(check, finding, event.instruction), damage);
    finding->earlier = sighting(check, event, stamp_lane(origin), "the call is");
    finding->hint = pool_printf(
        check->findings->pool, "keep it in r16 or above, or on the stack, across the call%s",
        lost.may_be_result ? "; if it is part of the result, give the function a signature" : "");
}

static void describe_absent(const CoreCheck *check, Finding *finding, const char *use,
                            Stamp origin) {
    Event event = past_event(check, origin);
    finding->message = pool_printf(
        check->findings->pool, "a value shuffled at %s from lane %u, which was not taking part, %s",
        place_name(check, finding, event.instruction), event.detail, use);
    finding->earlier = sighting(check, event, stamp_lane(origin), "the shuffle is");
    finding->hint = "run the shuffle in every lane that it reads: before any exits, and outside "
                    "the guard or the branch";
}

static void describe_no_quotient(const CoreCheck *check, Finding *finding, const char *use,
                                 Stamp origin) {
    Event event = past_event(check, origin);
    finding->message = pool_printf(
        check->findings->pool, "an unset value %s: the division at %s %s", use,
        place_name(check, finding, event.instruction), event.detail ? "was by zero" : "overflowed");
    finding->earlier = sighting(check, event, stamp_lane(origin), "the division is");
    finding->hint =
        event.detail
            ? "a GPU does not fault on that, but its result may be anything; test the divisor first"
            : "the lowest signed value divided by -1 does not fit its type";
}

static void describe_unset(const CoreCheck *check, Record *record, const char *use, Stamp origin) {
    Event event = past_event(check, origin);
    Finding *finding = &record->finding;
    const char *what;
    if (event.kind == EVENT_UNSET_MEMORY) {
        record->reads_shared = event.detail < ADDRESS_SHARED_END;
        what = pool_printf(check->pool, "%s%s", record->reads_shared ? "" : "the word ",
                           element_name(check, event.detail));
        finding->hint = record->reads_shared
                            ? "on a GPU, shared memory starts with what an earlier block left in it"
                            : "on a GPU, the stack starts with what earlier threads left in it";
    } else if (event.kind == EVENT_UNSET_NAME) {
        what = check->program->unset_names.items[event.detail].name;
        finding->hint = "give it a value on every path, and in every lane, that gets here";
    } else {
        what = register_name(check, event.detail);
        finding->hint = "registers start as zero here, but not on a GPU";
    }
    finding->message = pool_printf(check->findings->pool,
                                   "an unset value %s: nothing had written %s when %s read it", use,
                                   what, place_name(check, finding, event.instruction));
    finding->earlier = sighting(check, event, stamp_lane(origin), "%s is read", what);
}

void found_unset_use(CoreCheck *check, unsigned lane, Use use, Stamp origin) {
    static const char *const uses[] = {[USE_GUARD] = "decides this guard",
                                       [USE_BRANCH] = "decides which way this goes",
                                       [USE_ADDRESS] = "forms this address",
                                       [USE_GLOBAL] = "reaches a global",
                                       [USE_PRINT] = "is printed"};
    Event now = event_now(check, EVENT_PLAIN, 0), then = past_event(check, origin);
    FindingKind kind = then.kind >= EVENT_LOST_IN_CALL   ? FINDING_CONVENTION
                       : then.kind == EVENT_ABSENT_LANE  ? FINDING_SHUFFLE
                       : then.kind == EVENT_COPY_PENDING ? FINDING_RACE
                                                         : FINDING_UNINITIALIZED;
    Record *record = count_finding(check, kind, now.instruction, then.instruction);
    if (record->finding.message)
        return;
    Finding *finding = &record->finding;
    place_finding(check, finding, now.instruction, then.instruction);
    finding->found = sighting(check, now, lane, "it is used");
    if (then.kind == EVENT_PAST_END)
        describe_past_end(check, finding, uses[use], origin);
    else if (then.kind == EVENT_NO_QUOTIENT)
        describe_no_quotient(check, finding, uses[use], origin);
    else if (then.kind == EVENT_COPY_PENDING)
        describe_pending(check, finding, uses[use], origin);
    else if (then.kind == EVENT_BELOW_SP)
        describe_below_sp(check, finding, uses[use], origin);
    else if (then.kind == EVENT_NO_RESULT)
        describe_no_result(check, finding, uses[use], origin);
    else if (then.kind == EVENT_LOST_IN_CALL)
        describe_lost(check, finding, uses[use], origin);
    else if (kind == FINDING_SHUFFLE)
        describe_absent(check, finding, uses[use], origin);
    else
        describe_unset(check, record, uses[use], origin);
}

void found_changed_register(CoreCheck *check, unsigned lane, unsigned number, uint32_t before,
                            Stamp damage) {
    Event now = event_now(check, EVENT_PLAIN, 0), then = past_event(check, damage);
    Record *record = count_finding(check, FINDING_CONVENTION, then.instruction, now.instruction);
    if (record->finding.message)
        return;
    Finding *finding = &record->finding;
    place_finding(check, finding, then.instruction, now.instruction);
    const char *name = register_name(check, number);
    uint32_t after = warp_register(check->issue->warp, number)->lane[lane];
    const char *change =
        after == before ? "overwritten"
        : number == REGISTER_SP
            ? pool_printf(check->pool, "%u bytes too %s",
                          after < before ? before - after : after - before,
                          after < before ? "low" : "high")
            : pool_printf(check->pool, "changed from %d to %d", (int)before, (int)after);
    finding->message = pool_printf(
        check->findings->pool, "'%s' returns at %s with %s %s, and this is its last write",
        issuing_function(check)->name, place_name(check, finding, now.instruction), name, change);
    finding->found = sighting(check, now, lane, "it returns");
    finding->earlier = sighting(check, then, lane, "%s is written", name);
    finding->hint = number == REGISTER_SP
                        ? "add back to sp all that was taken from it, on every way out"
                        : "save it on the stack and restore it on every way out, or use r0 to r15";
}

void found_out_of_bounds(CoreCheck *check, unsigned lane, const Array *array) {
    Event now = event_now(check, EVENT_PLAIN, 0), then = now;
    Record *record = count_finding(check, FINDING_BOUNDS, now.instruction, now.instruction);
    if (record->finding.message)
        return;
    const Program *program = check->program;
    bool is_shared = array->start < ADDRESS_SHARED_END;
    const char *name = is_shared
                           ? demangle(check->pool, program->variables.items[array->index].name)
                           : program->local_uses.items[array->index].name;
    uint32_t address = check->issue->access->address.lane[lane];
    const char *access = access_name(check, now.instruction);
    Finding *finding = &record->finding;
    place_finding(check, finding, now.instruction, now.instruction);
    finding->message = pool_printf(
        check->findings->pool, "this %s is at byte %d of %s '%s', which has %u bytes%s%s", access,
        (int)(address - array->start), is_shared ? "shared" : "local", name, array->bytes,
        is_shared ? ", and so touches " : "", is_shared ? element_name(check, address) : "");
    finding->found = sighting(check, now, lane, "the %s is", access);
    then.instruction = array->named_at;
    finding->earlier = sighting(check, then, lane, "the address of '%s' is taken", name);
    finding->hint = "keep the index inside the array; what lies next to it may differ on a GPU";
}

static Sighting barrier_sighting(const CoreCheck *check, const WarpCheck *waiting) {
    const Warp *warp = waiting->warp;
    Event event = {waiting->barrier_arrival, waiting->block->index, warp->index, EVENT_PLAIN,
                   .instruction = warp_pc(warp)->index};
    return sighting(check, event, lowest_lane(warp_active_mask(warp)), "this one is reached");
}

void found_other_barrier(CoreCheck *check, const WarpCheck *warp, const WarpCheck *other) {
    uint32_t here = warp_pc(warp->warp)->index, there = warp_pc(other->warp)->index;
    Record *record = count_finding(check, FINDING_BARRIER, here, there);
    if (record->finding.message)
        return;
    Finding *finding = &record->finding;
    place_finding(check, finding, (uint32_t)max_u64(here, there), (uint32_t)min_u64(here, there));
    bool is_copy = line_key(check->program, here) == line_key(check->program, there);
    bool is_later = warp->barrier_arrival > other->barrier_arrival;
    finding->found = barrier_sighting(check, is_later ? warp : other);
    finding->earlier = barrier_sighting(check, is_later ? other : warp);
    finding->message = pool_printf(
        check->findings->pool, "some warps of a block wait at this barrier while others wait at %s",
        is_copy ? "another copy of it" : place_name(check, finding, finding->other_instruction));
    finding->hint = "every thread that has not exited must reach the same barrier, so move it out "
                    "of the branch";
}

void found_wrong_mask(CoreCheck *check, unsigned lane, LaneMask mask, LaneMask missing) {
    Event now = event_now(check, EVENT_PLAIN, 0);
    FindingKind kind = check->issue->op->compute ? FINDING_SHUFFLE : FINDING_BARRIER;
    Finding *finding = &count_finding(check, kind, now.instruction, now.instruction)->finding;
    if (finding->message)
        return;
    place_finding(check, finding, now.instruction, now.instruction);
    finding->found = sighting(check, now, lane, "mask %08x is given", mask);
    finding->earlier = sighting(check, now, missing ? lowest_lane(missing) : lane,
                                "the thread that %s is", missing ? "never comes" : "is left out");
    if (missing) {
        finding->message = pool_printf(check->findings->pool,
                                       "the mask names lane %u, which has not exited and never "
                                       "comes here with the same mask",
                                       lowest_lane(missing));
        finding->hint = "on a GPU this may hang; name only the lanes that come, as a ballot before "
                        "the branch gives them";
    } else {
        finding->message = pool_printf(check->findings->pool,
                                       "lane %u runs this, but the mask leaves it out", lane);
        finding->hint = "on a GPU the result is undefined; widen the mask, or let only its lanes "
                        "get here";
    }
}
