// .struct, .member, .var and .endvar: a compiler's account of its source's types and variables.
#ifndef ASM_EMIT_SOURCE_VARIABLES_H
#define ASM_EMIT_SOURCE_VARIABLES_H

#include "asm/emit/body.h"

// source_types.c

void emit_structures(Assembler *as);
// False after an error.
bool read_source_type(Assembler *as, const TypeSyntax *syntax, SourceType *type);

// source_variables.c

// Once the function's code is final, so that nothing here can change it. `allocation` is NULL if
// it has numbered registers.
void emit_source_variables(Body *body, Function *function, const Allocation *allocation);

#endif
