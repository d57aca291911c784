#include "analysis/checker/copies.h"

#include "analysis/checker/race.h"
#include "analysis/checker/unset.h"
#include "support/arith.h"

#include <string.h>

// A warp that never waits would otherwise keep every copy. Past this, the oldest counts as landed.
enum { MOST_PENDING = 1024 };

// Whether the word still waits for this copy, and not for a later one of the same warp.
static bool awaits(const RunnerCheck *check, const WarpCheck *warp, const PendingCopy *copy,
                   unsigned lane, uint32_t address) {
    Unset word = unset_peek(check, lane, address);
    Event event = past_event(check, word.origin);
    return word.bits && event.kind == EVENT_COPY_PENDING &&
           (event.warp != warp->warp->index || event.time <= copy->time);
}

// Gives the lanes whose words have become set.
static LaneMask land(RunnerCheck *check, const WarpCheck *warp, PendingCopy *copy, LaneMask lanes) {
    LaneMask landed = 0;
    FOR_EACH_LANE (lane, lanes)
        for (unsigned at = 0; at < copy->bytes; at += 4)
            if (awaits(check, warp, copy, lane, copy->address.lane[lane] + at)) {
                unset_poke(check, lane, copy->address.lane[lane] + at, (Unset){0, 0});
                landed |= 1U << lane;
            }
    copy->lanes &= ~lanes;
    return landed;
}

static void drop_landed(WarpCheck *warp) {
    size_t kept = 0;
    VEC_FOR_EACH (copy, &warp->copies)
        if (copy->lanes)
            warp->copies.items[kept++] = *copy;
    warp->copies.count = kept;
}

void copies_start(RunnerCheck *check) {
    const Access *access = check->issue->access;
    WarpCheck *warp = check->warp;
    for (size_t i = 0; warp->copies.count == MOST_PENDING && i < MOST_PENDING / 2; i++)
        land(check, warp, &warp->copies.items[i], warp->copies.items[i].lanes);
    if (warp->copies.count == MOST_PENDING)
        drop_landed(warp);
    PendingCopy copy = {access->address, warp->groups_committed, .time = check->time,
                        .lanes = access->lanes[SPACE_SHARED], .bytes = access->bytes};
    memcpy(copy.values, warp_row(warp->warp, check->issue->op->a),
           divide_up(access->bytes, 4) * sizeof(Row));
    VEC_PUSH(check->pool, &warp->copies, copy);
    Stamp origin = stamp_now(check, EVENT_COPY_PENDING, 0);
    FOR_EACH_LANE (lane, copy.lanes)
        for (unsigned at = 0; at < copy.bytes; at += 4)
            unset_poke(check, lane, copy.address.lane[lane] + at,
                       (Unset){UINT32_MAX, origin + lane});
}

// Other threads may read a copy only after something orders them behind this wait.
static void wait_for_groups(RunnerCheck *check, const Row *newest_to_leave) {
    WarpCheck *warp = check->warp;
    VEC_FOR_EACH (copy, &warp->copies) {
        LaneMask lanes = 0;
        FOR_EACH_LANE (lane, copy->lanes & check->issue->acting)
            if (warp->groups_committed.lane[lane] - copy->group.lane[lane] >
                newest_to_leave->lane[lane])
                lanes |= 1U << lane;
        // Whoever passes a tied copy's mbarrier need not be ordered behind this wait.
        lanes = land(check, warp, copy, lanes) & ~copy->tied;
        Access store = {copy->address, lanes, {[SPACE_SHARED] = lanes}, .bytes = copy->bytes};
        race_check(check, &store, ACCESS_STORE, copy->values);
    }
    drop_landed(warp);
}

// The mbarrier's own fence and atomics order the thread that passes it behind these copies.
static void pass_mbarrier(RunnerCheck *check, uint32_t mbarrier) {
    WarpCheck *warps = check->warp->block->warps;
    for (WarpCheck *warp = warps; warp < warps + check->launch->state->warps_per_block; warp++) {
        LaneMask lanes = 0; // An mbarrier also waits for the earlier copies of each of its threads.
        for (size_t i = warp->copies.count; i-- > 0;) {
            PendingCopy *copy = &warp->copies.items[i];
            lanes |= copy->tied & lanes_equal_to(&copy->mbarrier, mbarrier);
            land(check, warp, copy, copy->lanes & lanes);
        }
        drop_landed(warp);
    }
}

void copies_synchronise(RunnerCheck *check) {
    WarpCheck *warp = check->warp;
    LaneMask acting = check->issue->acting;
    const Row *operand = warp_row(warp->warp, check->issue->op->a);
    switch (issuing(check)->opcode) {
    case OP_ASYNC_COMMIT:
        FOR_EACH_LANE (lane, acting)
            warp->groups_committed.lane[lane]++;
        break;
    case OP_ASYNC_WAIT: wait_for_groups(check, operand); break;
    case OP_ASYNC_TIE:
        VEC_FOR_EACH (copy, &warp->copies) {
            FOR_EACH_LANE (lane, acting & ~copy->tied)
                copy->mbarrier.lane[lane] = operand->lane[lane];
            copy->tied |= acting;
        }
        break;
    default:
        for (LaneMask rest = acting; rest;) {
            uint32_t mbarrier = operand->lane[lowest_lane(rest)];
            pass_mbarrier(check, mbarrier);
            rest &= ~lanes_equal_to(operand, mbarrier);
        }
    }
}
