// What the instructions that load and store share: between registers and words, and between words
// and memory.
#ifndef ASM_PTX_INSTRUCTIONS_ACCESS_H
#define ASM_PTX_INSTRUCTIONS_ACCESS_H

#include "asm/ptx/instructions/instructions.h"

enum { MAX_ACCESS_WORDS = 8 };

typedef struct {
    PtxSpace space;
    Type type;
    unsigned count, bytes;
    bool is_ordered; // It is volatile, relaxed, or stronger.
    bool is_atomic;  // It is a load that acquires, which only an atomic does on every host.
    bool releases, skips_l1, is_async;
} MemoryAccess;

// Whether one of them brings an operand with it.
bool take_cache_hints(Lowering *lowering);
// Reads the modifiers, and gives the registers in an operand. NULL if it has been reported.
const Term *take_values(Lowering *lowering, size_t operand, MemoryAccess *access);

void read_elements(Lowering *lowering, const MemoryAccess *access, const Term *sources,
                   Operand *words);
// `is_extended` if the load itself has extended a narrow integer.
void write_elements(Lowering *lowering, const MemoryAccess *access, const Term *dests,
                    const Operand *words, bool is_extended);

void load_words(Lowering *lowering, const MemoryAccess *access, Operand address, Operand *words);
void store_words(Lowering *lowering, const MemoryAccess *access, Operand address,
                 const Operand *words);

#endif
