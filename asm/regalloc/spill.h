// The registers that spilled names pass through on their way to and from the frame.
#ifndef ASM_REGALLOC_SPILL_H
#define ASM_REGALLOC_SPILL_H

#include "asm/regalloc/allocator.h"

typedef struct {
    uint8_t first[SLOT_COUNT + MAX_PRINT_ARGUMENTS]; // For each operand that needs some.
    RegisterSet read, written;
} Scratch;

// The registers that its sources would take if every name were spilled.
unsigned name_words_read(const Instruction *instruction);
// For any instruction but a call or ret, which have r0 to r15 to work in.
Scratch plan_scratch(const Allocator *allocator, const Instruction *instruction);

#endif
