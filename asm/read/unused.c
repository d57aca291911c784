// The library is read last, so its functions and variables end the assembler's lists, and dropping
// some of them renumbers nothing of the program's own.
#include "asm/read/unused.h"

#include "asm/core/symbols.h"

typedef struct {
    Assembler *as;
    bool *uses_function, *uses_variable;
} Search;

static bool is_runtime(Location at) {
    return at.line && at.line->file->is_runtime;
}

static void visit_function(Search *search, uint32_t index);

static void visit_list(Search *search, const Expr *expr) {
    for (; expr; expr = expr->next) {
        const Symbol *symbol = expr_is_symbol(expr) ? symbol_find(search->as, expr) : NULL;
        if (symbol && is_runtime(symbol->at) && symbol->kind == SYMBOL_FUNCTION)
            visit_function(search, symbol->index);
        if (symbol && symbol->kind == SYMBOL_VARIABLE)
            search->uses_variable[symbol->index] = true;
        if (expr->kind >= EXPR_UNARY) {
            visit_list(search, expr->left);
            visit_list(search, expr->right);
        }
    }
}

static void visit_function(Search *search, uint32_t index) {
    Assembler *as = search->as;
    if (search->uses_function[index])
        return;
    search->uses_function[index] = true;
    uint32_t outer_scope = as->function_scope;
    as->function_scope = as->functions.items[index]->scope;
    VEC_FOR_EACH (statement, &as->functions.items[index]->statements) {
        const Expr *operands = statement->operands;
        bool starts_with_text =
            statement->mnemonic.opcode == OP_PRINT || statement->mnemonic.opcode == OP_TRAP;
        visit_list(search, operands && starts_with_text ? operands->next : operands);
    }
    as->function_scope = outer_scope;
}

static void visit_program(Search *search) {
    Assembler *as = search->as;
    for (uint32_t i = 0; i < as->functions.count; i++)
        if (!is_runtime(as->functions.items[i]->at))
            visit_function(search, i);
    for (uint32_t i = 0; i < as->variables.count; i++) {
        search->uses_variable[i] |= !is_runtime(as->variables.items[i]->at);
        visit_list(search, as->variables.items[i]->initial);
    }
    VEC_FOR_EACH (step, &as->steps) {
        visit_list(search, step->name);
        visit_list(search, step->operands);
    }
    VEC_FOR_EACH (symbol, &as->symbols)
        VEC_FOR_EACH (definition, &(*symbol)->definitions)
            visit_list(search, definition->expr);
}

// Gives each item's new index, or NO_INDEX.
#define KEEP(list, is_used, indexes)                                                               \
    do {                                                                                           \
        uint32_t kept = 0;                                                                         \
        for (size_t i = 0; i < (list)->count; i++) {                                               \
            (indexes)[i] = (is_used)[i] ? kept : NO_INDEX;                                         \
            if ((is_used)[i])                                                                      \
                (list)->items[kept++] = (list)->items[i];                                          \
        }                                                                                          \
        (list)->count = kept;                                                                      \
    } while (0)

void drop_unused_runtime(Assembler *as) {
    Search search = {as, NEW_ARRAY(as->pool, bool, as->functions.count),
                     NEW_ARRAY(as->pool, bool, as->variables.count)};
    visit_program(&search);
    uint32_t *functions = NEW_ARRAY(as->pool, uint32_t, as->functions.count);
    uint32_t *variables = NEW_ARRAY(as->pool, uint32_t, as->variables.count);
    KEEP(&as->functions, search.uses_function, functions);
    KEEP(&as->variables, search.uses_variable, variables);
    VEC_FOR_EACH (each, &as->symbols) {
        Symbol *symbol = *each;
        if (symbol->kind != SYMBOL_FUNCTION && symbol->kind != SYMBOL_VARIABLE)
            continue;
        symbol->index = (symbol->kind == SYMBOL_FUNCTION ? functions : variables)[symbol->index];
    }
}
