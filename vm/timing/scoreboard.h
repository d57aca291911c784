// The scoreboard: for each register of a warp, the cycle in which its value will be there.
//
// Issuing an instruction does not wait for its result. The warp goes on, and stalls only when it
// reaches an instruction that names a register whose value is still to come. That is why
// independent loads overlap, even in one warp.
//
// An entry is that cycle shifted left by one. Its low bit marks a value from memory, which is how a
// stall gets its reason.
#ifndef VM_TIMING_SCOREBOARD_H
#define VM_TIMING_SCOREBOARD_H

#include "support/arith.h"
#include "vm/timing/slots.h"

#define NEVER (UINT64_MAX / 2) // Later than any cycle.
#define NOT_YET_KNOWN NEVER    // The cycle of a load that L2 has yet to answer.

enum { FROM_MEMORY = 1 };

static inline void scoreboard_set(WarpSlot *warp, const Op *op, uint64_t cycle, bool from_memory) {
    uint64_t *entries = &warp->scoreboard[op->result], entry = 2 * cycle + from_memory;
    if (from_memory && cycle != NOT_YET_KNOWN)
        warp->last_load = max_u64(warp->last_load, cycle);
    if (op->result_words == 1)
        *entries = entry;
    else
        for (unsigned word = 0; word < op->result_words; word++)
            entries[word] = entry;
}

static inline uint64_t scoreboard_cycle(const WarpSlot *warp, unsigned entry) {
    return warp->scoreboard[entry] / 2;
}

static inline uint64_t later_entry(uint64_t latest, uint64_t entry, uint64_t only) {
    return max_u64(latest, (entry & only) == only ? entry : 0);
}

// The latest entry among an instruction's registers: of all if `only` is 0, or only of those that
// come FROM_MEMORY.
static inline uint64_t scoreboard_latest(const WarpSlot *warp, const Op *op, uint64_t only) {
    const uint64_t *entries = warp->scoreboard;
    uint64_t latest = 0;
    UNROLLED_FOR (unsigned i = 0; i < USUAL_AWAITED; i++)
        latest = later_entry(latest, entries[op->awaited[i]], only);
    for (unsigned i = 0; i < op->more_awaited_count; i++)
        latest = later_entry(latest, entries[op->more_awaited[i]], only);
    return latest;
}

#endif
