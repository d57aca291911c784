// Grades many submissions side by side, with progress, saving the results as they come.
#ifndef TOOLS_GRADER_CLASS_H
#define TOOLS_GRADER_CLASS_H

#include "tools/grader/submission.h"

typedef struct {
    unsigned jobs;
    bool quiet;
    const char *checkpoint; // A file to keep up to date, or NULL.
} ClassOptions;

// Grades the submissions that are not settled, until all are or it is told to stop.
void class_grade(Pool *pool, const Grading *grading, const ClassOptions *options, Results *results);

#endif
