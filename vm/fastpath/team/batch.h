// Warps of a team that issue one instruction after another together.
#ifndef VM_FASTPATH_TEAM_BATCH_H
#define VM_FASTPATH_TEAM_BATCH_H

#include "vm/fastpath/team/values.h"

#include "vm/fastpath/warp/step.h"

// Lanes that a branch has sent straight to its reconvergence point, where they wait for the rest.
typedef struct {
    TeamMask lanes;
    const Op *branch;
    bool took_it;
    bool had_all_live; // These two are the batch's from before.
    const Op *high;
} Parked;

enum { MOST_PARKED = 8 };

// The warps of a round, which go on together for as long as they can. Until they disband, their
// own pcs and SIMT stacks are out of date, and nothing that they issue has been counted. A batch is
// only a short cut: wherever a limit or an observer breaks one up, the order of issue is the one
// that team.h gives. Here warps are numbered within their team.
typedef struct {
    TeamMask active;
    Values *values;
    WarpMask warps;     // Those with any active lanes.
    bool has_all_live;  // Every live lane of theirs is active.
    bool has_suspended; // Some lanes of the last are.
    const Op *pc;
    // Strictly between these, none of them reconverges and no other warp of the team waits.
    const Op *low, *high;
    uint64_t rounds;
    // What was issued in the rounds before `counted_rounds`, of which the last had `counted_warps`.
    uint64_t counted_rounds, warp_issues, lane_issues;
    WarpMask counted_warps;
    uint64_t flops; // Since then, those of the instructions in which every active lane computed,
                    // for one lane.
    unsigned parked_count;
    Parked parked[MOST_PARKED];
} Batch;

// This must come before any change to the active lanes.
ALWAYS_INLINE void count_rounds(Batch *batch, Counts *counts) {
    const uint64_t rounds = batch->rounds - batch->counted_rounds,
                   lanes = mask_count(&batch->active);
    batch->counted_rounds = batch->rounds;
    batch->counted_warps = rounds ? batch->warps : batch->counted_warps;
    batch->warp_issues += rounds * count_lanes(batch->warps);
    batch->lane_issues += rounds * lanes;
    counts->flops += batch->flops * lanes;
    batch->flops = 0;
}

// What became of one round.
typedef struct {
    WarpMask issued;
    WarpMask moved; // Those that the instruction itself has moved.
} Round;

// The warps up to and including that one.
ALWAYS_INLINE WarpMask up_to(WarpMask warps, unsigned last) {
    return warps & ((2U << last) - 1);
}

// Finds the active lanes that the instruction's guard predicate lets act. True if that is a
// formula.
ALWAYS_INLINE bool find_acting(const Runner *runner, const Batch *batch, TeamMask *acting) {
    const Op *op = batch->pc;
    Values *values = batch->values;
    if (op->reads_clock)
        warp_set_clock(runner, values->warps);
    Formula guard;
    bool is_formula = read_formula(values, op->guard, &batch->active, &guard);
    if (is_formula && guard.offsets->id == 0) {
        mask_fill(acting, guard.scalar ? ALL_LANES : 0);
    } else if (!read_truth(values, op->guard, &batch->active, acting)) {
        SourceRows rows = read_rows(values, op->guard, 1, &batch->active, values->spare[0]);
        FOR_EACH_WARP (index, batch->warps)
            acting->warp[index] = row_nonzero(row_after(rows.first, index * rows.stride));
    }
    mask_and(acting, &batch->active, acting, op->guard_flip);
    return is_formula;
}

// The warps in which any lanes act do the instruction one at a time, by its executor.
ALWAYS_INLINE Round issue_singly(Runner *runner, const Batch *batch, const TeamMask *acting) {
    const Op *op = batch->pc;
    WarpMask moved = 0;
    FOR_EACH_WARP (index, mask_warps(acting)) {
        Warp *warp = &batch->values->warps[index];
        warp->top.pc = op;
        if (execute(runner, warp, op, acting->warp[index]))
            continue;
        moved |= 1U << index;
        if (warp->state == WARP_FAULTED)
            return (Round){up_to(batch->warps, index), moved};
    }
    return (Round){batch->warps, moved};
}

// The only observer, if it wants tallies.
static inline const Observer *tallier(const Observers *observers) {
    return observers->count == 1 && observers->list[0]->tally ? observers->list[0] : NULL;
}

ALWAYS_INLINE bool all_live_lanes_act(const Batch *batch, const TeamMask *acting) {
    return batch->has_all_live && mask_covers(acting, &batch->active);
}

// If nobody watches, and the batch is every thread that the barrier waits for, none need stop.
ALWAYS_INLINE bool pass_barrier_together(const Runner *runner, const Batch *batch,
                                         const TeamMask *acting) {
    Block *block = batch->values->warps->block;
    if (count_lanes(batch->warps) != block->live_warps || !team_is_whole_block(runner->launch) ||
        !all_live_lanes_act(batch, acting) ||
        (runner->observers->count > 0 && !tallier(runner->observers)))
        return false;
    block_note_barrier(block);
    return true;
}

// Whether an instruction that might fault or wait will only compute.
ALWAYS_INLINE bool will_only_compute(const Runner *runner, const Batch *batch,
                                     const TeamMask *acting) {
    const Op *op = batch->pc;
    if (op->team.route == ROUTE_EXCHANGE)
        return runner->observers->count == 0 && all_live_lanes_act(batch, acting);
    Formula divisor;
    return read_formula(batch->values, op->b, acting, &divisor) && divisor.offsets->id == 0 &&
           divisor.scalar != 0;
}

// Does any instruction but a branch that all the lanes take. Some lane acts.
ALWAYS_INLINE Round issue_together(Runner *runner, const Batch *batch, const TeamMask *acting) {
    const Op *op = batch->pc;
    const Round whole = {batch->warps, 0};
    Values *values = batch->values;
    Route route = op->team.route;
    if (route == ROUTE_ACCESS) {
        if (SIMD_NAME(access_together)(runner, values, op, acting))
            return whole;
    } else if (route == ROUTE_BARRIER && pass_barrier_together(runner, batch, acting)) {
        return whole;
    } else if (route == ROUTE_COMPUTE ||
               (route < ROUTE_ACCESS && will_only_compute(runner, batch, acting))) {
        uint64_t flops = 0;
        SIMD_NAME(compute_run)(values, op, op + 1, acting, &flops);
        runner->counts.flops += flops ? flops * mask_count(acting) : 0;
        return whole;
    }
    if (route <= ROUTE_ACCESS || route == ROUTE_OTHER)
        SIMD_NAME(values_expose)(values, op, acting);
    return issue_singly(runner, batch, acting);
}

// Gives the lanes that act, which are put in `guarded` if there is a guard; or NULL if none does.
ALWAYS_INLINE const TeamMask *apply_guard(const Runner *runner, const Batch *batch,
                                          TeamMask *guarded) {
    batch->values->frame = &batch->active;
    if (!batch->pc->needs_setup)
        return &batch->active;
    if (find_acting(runner, batch, guarded))
        batch->values->frame = guarded;
    return masks_meet(guarded, guarded) ? guarded : NULL;
}

ALWAYS_INLINE bool all_branch(const Batch *batch, const TeamMask *acting) {
    return batch->pc->kind == KIND_BRANCH && mask_covers(acting, &batch->active);
}

// Whether the batch can go straight on to its pc, with nothing for a new round or gather to decide.
ALWAYS_INLINE bool goes_on(const Batch *batch, uint64_t most) {
    const Op *op = batch->pc;
    return batch->rounds < most && op > batch->low && op < batch->high && !op->team.begins_batch;
}

// Does the arithmetic that comes next, within `most` rounds. Gives the instruction after it.
ALWAYS_INLINE const Op *compute_ahead(Batch *batch, uint64_t most) {
    const Op *op = batch->pc;
    const Op *end = op + min_u64(most - batch->rounds, (uint64_t)(batch->high - op));
    end = SIMD_NAME(compute_run)(batch->values, op, end, &batch->active, &batch->flops);
    batch->rounds += (uint64_t)(end - op);
    return end;
}

// Runs up to `most` rounds. If one leaves the warps apart, it gives that one and does not count it.
// `stopped` is set if an observer stops the run.
Round SIMD_NAME(run_observed)(Runner *runner, Batch *batch, uint64_t most, bool *stopped);

#endif
