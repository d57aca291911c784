// The files that an instructor hands on: to students, to Gradescope, or to start from.
#ifndef TOOLS_GRADER_EXPORT_EXPORT_H
#define TOOLS_GRADER_EXPORT_EXPORT_H

#include "tools/grader/assignment/assignment.h"

typedef struct {
    const char *name; // Relative, with slashes.
    Text contents;
    bool is_executable;
} ExportFile;

typedef VEC(ExportFile) ExportFiles;

// Each of these is false after an error.

// A copy of an assignment whose references have run, with their results in their place. The
// assignment file comes first.
bool export_copy(Pool *pool, const Assignment *assignment, bool with_hidden, ExportFiles *files,
                 Diagnostics *diagnostics);
// --public
bool export_public(Pool *pool, const Assignment *assignment, const char *folder,
                   Diagnostics *diagnostics);
typedef struct {
    const char *program; // A static simt, or NULL for this one.
    uint64_t budget_seconds;
    StringList allowed; // Folders of Gradescope's image.
} PackageOptions;

// --package
bool export_package(Pool *pool, const Assignment *assignment, const PackageOptions *options,
                    const char *path, Diagnostics *diagnostics);
// --init. The place is a folder, or a name for the assignment file. Says what to try next.
bool export_starter(Pool *pool, const char *place, bool is_for_compilers, Text *advice,
                    Diagnostics *diagnostics);

// Makes the folders that it needs.
bool export_write(Pool *pool, const ExportFiles *files, const char *folder,
                  Diagnostics *diagnostics);
bool export_zip(const ExportFiles *files, Text *zip, Diagnostics *diagnostics);

#endif
