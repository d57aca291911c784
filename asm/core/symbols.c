#include "asm/core/symbols.h"

#include "asm/core/hints.h"
#include "asm/core/report.h"
#include "support/demangle.h"

#include <string.h>

static bool belongs_to_file(const char *name) {
    return name[0] == '.' && name[1] == 'L';
}

static bool is_mangled(const Symbol *symbol) {
    return symbol->scope == SCOPE_PROGRAM && symbol->name[0] == '_' && symbol->name[1] == 'Z';
}

// C++ mangles what is declared inside a function with a second Z.
static bool is_static(const Symbol *mangled) {
    return mangled->name[2] == 'Z';
}

uint32_t symbol_outer_scope(const char *name, Location at) {
    return belongs_to_file(name) && at.line ? at.line->file->own : SCOPE_PROGRAM;
}

// All scopes share one table, whose keys are a scope's number and then a name.
static const Text *make_key(Assembler *as, uint32_t scope, const char *name) {
    Text *key = assembler_scratch(as);
    text_append(key, &scope, sizeof scope);
    text_add(key, name);
    return key;
}

Symbol *symbol_in_scope(Assembler *as, uint32_t scope, const char *name) {
    const Text *key = make_key(as, scope, name);
    const uint64_t *index = map_find(&as->symbol_indexes, key->bytes, key->length);
    return index ? as->symbols.items[*index] : NULL;
}

static void enter_newest(Assembler *as, uint32_t scope, const char *name) {
    const Text *key = make_key(as, scope, name);
    map_put(&as->symbol_indexes, key->bytes, key->length, as->symbols.count - 1);
}

// A file's own symbol can also be seen from what includes it, and from the command line.
static void publish(Assembler *as, Symbol *symbol) {
    uint32_t unit = symbol->at.line->file->unit;
    if (!symbol_in_scope(as, unit, symbol->name))
        enter_newest(as, unit, symbol->name);
    if (unit == SCOPE_ANY_FILE)
        return;
    while (symbol_in_scope(as, SCOPE_ANY_FILE, symbol->unique_name))
        symbol->unique_name = pool_printf(as->pool, "%s$%u", symbol->unique_name, symbol->scope);
    enter_newest(as, SCOPE_ANY_FILE, symbol->unique_name);
}

Symbol *symbol_define(Assembler *as, uint32_t scope, SymbolKind kind, const char *name,
                      Location at) {
    const Symbol *earlier = symbol_in_scope(as, scope, name);
    if (earlier) {
        report_error(as, at, "'%s' is already defined, as %s", name, symbol_describe(as, earlier));
        report_note(as, earlier->at, "it was defined here");
        if (kind == SYMBOL_LABEL && earlier->at.line->source == at.line->source &&
            earlier->at.offset == at.offset)
            report_hint(as, "a label in a macro or a repeat needs \\@ in its name, as in loop\\@");
        return NULL;
    }
    Symbol *symbol = MAKE(as, Symbol);
    *symbol = (Symbol){.kind = kind, .scope = scope, .name = name, .unique_name = name, .at = at};
    VEC_PUSH(as->pool, &as->symbols, symbol);
    enter_newest(as, scope, name);
    if (is_mangled(symbol))
        VEC_PUSH(as->pool, &as->mangled_symbols, symbol);
    if (at.line && scope == at.line->file->own && belongs_to_file(name))
        publish(as, symbol);
    return symbol;
}

Symbol *symbol_define_weak(Assembler *as, SymbolKind kind, const char *name, Location at) {
    Symbol *symbol =
        symbol_define(as, at.line ? at.line->file->own : scope_new(as), kind, name, at);
    if (symbol && !belongs_to_file(name))
        VEC_PUSH(as->pool, &as->weak_symbols, as->symbols.count - 1);
    return symbol;
}

void symbols_publish_weak(Assembler *as) {
    VEC_FOR_EACH (each, &as->weak_symbols) {
        Symbol *weak = as->symbols.items[*each];
        const char *name = weak->name;
        for (unsigned copy = 2; symbol_in_scope(as, SCOPE_PROGRAM, name); copy++)
            name = pool_printf(as->pool, "%s$%u", weak->name, copy);
        const Text *key = make_key(as, SCOPE_PROGRAM, name);
        map_put(&as->symbol_indexes, key->bytes, key->length, *each);
        weak->scope = SCOPE_PROGRAM;
        if (weak->kind == SYMBOL_FUNCTION)
            as->functions.items[weak->index]->name = name;
        else if (weak->at.line)
            as->variables.items[weak->index]->name = name;
        else // It came from a binary.
            as->program->variables.items[weak->index].name = pool_string(as->program->pool, name);
    }
}

Symbol *symbol_find(Assembler *as, const Expr *name) {
    Symbol *symbol = NULL;
    if (as->function_scope)
        symbol = symbol_in_scope(as, as->function_scope, name->text);
    const FileScope *file = name->at.line->file;
    if (!symbol && (belongs_to_file(name->text) || file->is_translated || file->is_runtime))
        symbol = symbol_in_scope(as, file->own, name->text);
    if (!symbol && belongs_to_file(name->text))
        symbol = symbol_in_scope(as, file->unit, name->text);
    if (!symbol)
        symbol = symbol_in_scope(as, SCOPE_PROGRAM, name->text);
    // The library's malloc is also simt.malloc, which a program's own malloc does not hide.
    if (!symbol && strncmp(name->text, "simt.", 5) == 0)
        symbol = symbol_in_scope(as, SCOPE_RUNTIME, name->text + 5);
    return symbol && symbol->index != NO_INDEX ? symbol : NULL;
}

Symbol *symbol_find_plain(Assembler *as, const Expr *name, unsigned kinds, bool with_statics) {
    PlainName search = {.pool = as->pool, .name = name->text};
    VEC_FOR_EACH (symbol, &as->mangled_symbols)
        if (kinds >> (*symbol)->kind & 1 && (with_statics || !is_static(*symbol)))
            plain_name_offer(&search, (*symbol)->name);
    if (search.matches.count == 0)
        return NULL;
    Diagnostics written = {.text.pool = as->pool};
    plain_name_choose(&search, location_span(name->at), &written);
    report_written(as, name->at, &written);
    return symbol_in_scope(as, SCOPE_PROGRAM, search.matches.items[0]);
}

static bool is_in_sight(const Assembler *as, const Symbol *symbol, Location from) {
    return symbol->scope == SCOPE_PROGRAM || symbol->scope == as->function_scope ||
           symbol->scope == from.line->file->own;
}

static void report_missing(Assembler *as, const Expr *name, const char *what, unsigned kinds) {
    report_error(as, name->at, "undefined %s '%s'", what, name->text);
    if (!report_was_kept(as))
        return;
    Suggestion near = {.word = name->text};
    VEC_FOR_EACH (each, &as->symbols) {
        const Symbol *symbol = *each;
        if (!(kinds >> symbol->kind & 1))
            continue;
        if (is_in_sight(as, symbol, name->at)) {
            suggestion_offer(&near,
                             is_mangled(symbol) ? demangle(as->pool, symbol->name) : symbol->name);
        } else if (strcmp(symbol->name, name->text) == 0) {
            report_note(as, symbol->at,
                        symbol->kind < SYMBOL_LABEL ? "this one belongs to its own file"
                                                    : "this one belongs to its own function");
            return;
        }
    }
    if (hint_for_function(name->text)) {
        report_hint(as, "%s", hint_for_function(name->text));
        return;
    }
    if (kinds >> SYMBOL_ARGUMENT & 1) {
        const char *hint = hint_for_symbol(name->text);
        if (hint) {
            report_hint(as, "%s", hint);
            return;
        }
        suggestion_offer(&near, "sp");
        for (Special special = 0; special < SPECIAL_COUNT; special++)
            suggestion_offer(&near, special_names[special]);
    }
    if (name->kind == EXPR_QUOTED)
        report_hint(as, "here quotes make a symbol; text needs an array: .global u8 s[] = \"...\"");
    report_suggestion(as, near);
}

Symbol *symbol_require(Assembler *as, const Expr *name, const char *what, unsigned kinds) {
    Symbol *symbol = symbol_find(as, name);
    if (!as->function_scope && !(symbol && kinds >> symbol->kind & 1)) {
        Symbol *plain = symbol_find_plain(as, name, kinds, false);
        plain = plain ? plain : symbol_find_plain(as, name, kinds, true);
        symbol = plain ? plain : symbol;
    }
    if (!symbol)
        report_missing(as, name, what, kinds);
    return symbol;
}

const char *symbol_describe(const Assembler *as, const Symbol *symbol) {
    switch (symbol->kind) {
    case SYMBOL_CONSTANT: return "a constant";
    case SYMBOL_LABEL: return "a label";
    case SYMBOL_LOCAL: return "a .local";
    case SYMBOL_ARGUMENT: return "a kernel's argument";
    case SYMBOL_FUNCTION:
        return as->functions.items[symbol->index]->is_kernel ? "a kernel" : "a function";
    default:
        return as->variables.items[symbol->index]->space == SPACE_GLOBAL ? "a global"
                                                                         : "a shared variable";
    }
}
