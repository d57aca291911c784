// Finds races: accesses to one byte, not all loads or all atomics, that nothing orders.
#ifndef ANALYSIS_CHECKER_RACE_H
#define ANALYSIS_CHECKER_RACE_H

#include "analysis/checker/state.h"

// Compares an access that the issuing instruction makes with those before it, and remembers it.
// `values` are those of a store. Gives the lanes that race.
LaneMask race_check(RunnerCheck *check, const Access *access, AccessKind kind, const Row *values);
// The same for the issuing load, store or atomic.
void race_check_access(RunnerCheck *check);

#endif
