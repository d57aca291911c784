// Who sees a store. A write to global memory takes time to reach L2, where the other SMs can see
// it. So in a timed run it waits here until the next multiple of sync_cycles, and until then only
// loads on its own SM see it.
#ifndef VM_MEMORY_PENDING_H
#define VM_MEMORY_PENDING_H

#include "support/key_filter.h"
#include "vm/memory/access.h"

// A store, an atomic, or a load that must follow an atomic. Only its global lanes wait.
typedef struct {
    Access access;
    const Warp *warp;
    const Op *op;
    uint64_t cycle;
    Row data[4]; // A store's value; or an atomic's a, and from data[2] its b.
} PendingWrite;

typedef struct {
    VEC(PendingWrite) list;
    bool has_atomics;
    KeyFilter lines; // Those that may have a write.
} PendingWrites;

// The caller fills in its data.
PendingWrite *pending_add(Pool *pool, PendingWrites *pending, const Access *access);
void pending_clear(PendingWrites *pending);

// Whether the access touches a sector that a pending atomic does.
bool pending_atomic_overlaps(const PendingWrites *pending, const Access *access);
// Lays the pending stores over a copy of some bytes of global memory.
void pending_overlay(const PendingWrites *pending, uint32_t address, uint32_t count,
                     uint8_t *bytes);
// The same for what a load has read into `d`.
void pending_forward(const PendingWrites *pending, const Access *access, Row *d);

#endif
