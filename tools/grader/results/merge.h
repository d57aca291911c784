// --merge: joins the results of several runs.
#ifndef TOOLS_GRADER_RESULTS_MERGE_H
#define TOOLS_GRADER_RESULTS_MERGE_H

#include "tools/grader/results/results.h"

// Sorted by name. Where a test of a submission was graded twice, the later file holds. Unless
// `reveal`, hidden tests lose what an earlier --reveal showed. False after an error.
bool results_merge(Pool *pool, const StringList *paths, bool reveal, Results *merged,
                   Diagnostics *diagnostics);

#endif
