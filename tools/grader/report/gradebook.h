// --gradebook: from a gradebook that Canvas or Moodle exported to one that it imports.
#ifndef TOOLS_GRADER_REPORT_GRADEBOOK_H
#define TOOLS_GRADER_REPORT_GRADEBOOK_H

#include "tools/grader/results/results.h"

typedef struct Gradebook Gradebook;

// The grades go in the column for `column`, or if that is NULL, in the only assignment's or the one
// with the assignment's name. NULL after an error.
Gradebook *gradebook_read(Pool *pool, const char *path, const char *column, const char *assignment,
                          Diagnostics *diagnostics);
// The first line of what it writes.
const char *gradebook_heading(const Gradebook *gradebook);
// Warns of each submission whose score is not in it.
void gradebook_write(const Gradebook *gradebook, const Results *results, Text *text,
                     Diagnostics *diagnostics);

#endif
