// --merge: joins the results of several runs.
#ifndef TOOLS_GRADER_RESULTS_MERGE_H
#define TOOLS_GRADER_RESULTS_MERGE_H

#include "tools/grader/results/results.h"

// Sorted by name. Where a test of a submission was graded twice, the later file holds. Unless
// `reveal`, hidden tests lose what an earlier --reveal showed. False after an error.
bool results_merge(Pool *pool, const StringList *paths, bool reveal, Results *merged,
                   Diagnostics *diagnostics);
// Whether `new` has a result for every submission and test that `old` has.
bool results_cover(Pool *pool, const Results *new, const Results *old);

// A result that has no digest comes from a release that did not mark what --reveal wrote. If none
// of those is hidden, any may have been revealed, and this copy takes them all as hidden.
Results results_without_unmarked(Pool *pool, const Results *results);

#endif
