// Forward progress: which lanes run next, when some lanes of a warp wait for others.
//
// The SIMT stack alone can deadlock. Lanes that leave a loop wait at its reconvergence point for
// those still in it, which may be spinning on a lock that the first ones hold. Since Volta, a GPU
// promises that every lane gets a turn. Here that takes two things: spinning lanes yield, and lanes
// at a reconvergence point may overtake those that they are waiting for.
#ifndef VM_EXEC_PROGRESS_H
#define VM_EXEC_PROGRESS_H

#include "vm/exec/warp.h"

// The lanes that parked paths are waiting for.
typedef struct {
    LaneMask lanes;
    bool by_members; // Some are awaited by an instruction with a member mask.
} Awaited;

// `taking` take the branch.yield at the warp's pc.
void progress_yield(Warp *warp, const Op *op, LaneMask taking);
// Takes a path that can run off the stack. False if there is none.
bool progress_choose_path(Warp *warp, Awaited awaited);

#endif
