#include "vm/exec/paths.h"

#include "vm/exec/barriers.h"
#include "vm/exec/core.h"

#include <string.h>

// Calls count against the memory limit in steps, at a size that is the same on every host.
enum { CALLS_PER_CHARGE = 64, CALL_BYTES = 64, MAX_SPLITS = 64 };

void paths_run_next(Warp *warp) {
    Path *path = &warp->path;
    while (warp->live) {
        if (!warp->parked)
            *path = warp->waiting.items[--warp->waiting.count];
        else if (!barriers_choose_path(warp))
            return;
        path->lanes &= warp->live;
        path->state = PATH_READY;
        if (!path->lanes || path->pc == path->rejoin)
            continue;
        if (path->pc->kind != KIND_KERNEL_END)
            return;
        warp->live &= ~path->lanes;
    }
    path->lanes = 0;
    warp->waiting.count = warp->spins = 0;
    warp->state = WARP_EXITED;
}

void paths_take(Warp *warp, Path *path) {
    warp->path = *path;
    memmove(path, path + 1, (size_t)(VEC_LAST(&warp->waiting) - path) * sizeof *path);
    warp->waiting.count--;
}

void paths_arrive(Warp *warp) {
    if (warp->path.pc != warp->path.rejoin)
        warp->live &= ~warp->path.lanes;
    paths_run_next(warp);
}

void paths_note_split(Warp *warp, LaneMask part) {
    Split split = {warp->path.pc->index, warp->path.lanes, part};
    // A split whose lanes are all together again explains nothing. The other arms of this one do.
    while (warp->splits.count > 0) {
        const Split *last = VEC_LAST(&warp->splits);
        bool other_arm = last->instruction == split.instruction && last->whole == split.whole &&
                         !(last->part & part);
        if (other_arm || (last->whole & warp->live & ~split.whole))
            break;
        warp->splits.count--;
    }
    if (warp->splits.count == MAX_SPLITS)
        memmove(warp->splits.items, warp->splits.items + 1, --warp->splits.count * sizeof split);
    VEC_PUSH(warp->block->core->pool, &warp->splits, split);
}

uint32_t paths_split_between(const Warp *warp, unsigned one, unsigned other) {
    LaneMask both = 1U << one | 1U << other;
    for (size_t i = warp->splits.count; i-- > 0;) {
        const Split *split = &warp->splits.items[i];
        if ((split->whole & both) == both && count_lanes(split->part & both) == 1)
            return split->instruction;
    }
    return NO_INDEX;
}

// Runs the first arm, with the others stacked to follow in order.
static inline void run_arms(Warp *warp, const Arm *arms, unsigned count, const Op *rejoin,
                            uint32_t depth) {
    unsigned direct = warp->parked ? 0 : 1; // With lanes at a barrier, choosing a path does more.
    for (unsigned i = count; i-- > direct;)
        if (arms[i].pc != rejoin)
            paths_push(warp, (Path){arms[i].pc, rejoin, arms[i].lanes, .depth = depth});
    if (!direct) {
        paths_run_next(warp);
        return;
    }
    warp->path = (Path){arms[0].pc, rejoin, arms[0].lanes, .depth = depth};
    paths_go(warp, arms[0].pc);
}

const Op *paths_diverge(Warp *warp, const Arm *arms, unsigned count) {
    const Path *path = &warp->path;
    warp->block->core->counts.divergent_branches++;
    for (unsigned i = 1; i < count; i++)
        paths_note_split(warp, arms[i].lanes);

    // In a loop the lanes part again and again on the way to one point, where a path waits already.
    const Op *rejoin = path->pc->rejoin ? path->pc->rejoin : path->rejoin;
    if (rejoin != path->rejoin)
        paths_push(warp, (Path){rejoin, path->rejoin, path->lanes, .depth = path->depth});
    return rejoin;
}

void paths_split(Warp *warp, const Arm *arms, unsigned count) {
    run_arms(warp, arms, count, paths_diverge(warp, arms, count), warp->path.depth);
}

void paths_call(Warp *warp, const Arm *arms, unsigned count) {
    const Path *path = &warp->path;
    unsigned lane = lowest_lane(arms[0].lanes);
    if (path->depth == MAX_CALL_DEPTH) {
        warp_fault(warp, FAULT_CALL_DEPTH, lane, 0);
        return;
    }
    if (path->depth == warp->charged_depth + CALLS_PER_CHARGE) {
        if (!warp_charge(warp, CALLS_PER_CHARGE * CALL_BYTES, lane))
            return;
        warp->charged_depth = path->depth;
    }
    for (unsigned i = 0; i < count; i++)
        if (arms[i].lanes != path->lanes)
            paths_note_split(warp, arms[i].lanes);
    paths_push(warp, (Path){path->pc + 1, path->rejoin, path->lanes, .depth = path->depth,
                            .state = PATH_CALLING});
    run_arms(warp, arms, count, NULL, path->depth + 1);
}

// The other active lanes go on to the next instruction.
static void leave_path(Warp *warp, LaneMask lanes) {
    warp->path.lanes &= ~lanes;
    if (warp->path.lanes)
        paths_go(warp, warp->path.pc + 1);
    else
        paths_run_next(warp);
}

void paths_return(Warp *warp, LaneMask lanes) {
    if (warp->path.depth == 0) {
        paths_exit(warp, lanes);
        return;
    }
    if (lanes != warp->path.lanes)
        paths_note_split(warp, lanes);
    // No rejoining point in this function waits for them any longer. Their calls do.
    LaneMask inside = lanes;
    for (size_t i = warp->waiting.count; inside;) {
        Path *below = &warp->waiting.items[--i];
        if (below->state == PATH_CALLING)
            inside &= ~below->lanes;
        else
            below->lanes &= ~inside;
    }
    leave_path(warp, lanes);
}

void paths_exit(Warp *warp, LaneMask lanes) {
    warp->live &= ~lanes;
    leave_path(warp, lanes);
}
