// Making the statements that stand for one written instruction.
#ifndef ASM_REGALLOC_STATEMENTS_H
#define ASM_REGALLOC_STATEMENTS_H

#include "asm/regalloc/allocator.h"

static inline Operand new_name(Allocator *allocator, unsigned words) {
    VEC_PUSH(allocator->pool, &allocator->values, (Value){.words = words});
    return (Operand){.kind = OPERAND_NAME, .words = words, .index = allocator->values.count - 1};
}

static inline void add_statement(Allocator *allocator, uint32_t written_as,
                                 Instruction instruction) {
    VEC_PUSH(allocator->pool, &allocator->statements,
             (Statement){.instruction = instruction, .written_as = written_as});
}

// In locals.c. Adds what has to go before the instruction, and gives it with no OPERAND_LOCAL.
Instruction lower_locals(Allocator *allocator, uint32_t written_as, Instruction instruction);
// In prints.c. Adds statements that print the same, with few values in registers at a time.
void add_print_in_pieces(Allocator *allocator, uint32_t written_as, const Instruction *print);

#endif
