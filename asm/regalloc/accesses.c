#include "asm/regalloc/accesses.h"

#include "support/arith.h"

enum {
    LOOP_WEIGHT_BITS = 3, // A loop is taken to run eight times.
    DEEPEST_WEIGHED_LOOP = 6,
};

typedef struct {
    Allocator *allocator;
    WordTable table;
    LaneGroup last_group;
} Lister;

static Word *word_of(Lister *lister, const Operand *name, unsigned word) {
    return &lister->table.words[lister->table.first_word[name->index] + name->bits + word];
}

static LaneGroup new_group(Lister *lister) {
    return lister->last_group += 2;
}

static LaneGroup acting_lanes(Lister *lister, const Instruction *instruction) {
    const Operand *guard = &instruction->operands[SLOT_GUARD];
    if (guard->kind == OPERAND_NONE)
        return ALL_LANES;
    if (guard->kind != OPERAND_NAME)
        return new_group(lister);
    Word *word = word_of(lister, guard, 0);
    if (word->as_guard == NO_LANES)
        word->as_guard = new_group(lister);
    return word->as_guard + instruction->guard_negated;
}

static void note_access(Lister *lister, const Operand *operand, Access access) {
    if (operand->kind != OPERAND_NAME)
        return;
    Allocator *allocator = lister->allocator;
    for (unsigned i = 0; i < operand->words; i++) {
        Word *word = word_of(lister, operand, i);
        VEC_PUSH(allocator->pool, &word->accesses, access);
        if (access.writes)
            word->as_guard = NO_LANES;
    }
    uint32_t block = allocator->statements.items[statement_at(access.point)].block;
    unsigned depth = min_u64(allocator->blocks.items[block].loop_depth, DEEPEST_WEIGHED_LOOP);
    Value *value = &allocator->values.items[operand->index];
    value->weight += UINT64_C(1) << LOOP_WEIGHT_BITS * depth;
    value->loop_depth = max_u64(value->loop_depth, depth);
    value->extent = range_cover(value->extent, (Range){access.point, access.point + 1});
}

static void note_statement(Lister *lister, size_t at) {
    const Instruction *instruction = &lister->allocator->statements.items[at].instruction;
    const Operand *dest = &instruction->operands[SLOT_DEST];
    LaneGroup acting = acting_lanes(lister, instruction);
    for (size_t i = SLOT_A; i < instruction_operand_count(instruction); i++)
        note_access(lister, instruction_operand(instruction, i),
                    (Access){read_point(at), acting, false});
    // A call's guard is needed again afterwards, to say which lanes take the result.
    bool outlasts = instruction->opcode == OP_CALL && dest->kind != OPERAND_NONE;
    note_access(lister, &instruction->operands[SLOT_GUARD],
                (Access){outlasts ? run_point(at) : read_point(at), ALL_LANES, false});
    note_access(lister, dest, (Access){write_point(at), acting, true});
}

WordTable list_accesses(Allocator *allocator) {
    Lister *lister = &(Lister){.allocator = allocator};
    size_t words = 0;
    lister->table.first_word = NEW_ARRAY(allocator->pool, uint32_t, allocator->values.count);
    for (size_t i = 0; i < allocator->values.count; i++) {
        lister->table.first_word[i] = words;
        words += allocator->values.items[i].words;
    }
    lister->table.words = NEW_ARRAY(allocator->pool, Word, words);
    VEC_FOR_EACH (parameter, &allocator->function->parameters)
        for (unsigned i = 0; parameter->kind == OPERAND_NAME && i < parameter->words; i++)
            word_of(lister, parameter, i)->is_parameter = true;
    for (size_t i = 0; i < allocator->statements.count; i++)
        note_statement(lister, i);
    return lister->table;
}
