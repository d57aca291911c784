// Which instruction each idle lane is charged to: the branch at which it diverged, or its exit.
#ifndef ANALYSIS_PROFILER_RECORD_IDLE_LANES_H
#define ANALYSIS_PROFILER_RECORD_IDLE_LANES_H

#include "analysis/profiler/cost.h"
#include "vm/simt/view.h"

// Of one warp. A zeroed one has not begun.
typedef struct {
    LaneMask idle;
    uint64_t issues;             // Those that idle_lanes_add has been told of.
    const Op *last;              // The last of them.
    const Op *cause[WARP_LANES]; // NULL for a lane that has no thread.
} IdleLanes;

// Whether the instruction can change its warp's active mask.
static inline bool op_may_idle_lanes(const Op *op) {
    return op->kind == KIND_BRANCH || op->kind == KIND_OTHER;
}

// In both of these, `costs` has an entry for every instruction. It is right only once each warp's
// mask has been changed to ALL_LANES at its end.
void idle_lanes_change(IdleLanes *warp, LaneMask active, Cost *costs);

// An issue may be left out if all its lanes are active and it cannot idle any.
static inline void idle_lanes_add(IdleLanes *warp, const Op *op, LaneMask active, Cost *costs) {
    if ((LaneMask)~active != warp->idle)
        idle_lanes_change(warp, active, costs);
    warp->issues++;
    warp->last = op;
}

#endif
