// The register allocator: from a function with %names to one with numbered registers.
#ifndef ASM_ALLOC_ALLOCATE_H
#define ASM_ALLOC_ALLOCATE_H

#include "isa/program.h"

typedef struct {
    const char *name; // With its %.
    uint32_t words;   // 1, 2 or 4. Every use has been checked against it.
    Type type;        // The best guess at how to show it.
} Name;

typedef struct {
    const char *name;
    Type type;
    uint32_t bytes;
    uint32_t whole, offset; // If `whole` is not 0, it is a part of the local with index whole - 1.
} Local;

// Instructions here differ from finished ones in these ways:
//   - Registers are OPERAND_NAME. sp may be read, but is never written.
//   - OPERAND_LOCAL may stand as a source or as an address's offset.
//   - Labels count from the function's first instruction.
//   - A call has its result, if any, in SLOT_DEST and its arguments in `list`.
//   - A ret has its value, if any, in SLOT_A.
typedef struct {
    Pool *pool;
    bool is_kernel;
    unsigned max_registers;
    VEC(Instruction) code;
    VEC(Name) names;
    VEC(Local) locals;
    VEC(Operand) parameters; // Of a function: each one's name, or OPERAND_NONE with only `words`.
    uint32_t first;          // Where in the program its code will start.
} NamedFunction;

// Instructions count from the function's first, in labels and in the lists of names too.
typedef struct {
    VEC(Instruction) code;
    VEC(uint32_t) written_as; // For each of `code`, the written instruction that it serves.
    uint32_t *starts;       // For each written instruction and for the end, where its code starts.
    VEC(NameHome) homes;    // Of the names that are used, and then of every .local.
    uint32_t *home_of_name; // An index into those for each name, or NO_INDEX.
    NameSpans name_spans;
    VEC(UnsetName) unset_names;
    // Where each local is, from sp. An sp that stands for one has 1 + its index in `bits`.
    const uint32_t *local_offsets;
    const char *error; // Why it could not be done, or NULL.
    bool is_too_long;  // It would take the program past MAX_INSTRUCTIONS, so it is unfinished.
} Allocation;

// The result is in the function's pool.
Allocation allocate_registers(const NamedFunction *function);

#endif
