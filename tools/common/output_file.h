// Files that the command writes. A file gets all of its new contents or keeps its old ones.
// "-" is standard output, and a device or a pipe is written as it is.
#ifndef TOOLS_COMMON_OUTPUT_FILE_H
#define TOOLS_COMMON_OUTPUT_FILE_H

#include "support/diagnostics.h"
#include "support/vec.h"

// Finds out now, before a long run, whether the file can be written. False after an error.
bool output_check(Pool *pool, const char *path, Diagnostics *diagnostics);
// False, with an error, if an output is the same file as an input or as another output.
bool outputs_are_distinct(Pool *pool, const StringList *outputs, const StringList *inputs,
                          Diagnostics *diagnostics);
bool output_is_stdout(const char *path);
// Whether someone has it open and is waiting for bytes, so that a new file would be of no use.
bool output_is_stream(const char *path);

// False after an error.
bool output_write(const char *path, const Text *contents, Diagnostics *diagnostics);

// Writes to an open file. Gives 0, or else the errno of what went wrong.
int write_all(int file, const Text *contents);

#endif
