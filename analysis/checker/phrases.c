#include "analysis/checker/phrases.h"

// A fast run has no cycles, but on one thread it would take the blocks in turn.
uint64_t present_rank(const RunnerCheck *check) {
    const Block *block = check->warp->warp->block;
    return check->launch->timed ? block->runner->cycle : block->index;
}

void count_in(const RunnerCheck *check, Record *record, uint64_t count) {
    if (record->finding.count == 0)
        record->rank = present_rank(check);
    record->finding.count += count;
}

Record *first_time(RunnerCheck *check, FindingKind kind, uint32_t listed_at, uint32_t other) {
    Record *record = findings_record(check->findings, kind, listed_at, other, NO_INDEX);
    count_in(check, record, 1);
    if (record->finding.message)
        return NULL;
    place_finding(check, &record->finding, listed_at, other);
    return record;
}

void place_finding(const RunnerCheck *check, Finding *finding, uint32_t listed_at, uint32_t other) {
    Position position = program_user_line(check->program, listed_at).assembly;
    finding->instruction = listed_at;
    finding->other_instruction = other;
    finding->file = position.file ? check->program->files.items[position.file - 1]->name : "";
    finding->line = position.line;
}

const char *place_name(const RunnerCheck *check, const Finding *finding, uint32_t instruction) {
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

const char *element_name(const RunnerCheck *check, uint32_t address) {
    Text text = {.pool = check->pool};
    describe_address(check->launch->state, address, &text);
    return text_string(&text);
}

const char *register_name(const RunnerCheck *check, unsigned number) {
    return number == REGISTER_SP ? "sp" : pool_printf(check->pool, "r%u", number);
}

Sighting sighting(const RunnerCheck *check, Event event, unsigned lane, const char *format, ...) {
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

const char *access_name(const RunnerCheck *check, uint32_t at) {
    const Instruction *instruction = &check->program->code.items[at];
    return instruction->opcode == OP_PRINT        ? "print"
           : instruction->opcode == OP_ASYNC_WAIT ? "wait for a copy"
                                                  : describe_access(instruction);
}
