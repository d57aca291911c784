// The first pass: reads text line by line, through includes, macros, repeats and conditions.
#ifndef ASM_READ_READER_H
#define ASM_READ_READER_H

#include "asm/core/assembler.h"

// Reads the options' defines, then the sources, then the options' globals, launches and prints.
void read_all(Assembler *as, const SourceList *sources);

#endif
