// The teams of a large block take turns from one barrier to the next, and most come to it with all
// their threads. The warps of such a team are left as they were, and only where it has got to is
// noted.
#ifndef VM_FASTPATH_TEAM_HOLDING_H
#define VM_FASTPATH_TEAM_HOLDING_H

#include "vm/fastpath/team/batch.h"
#include "vm/simt/barriers.h"

// Whether the batch may be held at the barrier that it is about to issue.
ALWAYS_INLINE bool may_hold(const Runner *runner, const Batch *batch) {
    const LaunchState *launch = runner->launch;
    const Op *op = batch->pc;
    return !team_is_whole_block(launch) && !launch->shuffled && !op->needs_setup &&
           !op[1].team.begins_batch && batch->low == launch->code->ops &&
           batch->high == batch->low + code_op_count(launch->code) &&
           masks_equal(&batch->active, &batch->values->everyone) &&
           batch->values->warps->block->running_warps == launch->warps_per_block;
}

// It has issued that barrier. If it is the last team to, they all go on.
ALWAYS_INLINE void hold_at_barrier(TeamTables *tables, const Batch *batch) {
    batch->values->held_at = batch->pc;
    tables->waiting |= 1U << batch->values->number;
    if (tables->waiting != (1U << tables->team_count) - 1)
        return;
    tables->waiting = 0;
    for (unsigned i = 0; i < tables->team_count; i++)
        tables->teams[i].held_at++;
    block_note_barrier(tables->block);
}

// Brings the warps of any held teams up to date.
static inline void release_teams(TeamTables *tables, unsigned teams) {
    FOR_EACH_LANE (team, teams) {
        Values *values = &tables->teams[team];
        for (Warp *warp = values->warps; values->held_at && warp < values->warps + values->count;
             warp++) {
            warp->top.pc = values->held_at;
            if (tables->waiting >> team & 1) {
                barriers_arrive(warp, warp->live, ALL_LANES);
                block_warp_stopped(warp);
            }
        }
        values->held_at = NULL;
    }
    tables->waiting &= ~teams;
}

#endif
