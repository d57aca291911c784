// Records .var, .endvar, .struct and .member. asm/emit/ works out what they mean.
#include "asm/read/declare.h"

#include "asm/core/report.h"

void declare_var(Declarations *declarations, VarSyntax var) {
    FunctionSyntax *function = current_function(declarations);
    var.statement = (uint32_t)function->statements.count;
    VEC_PUSH(declarations->as->pool, &function->vars, var);
}

void declare_structure(Assembler *as, const Expr *name, const Expr *bytes) {
    VEC_PUSH(as->pool, &as->structures, (StructureSyntax){name, .bytes = bytes});
}

void declare_member(Assembler *as, MemberSyntax member) {
    if (as->structures.count == 0)
        report_error(as, member.name->at, "a .member comes after the .struct that it is part of");
    else
        VEC_PUSH(as->pool, &VEC_LAST(&as->structures)->members, member);
}

bool require_64(Parser *parser, const Token *bits, Location at) {
    if (!token_is(bits, "64"))
        report_error(parser->as, at, "a pointer is written *, or *64 if it takes 8 bytes");
    return token_is(bits, "64");
}

bool declare_wide_pointer(Parser *parser, TypeSyntax *type, const Token *bits, Location at) {
    type->pointers++;
    return type->has_wide_pointers = require_64(parser, bits, at);
}

Expr *declare_plain_word(Parser *parser, const Token *token, Location at) {
    Expr *word = MAKE(parser->as, Expr);
    *word = (Expr){.kind = EXPR_SYMBOL,
                   .at = at,
                   .length = token->length,
                   .text = assembler_string(parser->as, token->text, token->length)};
    return word;
}
