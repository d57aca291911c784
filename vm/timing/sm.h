// A streaming multiprocessor: some resident blocks, the schedulers that share out their warps, and
// one memory unit. How many blocks fit, its occupancy, is worked out in vm/machines/occupancy.c.
// issue.h has what happens in each cycle, and sm.c what happens to blocks and waiting warps.
#ifndef VM_TIMING_SM_H
#define VM_TIMING_SM_H

#include "vm/timing/memory_unit.h"
#include "vm/timing/scheduler.h"

typedef struct {
    uint64_t cycle;
    BlockPlace *place;
    uint64_t nth; // In the order in which the launch's blocks start.
} BlockStart;

// What an SM asks of its blocks, besides that a warp issue. Each call sets the `next` and `state`
// of the slots whose warps it has moved.
typedef struct {
    void (*start_block)(Sm *sm, BlockStart start);
    void (*pass_barrier)(Sm *sm, BlockPlace *place);
} BlockMover;

extern const BlockMover plain_block_mover;

struct Sm {
    uint64_t next_cycle; // Nothing happens on it before this.
    Runner *runner;
    uint32_t scheduler_count;
    bool greedy, serial;
    // Schedulers take their turns in a cycle from the one after the last to use the memory unit.
    Scheduler *first_scheduler;
    uint64_t memory_free;  // When the memory unit is next free.
    uint64_t counter_free; // The same for what counts the warps that reach a barrier.
    Scheduler *schedulers;
    char *slots; // Their size depends on the number of registers, so sm_slot finds them.
    size_t slot_bytes;
    uint64_t next_change; // The next cycle that begins with a block starting or a barrier opening.
    VEC(BlockStart) starts;      // Soonest first.
    VEC(BlockPlace *) releasing; // Their last warps have just reached the barrier.
    VEC(BlockPlace *) ended;     // Their end_cycle is known, and they are yet to be given out.
    uint64_t last_complete;      // Of any instruction of a block that has ended, or any store.
    BlockPlace *places;
    const BlockMover *mover;
    Demand *demand; // Room for that of the instruction which is issuing.
    MemoryUnit memory;
};

static inline WarpSlot *sm_slot(const Sm *sm, uint32_t number) {
    return (WarpSlot *)(sm->slots + number * sm->slot_bytes);
}

// Has the nth block start at that cycle, in a place that is free by then.
void sm_expect_block(Sm *sm, BlockPlace *place, uint64_t nth, uint64_t cycle);
// Runs every cycle before `until`, unless it halts first.
Halt sm_run(Sm *sm, uint64_t until);
// L2 has answered the SM's requests, at the start of cycle `now`: wakes the warps that waited.
void sm_take_answers(Sm *sm, uint64_t now);

// The warp has exited or reached the barrier, in cycle `now`.
void sm_warp_stopped(Sm *sm, WarpSlot *warp, uint64_t now);
// Makes the change that is due at next_change: opens barriers if any wait, or else starts blocks.
void sm_change(Sm *sm);

#endif
