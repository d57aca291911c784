#include "vm/exec/team.h"

#include "support/arith.h"
#include "vm/exec/block.h"
#include "vm/exec/step.h"

// The warps of a round, which go on together for as long as they can. Until they disband, their
// own pcs are out of date and nothing that they issue has been counted. A crew is only a short cut:
// wherever a limit or an observer breaks one up, the order of issue is the one that team.h gives.
typedef struct {
    unsigned count;
    Warp *warps[TEAM_WARPS];
    Banks banks[TEAM_WARPS];
    LaneMask active[TEAM_WARPS];
    const Op *pc;
    // Strictly between these, none of them rejoins a path and no other warp of the team waits.
    const Op *low, *high;
    uint64_t rounds, flops; // The flops are those of its plain instructions, for one lane.
} Crew;

// What became of one round.
typedef struct {
    unsigned issued; // The first so many of the crew.
    unsigned moved;  // A bit for each that the instruction itself has moved.
} Round;

// Declares `index` as each warp of the mask in turn.
#define FOR_EACH_WARP(index, mask) FOR_EACH_LANE (index, mask)

static inline void begin_round(Team *team) {
    const Op *lowest = team->block->warps[lowest_lane(team->warps)].path.pc;
    WarpMask there = 0;
    FOR_EACH_WARP (index, team->warps) {
        const Op *pc = team->block->warps[index].path.pc;
        there = pc < lowest ? 0 : there;
        lowest = pc < lowest ? pc : lowest;
        there |= (WarpMask)(pc == lowest) << index;
    }
    team->in_round = team->to_issue = there;
    if (lowest->polls)
        team->turn_end = min_u64(team->turn_end, team->rounds + POLLING_ROUNDS);
}

static inline void keep_clear_of(Crew *crew, const Op *place) {
    if (place > crew->pc && place < crew->high)
        crew->high = place;
    else if (place < crew->pc && place > crew->low)
        crew->low = place;
}

// Takes up to `most` of the warps that have yet to issue.
static inline void gather(Crew *crew, const Code *code, const Team *team, uint64_t most) {
    Warp *warps = team->block->warps;
    crew->count = crew->rounds = crew->flops = 0;
    crew->pc = warps[lowest_lane(team->to_issue)].path.pc;
    crew->low = code->ops;
    crew->high = code->ops + code_op_count(code);
    FOR_EACH_WARP (index, team->warps & ~team->to_issue)
        keep_clear_of(crew, warps[index].path.pc);
    FOR_EACH_WARP (index, team->to_issue) {
        Warp *warp = &warps[index];
        crew->warps[crew->count] = warp;
        crew->active[crew->count] = warp->path.lanes;
        crew->banks[crew->count++] = warp->banks;
        if (warp->path.rejoin)
            keep_clear_of(crew, warp->path.rejoin);
        // The next must not issue before this one is counted, if they read the count; nor before it
        // has moved on, if that may fault, as it can with lanes at a barrier.
        if (crew->count == most || crew->pc->reads_clock || warp->parked)
            break;
    }
}

// The warps issue one at a time, except that those which repeat an access go together.
ALWAYS_INLINE Round issue_singly(Core *core, const Crew *crew, const LaneMask *acting) {
    const Op *op = crew->pc;
    unsigned moved = 0;
    for (unsigned i = 0; i < crew->count; i++) {
        if (op->repeat_access) {
            i += op->repeat_access(core, op, &crew->warps[i], &crew->banks[i], &acting[i],
                                   crew->count - i);
            if (i == crew->count)
                break;
        }
        Warp *warp = crew->warps[i];
        warp->path.pc = op;
        if (!acting[i] || act(core, warp, op, acting[i]))
            continue;
        moved |= 1U << i;
        if (warp->state == WARP_FAULTED)
            return (Round){i + 1, moved};
    }
    return (Round){crew->count, moved};
}

static Round issue_watched(Core *core, const Crew *crew) {
    const Op *op = crew->pc;
    unsigned moved = 0;
    for (unsigned i = 0; i < crew->count; i++) {
        Warp *warp = crew->warps[i];
        warp->path.pc = op;
        if (!SIMD_NAME(announce)(core, warp))
            return (Round){i, moved};
        if (op->plain)
            op->compute(&op->operands, &crew->banks[i], &crew->active[i], 1);
        else if (!step(core, warp, op, crew->active[i]))
            moved |= 1U << i;
        if (warp->state == WARP_FAULTED)
            return (Round){i + 1, moved};
    }
    return (Round){crew->count, moved};
}

// The only observer, if it wants tallies.
static inline const Observer *tallier(const Observers *observers) {
    return observers->count == 1 && observers->list[0]->tally ? observers->list[0] : NULL;
}

// If nobody watches, and the crew is every thread that the barrier waits for, none need stop.
static inline bool pass_barrier_together(const Core *core, const Crew *crew,
                                         const LaneMask *acting) {
    Block *block = crew->warps[0]->block;
    LaneMask missing = 0;
    for (unsigned i = 0; i < crew->count; i++)
        missing |= crew->warps[i]->live & ~acting[i];
    if (missing || crew->count != block->live_warps || !team_is_whole_block(core->launch) ||
        (core->observers->count > 0 && !tallier(core->observers)))
        return false;
    block_note_barrier(block);
    return true;
}

// Changes `next` if they all branch.
ALWAYS_INLINE Round issue_together(Core *core, const Crew *crew, const Op **next) {
    const Op *op = crew->pc;
    const Round whole = {crew->count, 0};
    const LaneMask *acting = crew->active;
    if (op->plain) {
        op->compute(&op->operands, crew->banks, acting, crew->count);
        return whole;
    }
    LaneMask guarded[TEAM_WARPS], left_out = 0;
    if (op->needs_setup) {
        LaneMask any = 0;
        if (op->reads_clock)
            set_clock(core, crew->warps[0]);
        for (unsigned i = 0; i < crew->count; i++) {
            any |= guarded[i] = guard_lanes(&crew->banks[i], op) & crew->active[i];
            left_out |= guarded[i] ^ crew->active[i];
        }
        if (!any)
            return whole;
        acting = guarded;
    }
    if (op->kind == KIND_BRANCH && !left_out) {
        *next = op->target;
        return whole;
    }
    if (op->instruction->opcode == OP_BARRIER && pass_barrier_together(core, crew, acting))
        return whole;
    if (op->kind != KIND_COMPUTE)
        return issue_singly(core, crew, acting);
    op->compute(&op->operands, crew->banks, acting, crew->count);
    for (unsigned i = 0; i < crew->count; i++)
        core->counts.flops += op->flops * count_lanes(acting[i]);
    return whole;
}

static Round issue_tallied(Core *core, const Crew *crew, const Op **next,
                           const Observer *observer) {
    Tally tally = {core, crew->pc, 0, 0, 0, crew->warps, crew->active};
    LaneMask acting[TEAM_WARPS] = {0};
    for (unsigned i = 0; tally.op->needs_setup && i < crew->count; i++)
        acting[i] = acting_lanes(core, crew->warps[i], tally.op, crew->active[i]);
    Round round = issue_together(core, crew, next);
    for (; tally.warps < round.issued; tally.warps++) {
        tally.active_lanes += count_lanes(crew->active[tally.warps]);
        tally.acting_lanes += count_lanes(acting[tally.warps]);
    }
    if (!tally.op->needs_setup)
        tally.acting_lanes = tally.active_lanes;
    if (tally.op->kind != KIND_FUNCTION_END)
        observer->tally(observer->context, &tally);
    return round;
}

// Whether the crew can go straight on to its pc, with nothing for begin_round or gather to decide.
ALWAYS_INLINE bool goes_on(const Crew *crew) {
    const Op *op = crew->pc;
    return op > crew->low && op < crew->high && op->kind != KIND_KERNEL_END &&
           !(op->reads_clock || op->polls);
}

// Runs up to `most` rounds. If one leaves the warps apart, it gives that one and does not count it.
ALWAYS_INLINE Round run_rounds(Core *core, Crew *crew, uint64_t most, bool *stopped) {
    const bool observed = core->observers->count > 0;
    do {
        const Op *op = crew->pc, *next = op + 1;
        Round round;
        if (observed && tallier(core->observers)) {
            round = issue_tallied(core, crew, &next, tallier(core->observers));
        } else if (observed && is_watched(core, op)) {
            round = issue_watched(core, crew);
            *stopped = round.issued < crew->count;
        } else {
            round = issue_together(core, crew, &next);
        }
        if (round.moved || *stopped)
            return round;
        crew->flops += op->plain ? op->flops : 0;
        crew->pc = next;
    } while (++crew->rounds < most && goes_on(crew));
    return (Round){0, 0};
}

// Counts what they issued, and leaves each where it has got to. False if one has faulted.
static inline bool disband(Core *core, const Crew *crew, Round last, Team *team) {
    uint64_t lanes = 0, last_lanes = 0;
    bool sound = true, opens_barrier = false;
    for (unsigned i = 0; i < crew->count; i++) {
        Warp *warp = crew->warps[i];
        bool in_last = i < last.issued;
        lanes += count_lanes(crew->active[i]);
        last_lanes += in_last ? count_lanes(crew->active[i]) : 0;
        if (!(last.moved >> i & 1))
            paths_go(warp, crew->pc + in_last);
        if (warp->state == WARP_FAULTED) {
            sound = false;
        } else if (warp->state != WARP_RUNNING) {
            team->warps &= ~(1U << warp->index);
            opens_barrier = block_warp_stopped(warp);
        }
    }
    core->counts.warp_instructions += crew->rounds * crew->count + last.issued;
    core->counts.thread_instructions += crew->rounds * lanes + last_lanes;
    core->counts.flops +=
        crew->flops * lanes + (crew->pc->plain ? crew->pc->flops * last_lanes : 0);
    if (opens_barrier) {
        block_pass_barrier(team->block);
        if (team_is_whole_block(core->launch))
            team->warps = running_warps(team->block, 0, core->launch->warps_per_block);
    }
    return sound;
}

// The first so many warps of the crew have had their part of the round.
static inline void note_issued(Team *team, const Crew *crew, unsigned count) {
    if (count == 0)
        return;
    team->to_issue &= ~1U << crew->warps[count - 1]->index;
    team->rounds += !team->to_issue;
}

Halt SIMD_NAME(team_run)(Core *core, Team *team, uint64_t *allowance) {
    Crew crew;
    while (team->warps && team->rounds<team->turn_end && * allowance> 0) {
        if (!team->to_issue)
            begin_round(team);
        gather(&crew, core->launch->code, team, *allowance);
        bool is_whole = crew.count == count_lanes(team->in_round), stopped = false;
        uint64_t allowed = max_u64(*allowance / TEAM_WARPS, 1);
        uint64_t most = is_whole ? min_u64(team->turn_end - team->rounds, allowed) : 1;
        Round last = run_rounds(core, &crew, most, &stopped);
        *allowance -= crew.rounds * crew.count + last.issued;

        // One round is noted warp by warp: the unfinished one, or else the last.
        bool unfinished = last.issued > 0 || stopped;
        team->rounds += crew.rounds - !unfinished;
        note_issued(team, &crew, unfinished ? last.issued : crew.count);
        if (!disband(core, &crew, last, team))
            return HALT_FAULT;
        if (stopped)
            return HALT_OBSERVER;
    }
    return HALT_NONE;
}
