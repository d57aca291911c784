// Writing out the finished instructions, for rewrite.c, convention.c and returns.c.
#ifndef ASM_REGALLOC_EMIT_H
#define ASM_REGALLOC_EMIT_H

#include "asm/regalloc/allocator.h"

typedef struct {
    Allocator *allocator;
    uint32_t written_as;
    Operand guard; // Everything is emitted under it.
    bool guard_negated;
} Emitter;

// Where a value is: in the frame, or in an operand that a finished instruction may have.
typedef struct {
    bool in_frame;
    uint32_t offset; // From sp.
    Operand operand; // In the frame, only its `words` counts.
} Storage;

Storage locate(const Allocator *allocator, const Operand *operand);
Storage in_registers(uint32_t first, unsigned words);
Storage in_frame(uint32_t offset, unsigned words);
// Part of a value that is in registers or in the frame.
Storage storage_part(Storage whole, unsigned first_word, unsigned words);
bool same_storage(Storage a, Storage b);
// True for r0 to r254.
bool is_in_registers(Storage storage);

void emit(Emitter *emitter, Instruction instruction);
void emit_binary(Emitter *emitter, Opcode opcode, uint32_t dest, uint32_t a, uint32_t constant);
void emit_load(Emitter *emitter, uint32_t dest, uint32_t base, uint32_t offset);
// A mov, load or store, or nothing if the two are the same. At most one is in the frame.
void emit_copy(Emitter *emitter, Storage to, Storage from);

// In convention.c.
void emit_prologue(Emitter *emitter);
void emit_call(Emitter *emitter, const Instruction *call);
// All that goes before the ret itself. It leaves the ret's guard on the emitter.
void emit_epilogue(Emitter *emitter, const Instruction *ret);

// In returns.c.
void emit_ret(Emitter *emitter, uint32_t statement);
// The unguarded ret that a statement is an unguarded branch to, or NO_INDEX.
uint32_t ret_branched_to(const Allocator *allocator, uint32_t statement);
// Does nothing for any other statement.
void emit_epilogue_before_branch(Emitter *emitter, uint32_t statement);
// The finished instruction that lanes get to when they go from one statement to another.
uint32_t landing_of(const Allocator *allocator, uint32_t jump, uint32_t target,
                    const uint32_t *code_starts);

#endif
