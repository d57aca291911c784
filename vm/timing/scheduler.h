// A warp scheduler. In each cycle it issues one instruction, from any of its warps that is ready.
//
// This is how a GPU hides latency. A warp that waits 600 cycles for a load costs nothing while some
// other warp is ready, and every resident warp keeps its own registers, so changing warps is free.
// With too few warps, or too little independent work in each, none is ready and the scheduler
// stalls. Every such cycle is counted, with its reason.
//
// The rule is short. A greedy scheduler stays with the warp that issued last cycle if it can, and
// otherwise takes the warp that has been ready longest, of those whose unit is free. The ranks,
// queues and plans below only let it find that warp, and skip the cycles in which there is none.
#ifndef VM_TIMING_SCHEDULER_H
#define VM_TIMING_SCHEDULER_H

#include "support/sorted_queue.h"
#include "vm/timing/scoreboard.h"

// A warp's place in line, as one number: the cycle from which it is ready, then its slot, then the
// unit that its next instruction needs. The lowest rank is the warp that has been ready longest.
typedef uint64_t Rank;
enum { UNIT_BITS = 3, SLOT_BITS = 10 };
#define NO_RANK UINT64_MAX

static inline Rank rank_of(const WarpSlot *warp, uint64_t ready) {
    return (ready << SLOT_BITS | warp->number) << UNIT_BITS | warp->next->unit;
}

#define RANK_CYCLE(rank) ((rank) >> (SLOT_BITS + UNIT_BITS))
#define RANK_SLOT(rank) ((uint32_t)((rank) >> UNIT_BITS & ((1U << SLOT_BITS) - 1)))
#define RANK_UNIT(rank) ((Unit)((rank) & ((1U << UNIT_BITS) - 1)))

typedef struct Scheduler {
    uint64_t next_cycle; // It cannot issue before this, which is very late if no warp is queued.
    uint64_t own_cycle;  // The same, leaving out the warps that need the SM's memory unit.
    struct Scheduler *following; // The one whose turn in a cycle is after its own.
    // A greedy scheduler stays with the warp that has just issued, if that is ready again at once.
    // It is held here, and is in no queue.
    Rank held;

    uint64_t counted; // Each stall from this cycle on has yet to be given its reason.
    uint64_t memory_until, dependency_until, branch_until; // Some warp waits for that reason.

    Rank first[UNIT_COUNT]; // Of each queue.
    uint32_t warps_awaiting_l2, live_warps;
    uint64_t free[UNIT_COUNT]; // When each unit is next free. The SM has the memory unit.
    uint32_t last_slot;        // Of the warp that issued last.
    bool uses_rare_units;
    SortedQueue queues[UNIT_COUNT]; // The ranks of the warps that want each unit.
    // If the last warp to issue awaits L2 and proves to be ready in this cycle, it is held after
    // all.
    uint64_t may_hold_in;
} Scheduler;

// Runs the statement for each unit that a scheduler has to itself, but UNIT_INT. It skips three if
// the program uses none of them.
enum { RARE_UNITS = 1 << UNIT_F64 | 1 << UNIT_SFU | 1 << UNIT_TENSOR };
#define FOR_OTHER_UNITS(unit, scheduler)                                                           \
    UNROLLED_FOR (int is_rare = 0; is_rare < 2; is_rare++)                                         \
        if (!is_rare || (scheduler)->uses_rare_units)                                              \
            UNROLLED_FOR (Unit unit = UNIT_INT + 1; unit < UNIT_MEMORY; unit++)                    \
                if ((RARE_UNITS >> unit & 1) == is_rare)

static inline void scheduler_add(Scheduler *scheduler, Rank rank) {
    sorted_queue_add(&scheduler->queues[RANK_UNIT(rank)], rank);
    scheduler->first[RANK_UNIT(rank)] = min_u64(scheduler->first[RANK_UNIT(rank)], rank);
}

static inline void scheduler_hold(Scheduler *scheduler, Rank rank) {
    scheduler->held = rank;
    scheduler->next_cycle = scheduler->own_cycle = scheduler->counted;
}

// The first cycle in which some warp could issue to the unit.
static inline uint64_t scheduler_unit_cycle(const Scheduler *scheduler, Unit unit) {
    return max_u64(RANK_CYCLE(scheduler->first[unit]), scheduler->free[unit]);
}

// Finds when it can next issue, if no other scheduler takes the memory unit first. Nothing happens
// on it until then, so the cycles in between are never visited.
static inline void scheduler_plan(Scheduler *scheduler, uint64_t memory_free) {
    uint64_t own = scheduler_unit_cycle(scheduler, UNIT_INT);
    FOR_OTHER_UNITS (unit, scheduler)
        own = min_u64(own, scheduler_unit_cycle(scheduler, unit));
    uint64_t memory = max_u64(RANK_CYCLE(scheduler->first[UNIT_MEMORY]), memory_free);
    scheduler->own_cycle = own;
    scheduler->next_cycle = max_u64(min_u64(own, memory), scheduler->counted);
}

// The warp that is first in line for a unit, or all ones, which is NO_RANK, if the unit is busy.
static inline Rank scheduler_candidate(const Scheduler *scheduler, Unit unit, uint64_t now) {
    return scheduler->first[unit] | -(uint64_t)(now < scheduler->free[unit]);
}

// Of the warps whose units are free, the one that has been ready longest, or will be ready first.
static inline Rank scheduler_choose_oldest(const Scheduler *scheduler, uint64_t now) {
    Rank oldest = min_u64(scheduler_candidate(scheduler, UNIT_MEMORY, now),
                          scheduler_candidate(scheduler, UNIT_INT, now));
    FOR_OTHER_UNITS (unit, scheduler)
        oldest = min_u64(oldest, scheduler_candidate(scheduler, unit, now));
    return oldest;
}

// Round-robin: of the warps that can issue now, the first after the last one; or NO_RANK.
static inline Rank scheduler_choose_in_turn(const Scheduler *scheduler, uint64_t now) {
    Rank best = NO_RANK;
    uint32_t nearest = UINT32_MAX;
    for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
        if (scheduler_unit_cycle(scheduler, unit) > now)
            continue;
        for (const Rank *at = scheduler->queues[unit].head; RANK_CYCLE(*at) <= now; at++) {
            uint32_t distance = (RANK_SLOT(*at) - scheduler->last_slot - 1) % (1U << SLOT_BITS);
            best = distance < nearest ? *at : best;
            nearest = (uint32_t)min_u64(nearest, distance);
        }
    }
    return best;
}

// Gives the stalls before `until` their reasons. Call it before any warp's state changes.
static inline void scheduler_count_stalls(Scheduler *scheduler, uint64_t until,
                                          uint64_t slots[SLOT_USE_COUNT]) {
    uint64_t start = scheduler->counted;
    if (until <= start)
        return;
    scheduler->counted = until;
    Rank oldest = min_u64(scheduler->first[UNIT_INT], scheduler->first[UNIT_MEMORY]);
    oldest = min_u64(oldest, scheduler->held);
    FOR_OTHER_UNITS (unit, scheduler)
        oldest = min_u64(oldest, scheduler->first[unit]);

    // Each reason holds from where the one before it ends. Once a warp is ready, only a busy unit
    // can be in the way.
    uint64_t ready = min_u64(max_u64(start, RANK_CYCLE(oldest)), until);
    uint64_t memory_until = scheduler->warps_awaiting_l2 > 0 ? NEVER : scheduler->memory_until;
    uint64_t memory = min_u64(max_u64(start, memory_until), ready);
    uint64_t dependency = min_u64(max_u64(memory, scheduler->dependency_until), ready);
    uint64_t branch = min_u64(max_u64(dependency, scheduler->branch_until), ready);
    slots[SLOT_USE_MEMORY] += memory - start;
    slots[SLOT_USE_DEPENDENCY] += dependency - memory;
    slots[SLOT_USE_BRANCH] += branch - dependency;
    slots[scheduler->live_warps > 0 ? SLOT_USE_BARRIER : SLOT_USE_EMPTY] += ready - branch;
    slots[SLOT_USE_UNIT] += until - ready;
}

// The cycle from which the warp's next instruction lacks nothing but its unit, or NOT_YET_KNOWN if
// that depends on a load that L2 has yet to answer. It notes what the warp waits for until then.
static inline uint64_t scheduler_ready_cycle(Scheduler *scheduler, WarpSlot *warp) {
    uint64_t latest = scoreboard_latest(warp, warp->next, 0), cycle = latest / 2;
    if (latest & FROM_MEMORY) {
        if (cycle == NOT_YET_KNOWN) {
            warp->awaits_l2 = true;
            scheduler->warps_awaiting_l2++;
            return NOT_YET_KNOWN;
        }
        scheduler->memory_until = max_u64(scheduler->memory_until, cycle);
    } else if (warp->last_load > scheduler->counted) { // It may need an earlier load too.
        scheduler->memory_until =
            max_u64(scheduler->memory_until, scoreboard_latest(warp, warp->next, FROM_MEMORY) / 2);
    }
    scheduler->dependency_until = max_u64(scheduler->dependency_until, cycle);
    return max_u64(cycle, warp->resume);
}

#endif
