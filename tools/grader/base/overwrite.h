// What the grader writes replaces only an earlier file of the same kind. A slip on the command
// line, such as `--csv *.s`, must not cost a student their work.
#ifndef TOOLS_GRADER_BASE_OVERWRITE_H
#define TOOLS_GRADER_BASE_OVERWRITE_H

#include "support/diagnostics.h"

// How a kind of file is recognised.
typedef struct {
    const char *option;
    const char *start;    // Its first bytes.
    const char *marks[2]; // Text that it holds somewhere. They may be NULL.
} FileKind;

bool file_is_of_kind(const Text *contents, const FileKind *kind);
// False, with an error, if writing the path would replace a file of another kind.
bool overwrite_check(Pool *pool, const char *path, const FileKind *kind, Diagnostics *diagnostics);
void overwrite_refuse(const char *path, const char *option, Diagnostics *diagnostics);

#endif
