// An SM's memory unit and its L1 cache: how long a load, store or atomic takes, as far as the SM
// can tell alone. What needs L2 stays in flight until the SMs next synchronise; see gpu.h.
#ifndef VM_TIMING_MEMORY_UNIT_H
#define VM_TIMING_MEMORY_UNIT_H

#include "vm/timing/memory_system.h"
#include "vm/timing/slots.h"

typedef struct {
    uint16_t passes : 14; // Those that the banks need. 0 if no lane acts.
    uint16_t has_shared_lanes : 1;
    uint16_t shares_sectors : 1; // Among its global lanes.
    uint8_t global_lines, local_lines;
} DemandSize;

// What an instruction asks of the unit. A serial machine takes a pass for each active lane of any.
struct Demand {
    DemandSize size;
    LineUse lines[]; // Those of its global lanes, and after them those of the stack.
};

static inline unsigned demand_lines(DemandSize size) {
    return size.global_lines + size.local_lines;
}

// What a request wants of one line of L2.
typedef struct {
    LineRequest line;
    CacheLine *fills;  // The line of L1 that waits for it, or NULL.
    uint64_t complete; // Until L2 has served it, the earliest that the SM's ports allow.
} L2Request;

// One direction of the path between an SM and L2, which is narrower than L1.
typedef struct {
    Queue queue;
    uint64_t sector_ticks;
} Port;

// One warp's load, store or atomic, while it is in flight.
typedef struct MemoryRequest {
    WarpSlot *warp;
    const Op *op;
    uint64_t cycle;                // In which it issued.
    uint64_t earliest;             // When the parts of it whose time is known are complete.
    bool takes_turns;              // See atomic_takes_turns.
    uint16_t extra;                // Cycles for passes after the first.
    uint32_t first_l2, end_l2;     // In its unit's `to_l2`.
    uint32_t first_join, end_join; // In its unit's `joins`.
    uint32_t write;                // In its unit's pending writes, or NO_INDEX.
    struct MemoryUnit *unit;
    struct MemoryRequest *next; // Of the same cycle, on a later SM.
} MemoryRequest;

typedef struct MemoryUnit {
    Runner *runner;
    Cache l1;
    Port out, in;
    uint8_t half; // Of L2, to which the SM is attached.
    PendingWrites pending;
    uint32_t writes_in_flight; // Those of the pending writes that a request stands for.
    VEC(MemoryRequest) in_flight;
    VEC(L2Request) to_l2;
    // A load that misses on a sector already on its way asks for nothing. It joins the earlier
    // request, whose place in `to_l2` is noted here.
    VEC(uint32_t) joins;
} MemoryUnit;

typedef struct {
    uint64_t passes;   // The cycles for which it keeps the unit busy.
    uint64_t complete; // NOT_YET_KNOWN while it is in flight.
} AccessTime;

// The passes that the banks need for an access in which some lane acts outside shared memory.
uint64_t memory_unit_cached_passes(const Machine *machine, const Access *access);

// All of an access's demand but the lines themselves.
static inline DemandSize demand_size(const Machine *machine, const Access *access) {
    if (!access->mask)
        return (DemandSize){0};
    if (access->lanes[SPACE_SHARED] == access->mask)
        return (DemandSize){(uint16_t)access->shared_passes, .has_shared_lanes = true};
    return (DemandSize){(uint16_t)memory_unit_cached_passes(machine, access),
                        access->shared_passes > 0,
                        access->global_sectors < count_lanes(access->lanes[SPACE_GLOBAL]),
                        (uint8_t)access->line_count, (uint8_t)access->local_line_count};
}

static inline void demand_from(Demand *demand, const Machine *machine, const Access *access) {
    demand->size = demand_size(machine, access);
    for (unsigned i = 0; i < demand_lines(demand->size); i++)
        demand->lines[i] = access->lines[i];
}

// The cycles for which an access keeps the unit busy. One in which no lane acts still takes one.
static inline uint64_t memory_unit_passes(const Op *op, DemandSize size) {
    return size.passes > 0 ? max_u64(size.passes, op->busy) : 1;
}

// Whether some lanes of an atomic may have to take turns on a word. Its time then depends on their
// addresses, so it must be the runner's latest access.
bool atomic_takes_turns(const Machine *machine, const Op *op, DemandSize size);

// For an access that has lanes in global memory or the stack.
AccessTime memory_unit_issue_cached(MemoryUnit *unit, WarpSlot *warp, const Op *op,
                                    const Demand *demand, uint64_t now);

// Times an access that has just issued. Shared memory is in the SM, so its latency is fixed.
static inline AccessTime memory_unit_issue(MemoryUnit *unit, WarpSlot *warp, const Op *op,
                                           const Demand *demand, uint64_t now) {
    if (demand_lines(demand->size) > 0)
        return memory_unit_issue_cached(unit, warp, op, demand, now);
    uint64_t passes = memory_unit_passes(op, demand->size);
    return (AccessTime){passes, now + (demand->size.passes > 0 ? op->latency + passes - 1 : 1)};
}

// A serial machine has no caches, so this only sees that a global write takes effect in its turn.
void memory_unit_issue_serial(MemoryUnit *unit, WarpSlot *warp, const Op *op, uint64_t now);

// As the SMs synchronise, L2 serves each request. Then its cycle is known, unless the machine is
// serial, which gives NEVER. Last, the unit forgets them all.
void request_visit_l2(MemoryRequest *request, MemorySystem *system, Counts *counts);
uint64_t request_complete(const MemoryRequest *request);
void memory_unit_clear(MemoryUnit *unit);

#endif
