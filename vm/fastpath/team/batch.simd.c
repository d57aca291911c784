// Gathers a team's warps into batches, runs them, and puts each warp where it has got to.
#include "vm/fastpath/team/holding.h"
#include "vm/fastpath/team/trace.h"

ALWAYS_INLINE void keep_clear_of(Batch *batch, const Op *place) {
    if (place > batch->pc && place < batch->high)
        batch->high = place;
    else if (place < batch->pc && place > batch->low)
        batch->low = place;
}

ALWAYS_INLINE void reset_batch(Batch *batch, const Code *code) {
    batch->rounds = batch->counted_rounds = batch->flops = 0;
    batch->warp_issues = batch->lane_issues = 0;
    batch->parked_count = batch->counted_warps = 0;
    batch->low = code->ops;
    batch->high = code->ops + code_op_count(code);
}

// Takes all the threads of a team that is held.
ALWAYS_INLINE void gather_held(Batch *batch, const Code *code) {
    const Values *values = batch->values;
    reset_batch(batch, code);
    batch->pc = values->held_at;
    batch->warps = (1U << values->count) - 1;
    batch->has_all_live = true;
    batch->has_suspended = false;
    mask_copy(&batch->active, &values->everyone);
}

// Takes up to `most` of the warps that have yet to issue.
ALWAYS_INLINE void gather(Batch *batch, const Code *code, const Team *team, uint64_t most) {
    const Warp *warps = batch->values->warps;
    WarpMask to_issue = team->to_issue >> warps->index;
    reset_batch(batch, code);
    batch->pc = warps[lowest_lane(to_issue)].top.pc;
    FOR_EACH_WARP (index, team->warps >> warps->index & ~to_issue)
        keep_clear_of(batch, warps[index].top.pc);
    // The next must not issue before one is counted, if they read the count; nor before it has
    // moved on, if that may fault, as it can with lanes at a barrier.
    most = batch->pc->reads_clock ? 1 : most;
    LaneMask missing = 0, suspended = 0;
    WarpMask rest = to_issue;
    mask_fill(&batch->active, 0);
    do {
        const Warp *warp = &warps[lowest_lane(rest)];
        batch->active.warp[lowest_lane(rest)] = warp->top.lanes;
        missing |= warp->live ^ warp->top.lanes;
        suspended = warp->suspended;
        if (warp->top.reconverge_at)
            keep_clear_of(batch, warp->top.reconverge_at);
        rest &= rest - 1;
    } while (rest && --most > 0 && !suspended);
    batch->warps = to_issue & ~rest;
    batch->has_all_live = !missing;
    batch->has_suspended = suspended;
}

// Whether an instruction's executor uses the SIMT stack, or might.
ALWAYS_INLINE bool needs_stack(const Runner *runner, const Batch *batch, const TeamMask *acting) {
    const Route route = batch->pc->team.route;
    return route > ROUTE_ACCESS ||
           (route == ROUTE_EXCHANGE && !will_only_compute(runner, batch, acting));
}

// As run_observed, for when nobody watches.
ALWAYS_INLINE Round run_unobserved(Runner *runner, Batch *batch, uint64_t most) {
    runner->shortcuts->tables->is_settled = false;
    // A turn may have ended anywhere, and a trace from there would seldom be used again.
    bool seeks_trace = !batch->values->was_interrupted;
    do {
        const Op *op = batch->pc, *next = op + 1;
        if (seeks_trace && most > 1 && !batch->has_suspended) {
            TraceOutcome outcome = SIMD_NAME(try_trace)(runner, batch, most);
            seeks_trace = outcome == TRACE_RAN || outcome == TRACE_NONE;
            if (outcome <= TRACE_RAN_SHORT)
                continue;
        }
        seeks_trace |= op->team.route > ROUTE_ACCESS;
        if (op->only_computes) {
            batch->pc = compute_ahead(batch, most);
            continue;
        }
        TeamMask guarded;
        const TeamMask *acting = apply_guard(runner, batch, &guarded);
        if (acting && all_branch(batch, acting)) {
            next = op->target;
        } else if (acting && op->kind == KIND_BRANCH && most > 1 &&
                   park(batch, acting, &runner->counts)) {
            continue;
        } else if (op->team.route == ROUTE_BARRIER && most > 1 && may_hold(runner, batch)) {
            batch->rounds++;
            hold_at_barrier(runner->shortcuts->tables, batch);
            break;
        } else if (acting && batch->parked_count > 0 && needs_stack(runner, batch, acting)) {
            break;
        } else if (acting) {
            Round round = issue_together(runner, batch, acting);
            if (round.moved)
                return round;
        }
        batch->pc = next;
        batch->rounds++;
    } while (goes_on(batch, most) || (unpark(batch, &runner->counts) && goes_on(batch, most)));
    batch->values->was_interrupted = batch->rounds >= most;
    return (Round){0, 0};
}

// Counts their unfinished round, and leaves each where it has got to. False if one has faulted.
ALWAYS_INLINE bool disband(Runner *runner, const Batch *batch, Round last, Team *team) {
    uint64_t last_lanes = 0;
    const WarpMask parked =
        batch->parked_count > 0 ? stack_parked_lanes(batch, &runner->counts, last.moved) : 0;
    bool sound = true, opens_barrier = false;
    bool all_end = batch->pc->kind == KIND_KERNEL_END && batch->has_all_live && !last.issued &&
                   count_lanes(batch->warps) == team->block->live_warps;
    if (all_end) { // As most blocks do.
        FOR_EACH_WARP (index, batch->warps)
            warp_finish(&batch->values->warps[index]);
        team->warps = team->block->live_warps = team->block->running_warps = 0;
    }
    FOR_EACH_WARP (index, all_end ? 0 : batch->warps | parked) {
        Warp *warp = &batch->values->warps[index];
        bool in_last = last.issued >> index & 1;
        last_lanes += in_last ? count_lanes(batch->active.warp[index]) : 0;
        if ((batch->warps & ~last.moved) >> index & 1)
            warp_jump(warp, batch->pc + in_last);
        if (warp->state == WARP_FAULTED) {
            sound = false;
        } else if (warp->state != WARP_RUNNING) {
            opens_barrier = team_lose_warp(team, warp);
        }
    }
    count_issues(&runner->counts, count_lanes(last.issued), last_lanes);
    runner->allowance -= count_lanes(last.issued);
    runner->counts.flops += batch->pc->only_computes ? batch->pc->flops * last_lanes : 0;
    if (opens_barrier)
        team_pass_barrier(team);
    return sound;
}

ALWAYS_INLINE void count_batch(Runner *runner, Batch *batch) {
    count_rounds(batch, &runner->counts);
    count_issues(&runner->counts, batch->warp_issues, batch->lane_issues);
    runner->allowance -= batch->warp_issues;
}

// Makes a batch of the team's next round, or of as much of it as is allowed. True if that is all of
// it.
ALWAYS_INLINE bool begin_batch(Runner *runner, Team *team, Batch *batch) {
    Values *values = batch->values;
    if (values->held_at && runner->allowance >= TEAM_WARPS) {
        gather_held(batch, runner->launch->code);
        values->held_at = NULL;
        return true;
    }
    release_teams(runner->shortcuts->tables, 1U << values->number);
    if (!team->to_issue)
        team_begin_round(team);
    gather(batch, runner->launch->code, team, runner->allowance);
    return batch->warps << values->warps->index == team->in_round;
}

Halt SIMD_NAME(team_run_in_batches)(Runner *runner, Team *team) {
    TeamTables *tables = runner->shortcuts->tables;
    const unsigned first = lowest_lane(team->warps);
    if (tables->block == team->block && tables->waiting >> first / TEAM_WARPS & 1) {
        release_teams(tables, tables->waiting); // Its warps only looked as if they were running.
        team->warps = 0;
        return HALT_NONE;
    }
    Batch batch;
    Values *values = batch.values = SIMD_NAME(values_of)(tables, team->block, first);
    while (team->warps && runner->allowance > 0 && team->rounds < team->turn_end) {
        bool is_whole = begin_batch(runner, team, &batch), stopped = false;
        uint64_t allowed = max_u64(runner->allowance / TEAM_WARPS, 1);
        uint64_t most = is_whole ? min_u64(team->turn_end - team->rounds, allowed) : 1;
        Round last = runner->observers->count > 0
                         ? SIMD_NAME(run_observed)(runner, &batch, most, &stopped)
                         : run_unobserved(runner, &batch, most);
        count_batch(runner, &batch);
        if (values->held_at) {
            team->rounds += batch.rounds;
            team->warps = team->to_issue = 0;
            break;
        }
        release_teams(tables, tables->waiting);

        // One round is noted warp by warp: the unfinished one, or else the last.
        bool unfinished = last.issued || stopped;
        team->rounds += batch.rounds - !unfinished;
        WarpMask issued = unfinished ? last.issued : batch.counted_warps;
        if (is_whole)
            team->in_round = team->to_issue = (unfinished ? batch.warps : issued)
                                              << values->warps->index;
        if (issued)
            team_note_issued(team, &values->warps[31 - __builtin_clz(issued)]);
        if (!disband(runner, &batch, last, team))
            return HALT_FAULT;
        if (stopped)
            return HALT_OBSERVER;
    }
    return HALT_NONE;
}

bool SIMD_NAME(team_run_at_once)(Runner *runner, Team *team) {
    TeamTables *tables = runner->shortcuts->tables;
    if (runner->observers->count > 0 || !tables->teams->held_at)
        return false;
    unsigned done = 0;
    for (Batch batch; done < tables->team_count; done++) {
        batch.values = &tables->teams[done];
        gather_held(&batch, runner->launch->code);
        if (!SIMD_NAME(try_whole_trace)(runner, &batch, runner->allowance / TEAM_WARPS))
            break;
        count_batch(runner, &batch);
        team->rounds += batch.rounds;
    }
    if (done == tables->team_count)
        return true;
    block_finish_warps(team->block, done * TEAM_WARPS);
    return false;
}
