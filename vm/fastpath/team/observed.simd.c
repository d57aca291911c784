// A batch that observers watch, which goes an instruction at a time.
#include "vm/fastpath/team/batch.h"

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
        observer->issue(observer->context, &(Issue){runner->cycle, &values->warps[index], op,
                                                    active, active, .access = NULL});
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

// The only observer, if it may be content to hear of all the warps at once.
static inline const Observer *skimmer(const Observers *observers) {
    const Observer *observer = observers->list[0];
    return observers->count == 1 && observer->skims && !observer->stops ? observer : NULL;
}

ALWAYS_INLINE Skim skim_of(const Batch *batch, unsigned length, const TeamMask *acting) {
    return (Skim){batch->pc,
                  length,
                  batch->values->warps,
                  batch->warps,
                  batch->active.warp,
                  .acting = acting->warp};
}

// How many of the rounds up to `most` are arithmetic that it skims.
ALWAYS_INLINE unsigned skim_arithmetic(const Observer *observer, const Batch *batch,
                                       uint64_t most) {
    const uint64_t room = min_u64(most - batch->rounds, (uint64_t)(batch->high - batch->pc));
    unsigned length = 1;
    while (length < room && batch->pc[length].only_computes)
        length++;
    const Skim skim = skim_of(batch, length, &batch->active);
    return observer->skims(observer->context, &skim);
}

// Whether it skims any other instruction. If so, an access has been done.
ALWAYS_INLINE bool is_skimmed(Runner *runner, const Observer *observer, const Batch *batch,
                              const TeamMask *acting) {
    static const TeamMask none;
    Values *values = batch->values;
    Skim skim = skim_of(batch, 1, acting ? acting : &none);
    if (!acting || !op_touches_memory(batch->pc))
        return observer->skims(observer->context, &skim) > 0;
    values->skim = &skim;
    const bool is_done = SIMD_NAME(access_together)(runner, values, batch->pc, acting);
    values->skim = NULL;
    return is_done;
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
    const Observer *skimming = skimmer(runner->observers);
    Roll roll;
    if (tallies)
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
        const unsigned skimmed =
            skimming && op->only_computes ? skim_arithmetic(skimming, batch, most) : 0;
        if (skimmed > 0) {
            tables->is_settled = false;
            batch->pc = compute_ahead(batch, batch->rounds + skimmed);
            continue;
        }
        TeamMask guarded;
        const TeamMask *acting = apply_guard(runner, batch, &guarded);
        const bool is_told = !tallies && is_watched(runner, op);
        if (is_told &&
            !(skimming && !op->only_computes && is_skimmed(runner, skimming, batch, acting))) {
            if (!tables->is_settled)
                SIMD_NAME(values_settle)(tables);
            note_rows_written(batch->values, op->d, op->result_words, &batch->active);
            round = issue_watched(runner, batch);
            *stopped = round.issued != batch->warps;
            batch->flops += op->only_computes && !*stopped ? op->flops : 0;
        } else {
            tables->is_settled = false;
            if (acting && all_branch(batch, acting))
                next = op->target;
            else if (acting && !(is_told && op_touches_memory(op)))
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
