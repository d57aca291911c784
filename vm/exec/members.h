// Member masks, which let lanes meet across the arms of a branch as they do since Volta.
//
// A shuffle, vote or barrier.warp.sync with such a mask waits until every lane in it has exited or
// reached an instruction of the same kind with the same mask. That need not be the same
// instruction.
#ifndef VM_EXEC_MEMBERS_H
#define VM_EXEC_MEMBERS_H

#include "vm/exec/warp.h"

// Lanes that name the same mask.
typedef struct {
    LaneMask lanes, mask;
} Members;

// The moment at which members take part in their instructions together.
typedef struct {
    const Warp *warp;
    Members members;
    const Op *at[WARP_LANES]; // The instruction that each of them is at.
} Meeting;

// Those of `lanes` that give the instruction the same mask as the lowest one does.
static inline Members first_members(const Warp *warp, const Op *op, LaneMask lanes) {
    const Row *masks = warp_row(warp, op->mask);
    Members members = {lanes, masks->lane[lowest_lane(lanes)]};
    if (!same_in_all_lanes(op->mask))
        for (unsigned lane = 0; lane < WARP_LANES; lane++)
            members.lanes &= ~((LaneMask)(masks->lane[lane] != members.mask) << lane);
    return members;
}

// Runs an instruction that has a member mask, or has its lanes wait.
Executor members_arrive;
// Gives each lane of a shuffle or vote its result.
void members_meet(const Meeting *meeting);

#endif
