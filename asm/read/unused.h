// Keeps only those parts of the runtime library that a program uses.
#ifndef ASM_READ_UNUSED_H
#define ASM_READ_UNUSED_H

#include "asm/core/assembler.h"

// Call it once everything has been read, and before anything is emitted.
void drop_unused_runtime(Assembler *as);

#endif
