// The values of single tokens: numbers, characters, text, registers and names.
#ifndef ASM_READ_LITERALS_H
#define ASM_READ_LITERALS_H

#include "asm/core/assembler.h"
#include "asm/read/lexer.h"

// An EXPR_ERROR, with an error, if it is out of range or has a bad escape.
Expr *literal_expr(Assembler *as, const Token *token, Location at);
// The name that a word or a quoted symbol spells. NULL, with an error, if it cannot be one.
const char *literal_symbol(Assembler *as, const Expr *expr);

#endif
