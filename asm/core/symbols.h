// Symbols, the scopes that they belong to, and the values of constant expressions.
#ifndef ASM_CORE_SYMBOLS_H
#define ASM_CORE_SYMBOLS_H

#include "asm/core/assembler.h"

// Each file and each function has a scope too, numbered after these.
enum {
    SCOPE_PROGRAM,
    SCOPE_ANY_FILE, // Every file's .L symbols again, under names that tell them apart.
    SCOPE_RUNTIME,  // That of simt/runtime.s.
    FIRST_FREE_SCOPE
};

typedef enum {
    SYMBOL_CONSTANT, // Made by .equ or -D.
    SYMBOL_VARIABLE, // index: among the program's variables.
    SYMBOL_FUNCTION, // index: among the program's functions.
    SYMBOL_LABEL,    // index: the statement of its function that it stands before.
    SYMBOL_LOCAL,    // index: among its function's locals.
    SYMBOL_ARGUMENT, // index: among its kernel's parameters.
} SymbolKind;

typedef enum {
    VALUE_ERROR, // Already reported.
    VALUE_INTEGER,
    VALUE_FLOAT,
    VALUE_BITS,    // `integer` holds the bits of a float, of whatever type it is used as.
    VALUE_ADDRESS, // That of `symbol`, plus `integer`.
} ValueKind;

typedef struct {
    ValueKind kind;
    bool is_unsigned; // As in C: a literal of 2^63 or more, or a result computed from one.
    union {
        int64_t integer;
        double real;
    };
    const Symbol *symbol;
} Value;

// One .equ of a constant. A use sees the last one before it, or else the first.
typedef struct {
    const Expr *expr; // NULL if its line had a mistake.
    uint32_t order;
    enum { DEFINITION_WAITING, DEFINITION_BUSY, DEFINITION_DONE } state;
    Value value;
} Definition;

struct Symbol {
    SymbolKind kind;
    uint32_t scope;
    uint32_t index; // NO_INDEX for a part of the runtime library that has been dropped.
    const char *name;
    const char *unique_name; // Differs only if two files have a .L symbol of one name.
    Location at;
    VEC(Definition) definitions;
};

static inline uint32_t scope_new(Assembler *as) {
    return FIRST_FREE_SCOPE + as->scope_count++;
}

// The scope of a symbol that is not a function's own, when it is declared at `at`.
uint32_t symbol_outer_scope(const char *name, Location at);
Symbol *symbol_in_scope(Assembler *as, uint32_t scope, const char *name);
// NULL, with an error, if the scope has the name already.
Symbol *symbol_define(Assembler *as, uint32_t scope, SymbolKind kind, const char *name,
                      Location at);

// A weak symbol gives way to any other of its name. It is defined in its file's scope, so that file
// always means it. Once everything has been read, it joins the program's scope if the name is still
// free there, and is otherwise renamed.
Symbol *symbol_define_weak(Assembler *as, SymbolKind kind, const char *name, Location at);
void symbols_publish_weak(Assembler *as);

// What a name means where it is written, or NULL.
Symbol *symbol_find(Assembler *as, const Expr *name);

// Below, `kinds` has a bit for each SymbolKind that would make sense there.
#define ANY_KIND (~0U)

// The C++ symbol whose plain name this is, or NULL. If there are several, the error lists them and
// the first stands in. A function's static variables count only `with_statics`.
Symbol *symbol_find_plain(Assembler *as, const Expr *name, unsigned kinds, bool with_statics);
// Tries both, though a function's code must be exact. Otherwise reports "undefined `what`", with
// the nearest name in sight. What it finds exactly may be of any kind.
Symbol *symbol_require(Assembler *as, const Expr *name, const char *what, unsigned kinds);
// "a label", "a kernel" and so on.
const char *symbol_describe(const Assembler *as, const Symbol *symbol);

#endif
