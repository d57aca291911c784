// --resume: keeps those of the earlier results that still hold.
#ifndef TOOLS_GRADER_RESUME_H
#define TOOLS_GRADER_RESUME_H

#include "tools/grader/assignment/assignment.h"
#include "tools/grader/results/results.h"

// Gives `results` everyone whom `old` has too. A test that has changed gets the verdict `error`,
// which has it graded again; the worker finds out whether the submission has. The references must
// have run. False after an error.
bool results_resume(Pool *pool, const Assignment *assignment, const Results *old, const char *path,
                    Results *results, Diagnostics *diagnostics);

#endif
