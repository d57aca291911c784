// Lanes of one warp that wait for each other: at a barrier (barriers.c), at a shuffle or vote with
// a member mask (members.c), or by spinning (progress.c). None of this comes into play while a
// warp's lanes arrive together, so it can be left for last.
#ifndef VM_SIMT_BARRIERS_H
#define VM_SIMT_BARRIERS_H

#include "vm/simt/simt_stack.h"

// `lanes` reach the barrier or barrier.warp at the warp's pc, and wait there for `awaited`.
void barriers_arrive(Warp *warp, LaneMask lanes, LaneMask awaited);
// `lanes` wait at the instruction at the warp's pc, each for the lanes of its own member mask.
void barriers_wait_for_members(Warp *warp, LaneMask lanes);
// Lets a warp that is WARP_AT_BARRIER go on. It may exit at once.
void barriers_release(Warp *warp);
// Finds the next top entry while some are suspended. False if none can run, which leaves the warp
// at the block's barrier or faulted.
bool barriers_choose_entry(Warp *warp);

// Lanes that name the same member mask.
typedef struct {
    LaneMask lanes, mask;
} Members;

// The moment at which members take part in their instructions together.
struct Meeting {
    const Warp *warp;
    Members members;
    const Op *at[WARP_LANES]; // The instruction that each of them is at.
};

// Those of `lanes` that give the instruction the same mask as the lowest one does.
static inline Members first_members(const Warp *warp, const Op *op, LaneMask lanes) {
    const Row *masks = warp_row(warp, op->mask);
    uint32_t mask = masks->lane[lowest_lane(lanes)];
    return (Members){
        same_in_all_lanes(op->mask) ? lanes : lanes & row_lanes_between(masks, mask, 1), mask};
}

// Runs an instruction that has a member mask, or has its lanes wait.
Executor members_arrive;
// Gives each lane of a shuffle or vote its result.
void members_meet(const Meeting *meeting);

// The lanes that blocked entries are waiting for.
typedef struct {
    LaneMask lanes;
    bool by_members; // Some are awaited by an instruction with a member mask.
} Awaited;

// `taking` take the branch.yield at the warp's pc.
void progress_yield(Warp *warp, const Op *op, LaneMask taking);
// Makes an entry that can run the top. False if there is none.
bool progress_choose_entry(Warp *warp, Awaited awaited);

#endif
