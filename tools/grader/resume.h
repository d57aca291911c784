// Keeps those of the --json file's earlier results that still hold.
#ifndef TOOLS_GRADER_RESUME_H
#define TOOLS_GRADER_RESUME_H

#include "tools/grader/assignment/assignment.h"
#include "tools/grader/results/results.h"

// How much of the earlier results a run grades again. One late student is a part of a class;
// another assignment or another class has no overlap.
typedef enum { OVERLAP_NONE, OVERLAP_PART, OVERLAP_WHOLE } Overlap;

Overlap results_overlap(Pool *pool, const Assignment *assignment, const Results *old,
                        const Results *results);

// For a regrade of a part: gives `results` the rest of `old`. False, with nothing done, if a test
// has changed since the rest was graded. The references must have run.
bool results_join(Pool *pool, const Assignment *assignment, const Results *old, Results *results);

// --resume. Gives `results` everyone whom `old` has too. A test that has changed gets the verdict
// `error`, which has it graded again; the worker finds out whether the submission has. The
// references must have run. False after an error.
bool results_resume(Pool *pool, const Assignment *assignment, const Results *old, const char *path,
                    Results *results, Diagnostics *diagnostics);

#endif
