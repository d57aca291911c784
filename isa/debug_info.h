// What a program says about its source for the debugger's sake: where its %names and a compiler's
// variables are kept, and their types. None of it affects a run, and stripping removes it.
#ifndef ISA_DEBUG_INFO_H
#define ISA_DEBUG_INFO_H

#include "isa/instruction.h"
#include "support/vec.h"

enum { MAX_DIMENSIONS = 8, MAX_POINTER_LEVELS = 8 };

// Names share registers, so a home holds its name only at some instructions. The register
// allocator records what it knows for certain, and isa/holding.h works out the rest.
typedef struct {
    uint32_t name;       // An index into the function's names.
    uint32_t words;      // A bit for each word of the name that this is about.
    uint32_t first, end; // Instructions.
    // If true, the one instruction sets those words in the lanes that its guard lets act.
    // Otherwise every lane holds them just before each of the instructions.
    bool is_write;
} NameSpan;

typedef VEC(NameSpan) NameSpans;

// A type as C would declare it: an array of pointers to a scalar or a structure, in which the
// array and the pointers are optional.
typedef struct {
    Type scalar;
    uint32_t structure;     // 1 + an index into the program's structures, or 0 for the scalar.
    unsigned pointers;      // How many stars it has.
    bool has_wide_pointers; // Each takes 8 bytes, as in CUDA, of which the low 4 are the address.
    unsigned rank;
    uint32_t dimensions[MAX_DIMENSIONS];
} SourceType;

typedef struct {
    const char *name;
    SourceType type;
    uint32_t offset;
} Member;

// A member that is not a pointer can only be of an earlier structure.
typedef struct {
    const char *name;
    uint32_t bytes;
    VEC(Member) members;
} Structure;

typedef VEC(Structure) Structures;

// Where a variable is from an instruction on. OPERAND_NAME and OPERAND_LOCAL may appear here, and
// both index the function's names.
typedef struct {
    uint32_t first;
    bool is_address;             // It is in memory, at base + (index << scale_shift) + offset.
    Operand base, index, offset; // Otherwise `base` is the value, or OPERAND_NONE if it has none.
    uint8_t scale_shift;
} VariablePlace;

// What a .var declares. A function lists them in order, and one hides any earlier of its name.
typedef struct {
    const char *name;
    SourceType type;
    uint32_t first, end;       // It is in scope at these instructions. The function's end counts
                               // as one more, since a lane can be looked at there.
    VEC(VariablePlace) places; // In order. The first starts where the variable does.
} SourceVariable;

// A use of a macro, a .rept or an .include, which put some instructions in the program.
typedef struct {
    const char *what; // "in the macro 'swap', used", which "here" or a place can follow.
    uint32_t file, line, column;
    uint32_t outer; // 1 + the index of the earlier one that this use was in, or 0.
} ExpansionSite;

static inline bool source_type_is_structure(const SourceType *type) {
    return type->structure && type->pointers == 0;
}

bool source_type_equal(const SourceType *a, const SourceType *b);
// These stop counting at more than UINT32_MAX.
uint64_t source_type_elements(const SourceType *type);
uint64_t source_type_bytes(const Structures *structures, const SourceType *type);
// How many registers hold it. Of a wide pointer, only the address counts.
uint64_t source_type_words(const Structures *structures, const SourceType *type);

// The place that applies at an instruction, or NULL where the variable is out of scope.
const VariablePlace *source_variable_place(const SourceVariable *variable, uint32_t instruction);

#endif
