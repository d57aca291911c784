// The options of `simt grade`, and the things that it can be asked to do.
#ifndef TOOLS_GRADER_OPTIONS_H
#define TOOLS_GRADER_OPTIONS_H

#include "tools/common/command.h"
#include "tools/grader/assignment/assignment.h"
#include "tools/grader/results/results.h"

typedef struct {
    Number jobs, time_budget;
    StringList tests;
    bool verbose, quiet, reveal, resume, student_paths;
    const char *keep;
    const char *json, *gradescope, *junit, *csv, *against, *leaderboard, *gradebook, *column;
    bool cycles;
    bool init, compiler, validate, merge;
    const char *public, *package, *static_program;
    const char *sandbox;
    StringList allowed, variables;
} GradeOptions;

unsigned grade_jobs(const GradeOptions *options);
// Reads the assignment that the first operand names, applies --reveal, and marks the tests that
// --test does not name.
ExitStatus grade_read_assignment(Invocation *invocation, Assignment **assignment);
// Takes those tests out, but for any that `old` has results for. That may be NULL.
void grade_select_tests(Pool *pool, Assignment *assignment, const Results *old);

// In grading.c.
ExitStatus grade_submissions(Invocation *invocation);
ExitStatus grade_merge(Invocation *invocation);
// In preparing.c: --validate, --public and --package.
ExitStatus grade_prepare(Invocation *invocation);

#endif
