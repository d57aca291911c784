// Text to program. Each folder includes only those that are listed before it:
//
//   core/       what both passes share: syntax trees, symbols, constant expressions, reports
//   regalloc/   gives %names their registers
//   ptx/        translates CUDA's PTX to assembly text
//   read/       the first pass, from text to syntax
//   emit/       the second pass, from syntax to a program
#ifndef ASM_ASSEMBLE_H
#define ASM_ASSEMBLE_H

#include "asm/core/options.h"
#include "asm/core/runtime.h"

// Assembles the sources as one program; those that are PTX are translated first. NULL if there
// were errors, all of which are reported.
Program *assemble(Pool *pool, const SourceList *sources, const AssembleOptions *options,
                  Diagnostics *diagnostics);

// Applies the globals, launches and prints of `options` to a program read from a binary.
bool assemble_overrides(Program *program, const AssembleOptions *options, Diagnostics *diagnostics);

#endif
