#include "analysis/checker/order.h"

#include "support/arith.h"

// A block has a key for each warp, and after those, one that stands for all of them.
static uint64_t key_of(const LaunchState *launch, uint64_t block, uint32_t warp) {
    return block * (launch->warps_per_block + 1) + warp;
}

static uint64_t own_key(const RunnerCheck *check) {
    return key_of(check->launch->state, check->warp->block->index, check->warp->warp->index);
}

Clocks order_clocks(Pool *pool, const LaunchState *launch) {
    return clocks_for(pool, key_of(launch, launch->block_count, 0));
}

// The lanes' order need not be cleared, because every time in it is older than any later access.
void order_start_warp(RunnerCheck *check, WarpCheck *warp) {
    clock_forget(&check->launch->clocks, &warp->known);
    clock_forget(&check->launch->clocks, &warp->fenced);
    warp->at_warp_barrier = 0;
}

// The warps also merge what they have fenced, so that one thread's atomic can release its whole
// block's stores.
void order_pass_barrier(RunnerCheck *check, BlockCheck *block) {
    block->barrier_time = check->time + 1;
    if (!check->launch->has_fences)
        return;
    const Clocks *clocks = &check->launch->clocks;
    WarpCheck *first = block->warps, *end = first + check->launch->state->warps_per_block;
    for (WarpCheck *warp = first + 1; warp < end; warp++) {
        clock_learn(clocks, &first->known, warp->known);
        clock_learn(clocks, &first->fenced, warp->fenced);
    }
    for (WarpCheck *warp = first + 1; warp < end; warp++) {
        clock_learn(clocks, &warp->known, first->known);
        clock_learn(clocks, &warp->fenced, first->fenced);
    }
}

void order_fence(RunnerCheck *check) {
    const LaunchState *launch = check->launch->state;
    const Clocks *clocks = &check->launch->clocks;
    WarpCheck *warp = check->warp;
    clock_learn(clocks, &warp->fenced, warp->known);
    clock_advance(clocks, &warp->fenced, own_key(check), check->time);
    clock_advance(clocks, &warp->fenced,
                  key_of(launch, warp->block->index, launch->warps_per_block),
                  warp->block->barrier_time);
}

static LaneOrder *lane_order(RunnerCheck *check) {
    if (!check->warp->lane_order)
        check->warp->lane_order = NEW(check->pool, LaneOrder);
    return check->warp->lane_order;
}

void order_acquire(RunnerCheck *check, const Page *page, unsigned word, LaneMask lanes) {
    Clock *released = page->released ? page->released[word] : NULL;
    if (!released)
        return;
    const Clocks *clocks = &check->launch->clocks;
    clock_learn(clocks, &check->warp->known, released);
    // The lanes of one warp may take a lock in turn.
    uint64_t own = check->launch->options.lanes ? clock_time(clocks, released, own_key(check)) : 0;
    FOR_EACH_LANE (lane, own ? lanes : 0) {
        uint64_t *acquired = &lane_order(check)->acquired[lane];
        *acquired = max_u64(*acquired, own);
    }
}

void order_release(RunnerCheck *check, Page *page, unsigned word) {
    if (!check->warp->fenced)
        return;
    if (!page->released)
        page->released = NEW_ARRAY(check->pool, Clock *, PAGE_WORDS);
    clock_learn(&check->launch->clocks, &page->released[word], check->warp->fenced);
}

bool order_is_known(const RunnerCheck *check, Event event) {
    const LaunchState *launch = check->launch->state;
    const Clocks *clocks = &check->launch->clocks;
    const Clock *known = check->warp->known;
    uint64_t first = key_of(launch, event.block, 0);
    return event.time < clock_time(clocks, known, first + event.warp) ||
           event.time < clock_time(clocks, known, first + launch->warps_per_block);
}

void order_reach_warp_barrier(RunnerCheck *check) {
    const Issue *issue = check->issue;
    const Row *masks = warp_row(issue->warp, issue->op->a);
    LaneOrder *order = lane_order(check);
    FOR_EACH_LANE (lane, issue->acting)
        order->wanted[lane] = masks->lane[lane] | 1U << lane;
    check->warp->at_warp_barrier |= issue->acting;
}

static void synchronise_lanes(LaneOrder *order, LaneMask group, uint64_t time) {
    for (unsigned other = 0; other < WARP_LANES; other++) {
        uint64_t heard = group >> other & 1 ? time : 0;
        FOR_EACH_LANE (lane, heard ? 0 : group)
            heard = max_u64(heard, max_u64(order->heard[lane][other], order->acquired[lane]));
        FOR_EACH_LANE (lane, group)
            order->heard[lane][other] = heard;
    }
}

void order_leave_warp_barrier(RunnerCheck *check) {
    WarpCheck *warp = check->warp;
    LaneOrder *order = warp->lane_order;
    for (LaneMask going; (going = warp->at_warp_barrier & check->issue->active);) {
        LaneMask group = order->wanted[lowest_lane(going)] &
                         (warp->at_warp_barrier | ~warp_live_lanes(warp->warp));
        warp->at_warp_barrier &= ~group;
        if (warp_lanes(warp->warp) & ~group)
            synchronise_lanes(order, group, check->time);
        else
            order->by_all = check->time;
    }
}

bool order_lane_follows(const RunnerCheck *check, unsigned lane, unsigned other, uint64_t time) {
    const LaneOrder *order = check->warp->lane_order;
    return order && (time < order->acquired[lane] || time < order->heard[lane][other]);
}
