// Divergence within a batch. Where one arm of a branch is empty, as when lanes leave a loop or skip
// an `if`, its lanes are only masked off until the rest catch up. The SIMT stacks hear of it only
// if the batch ends before then.
#ifndef VM_FASTPATH_TEAM_PARKING_H
#define VM_FASTPATH_TEAM_PARKING_H

#include "vm/fastpath/team/batch.h"

// Where the lanes that were parked last are waiting; or NULL.
ALWAYS_INLINE const Op *parking_place(const Batch *batch) {
    return batch->parked_count > 0 ? batch->parked[batch->parked_count - 1].branch->reconverge_at
                                   : NULL;
}

// Whether every live lane that is not active is parked at that one place.
ALWAYS_INLINE bool are_others_parked_at(const Batch *batch, const Op *place) {
    return batch->has_all_live || (parking_place(batch) == place && batch->parked->had_all_live &&
                                   batch->parked->branch->reconverge_at == place);
}

// The lanes that a loop's branch parks on each trip share an entry. NULL if there is no room.
ALWAYS_INLINE Parked *entry_for_branch(Batch *batch, bool took_it) {
    const Op *branch = batch->pc;
    for (unsigned i = batch->parked_count;
         i-- > 0 && batch->parked[i].branch->reconverge_at == branch->reconverge_at;)
        if (batch->parked[i].branch == branch)
            return &batch->parked[i];
    if (batch->parked_count == MOST_PARKED)
        return NULL;
    Parked *parked = &batch->parked[batch->parked_count++];
    *parked = (Parked){.branch = branch, took_it, batch->has_all_live, batch->high};
    return parked;
}

// Lanes exit there, and then any of their warp that are on its SIMT stack would run.
ALWAYS_INLINE bool may_park_at_end(const Batch *batch, const Op *end) {
    return end->kind == KIND_KERNEL_END && are_others_parked_at(batch, end);
}

// Does a branch that only some of the active lanes take. False, with nothing done, if it cannot.
ALWAYS_INLINE bool park(Batch *batch, const TeamMask *taking, Counts *counts) {
    const Op *branch = batch->pc, *place = branch->reconverge_at;
    const bool took_it = branch->target == place;
    // A warp that parks all its lanes must wait there, and so must have no entry that ends there.
    if (!place || took_it == (branch + 1 == place) || place < branch || batch->has_suspended ||
        (op_is_end(place) && !may_park_at_end(batch, place)) ||
        (place >= batch->high && place != parking_place(batch)))
        return false;
    Parked *parked = entry_for_branch(batch, took_it);
    if (!parked)
        return false;
    batch->rounds++;
    count_rounds(batch, counts);
    TeamMask leaving;
    mask_and(&leaving, &batch->active, taking, took_it ? 0 : ALL_LANES);
    mask_add(&parked->lanes, &leaving);
    mask_remove(&batch->active, &leaving);
    batch->warps = mask_warps(&batch->active);
    counts->divergent_branches += count_lanes(batch->warps & mask_warps(&leaving));
    batch->has_all_live = false;
    batch->high = place;
    batch->pc = took_it ? branch + 1 : branch->target;
    return true;
}

// True if the batch has come to parked lanes, which have now joined it.
ALWAYS_INLINE bool unpark(Batch *batch, Counts *counts) {
    if (batch->pc != parking_place(batch))
        return false;
    count_rounds(batch, counts);
    do {
        const Parked *parked = &batch->parked[--batch->parked_count];
        mask_add(&batch->active, &parked->lanes);
        batch->has_all_live = parked->had_all_live;
        batch->high = parked->high;
    } while (batch->pc == parking_place(batch));
    batch->warps = mask_warps(&batch->active);
    return true;
}

// Puts the parked lanes on their SIMT stacks, and gives their warps. The `faulted` warps stay at
// the batch's pc.
static inline WarpMask stack_parked_lanes(const Batch *batch, Counts *counts, WarpMask faulted) {
    const uint64_t divergent_branches = counts->divergent_branches;
    WarpMask warps = 0;
    for (const Parked *parked = batch->parked; parked < batch->parked + batch->parked_count;
         parked++)
        FOR_EACH_WARP (index, mask_warps(&parked->lanes)) {
            Warp *warp = &batch->values->warps[index];
            const LaneMask lanes = parked->lanes.warp[index],
                           taking = parked->took_it ? lanes : warp->top.lanes & ~lanes;
            warps |= 1U << index;
            warp->top.pc = parked->branch;
            if (taking)
                warp_branch(warp, parked->branch, taking);
            else
                warp_jump(warp, parked->branch + 1);
            if (faulted >> index & 1)
                warp->top.pc = batch->pc;
        }
    counts->divergent_branches = divergent_branches; // They have been counted.
    return warps;
}

#endif
