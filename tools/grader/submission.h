// Grades one submission: finds its files, builds it, compiles each test and has it judged.
#ifndef TOOLS_GRADER_SUBMISSION_H
#define TOOLS_GRADER_SUBMISSION_H

#include "tools/grader/results/results.h"
#include "tools/grader/sandbox/sandbox.h"

// What every submission of a run is graded with.
typedef struct {
    const Assignment *assignment;
    const Sandbox *sandbox; // NULL if no submission has to be copied.
    const char *keep;       // A folder for the assembly that a build or a compiler writes, or NULL.
    // Feedback's commands suppose that all files are in the current folder.
    bool writes_for_student;
    uint64_t budget_ms; // For each submission, or 0.
    bool needs_digests; // The results are being saved.
    uint64_t setting;   // A digest of the options that can change a result.
} Grading;

// Fills in the submission's tests. Results that it has already are kept, unless it has changed or
// they are errors. It must be called in a process of its own.
void submission_grade(Pool *pool, const Grading *grading, Submission *submission);

#endif
