// From what a student handed in to a file of assembly.
#ifndef TOOLS_GRADER_BUILD_H
#define TOOLS_GRADER_BUILD_H

#include "tools/grader/results/results.h"
#include "tools/grader/sandbox/sandbox.h"

// VERDICT_PASSED, or else why grading can go no further.
typedef struct {
    Verdict verdict;
    const char *message;
} Outcome;

// Copies the submission into the box, and runs the assignment's build if it has one.
Outcome build_submission(const Box *box, const Assignment *assignment, const char *path,
                         bool is_folder);
// Runs the compiler in a fresh copy of the build. `output` is relative to the box's work folder.
Outcome compile_test(const Box *box, const Assignment *assignment, const Test *test,
                     const char **output);
// Where the compiler finds the test's source.
const char *copied_source(const Box *box, const Test *test);
// Checks that the folder holds a regular file of that name, and not a link that leads out.
Outcome find_source(Pool *pool, const char *folder, const char *name);

#endif
