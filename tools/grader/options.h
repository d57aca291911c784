// The options of `simt grade`, and the things that it can be asked to do.
#ifndef TOOLS_GRADER_OPTIONS_H
#define TOOLS_GRADER_OPTIONS_H

#include "tools/commands.h"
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
// Reads the assignment that the first operand names, and applies --test and --reveal. The tests
// that `resumed` has results for stay in it. That may be NULL.
ExitStatus grade_read_assignment(Invocation *invocation, const Results *resumed,
                                 Assignment **assignment);

// In grading.c.
ExitStatus grade_submissions(Invocation *invocation);
ExitStatus grade_merge(Invocation *invocation);
// In preparing.c: --validate, --public and --package.
ExitStatus grade_prepare(Invocation *invocation);

#endif
