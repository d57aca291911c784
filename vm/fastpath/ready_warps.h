// While the other SMs have their turns, they push one's warps out of the host's cache. It is much
// quicker to fetch what the ready ones will use all together than as they issue.
#ifndef VM_FASTPATH_READY_WARPS_H
#define VM_FASTPATH_READY_WARPS_H

#include "vm/fastpath/fastpath.h"
#include "vm/fastpath/warp/pattern.h"

// A real load, since hosts drop prefetch hints that come in such bursts.
static inline void touch(const void *memory) {
    (void)*(const volatile char *)memory;
}

static inline void touch_all(const void *memory, size_t bytes) {
    for (size_t at = 0; at < bytes; at += HOST_LINE_BYTES)
        touch((const char *)memory + at);
}

enum { MOST_READY_WARPS = 64 };

// Fetches and lists the slots of warps that may issue in the turn, if that is worth doing.
static inline size_t fetch_ready_slots(const Turn *turn, const WarpSlot *slots[MOST_READY_WARPS]) {
    enum { WORTHWHILE_CYCLES = 16, WORTHWHILE_SMS = 8, SLOT_BYTES = 4 * HOST_LINE_BYTES };
    const Sm *sm = turn->context;
    if (turn->until <= sm->next_cycle + WORTHWHILE_CYCLES ||
        sm->runner->shortcuts->runners <= WORTHWHILE_SMS)
        return 0;
    touch_all(sm->schedulers, sm->scheduler_count * sizeof(Scheduler));
    size_t count = 0;
    for (uint32_t i = 0; i < sm->scheduler_count; i++) {
        const Scheduler *scheduler = &sm->schedulers[i];
        for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
            if (scheduler->queues[unit].end)
                touch(scheduler->queues[unit].end);
            if (RANK_CYCLE(scheduler->first[unit]) >= turn->until)
                continue;
            for (const Rank *at = scheduler->queues[unit].head;
                 RANK_CYCLE(*at) < turn->until && count < MOST_READY_WARPS; at++)
                slots[count++] = sm_slot(sm, RANK_SLOT(*at));
        }
    }
    for (size_t at = 0; at < min_u64(sm->slot_bytes, SLOT_BYTES); at += HOST_LINE_BYTES)
        for (size_t i = 0; i < count; i++)
            touch((const char *)slots[i] + at);
    return count;
}

#endif
