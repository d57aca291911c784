// Issues one instruction for several warps of a team at once.
#include "vm/fastpath/step.h"
#include "vm/fastpath/team.h"

// The warps of a round, which go on together for as long as they can. Until they disband, their
// own pcs are out of date and nothing that they issue has been counted. A batch is only a short
// cut: wherever a limit or an observer breaks one up, the order of issue is the one that team.h
// gives.
typedef struct {
    unsigned count;
    Warp *warps[TEAM_WARPS];
    RowTable tables[TEAM_WARPS];
    LaneMask active[TEAM_WARPS];
    const Op *pc;
    // Strictly between these, none of them reconverges and no other warp of the team waits.
    const Op *low, *high;
    uint64_t rounds,
        flops; // The flops are those of the instructions that only compute, for one lane.
} Batch;

// What became of one round.
typedef struct {
    unsigned issued; // The first so many of the batch.
    unsigned moved;  // A bit for each that the instruction itself has moved.
} Round;

static inline void keep_clear_of(Batch *batch, const Op *place) {
    if (place > batch->pc && place < batch->high)
        batch->high = place;
    else if (place < batch->pc && place > batch->low)
        batch->low = place;
}

// Takes up to `most` of the warps that have yet to issue.
static inline void gather(Batch *batch, const Code *code, const Team *team, uint64_t most) {
    Warp *warps = team->block->warps;
    batch->count = batch->rounds = batch->flops = 0;
    batch->pc = warps[lowest_lane(team->to_issue)].top.pc;
    batch->low = code->ops;
    batch->high = code->ops + code_op_count(code);
    FOR_EACH_WARP (index, team->warps & ~team->to_issue)
        keep_clear_of(batch, warps[index].top.pc);
    FOR_EACH_WARP (index, team->to_issue) {
        Warp *warp = &warps[index];
        batch->warps[batch->count] = warp;
        batch->active[batch->count] = warp->top.lanes;
        batch->tables[batch->count++] = warp->rows;
        if (warp->top.reconverge_at)
            keep_clear_of(batch, warp->top.reconverge_at);
        // The next must not issue before this one is counted, if they read the count; nor before it
        // has moved on, if that may fault, as it can with lanes at a barrier.
        if (batch->count == most || batch->pc->reads_clock || warp->suspended)
            break;
    }
}

// The warps issue one at a time, except that those which repeat an access go together.
ALWAYS_INLINE Round issue_singly(Runner *runner, const Batch *batch, const LaneMask *acting) {
    const Op *op = batch->pc;
    unsigned moved = 0;
    for (unsigned i = 0; i < batch->count; i++) {
        if (op->repeat_access) {
            i += op->repeat_access(runner, op, &batch->warps[i], &batch->tables[i], &acting[i],
                                   batch->count - i);
            if (i == batch->count)
                break;
        }
        Warp *warp = batch->warps[i];
        warp->top.pc = op;
        if (!acting[i] || execute(runner, warp, op, acting[i]))
            continue;
        moved |= 1U << i;
        if (warp->state == WARP_FAULTED)
            return (Round){i + 1, moved};
    }
    return (Round){batch->count, moved};
}

// Arithmetic touches only a warp's own registers. So if the one observer cannot stop the run, it
// may hear of every warp before any of them computes.
static inline bool compute_watched_together(const Runner *runner, const Batch *batch) {
    const Op *op = batch->pc;
    const Observer *observer = runner->observers->list[0];
    if (!op->only_computes || runner->observers->count > 1 || observer->stops || !observer->issue)
        return false;
    for (unsigned i = 0; i < batch->count; i++) {
        batch->warps[i]->top.pc = op;
        observer->issue(observer->context, &(Issue){runner->cycle, batch->warps[i], op,
                                                    batch->active[i], batch->active[i], NULL});
    }
    op->compute(&op->operands, batch->tables, batch->active, batch->count);
    return true;
}

static Round issue_watched(Runner *runner, const Batch *batch) {
    const Op *op = batch->pc;
    if (compute_watched_together(runner, batch))
        return (Round){batch->count, 0};
    unsigned moved = 0;
    for (unsigned i = 0; i < batch->count; i++) {
        Warp *warp = batch->warps[i];
        warp->top.pc = op;
        Announced announced;
        if (!announce_op(runner, warp, op, &announced))
            return (Round){i, moved};
        if (op->only_computes)
            op->compute(&op->operands, &batch->tables[i], &batch->active[i], 1);
        else if (!execute_announced(runner, warp, op, announced))
            moved |= 1U << i;
        if (warp->state == WARP_FAULTED)
            return (Round){i + 1, moved};
    }
    return (Round){batch->count, moved};
}

// The only observer, if it wants tallies.
static inline const Observer *tallier(const Observers *observers) {
    return observers->count == 1 && observers->list[0]->tally ? observers->list[0] : NULL;
}

ALWAYS_INLINE bool all_live_lanes_act(const Batch *batch, const LaneMask *acting) {
    LaneMask missing = 0;
    for (unsigned i = 0; i < batch->count; i++)
        missing |= batch->warps[i]->live & ~acting[i];
    return !missing;
}

// If nobody watches, and the batch is every thread that the barrier waits for, none need stop.
static inline bool pass_barrier_together(const Runner *runner, const Batch *batch,
                                         const LaneMask *acting) {
    Block *block = batch->warps[0]->block;
    if (!all_live_lanes_act(batch, acting) || batch->count != block->live_warps ||
        !team_is_whole_block(runner->launch) ||
        (runner->observers->count > 0 && !tallier(runner->observers)))
        return false;
    block_note_barrier(block);
    return true;
}

// Changes `next` if they all branch.
ALWAYS_INLINE Round issue_together(Runner *runner, const Batch *batch, const Op **next) {
    const Op *op = batch->pc;
    const Round whole = {batch->count, 0};
    const LaneMask *acting = batch->active;
    if (op->only_computes) {
        op->compute(&op->operands, batch->tables, acting, batch->count);
        return whole;
    }
    LaneMask guarded[TEAM_WARPS], left_out = 0;
    if (op->needs_setup) {
        LaneMask any = 0;
        if (op->reads_clock)
            warp_set_clock(runner, batch->warps[0]);
        for (unsigned i = 0; i < batch->count; i++) {
            any |= guarded[i] = guard_lanes(&batch->tables[i], op) & batch->active[i];
            left_out |= guarded[i] ^ batch->active[i];
        }
        if (!any)
            return whole;
        acting = guarded;
    }
    if (op->kind == KIND_BRANCH && !left_out) {
        *next = op->target;
        return whole;
    }
    if (op->instruction->opcode == OP_BARRIER && pass_barrier_together(runner, batch, acting))
        return whole;
    if (op->kind != KIND_COMPUTE && !(op->names_whole_warp && runner->observers->count == 0 &&
                                      all_live_lanes_act(batch, acting)))
        return issue_singly(runner, batch, acting);
    op->compute(&op->operands, batch->tables, acting, batch->count);
    for (unsigned i = 0; i < batch->count; i++)
        runner->counts.flops += op->flops * count_lanes(acting[i]);
    return whole;
}

static Round issue_tallied(Runner *runner, const Batch *batch, const Op **next,
                           const Observer *observer) {
    Tally tally = {runner, batch->pc, 0, 0, 0, batch->warps, batch->active};
    LaneMask acting[TEAM_WARPS] = {0};
    for (unsigned i = 0; tally.op->needs_setup && i < batch->count; i++)
        acting[i] = acting_lanes(runner, batch->warps[i], tally.op, batch->active[i]);
    Round round = issue_together(runner, batch, next);
    for (; tally.warps < round.issued; tally.warps++) {
        tally.active_lanes += count_lanes(batch->active[tally.warps]);
        tally.acting_lanes += count_lanes(acting[tally.warps]);
    }
    if (!tally.op->needs_setup)
        tally.acting_lanes = tally.active_lanes;
    if (tally.op->kind != KIND_FUNCTION_END)
        observer->tally(observer->context, &tally);
    return round;
}

// Whether the batch can go straight on to its pc, with nothing for a new round or gather to decide.
ALWAYS_INLINE bool goes_on(const Batch *batch) {
    const Op *op = batch->pc;
    return op > batch->low && op < batch->high && op->kind != KIND_KERNEL_END &&
           !(op->reads_clock || op->polls);
}

// Runs up to `most` rounds. If one leaves the warps apart, it gives that one and does not count it.
ALWAYS_INLINE Round run_rounds(Runner *runner, Batch *batch, uint64_t most, bool *stopped) {
    const bool observed = runner->observers->count > 0;
    do {
        const Op *op = batch->pc, *next = op + 1;
        Round round;
        if (observed && tallier(runner->observers)) {
            round = issue_tallied(runner, batch, &next, tallier(runner->observers));
        } else if (observed && is_watched(runner, op)) {
            round = issue_watched(runner, batch);
            *stopped = round.issued < batch->count;
        } else {
            round = issue_together(runner, batch, &next);
        }
        if (round.moved || *stopped)
            return round;
        batch->flops += op->only_computes ? op->flops : 0;
        batch->pc = next;
    } while (++batch->rounds < most && goes_on(batch));
    return (Round){0, 0};
}

// Counts what they issued, and leaves each where it has got to. False if one has faulted.
static inline bool disband(Runner *runner, const Batch *batch, Round last, Team *team) {
    uint64_t lanes = 0, last_lanes = 0;
    bool sound = true, opens_barrier = false;
    for (unsigned i = 0; i < batch->count; i++) {
        Warp *warp = batch->warps[i];
        bool in_last = i < last.issued;
        lanes += count_lanes(batch->active[i]);
        last_lanes += in_last ? count_lanes(batch->active[i]) : 0;
        if (!(last.moved >> i & 1))
            warp_jump(warp, batch->pc + in_last);
        if (warp->state == WARP_FAULTED) {
            sound = false;
        } else if (warp->state != WARP_RUNNING) {
            opens_barrier = team_lose_warp(team, warp);
        }
    }
    count_issues(&runner->counts, batch->rounds * batch->count + last.issued,
                 batch->rounds * lanes + last_lanes);
    runner->counts.flops +=
        batch->flops * lanes + (batch->pc->only_computes ? batch->pc->flops * last_lanes : 0);
    if (opens_barrier)
        team_pass_barrier(team);
    return sound;
}

Halt SIMD_NAME(team_run_in_batches)(Runner *runner, Team *team) {
    Batch batch;
    while (team->warps && runner->allowance > 0 && team->rounds < team->turn_end) {
        if (!team->to_issue)
            team_begin_round(team);
        gather(&batch, runner->launch->code, team, runner->allowance);
        bool is_whole = batch.count == count_lanes(team->in_round), stopped = false;
        uint64_t allowed = max_u64(runner->allowance / TEAM_WARPS, 1);
        uint64_t most = is_whole ? min_u64(team->turn_end - team->rounds, allowed) : 1;
        Round last = run_rounds(runner, &batch, most, &stopped);
        runner->allowance -= batch.rounds * batch.count + last.issued;

        // One round is noted warp by warp: the unfinished one, or else the last.
        bool unfinished = last.issued > 0 || stopped;
        team->rounds += batch.rounds - !unfinished;
        unsigned issued = unfinished ? last.issued : batch.count;
        if (issued > 0)
            team_note_issued(team, batch.warps[issued - 1]);
        if (!disband(runner, &batch, last, team))
            return HALT_FAULT;
        if (stopped)
            return HALT_OBSERVER;
    }
    return HALT_NONE;
}
