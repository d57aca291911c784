// Records for the checker where a name becomes live without having been written. It adds no code.
#include "asm/regalloc/assign.h"
#include "asm/regalloc/emit.h"

// Dropping movs can make two successors of a block coincide, and the name may be set on either
// edge.
static bool is_only_way(const Allocator *allocator, uint32_t block, uint32_t next_block,
                        const uint32_t *code_starts) {
    const BasicBlock *blocks = allocator->blocks.items;
    FOR_EACH_SUCCESSOR (other, &allocator->flow, block)
        if (*other != next_block &&
            code_starts[blocks[*other].first] == code_starts[blocks[next_block].first])
            return false;
    return true;
}

// A mov that was left out has no instruction, so a start there moves to the ways into it. Those
// go on the end of the list.
static void start_sooner(Allocator *allocator, UnsetStart start, const uint32_t *code_starts) {
    uint32_t index = allocator->statements.items[start.statement].block;
    const BasicBlock *block = &allocator->blocks.items[index];
    start.when = UNSET_ON_WAY;
    if (code_starts[block->first] < code_starts[block->end]) {
        start.statement = block->end - 1;
        FOR_EACH_SUCCESSOR (after, &allocator->flow, index) {
            start.next_block = *after;
            VEC_PUSH(allocator->pool, &allocator->unset_starts, start);
        }
        return;
    }
    start.next_block = index;
    FOR_EACH_PREDECESSOR (before, &allocator->flow, index) {
        start.statement = allocator->blocks.items[*before].end - 1;
        VEC_PUSH(allocator->pool, &allocator->unset_starts, start);
    }
}

// The instruction that stands for the place, or NO_INDEX if none stands for it alone.
static uint32_t instruction_at(Allocator *allocator, size_t index, const uint32_t *code_starts) {
    UnsetStart *start = &allocator->unset_starts.items[index];
    uint32_t own = allocator->statements.items[start->statement].block;
    const BasicBlock *block = &allocator->blocks.items[own];
    uint32_t first = code_starts[start->statement], end = code_starts[start->statement + 1];
    if (start->when == UNSET_SKIPPED)
        return first < end ? end - 1 : NO_INDEX;
    if ((start->when == UNSET_BEFORE ? first : code_starts[block->first]) ==
        code_starts[block->end]) {
        start_sooner(allocator, *start, code_starts);
        return NO_INDEX;
    }
    if (start->when == UNSET_BEFORE)
        return first;
    // As a call issues, the register may still hold one of its arguments.
    if (allocator->result.code.items[end - 1].opcode == OP_CALL)
        return NO_INDEX;
    if (is_only_way(allocator, own, start->next_block, code_starts))
        return end - 1;
    // A branch over nothing: its guard still tells which lanes fell through.
    start->when = UNSET_SKIPPED;
    bool falls_through =
        start->next_block == own + 1 && allocator->result.code.items[end - 1].opcode == OP_BRANCH;
    return falls_through ? end - 1 : NO_INDEX;
}

void list_unset_names(Allocator *allocator, const uint32_t *code_starts) {
    const NamedFunction *function = allocator->function;
    Ranking order = {0};
    for (uint32_t i = 0; i < allocator->unset_starts.count; i++) {
        UnsetStart *start = &allocator->unset_starts.items[i];
        // The epilogue that goes before a branch to a ret already reads the name.
        if (start->when == UNSET_ON_WAY && ret_branched_to(allocator, start->statement) != NO_INDEX)
            start->when = UNSET_BEFORE;
        bool is_name = start->value < function->names.count;
        uint32_t at = is_name ? instruction_at(allocator, i, code_starts) : NO_INDEX;
        if (at != NO_INDEX)
            VEC_PUSH(allocator->pool, &order, (Ranked){at, i});
    }
    ranking_sort(&order);
    VEC_FOR_EACH (ranked, &order) {
        const UnsetStart *start = &allocator->unset_starts.items[ranked->index];
        Storage home = locate(allocator, &(Operand){OPERAND_NAME, 1, start->value, start->word});
        VEC_PUSH(function->pool, &allocator->result.unset_names,
                 (UnsetName){.name = function->names.items[start->value].name,
                             .in_frame = home.in_frame,
                             .location = home.in_frame ? home.offset : home.operand.index,
                             .when = start->when,
                             .at = (uint32_t)ranked->key,
                             .next = landing_of(allocator, start->statement,
                                                allocator->blocks.items[start->next_block].first,
                                                code_starts)});
    }
}
