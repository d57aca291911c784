// Tells the debugger where each name lives, and when its home certainly holds it.
#include "asm/regalloc/emit.h"
#include "support/arith.h"

typedef struct {
    Allocator *allocator;
    const uint32_t *code_starts; // For each statement, and for the end.
    uint32_t *next_epilogue;     // For each statement: the first from there on that may have one.
} Lister;

// The first statement that starts with what was in the registers at a point.
static uint32_t first_to_see(uint32_t point) {
    return (point + 1) / POINTS_PER_STATEMENT;
}

// A mov between names that share a home emits no code.
static bool has_code(const Lister *lister, uint32_t statement) {
    return lister->code_starts[statement] < lister->code_starts[statement + 1];
}

// A ret that is only jumped to may come after an epilogue that went before the jump.
static bool starts_intact(const Lister *lister, uint32_t statement) {
    const Instruction *code = lister->allocator->result.code.items;
    uint32_t at = lister->code_starts[statement];
    return has_code(lister, statement) &&
           (code[at].opcode != OP_RET || at == 0 || instruction_is_guarded(&code[at - 1]) ||
            !instruction_has(&code[at - 1], FLAG_LEAVES));
}

// An epilogue restores registers and sp whatever is live, so a span ends where one begins.
static void add_spans(Lister *lister, uint32_t home, uint32_t words, Range live) {
    Allocator *allocator = lister->allocator;
    const Statement *statements = allocator->statements.items;
    uint32_t end = first_to_see(live.end);
    while (end > 0 && end < allocator->statements.count && !has_code(lister, end - 1) &&
           statements[end].block == statements[end - 1].block)
        end++;
    for (uint32_t first = first_to_see(live.start), last; first < end; first = last + 1) {
        last = min_u64(lister->next_epilogue[first], end - 1);
        VEC_PUSH(allocator->function->pool, &allocator->result.name_spans,
                 (NameSpan){home, words, lister->code_starts[first],
                            lister->code_starts[last] + starts_intact(lister, last), false});
    }
}

// If not, being live does not prove that it has a value, so add_uses says what little is certain.
static bool is_set_where_live(const Value *value) {
    return !value->crowded_out && !value->may_be_unset;
}

static void add_live_spans(Lister *lister, uint32_t home, const Value *value) {
    for (unsigned word = 0; word < value->words && is_set_where_live(value); word++) {
        VEC_FOR_EACH (range, &value->live[word]) {
            uint32_t start = range->start;
            if (start != ENTRY_POINT && start == write_point(statement_at(start)))
                start = max_u64(
                    start, lister->allocator->statements.items[statement_at(start)].partial_end);
            if (start < range->end)
                add_spans(lister, home, 1U << word, (Range){start, range->end});
        }
    }
}

static void add_name(Lister *lister, uint32_t index) {
    Allocator *allocator = lister->allocator;
    const Name *name = &allocator->function->names.items[index];
    const Value *value = &allocator->values.items[index];
    Storage home = locate(allocator, &(Operand){OPERAND_NAME, name->words, index, 0});
    size_t end = min_u64(first_to_see(value->extent.end - 1) + 1, allocator->statements.count);
    VEC_PUSH(allocator->function->pool, &allocator->result.homes,
             (NameHome){.name = name->name,
                        .type = name->type,
                        .words = name->words,
                        .in_frame = home.in_frame,
                        .location = home.in_frame ? home.offset : home.operand.index,
                        .live_first = lister->code_starts[first_to_see(value->extent.start)],
                        .live_end = lister->code_starts[end]});
    uint32_t number = allocator->result.home_of_name[index];
    add_live_spans(lister, number, value);
    for (size_t i = 0; value->crowded_out && i < allocator->function->parameters.count; i++) {
        const Operand *parameter = &allocator->function->parameters.items[i];
        if (parameter->kind == OPERAND_NAME && parameter->index == index)
            add_spans(lister, number, value->arriving_words, (Range){ENTRY_POINT, run_point(0)});
    }
}

static void add_local(Lister *lister, uint32_t index) {
    Allocator *allocator = lister->allocator;
    const Local *local = &allocator->function->locals.items[index];
    VEC_PUSH(allocator->function->pool, &allocator->result.homes,
             (NameHome){.name = local->name,
                        .type = local->type,
                        .words = divide_up(local->bytes, WORD_BYTES),
                        .in_frame = true,
                        .location = allocator->frame.local_offsets[index],
                        .live_first = lister->code_starts[0],
                        .live_end = lister->code_starts[allocator->statements.count]});
    add_spans(lister, allocator->result.homes.count - 1, 1,
              (Range){ENTRY_POINT, point_count(allocator)});
}

static void add_uses(Lister *lister, uint32_t statement) {
    Allocator *allocator = lister->allocator;
    const Instruction *instruction = &allocator->statements.items[statement].instruction;
    uint32_t end = lister->code_starts[statement + 1];
    for (size_t i = 0; i < instruction_operand_count(instruction); i++) {
        const Operand *operand = instruction_operand(instruction, i);
        if (operand->kind != OPERAND_NAME || operand->index >= allocator->function->names.count)
            continue;
        uint32_t home = allocator->result.home_of_name[operand->index];
        uint32_t words = ((1U << operand->words) - 1) << operand->bits;
        uint32_t point = i == SLOT_DEST ? write_point(statement) : read_point(statement);
        if (i == SLOT_DEST && has_code(lister, statement))
            VEC_PUSH(allocator->function->pool, &allocator->result.name_spans,
                     (NameSpan){home, words, end - 1, end, true});
        else if (!is_set_where_live(&allocator->values.items[operand->index]) &&
                 (i == SLOT_GUARD || !instruction_is_guarded(instruction)))
            add_spans(lister, home, words, (Range){point, point + 1});
    }
}

void list_homes(Allocator *allocator, const uint32_t *code_starts) {
    const NamedFunction *function = allocator->function;
    Allocation *result = &allocator->result;
    uint32_t count = allocator->statements.count;
    Lister lister = {allocator, code_starts, NEW_ARRAY(allocator->pool, uint32_t, count)};
    for (uint32_t i = count, next = count; i-- > 0; lister.next_epilogue[i] = next) {
        const Instruction *instruction = &allocator->statements.items[i].instruction;
        if (instruction->opcode == OP_RET || ret_branched_to(allocator, i) != NO_INDEX)
            next = i;
    }
    for (uint32_t i = 0; i < function->names.count; i++) {
        if (allocator->values.items[i].weight == 0)
            continue;
        result->home_of_name[i] = result->homes.count;
        add_name(&lister, i);
    }
    for (uint32_t i = 0; i < function->locals.count; i++)
        add_local(&lister, i);
    for (uint32_t i = 0; i < count; i++)
        add_uses(&lister, i);
}
