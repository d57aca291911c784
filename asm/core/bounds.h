// How much the assembler takes before it refuses. docs/limits.md lists these for users.
#ifndef ASM_BOUNDS_H
#define ASM_BOUNDS_H

enum {
    MAX_SOURCE_BYTES = 1 << 28,
    MAX_ORIGIN_BYTES = 1 << 22,  // A larger .file is known only by its name.
    MAX_EXPRESSION_DEPTH = 1000, // Operators and brackets, one inside another.
    MAX_EVALUATION_DEPTH = 2000, // The same, followed through each .equ that is used.
    MAX_NESTING = 256,           // Of macros, repeats and includes together.
    MAX_INCLUDES = 10000,
#ifdef SIMT_FUZZING // Instrumented, a million lines take so long that they look like a hang.
    MAX_EXPANDED_LINES = 1 << 12,
#else
    MAX_EXPANDED_LINES = 1 << 20,
#endif
    MAX_EXPANDED_BYTES = 1 << 25,
    MAX_MACRO_PARAMETERS = 256,
    MAX_REPORTS = 100, // Of errors, and again of warnings.
    FEWEST_REGISTERS = 16,
    TEXTURE_WORDS = 16, // The size of what texture(...) makes.
};

#endif
