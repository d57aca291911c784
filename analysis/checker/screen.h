// The screen: a quick test that a launch of a fast run has no race, which stands in for the history
// of accesses. It never passes a race, but it may doubt a launch that has none, and it cannot say
// who raced. So a launch that it doubts is run again, with more care.
#ifndef ANALYSIS_CHECKER_SCREEN_H
#define ANALYSIS_CHECKER_SCREEN_H

#include "analysis/checker/state.h"

// Settles how the launch is screened. It gets CARE_HISTORY if it has too many threads to tag.
void screen_start_launch(LaunchCheck *launch, Care care, unsigned narrowest_write);
void screen_start_block(RunnerCheck *check, BlockCheck *block);
void screen_pass_barrier(RunnerCheck *check, BlockCheck *block);
void screen_access(RunnerCheck *check, const Access *access, AccessKind kind);
// The first half of that, for an instruction with that range_index. True if its words need no tags.
bool screen_range(RunnerCheck *check, BlockCheck *block, Touch touch, unsigned index, Range range);
// The care that the launch has turned out to need so far. No runner may be running.
Care screen_verdict(const LaunchCheck *launch);

#endif
