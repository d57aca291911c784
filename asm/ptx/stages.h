// The stages that translate.c runs: parse, lower, optimise, describe, emit. Each folder includes
// only those that are listed before it:
//
//   syntax/         reads PTX into a tree
//   ir/             routines of ops, which are the machine's instructions in a form easy to rewrite
//   lower/          what the lowering of every instruction shares: operands, variables, formulas
//   instructions/   what each PTX instruction means, as ops
//   passes/         improves the ops; it needs only ir/
//   dwarf/          finds the source's variables in what the passes have left; it needs only ir/
#ifndef ASM_PTX_STAGES_H
#define ASM_PTX_STAGES_H

#include "asm/ptx/dwarf/describe.h"
#include "asm/ptx/passes/passes.h"

// NULL if there were errors.
Translation *ptx_lower(Pool *pool, const PtxFile *file, Diagnostics *diagnostics);
void ptx_emit(const Translation *translation, Text *text);

#endif
