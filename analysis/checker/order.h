// The happens-before order: which accesses come before which under any schedule. It comes from a
// warp's one program counter, from barriers, and from release and acquire, which here are a fence
// followed by an atomic, and a later atomic on the same word.
#ifndef ANALYSIS_CHECKER_ORDER_H
#define ANALYSIS_CHECKER_ORDER_H

#include "analysis/checker/state.h"

Clocks order_clocks(Pool *pool, const LaunchState *launch);
void order_start_warp(RunnerCheck *check, WarpCheck *warp);
void order_pass_barrier(RunnerCheck *check, BlockCheck *block);

// These are what the issuing instruction does.
void order_fence(RunnerCheck *check);
void order_acquire(RunnerCheck *check, const Page *page, unsigned word, LaneMask lanes);
void order_release(RunnerCheck *check, Page *page, unsigned word);
void order_reach_warp_barrier(RunnerCheck *check);
// Some of its lanes were at a barrier.warp, which must have let them go.
void order_leave_warp_barrier(RunnerCheck *check);

// Whether another warp's event is known to the issuing one through fences and atomics.
bool order_is_known(const RunnerCheck *check, Event event);
// Whether what one lane of the issuing warp did at a time comes before what another does now.
bool order_lane_follows(const RunnerCheck *check, unsigned lane, unsigned other, uint64_t time);

#endif
