// --keep: saves the assembly that a submission's commands wrote, for the debugger.
#ifndef TOOLS_GRADER_KEEP_H
#define TOOLS_GRADER_KEEP_H

#include "tools/grader/assignment/assignment.h"

const char *kept_path(Pool *pool, const char *folder, const Test *test);
// False, with an error, if some test's file would replace one that was not kept in this way.
bool keep_check(Pool *pool, const char *folder, const Assignment *assignment,
                Diagnostics *diagnostics);

typedef struct {
    const char *assembly;
    const char *work;            // The folder in which it was made.
    const char *submission;      // What that is a copy of, or NULL if that will be gone too.
    const char *source, *copied; // The test's source, and its copy in the box. Both may be NULL.
} KeptFiles;

// Paths in the box, which will be gone, become those of the files that it had copies of.
void keep_assembly(Pool *pool, const Test *test, const KeptFiles *files, const char *path);

#endif
