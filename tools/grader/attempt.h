// One submission's attempt at one test: gets its assembly or its command's output, and has it
// judged.
#ifndef TOOLS_GRADER_ATTEMPT_H
#define TOOLS_GRADER_ATTEMPT_H

#include "tools/grader/build.h"
#include "tools/grader/intake/gather.h"
#include "tools/grader/submission.h"

// A submission that is being graded.
typedef struct {
    Pool *pool;
    const Grading *grading;
    const char *named; // Its path as the user gave it.
    Gathered files;
    Build *build;         // NULL if its files are used where they are.
    uint64_t deadline_ms; // By the host's clock, or 0.
    Outcome outcome;      // Of finding and building it.
} Work;

TestResult attempt_test(const Work *work, const Test *test);

#endif
