// Checks shuffles and votes: their member masks, and the unset bits that they hand between lanes.
#ifndef ANALYSIS_CHECKER_EXCHANGE_H
#define ANALYSIS_CHECKER_EXCHANGE_H

#include "analysis/checker/state.h"

// The issuing shuffle or vote, which has no member mask.
void exchange_check_issue(RunnerCheck *check);
// Instructions with a member mask, as they take effect.
void exchange_check_meeting(RunnerCheck *check, const Meeting *meeting);

#endif
