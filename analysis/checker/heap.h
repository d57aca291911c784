// Finds accesses to the runtime library's heap that are outside every block in use.
#ifndef ANALYSIS_CHECKER_HEAP_H
#define ANALYSIS_CHECKER_HEAP_H

#include "analysis/checker/state.h"

// The launch's facts must have a heap.
void heap_check_access(RunnerCheck *check);

#endif
