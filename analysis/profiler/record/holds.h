// Who kept a unit busy, and how many warps waited for it meanwhile.
//
// An instruction *holds* its unit for each cycle after the one in which it issues. A warp tells us
// how long it was ready only when it issues at last, and may have sat through dozens of holds. So
// it marks where its wait begins and ends, and each hold is charged when it leaves the log.
#ifndef ANALYSIS_PROFILER_RECORD_HOLDS_H
#define ANALYSIS_PROFILER_RECORD_HOLDS_H

#include "analysis/profiler/cost.h"

enum { LOGGED_HOLDS = 256 };

typedef struct {
    uint64_t end;         // The cycle in which the unit came free.
    uint32_t held_so_far; // In this hold and all before it. It may wrap.
    uint32_t cycles;
    uint32_t instruction;
    int32_t more_waiters; // Than waited through the whole of the hold before.
} Hold;

// A zeroed one is empty. Holds are numbered from 0, and those from `first` to `count` are kept.
typedef struct {
    uint64_t free_from; // The end of the last.
    uint64_t first, count;
    uint64_t finger;      // Where the last wait began. The next is likely to begin near it.
    int32_t waiters;      // Through the last hold that was charged.
    int32_t next_waiters; // The `more_waiters` of the next to come.
    Hold ring[LOGGED_HOLDS];
} HoldLog;

// In each of these, `costs` has an entry for every instruction.
void holds_add(HoldLog *log, uint32_t instruction, uint64_t end, uint32_t cycles, Cost *costs);
// A warp has been ready since a cycle before `free_from`, and issues now. Gives the cycles in
// which the unit was held, and one of the instructions that held it.
uint64_t holds_wait(HoldLog *log, uint64_t ready, Cost *costs, uint32_t *holder);
// Charges the holds that are left.
void holds_settle(HoldLog *log, Cost *costs);

#endif
