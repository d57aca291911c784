// The initial value texture(array, setting...), which makes what a CUDA texture or surface object
// points to.
#ifndef ASM_EMIT_TEXTURES_H
#define ASM_EMIT_TEXTURES_H

#include "asm/core/assembler.h"

// The array's shape must be known by now.
void texture_describe(Assembler *as, const Expr *call, Variable *variable);

#endif
