// Programs as ELF32 files.
#ifndef ISA_BINARY_H
#define ISA_BINARY_H

#include "isa/program.h"

enum { BINARY_FORMAT = 2 }; // The latest. A binary is given the earliest that can hold it.

bool binary_has_magic(const void *bytes, size_t length);
void binary_write(const Program *program, Text *bytes);
// NULL after an error. A program that it gives is safe to run, whatever the bytes were.
Program *binary_read(Pool *pool, const char *name, const void *bytes, size_t length,
                     Diagnostics *diagnostics);

#endif
