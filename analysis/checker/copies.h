// Asynchronous copies into shared memory, which is what CUDA's cp.async makes. The machine does a
// store.async at once, but on a GPU it may land at any time until its thread waits for it. So its
// words count as unset until then, and the wait counts as one more store to them.
#ifndef ANALYSIS_CHECKER_COPIES_H
#define ANALYSIS_CHECKER_COPIES_H

#include "analysis/checker/state.h"

// These are what the issuing instruction does: a store.async, or one of the async instructions.
void copies_start(RunnerCheck *check);
void copies_synchronise(RunnerCheck *check);

#endif
