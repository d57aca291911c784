// Finds the files that a source names, and keeps an untrusted source inside its folder.
#ifndef ASM_CORE_FILES_H
#define ASM_CORE_FILES_H

#include "asm/core/assembler.h"

typedef struct {
    const char *path;     // As messages should name it. NULL if it cannot be had.
    const char *error;    // Why not.
    uint64_t identity[2]; // The same for every path to one file.
} FoundFile;

// Looks beside the file in which the quoted name is written, in each -I folder, and in the current
// one.
FoundFile file_find(Assembler *as, const Expr *name);
// Gives NULL, and the reason in `file`, if it cannot be read.
const Source *file_load(Assembler *as, FoundFile *file, size_t max_bytes);

#endif
