// The state of one assembly, which goes in two passes. asm/read/ turns text into syntax,
// expanding macros and entering symbols as it goes. asm/emit/ then has every symbol at hand, and
// turns the syntax into a program.
#ifndef ASM_CORE_ASSEMBLER_H
#define ASM_CORE_ASSEMBLER_H

#include "asm/core/bounds.h"
#include "asm/core/options.h"
#include "asm/core/syntax.h"
#include "support/map.h"

typedef struct Report Report;
typedef struct Symbol Symbol;

typedef struct {
    Pool *pool; // For what is thrown away at the end.
    Pool *caller_pool;
    Program *program;
    const AssembleOptions *options;
    Diagnostics *diagnostics;
    char *chunk; // What assembler_alloc has left to give out.
    size_t chunk_bytes;
    Text scratch;

    VEC(Report *) reports;
    Report *last_report; // NULL if it was dropped.
    unsigned errors, warnings;
    bool failed;
    bool file_failed; // Some error lies in a file, and not in the text of an option.
    bool gave_up;     // A limit was passed, so nothing more is read or reported.

    Map symbol_indexes;
    VEC(Symbol *) symbols;
    VEC(Symbol *) mangled_symbols; // Those that came from C++.
    IndexList weak_symbols;
    uint32_t scope_count;
    uint32_t function_scope; // The function whose own symbols are visible, or 0.
    unsigned evaluation_depth;
    bool reading; // It is still the first pass.

    // Variables and functions have the same indexes here as in the program.
    VEC(VariableSyntax *) variables;
    VEC(FunctionSyntax *) functions;
    VEC(StepSyntax) steps;
    VEC(OriginFile) origin_files;
    VEC(StructureSyntax) structures;
    VEC(const Expr *) stack_sizes; // The largest is used.

    Map file_numbers;   // From a Source's address to its number in the program's positions.
    Map origin_numbers; // The same, from the number that a .file gave it.
    Map structure_numbers, expansion_numbers; // These give 1 + an index in the program.
    Span last_place; // What assembler_position was last asked, and its answer.
    Position last_position;
} Assembler;

// Zeroed memory for small things. It costs far less than a pool block each.
void *assembler_alloc(Assembler *as, size_t bytes) __attribute__((returns_nonnull));
char *assembler_string(Assembler *as, const char *text, size_t length);
#define MAKE(as, Type) ((Type *)assembler_alloc(as, sizeof(Type)))
// An empty text, which lasts until the next call.
Text *assembler_scratch(Assembler *as);

// Both add the source to the program's files if it is not yet there.
uint32_t assembler_file_number(Assembler *as, const Source *source);
Position assembler_position(Assembler *as, Location at);
// Its number for a Line, after adding it to the program if it is not yet there. NULL gives 0.
uint32_t assembler_expansion_number(Assembler *as, const Expansion *expansion);

#endif
