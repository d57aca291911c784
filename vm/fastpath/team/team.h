// The order in which a fast run issues instructions. A few warps of a block take their turn as a
// team, in rounds: in each round, those with the lowest pc issue that instruction, in order of
// warp. So the host finds an instruction's operands, bounds and costs once for several warps.
#ifndef VM_FASTPATH_TEAM_TEAM_H
#define VM_FASTPATH_TEAM_TEAM_H

#include "vm/fastpath/warp/pattern.h"
#include "vm/simt/block.h"
#include "vm/simt/simt_stack.h"

// The registers of this many fit in the host's nearest cache.
enum { TEAM_WARPS = 8 };

// Warps that poll are probably waiting for others, so their turn ends within this many rounds.
enum { POLLING_ROUNDS = 32 };

typedef struct {
    Block *block;
    WarpMask warps;    // All are running. One that stops leaves the team.
    uint64_t rounds;   // That the block's teams have finished since its own turn began.
    uint64_t turn_end; // The team's turn is over when `rounds` reaches this.
    WarpMask in_round; // Those of the latest round,
    WarpMask to_issue; // and those of them that have yet to issue.
} Team;

// If so, its turn goes on past a barrier. With --shuffle, a team is a single warp.
static inline bool team_is_whole_block(const LaunchState *launch) {
    return launch->warps_per_block <= TEAM_WARPS && !launch->shuffled;
}

// Finds the warps that have the lowest pc.
static inline void team_begin_round(Team *team) {
    const Op *lowest = team->block->warps[lowest_lane(team->warps)].top.pc;
    WarpMask there = 0;
    FOR_EACH_WARP (index, team->warps) {
        const Op *pc = team->block->warps[index].top.pc;
        there = pc < lowest ? 0 : there;
        lowest = pc < lowest ? pc : lowest;
        there |= (WarpMask)(pc == lowest) << index;
    }
    team->in_round = team->to_issue = there;
    if (lowest->polls)
        team->turn_end = min_u64(team->turn_end, team->rounds + POLLING_ROUNDS);
}

// The warps of the round up to this one have issued.
static inline void team_note_issued(Team *team, const Warp *warp) {
    team->to_issue &= ~1U << warp->index;
    team->rounds += !team->to_issue;
}

// The warp has exited or reached the barrier. True if the barrier can now be passed.
static inline bool team_lose_warp(Team *team, const Warp *warp) {
    team->warps &= ~(1U << warp->index);
    return block_warp_stopped(warp);
}

// Ends the first so many warps of a block, while all are running.
static inline void block_finish_warps(Block *block, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        warp_finish(&block->warps[i]);
    block->live_warps = block->running_warps -= count;
}

static inline void team_pass_barrier(Team *team) {
    block_pass_barrier(team->block);
    if (team_is_whole_block(team->block->launch))
        team->warps = block_warps_in(team->block, WARP_RUNNING);
}

// Issues instructions until the team has no warps, its turn is over, or the runner's allowance is
// used up. Only a fault or an observer is a halt here. An instruction that faults counts as issued.
// vm/launch/untimed.c has the plain one, and this one takes the warps of a round in a batch.
typedef Halt TeamRunner(Runner *runner, Team *team);
DECLARE_BUILDS(TeamRunner, team_run_in_batches);

// For a block that has just started. True if it has done all that the block does, without a change
// to its warps, which can then be those of another. If not, it may have finished its first few
// teams.
typedef bool BlockRunner(Runner *runner, Team *team);
DECLARE_BUILDS(BlockRunner, team_run_at_once);

// Those keep the registers of one block in another form (values.h), and its rows fall behind. So
// blocks must be started by this,
typedef void BlockStarter(TeamTables *tables, Block *block, uint64_t nth, uint32_t sm);
DECLARE_BUILDS(BlockStarter, values_start_block);
// and this must be called before anything else looks at them.
typedef void BlockLeaver(TeamTables *tables);
DECLARE_BUILDS(BlockLeaver, values_leave);

#endif
