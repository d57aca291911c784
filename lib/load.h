// From a user's files and settings to a program and a machine.
#ifndef LIB_LOAD_H
#define LIB_LOAD_H

#include "asm/core/bounds.h"
#include "lib/settings.h"

// Assembly, PTX or a binary. Its content says which.
typedef struct {
    const char *name;
    const char *bytes;
    size_t length;
} Input;

typedef VEC(Input) InputList;

// A binary holds the arrays that file() read, so it may be far larger than any source.
#define MAX_BINARY_BYTES ((size_t)0xf0000000U)

// Adds a regular file to the list. False after an error.
bool input_add_file(Pool *pool, InputList *inputs, const char *path, Diagnostics *diagnostics);
bool input_read_file(Pool *pool, InputList *inputs, FileReader reader, const char *path,
                     Diagnostics *diagnostics);

// Whose mistake a failure was, which decides the command's exit status.
typedef enum { LOAD_OK, LOAD_BAD_FILE, LOAD_BAD_SETTING } LoadResult;

typedef struct {
    Program *program;
    StringList files_read; // Those that .include, file() and .file named.
} Loaded;

// The inputs are one binary, or any number of sources.
LoadResult load_program(Pool *pool, const InputList *inputs, const Settings *settings,
                        Loaded *loaded, Diagnostics *diagnostics);
// A CUDA compiler gives its sources their whole paths. This names those under `folder` from there.
void shorten_file_names(Program *program, const char *folder);
// PTX has no launches, so forgetting --launch is an easy mistake.
void warn_if_nothing_is_launched(const Program *program, Diagnostics *diagnostics);
LoadResult load_machine(Pool *pool, const Settings *settings, Machine *machine,
                        Diagnostics *diagnostics);

// These find one by its symbol, or by its plain name if it came from C++. NO_INDEX after an error.
uint32_t find_kernel(Pool *pool, const Program *program, const char *name,
                     Diagnostics *diagnostics);
uint32_t find_global(Pool *pool, const Program *program, const char *name,
                     Diagnostics *diagnostics);

#endif
