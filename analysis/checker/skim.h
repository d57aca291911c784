// Most instructions read registers that are set and hold no pointers, and need next to no check. In
// a fast run those are checked for several warps at once.
#ifndef ANALYSIS_CHECKER_SKIM_H
#define ANALYSIS_CHECKER_SKIM_H

#include "analysis/checker/unset.h"

// As an observer's `skims`.
unsigned runner_check_skims(RunnerCheck *check, const Skim *skim);

static inline void set_result(WarpCheck *warp, const InstructionFacts *facts, LaneMask acting) {
    if (!(warp->maybe_unset & facts->rows))
        return;
    unset_clear_rows(warp, facts, acting);
    unset_review_result(warp, facts);
}

static inline void advance_time(RunnerCheck *check, unsigned count) {
    LaunchCheck *launch = check->launch;
    check->time = launch->in_order ? (launch->time += count) - 1 : check->time + count;
}

#endif
