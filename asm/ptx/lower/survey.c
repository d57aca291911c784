// A first look at a function: its labels, its first line, and how its names are used.
#include "asm/ptx/lower/lower.h"

#include <string.h>

static void count_uses(Lowering *lowering, const PtxScope *scope, const Term *term, bool is_dest) {
    PtxRegister *used = find_register(lowering, scope, term);
    if (used && is_dest)
        used->writes++;
    else if (used)
        used->reads++;
    VEC_FOR_EACH (item, &term->items)
        count_uses(lowering, scope, item, is_dest && term->kind != TERM_ADDRESS);
}

// The first operand of these is a source, or may be.
static bool starts_with_source(const PtxStatement *statement) {
    static const char *const opcodes[] = {"brx", "bar", "barrier", "call"};
    for (size_t i = 0; i < COUNT_OF(opcodes); i++)
        if (strcmp(statement->opcode, opcodes[i]) == 0)
            return true;
    return false;
}

// A .param that is named outside brackets, and not in a call's lists, has its address taken.
static void note_address(Lowering *lowering, const PtxScope *scope, const Term *term) {
    uint64_t number;
    const PtxDeclaration *named =
        term->kind == TERM_NAME ? ptx_look_up(lowering->file, scope, term, &number) : NULL;
    if (named && named->space == PTX_PARAMETER)
        lowering->bindings[named->index].address_taken = true;
}

void survey_function(Lowering *lowering, const PtxFunction *function) {
    VEC_FOR_EACH (result, &function->results)
        count_uses(lowering, function->scope,
                   &(Term){TERM_NAME, .name = (*result)->name, .span = (*result)->span}, false);
    VEC_FOR_EACH (statement, &function->body) {
        const PtxDeclaration *declared = statement->declaration;
        if (declared && declared->kind == DECLARED_LABEL) {
            lowering->bindings[declared->index].symbol = routine_new_label(lowering->routine);
            *VEC_LAST(&lowering->routine->labels) = declared->name;
        }
        VEC_FOR_EACH (operand, &statement->operands) {
            bool is_first = operand == statement->operands.items;
            if (is_first)
                count_uses(lowering, statement->scope, operand, true);
            if (!is_first || starts_with_source(statement))
                count_uses(lowering, statement->scope, operand, false);
            note_address(lowering, statement->scope, operand);
        }
        // Compilers set up the frame before their first .loc.
        if (statement->kind == STATEMENT_LOCATION && lowering->origin.file == 0)
            follow_location(lowering, statement);
    }
}
