#include "vm/exec/barriers.h"

#include "vm/exec/core.h"
#include "vm/exec/members.h"
#include "vm/exec/paths.h"
#include "vm/exec/progress.h"

static bool is_block_barrier(const Op *op) {
    return op->instruction->opcode == OP_BARRIER;
}

static void unpark(Warp *warp, Path *path) {
    warp->parked &= ~path->lanes;
    path->state = PATH_READY;
    path->pc++;
}

// The running path and `other` wait at different barriers.
static void fault_with(Warp *warp, Path other) {
    warp_fault(warp, FAULT_BARRIERS, lowest_lane(warp->path.lanes), lowest_lane(other.lanes));
    warp->block->core->fault.other = other.pc;
}

// The next call on the stack, from `at`, that holds `lanes` and not `others`.
static size_t next_own_call(const Warp *warp, size_t at, LaneMask lanes, LaneMask others) {
    for (; at < warp->waiting.count; at++) {
        const Path *path = &warp->waiting.items[at];
        if (path->state == PATH_CALLING && (path->lanes & lanes) && !(path->lanes & others))
            break;
    }
    return at;
}

// Not so for lanes that have merged inside different calls.
static bool in_one_call(const Warp *warp, LaneMask lanes) {
    VEC_FOR_EACH (path, &warp->waiting)
        if (path->state == PATH_CALLING && (path->lanes & lanes) && (lanes & ~path->lanes))
            return false;
    return true;
}

// Whether the lanes will all return to the same places.
static bool in_same_calls(const Warp *warp, LaneMask these, LaneMask those) {
    if (!in_one_call(warp, these) || !in_one_call(warp, those))
        return false;
    for (size_t i = 0, j = 0;; i++, j++) {
        i = next_own_call(warp, i, these, those);
        j = next_own_call(warp, j, those, these);
        if (i == warp->waiting.count || j == warp->waiting.count)
            return i == j;
        if (warp->waiting.items[i].pc != warp->waiting.items[j].pc)
            return false;
    }
}

// Brings parked lanes into the running path. Both groups leave each path that holds only one of
// them, and the calls among those are stacked again for the two together. But if they came by
// different calls, those stay as they are, and the lanes part again as they return.
static void merge(Warp *warp, LaneMask those) {
    LaneMask these = warp->path.lanes, both = these | those;
    const Op *rejoin = warp->path.rejoin;
    uint32_t least_depth = in_same_calls(warp, these, those) ? 0 : warp->path.depth;
    bool outermost = true;
    for (size_t i = 0, count = warp->waiting.count; i < count; i++) {
        Path path = warp->waiting.items[i];
        if (path.depth < least_depth || !(path.lanes & these) == !(path.lanes & those))
            continue;
        warp->waiting.items[i].lanes &= ~both;
        if (path.state == PATH_PARKED) {
            warp->path.wanted |= path.wanted;
            warp->waiting.items[i].state = PATH_READY;
        }
        if (!(path.lanes & these))
            continue;
        if (outermost)
            rejoin = path.rejoin;
        outermost = false;
        if (path.state == PATH_CALLING) {
            paths_push(warp,
                       (Path){path.pc, rejoin, both, .depth = path.depth, .state = path.state});
            rejoin = NULL;
        }
    }
    warp->path.lanes = both;
    warp->path.rejoin = rejoin;
}

// Whether two groups of lanes count as being at the same place. Without .sync or a member mask,
// that must be one instruction.
static bool are_partners(const Path *one, const Path *other) {
    if (!one->pc->syncs || !other->pc->syncs)
        return one->pc == other->pc;
    return one->pc->instruction->opcode == other->pc->instruction->opcode &&
           one->wanted == other->wanted;
}

// Moves the running path to the stack. False if that faults.
static bool park(Warp *warp) {
    Path *path = &warp->path;
    for (size_t i = 0; warp->parked && i < warp->waiting.count; i++) {
        Path other = warp->waiting.items[i];
        if (other.state != PATH_PARKED)
            continue;
        bool is_partner = are_partners(path, &other);
        if (!is_partner && is_block_barrier(other.pc) && is_block_barrier(path->pc)) {
            fault_with(warp, other);
            return false;
        }
        if (is_partner && other.pc == path->pc && (other.wanted & path->wanted) &&
            other.depth == path->depth)
            merge(warp, other.lanes);
    }
    path->state = PATH_PARKED;
    warp->parked |= path->lanes;
    paths_push(warp, *path);
    return true;
}

// Only `lanes` wait here, so the other active ones reconverge with them at the next instruction.
static void set_apart(Warp *warp, LaneMask lanes) {
    Path *path = &warp->path;
    if (lanes == path->lanes)
        return;
    paths_note_split(warp, lanes);
    paths_push(warp, (Path){path->pc + 1, path->rejoin, path->lanes, .depth = path->depth});
    path->rejoin = path->pc + 1;
    path->lanes = lanes;
}

void barriers_arrive(Warp *warp, LaneMask lanes, LaneMask wanted) {
    Path *path = &warp->path;
    if (!(wanted & warp->live & ~lanes)) { // The usual case: they have come together.
        if (is_block_barrier(path->pc)) {
            path->state = PATH_PARKED;
            warp->parked = lanes;
            warp->state = WARP_AT_BARRIER;
        } else {
            paths_go(warp, path->pc + 1);
        }
        return;
    }
    set_apart(warp, lanes);
    path->wanted = wanted;
    if (park(warp))
        paths_run_next(warp);
}

void barriers_wait_for_members(Warp *warp, LaneMask lanes) {
    const Op *op = warp->path.pc;
    set_apart(warp, first_members(warp, op, lanes).lanes);
    const Path arrival = warp->path;
    for (Members members; lanes; lanes &= ~members.lanes) {
        members = first_members(warp, op, lanes);
        warp->path = arrival;
        warp->path.lanes = members.lanes;
        warp->path.wanted = members.mask;
        park(warp);
    }
    paths_run_next(warp);
}

void barriers_release(Warp *warp) {
    unpark(warp, &warp->path);
    for (size_t i = 0; warp->parked && i < warp->waiting.count; i++)
        if (warp->waiting.items[i].state == PATH_PARKED)
            unpark(warp, &warp->waiting.items[i]);
    warp->state = WARP_RUNNING;
    paths_go(warp, warp->path.pc);
}

// The parked lanes that are partners of a parked path, its own included.
static LaneMask partners_of(const Warp *warp, const Path *parked) {
    LaneMask lanes = 0;
    VEC_FOR_EACH (path, &warp->waiting)
        if (path->state == PATH_PARKED && are_partners(path, parked))
            lanes |= path->lanes;
    return lanes;
}

// Lets parked lanes go on. If they wait at shuffles or votes, those now take effect.
static void release(Warp *warp, Members members) {
    Meeting meeting = {warp, .members = members};
    VEC_FOR_EACH (path, &warp->waiting) {
        if (path->state != PATH_PARKED || !(path->lanes & members.lanes))
            continue;
        FOR_EACH_LANE (lane, path->lanes)
            meeting.at[lane] = path->pc;
        unpark(warp, path);
    }
    if (meeting.at[lowest_lane(members.lanes)]->syncs)
        members_meet(&meeting);
}

// Releases each wait within the warp whose lanes have all come or exited.
static Awaited release_complete(Warp *warp) {
    Awaited awaited = {0};
    LaneMask complete = 0; // Partners at a plain barrier.warp may name different masks.
    VEC_FOR_EACH (path, &warp->waiting) {
        if (path->state != PATH_PARKED)
            continue;
        LaneMask partners = partners_of(warp, path);
        LaneMask missing = path->wanted & warp->live & ~partners;
        awaited.lanes |= missing;
        if (is_block_barrier(path->pc))
            continue;
        if (missing)
            awaited.by_members |= path->pc->syncs;
        else if (path->pc->syncs)
            release(warp, (Members){partners, path->wanted});
        else
            complete |= path->lanes;
    }
    if (complete)
        release(warp, (Members){.lanes = complete});
    return awaited;
}

static Path *find_parked(const Warp *warp, LaneMask lanes) {
    Path *path = VEC_LAST(&warp->waiting);
    while (path->state != PATH_PARKED || !(path->lanes & lanes))
        path--;
    return path;
}

// In a deadlock, the shuffle or vote that has waited longest goes on without its missing lanes.
// GPUs often forgive a mask that is too wide, so this is left for the checker to report.
static bool give_up_waiting(Warp *warp) {
    VEC_FOR_EACH (path, &warp->waiting) {
        if (path->state == PATH_PARKED && path->pc->compute) {
            release(warp, (Members){partners_of(warp, path), path->wanted});
            return true;
        }
    }
    return false;
}

bool barriers_choose_path(Warp *warp) {
    Awaited awaited;
    do {
        awaited = release_complete(warp);
        if (progress_choose_path(warp, awaited))
            return true;
    } while (give_up_waiting(warp));

    if (!awaited.lanes) {
        paths_take(warp, find_parked(warp, ALL_LANES));
        warp->state = WARP_AT_BARRIER;
        return false;
    }
    Path there = *find_parked(warp, awaited.lanes);
    paths_take(warp, find_parked(warp, ~partners_of(warp, &there)));
    fault_with(warp, there);
    return false;
}
