// Loads, stores and atomics, one lane at a time. This handles every case; the common ones have
// faster twins in load_store.simd.c.
#ifndef VM_EXEC_TRANSFER_H
#define VM_EXEC_TRANSFER_H

#include "vm/exec/access.h"

// Sorts the lanes of the core's access into spaces, and counts its passes and sectors. Gives a
// lane that cannot have its address, or WARP_LANES.
unsigned transfer_resolve(Core *core, const Warp *warp, const Op *op);

// Does the core's access. False if the warp faulted.
bool transfer_execute(Core *core, Warp *warp, const Op *op);

// These act on some of an access's lanes at once, in lane order. A load leaves a narrow value
// zero-extended, until transfer_extend.
void transfer_load(const Warp *warp, const Access *access, LaneMask lanes, Row *rows);
void transfer_extend(const Op *op, LaneMask lanes, Row *row);
void transfer_store(const Warp *warp, const Access *access, LaneMask lanes, const Row *rows);
void transfer_atomic(const Warp *warp, const Op *op, const Access *access, LaneMask lanes,
                     const Row *a, const Row *b);

#endif
