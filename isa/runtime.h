// How the host meets a program that uses simt/runtime.s. Its input and its exit code are ordinary
// globals, so the machine knows nothing of either, and a run repeats exactly.
#ifndef ISA_RUNTIME_H
#define ISA_RUNTIME_H

#include "isa/program.h"

#define RUNTIME_NAME "simt/runtime.s"

enum { MAX_INPUT_BYTES = 1 << 28 };

bool runtime_reads_input(const Program *program);
// Whether it reads input or uses the heap, so that what a thread gets depends on who came first.
bool runtime_depends_on_order(const Program *program);
// Replaces the input that the program starts with, which is empty at first. It does nothing to a
// program that reads none. False, with an error, if there is no room for it.
bool runtime_set_input(Program *program, const void *bytes, size_t length,
                       Diagnostics *diagnostics);

// Sets neither unless the program has both the heap and the bitmap of its cells.
void runtime_find_heap(const Program *program, const Variable **heap, const Variable **map);
// Whether it is the library's malloc or free, which alone may touch a block's header.
bool runtime_keeps_heap(const Program *program, const Function *function);

// The global in which exit() leaves its code, or NO_INDEX if the program never calls that.
uint32_t runtime_exit_variable(const Program *program);
// Reads the bytes of that global. False, with a code of 0, if exit() has not run.
bool runtime_exit_code(const uint8_t *bytes, int32_t *code);

#endif
