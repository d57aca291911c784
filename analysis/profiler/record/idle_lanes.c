#include "analysis/profiler/record/idle_lanes.h"

// A lane costs the issues from when it goes idle until it is active again. So the count of issues
// is subtracted at the one moment and added at the other.
void idle_lanes_change(IdleLanes *warp, LaneMask active, Cost *costs) {
    LaneMask resumed = warp->idle & active, stopped = ~warp->idle & ~active;
    // When one side of a branch gives way to the other, the cause is still that branch.
    const Op *cause = resumed ? warp->cause[lowest_lane(resumed)] : warp->last;
    FOR_EACH_LANE (lane, resumed)
        if (warp->cause[lane])
            costs[warp->cause[lane]->index].idled_lanes += warp->issues;
    FOR_EACH_LANE (lane, stopped)
        warp->cause[lane] = cause;
    if (cause)
        costs[cause->index].idled_lanes -= warp->issues * count_lanes(stopped);
    warp->idle = ~active;
}
