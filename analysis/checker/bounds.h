// Finds accesses that leave their own shared or local array. Such an access usually lands in the
// next array, so the machine cannot fault on it.
#ifndef ANALYSIS_CHECKER_BOUNDS_H
#define ANALYSIS_CHECKER_BOUNDS_H

#include "analysis/checker/state.h"

// Checks the address of the issuing instruction, and follows the pointers that it moves or makes.
void bounds_follow(RunnerCheck *check, const InstructionFacts *facts);

#endif
