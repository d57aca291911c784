// Holds back the race check of a load that a CUDA compiler may have moved above its test.
#ifndef ANALYSIS_CHECKER_SPECULATION_H
#define ANALYSIS_CHECKER_SPECULATION_H

#include "analysis/checker/state.h"

// Takes the place of race_check_access for the issuing load.
void speculation_hold(RunnerCheck *check);
// Sees what the issuing instruction does with the values of the loads that are held.
void speculation_follow(RunnerCheck *check, const InstructionFacts *facts);

#endif
