#include "vm/timing/issue.h"

static bool announce(Sm *sm, WarpSlot *slot) {
    return warp_announce(sm->runner, slot_warp(slot));
}

static const Demand *step(Sm *sm, WarpSlot *slot) {
    Warp *warp = slot_warp(slot);
    LaneMask active = warp->top.lanes;
    warp_step(sm->runner, warp);
    return finish_step(sm, slot, warp, active);
}

Halt sm_run(Sm *sm, uint64_t until) {
    return sm_run_with(sm, until, announce, step);
}

static void follow_block(const Block *block) {
    for (uint32_t i = 0; i < block->launch->warps_per_block; i++)
        slot_follow(block->warps[i].slot, &block->warps[i]);
}

static void start_plainly(Sm *sm, BlockStart start) {
    block_start(start.place->block, start.nth, sm->runner->index, start.cycle);
    follow_block(start.place->block);
}

static void pass_plainly(UNUSED Sm *sm, BlockPlace *place) {
    block_pass_barrier(place->block);
    follow_block(place->block);
}

const BlockMover plain_block_mover = {start_plainly, pass_plainly};

void sm_expect_block(Sm *sm, BlockPlace *place, uint64_t nth, uint64_t cycle) {
    VEC_PUSH(sm->runner->pool, &sm->starts, (BlockStart){cycle, place, nth});
    sm->next_change = min_u64(sm->next_change, cycle);
    sm->next_cycle = min_u64(sm->next_cycle, cycle);
}

// The warp's scheduler, with its stalls counted up to a change at the start of `now`.
static Scheduler *scheduler_at(Sm *sm, const WarpSlot *warp, uint64_t now) {
    Scheduler *scheduler = &sm->schedulers[warp->scheduler];
    scheduler_count_stalls(scheduler, now, sm->runner->counts.slots);
    return scheduler;
}

static void wake(Scheduler *scheduler, WarpSlot *warp) {
    uint64_t ready = scheduler_ready_cycle(scheduler, warp);
    if (ready == NOT_YET_KNOWN)
        return;
    if (ready == scheduler->may_hold_in && warp->number == scheduler->last_slot)
        scheduler_hold(scheduler, rank_of(warp, ready));
    else
        scheduler_add(scheduler, rank_of(warp, ready));
}

// Warps have woken, so the schedulers may be able to issue sooner.
static void replan(Sm *sm) {
    sm->next_cycle = sm->next_change;
    for (uint32_t i = 0; i < sm->scheduler_count; i++) {
        if (sm->schedulers[i].held == NO_RANK)
            scheduler_plan(&sm->schedulers[i], sm->memory_free);
        sm->next_cycle = min_u64(sm->next_cycle, sm->schedulers[i].next_cycle);
    }
}

static void note_if_ended(Sm *sm, BlockPlace *place) {
    if (place->running || place->at_barrier || place->loads_in_flight > 0)
        return;
    VEC_PUSH(sm->runner->pool, &sm->ended, place);
    sm->last_complete = max_u64(sm->last_complete, place->end_cycle);
}

// 0, unless the option --shuffle holds warps back at random to bring out races.
static uint64_t start_jitter(const LaunchState *launch, const WarpSlot *warp) {
    return launch_delay(launch, warp->place->block_index, warp->place->barriers_passed,
                        warp->index);
}

static void start_block(Sm *sm, BlockStart start) {
    const LaunchState *launch = sm->runner->launch;
    BlockPlace *place = start.place;
    sm->mover->start_block(sm, start);
    place->block_index = launch_nth_block(launch, start.nth);
    place->is_taken = true;
    place->end_cycle = start.cycle;
    place->barriers_passed = place->last_counted = 0;
    NOTIFY_TIMING(sm->runner->observers, place_taken, sm, place, start.cycle);
    // The last block's results have all come, so the scoreboards need no clearing.
    for (uint32_t index = 0; index < launch->warps_per_block; index++) {
        WarpSlot *warp = sm_slot(sm, place->first_slot + index);
        if (warp->state == WARP_EXITED)
            continue;
        Scheduler *scheduler = scheduler_at(sm, warp, start.cycle);
        scheduler->live_warps++;
        place->running |= 1U << index;
        warp->resume = start.cycle + start_jitter(launch, warp);
        warp->visible = 0;
        wake(scheduler, warp);
    }
    note_if_ended(sm, place);
}

// The block's last warp reached the barrier, or exited, in cycle `now`.
static void release_block(Sm *sm, BlockPlace *place, uint64_t now) {
    const LaunchState *launch = sm->runner->launch;
    uint64_t resume =
        sm->serial ? sm->memory_free
                   : max_u64(now, place->last_counted) + machine_barrier_latency(launch->machine);
    sm->mover->pass_barrier(sm, place);
    place->barriers_passed++;
    place->end_cycle = max_u64(place->end_cycle, resume);
    FOR_EACH_WARP (index, place->at_barrier) {
        WarpSlot *warp = sm_slot(sm, place->first_slot + index);
        Scheduler *scheduler = scheduler_at(sm, warp, now + 1);
        warp->resume = resume + start_jitter(launch, warp);
        if (warp->state == WARP_EXITED) {
            scheduler->live_warps--;
        } else {
            place->running |= 1U << index;
            wake(scheduler, warp);
        }
    }
    place->at_barrier = 0;
    note_if_ended(sm, place);
}

void sm_change(Sm *sm) {
    while (!sm->releasing.count && sm->starts.count && sm->starts.items->cycle == sm->next_change) {
        start_block(sm, sm->starts.items[0]);
        VEC_REMOVE(&sm->starts, 0);
    }
    VEC_FOR_EACH (place, &sm->releasing)
        release_block(sm, *place, sm->next_change - 1);
    sm->releasing.count = 0;
    sm->next_change = sm->starts.count > 0 ? sm->starts.items[0].cycle : NEVER;
    replan(sm);
}

void sm_warp_stopped(Sm *sm, WarpSlot *warp, uint64_t now) {
    BlockPlace *place = warp->place;
    place->end_cycle = max_u64(place->end_cycle, warp->last_complete);
    place->running &= ~(1U << warp->index);
    if (warp->state == WARP_EXITED)
        sm->schedulers[warp->scheduler].live_warps--;
    else
        place->at_barrier |= 1U << warp->index;
    if (!place->running && place->at_barrier) {
        VEC_PUSH(sm->runner->pool, &sm->releasing, place);
        sm->next_change = now + 1;
    } else {
        note_if_ended(sm, place);
    }
}

// It is now known that a load or an atomic of the warp will be complete in that cycle.
static void take_answer(Sm *sm, WarpSlot *warp, const Op *op, uint64_t complete, uint64_t now) {
    scoreboard_set(warp, op, complete, true);
    warp->place->end_cycle = max_u64(warp->place->end_cycle, complete);
    warp->place->loads_in_flight--;
    note_if_ended(sm, warp->place);
    if (warp->awaits_l2) {
        Scheduler *scheduler = scheduler_at(sm, warp, now);
        warp->awaits_l2 = false;
        scheduler->warps_awaiting_l2--;
        wake(scheduler, warp);
    }
}

void sm_take_answers(Sm *sm, uint64_t now) {
    VEC_FOR_EACH (request, &sm->memory.in_flight) {
        uint64_t complete = request_complete(request);
        if (complete != NEVER && request->op->kind == KIND_STORE)
            sm->last_complete = max_u64(sm->last_complete, complete);
        else if (complete != NEVER)
            take_answer(sm, request->warp, request->op, complete, now);
    }
    memory_unit_clear(&sm->memory);
    replan(sm);
}
