// Tells the debugger where each name lives, and when its home certainly holds it.
#include "asm/alloc/emit.h"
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

// A mov between names that share a home has none.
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
static void add_spans(Lister *lister, uint32_t words, Range live) {
    Allocator *allocator = lister->allocator;
    const Statement *statements = allocator->statements.items;
    uint32_t end = first_to_see(live.end);
    while (end > 0 && end < allocator->statements.count && !has_code(lister, end - 1) &&
           statements[end].block == statements[end - 1].block)
        end++;
    for (uint32_t first = first_to_see(live.start), last; first < end; first = last + 1) {
        last = min_u64(lister->next_epilogue[first], end - 1);
        VEC_PUSH(allocator->function->pool, &allocator->result.name_spans,
                 (NameSpan){allocator->result.homes.count - 1, words, lister->code_starts[first],
                            lister->code_starts[last] + starts_intact(lister, last), false});
    }
}

static void add_live_spans(Lister *lister, const Value *value) {
    for (unsigned word = 0; word < value->words && !value->crowded_out; word++) {
        VEC_FOR_EACH (range, &value->live[word]) {
            uint32_t start = range->start;
            if (start != ENTRY_POINT && start == write_point(statement_at(start)))
                start = max_u64(
                    start, lister->allocator->statements.items[statement_at(start)].partial_end);
            if (start < range->end)
                add_spans(lister, 1U << word, (Range){start, range->end});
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
    add_live_spans(lister, value);
    for (size_t i = 0; value->crowded_out && i < allocator->function->parameters.count; i++) {
        const Operand *parameter = &allocator->function->parameters.items[i];
        if (parameter->kind == OPERAND_NAME && parameter->index == index)
            add_spans(lister, value->arriving_words, (Range){ENTRY_POINT, run_point(0)});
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
    add_spans(lister, 1, (Range){ENTRY_POINT, point_count(allocator)});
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
    for (uint32_t i = 0; i < count; i++) {
        const Operand *dest = &allocator->statements.items[i].instruction.operands[SLOT_DEST];
        if (dest->kind == OPERAND_NAME && dest->index < function->names.count &&
            has_code(&lister, i))
            VEC_PUSH(function->pool, &result->name_spans,
                     (NameSpan){result->home_of_name[dest->index],
                                ((1U << dest->words) - 1) << dest->bits, code_starts[i + 1] - 1,
                                code_starts[i + 1], true});
    }
}
