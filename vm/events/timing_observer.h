// How an observer watches the timing model. One that has these calls learns *when* from them alone,
// and so its other calls may come early: it does not keep a launch from being rehearsed.
#ifndef VM_EVENTS_TIMING_OBSERVER_H
#define VM_EVENTS_TIMING_OBSERVER_H

#include "vm/events/observer.h"

typedef struct Sm Sm;
typedef struct BlockPlace BlockPlace;
typedef struct WarpSlot WarpSlot;
typedef struct Demand Demand;

// Each takes the observer's context, and none may be NULL.
struct TimingObserver {
    // A block starts in the place, after its `block_begin`; and it ends there.
    void (*place_taken)(void *context, const Sm *sm, const BlockPlace *place, uint64_t cycle);
    void (*place_freed)(void *context, const BlockPlace *place, uint64_t cycle);
    // The instruction issues in the runner's cycle, after its `issue`. It has yet to be timed.
    void (*scheduled)(void *context, const WarpSlot *slot, const Op *op, const Demand *demand);
    // A rehearsal calls this in place of `issue`, for so many instructions that only compute.
    void (*computed)(void *context, const Warp *warp, const Op *first, unsigned count);
};

#define NOTIFY_TIMING(observers, event, ...)                                                       \
    for (unsigned each = 0; each < (observers)->count; each++)                                     \
        if ((observers)->list[each]->timing)                                                       \
    (observers)->list[each]->timing->event((observers)->list[each]->context, __VA_ARGS__)

static inline bool observers_allow_rehearsal(const Observers *observers) {
    for (unsigned i = 0; i < observers->count; i++)
        if (!observers->list[i]->timing)
            return false;
    return true;
}

#endif
