// The snapshots of a run, kept within a budget by thinning out those far from the present.
#ifndef ANALYSIS_DEBUGGER_REPLAY_CHECKPOINTS_H
#define ANALYSIS_DEBUGGER_REPLAY_CHECKPOINTS_H

#include "analysis/debugger/replay/history.h"

typedef struct {
    Point point;
    DeviceSnapshot *snapshot;
    bool is_change; // It holds a change made by hand, which no replay could make again.
} Checkpoint;

typedef struct {
    Pool *pool;
    Device *device;
    uint64_t budget;
    VEC(Checkpoint) list;       // In the order of the run.
    const DeviceSnapshot *last; // The one that was last taken or restored.
    SnapshotCost cost;          // Of the last that was tried.
    bool did_not_fit;           // Whether that was too large for the budget.
} Checkpoints;

// The latest that is not after `point`, or NULL. These pointers last until one is taken or dropped.
const Checkpoint *checkpoints_latest(const Checkpoints *checkpoints, Point point);
// The first change after `point`, or NULL.
const Checkpoint *checkpoints_next_change(const Checkpoints *checkpoints, Point point);
uint64_t checkpoints_bytes(const Checkpoints *checkpoints);

// Saves the device, which is at `now`, if there is room or if it holds a change.
void checkpoints_take(Checkpoints *checkpoints, Point now, bool is_change);
// Drops those at `point` and after it.
void checkpoints_drop_from(Checkpoints *checkpoints, Point point);

#endif
