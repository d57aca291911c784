// Barriers within one warp, whose lanes may arrive along different paths.
#ifndef VM_EXEC_BARRIERS_H
#define VM_EXEC_BARRIERS_H

#include "vm/exec/warp.h"

// `lanes` reach the barrier or barrier.warp at the warp's pc, and wait there for `wanted`.
void barriers_arrive(Warp *warp, LaneMask lanes, LaneMask wanted);
// `lanes` wait at the instruction at the warp's pc, each for the lanes of its own member mask.
void barriers_wait_for_members(Warp *warp, LaneMask lanes);
// Lets a warp that is WARP_AT_BARRIER go on. It may exit at once.
void barriers_release(Warp *warp);

// Takes the next path off the stack while some are parked. False if none can run, which leaves
// the warp at the block's barrier or faulted.
bool barriers_choose_path(Warp *warp);

#endif
