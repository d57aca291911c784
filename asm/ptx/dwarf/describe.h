// Source variables, from the DWARF that `nvcc -G` and `clang -g` put in PTX. The folder reads the
// sections, their entries, types and locations; then finds each variable's places in the final
// code.
#ifndef ASM_PTX_DWARF_DESCRIBE_H
#define ASM_PTX_DWARF_DESCRIBE_H

#include "asm/ptx/ir/routine.h"

// Gives the routines their notes, the data their true types, and the translation its structures. It
// runs after the passes and changes no op. What is malformed or unknown is left out in silence.
void ptx_describe_variables(Translation *translation);

#endif
