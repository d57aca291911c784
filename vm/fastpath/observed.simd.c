// A batch that observers watch, which goes an instruction at a time.
#include "vm/fastpath/batch.h"

// Arithmetic touches only a warp's own registers. So if the one observer cannot stop the run, it
// may hear of every warp before any of them computes.
static inline bool compute_watched_together(const Runner *runner, const Batch *batch) {
    const Op *op = batch->pc;
    const Observer *observer = runner->observers->list[0];
    if (!op->only_computes || runner->observers->count > 1 || observer->stops || !observer->issue)
        return false;
    const Values *values = batch->values;
    FOR_EACH_WARP (index, batch->warps) {
        LaneMask active = batch->active.warp[index];
        values->warps[index].top.pc = op;
        observer->issue(observer->context,
                        &(Issue){runner->cycle, &values->warps[index], op, active, active, NULL});
    }
    const RowTable *rows = &values->rows;
    const size_t *strides = values->strides;
    op->compute(result_row(rows, op->d), row_at(rows, op->a), row_at(rows, op->b),
                row_at(rows, op->c), batch->active.warp,
                &(Strides){mask_extent(&batch->active), strides[ROWS_WARP], strides[op->a.kind],
                           strides[op->b.kind], strides[op->c.kind]});
    return true;
}

// Every register is in its rows.
static Round issue_watched(Runner *runner, const Batch *batch) {
    const Op *op = batch->pc;
    if (compute_watched_together(runner, batch))
        return (Round){batch->warps, 0};
    WarpMask moved = 0;
    FOR_EACH_WARP (index, batch->warps) {
        Warp *warp = &batch->values->warps[index];
        warp->top.pc = op;
        Announced announced;
        if (!announce_op(runner, warp, op, &announced))
            return (Round){up_to(batch->warps, index) & ~(1U << index), moved};
        if (op->only_computes)
            op_compute_plain(op, &warp->rows, &warp->top.lanes);
        else if (!execute_announced(runner, warp, op, announced))
            moved |= 1U << index;
        if (warp->state == WARP_FAULTED)
            return (Round){up_to(batch->warps, index), moved};
    }
    return (Round){batch->warps, moved};
}

// The batch as observers are told of it.
typedef struct {
    unsigned count;
    Warp *warps[TEAM_WARPS];
    LaneMask active[TEAM_WARPS];
} Roll;

ALWAYS_INLINE void call_roll(const Batch *batch, Roll *roll) {
    roll->count = 0;
    FOR_EACH_WARP (index, batch->warps) {
        roll->warps[roll->count] = &batch->values->warps[index];
        roll->active[roll->count++] = batch->active.warp[index];
    }
}

ALWAYS_INLINE bool is_skimmed(const Observers *observers, const Op *op, const Roll *roll) {
    const Observer *observer = observers->list[0];
    return (op->kind == KIND_COMPUTE || op->kind == KIND_BRANCH) && observers->count == 1 &&
           observer->skims && !observer->stops &&
           observer->skims(observer->context, op, roll->warps, roll->active, roll->count);
}

static void tally_round(const Runner *runner, const Batch *batch, const Roll *roll,
                        const TeamMask *guarded, WarpMask issued, unsigned length) {
    const Op *op = batch->pc;
    Tally tally = {runner, op, count_lanes(issued), 0, 0, roll->warps, roll->active, length};
    FOR_EACH_WARP (index, issued) {
        tally.active_lanes += count_lanes(batch->active.warp[index]);
        tally.acting_lanes +=
            count_lanes((op->needs_setup ? guarded : &batch->active)->warp[index]);
    }
    const Observer *observer = tallier(runner->observers);
    if (op->kind != KIND_FUNCTION_END)
        observer->tally(observer->context, &tally);
}

Round SIMD_NAME(run_observed)(Runner *runner, Batch *batch, uint64_t most, bool *stopped) {
    TeamTables *tables = runner->shortcuts->tables;
    const bool tallies = tallier(runner->observers);
    Roll roll;
    call_roll(batch, &roll);
    do {
        const Op *op = batch->pc, *next = op + 1;
        Round round = {batch->warps, 0};
        if (tallies && op->only_computes) {
            tables->is_settled = false;
            const Op *end = compute_ahead(batch, most);
            tally_round(runner, batch, &roll, &batch->active, batch->warps, (unsigned)(end - op));
            batch->pc = end;
            continue;
        }
        if (!tallies && is_watched(runner, op) && !is_skimmed(runner->observers, op, &roll)) {
            if (!tables->is_settled)
                SIMD_NAME(values_settle)(tables);
            round = issue_watched(runner, batch);
            *stopped = round.issued != batch->warps;
            batch->flops += op->only_computes && !*stopped ? op->flops : 0;
        } else {
            tables->is_settled = false;
            TeamMask guarded;
            const TeamMask *acting = apply_guard(runner, batch, &guarded);
            if (acting && all_branch(batch, acting))
                next = op->target;
            else if (acting)
                round = issue_together(runner, batch, acting);
            if (tallies)
                tally_round(runner, batch, &roll, &guarded, round.issued, 1);
        }
        if (round.moved || *stopped)
            return round;
        batch->pc = next;
        batch->rounds++;
    } while (goes_on(batch, most));
    return (Round){0, 0};
}
