// Moving through a run. Runs repeat exactly, so going back is restoring a snapshot and replaying.
#ifndef ANALYSIS_DEBUGGER_REPLAY_HISTORY_H
#define ANALYSIS_DEBUGGER_REPLAY_HISTORY_H

#include "vm/inspect.h"

// The ways to pause with some number of instructions issued, in the order in which they come.
typedef enum {
    POINT_START,  // The device has not begun.
    POINT_AFTER,  // The last of those instructions has only just issued.
    POINT_CYCLE,  // A cycle is about to begin.
    POINT_BEFORE, // The next instruction is about to issue.
    POINT_END,    // The run has finished, faulted or reached a limit.
} PointKind;

typedef struct {
    PointKind kind;
    Moment moment;
} Point;

// Negative if `a` comes first, and zero if they are the same.
int point_compare(Point a, Point b);

typedef struct History History;

typedef struct {
    uint64_t budget; // In bytes, for all the snapshots together.
    void *context;
    bool (*interrupted)(void *context); // Asked every so often on a long replay.
} HistoryOptions;

// The device must not have begun. Free the history before it.
History *history_new(Pool *pool, Device *device, const Program *program, HistoryOptions options);
void history_free(History *history);

Point history_now(const History *history);
size_t history_snapshot_count(const History *history);
uint64_t history_bytes(const History *history);

// Picks out instructions that are about to issue.
typedef struct {
    void *context;
    // May be called on any thread and for instructions out of order, so it must change nothing.
    bool (*suspects)(const void *context, const Issue *issue);
    // Only for history_search_back, and may be NULL. It is called with the run paused before a
    // suspect, and may call history_issue once to see what the instruction does.
    bool (*confirms)(void *context, const Issue *issue);
    // Only for history_search_back, and may be NULL: true if nothing earlier than now can match.
    bool (*exhausted)(void *context);
    const uint8_t *only_at; // If not NULL, it marks every instruction that can be a suspect.
} Probe;

typedef enum { REPLAY_ARRIVED, REPLAY_FOUND, REPLAY_ENDED, REPLAY_INTERRUPTED } Replay;

// Goes forwards to just before the first suspect, which may be the very next instruction, or with
// no probe, to the end.
Replay history_search(History *history, const Probe *probe);
// After REPLAY_FOUND: the suspect. It lasts until the next search.
const Issue *history_suspect(const History *history);
// From just before an instruction, goes to just after it.
Replay history_issue(History *history);

// These two go either way.
Replay history_go_before(History *history, uint64_t instruction);
Replay history_go_to_cycle(History *history, uint64_t cycle);
// Returns to a point that history_now gave. Nothing interrupts it.
void history_return(History *history, Point point);

// Finds the number of the `*count`th confirmed suspect, counting back from the instruction before
// number `end`, or of the earliest if there are fewer, and sets `*count` to how many it passed.
// With none it gives REPLAY_ENDED. Either way the run is left somewhere in the past.
Replay history_search_back(History *history, const Probe *probe, uint64_t end, uint64_t *count,
                           uint64_t *found);

// Makes sure of a snapshot a little before now, so that a step back will be quick.
void history_settle(History *history);

// The machine has been changed by hand. Drops the old future, and has every later replay through
// this point make the same change.
void history_keep_change(History *history);
// Drops every change, and goes to the start.
void history_restart(History *history);

#endif
