// .file and .loc: the lines of a compiler's own source.
#ifndef ASM_EMIT_ORIGINS_H
#define ASM_EMIT_ORIGINS_H

#include "asm/core/assembler.h"

// Adds each .file to the program's files.
void emit_origin_files(Assembler *as);
// Zero if `origin` is NULL or has a mistake, which is reported.
Position origin_position(Assembler *as, const Origin *origin);

#endif
