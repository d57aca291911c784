// Most loads and atomics are of arrays that nothing else in the launch touches, or in shared
// memory, nothing else between two barriers. So each instruction's range of addresses is kept. One
// whose range has met no rival's in the blocks that have finished is trusted from then on: its
// range goes on growing, but it tags no words. Should it meet a rival after all, the launch is
// doubted.
#include "analysis/checker/screen.h"

#include "analysis/checker/tags.h"
#include "support/arith.h"

static inline unsigned lowest(uint64_t set) {
    return (unsigned)__builtin_ctzll(set);
}

static inline void widen(Ranges *ranges, Touch touch, unsigned index, Range more) {
    Range *range = &ranges->of[touch][index];
    if (ranges->used.of[touch] >> index & 1) {
        more.low = (uint32_t)min_u64(more.low, range->low);
        more.high = (uint32_t)max_u64(more.high, range->high);
    }
    ranges->used.of[touch] |= UINT64_C(1) << index;
    *range = more;
}

static uint64_t overlapping(const Ranges *ranges, Touch touch, Range range) {
    uint64_t found = 0;
    for (uint64_t rest = ranges->used.of[touch]; rest; rest &= rest - 1) {
        Range other = ranges->of[touch][lowest(rest)];
        found |= other.low <= range.high && range.low <= other.high ? rest & -rest : 0;
    }
    return found;
}

// Adds to `met` the loads and atomics whose ranges overlap one that is touched in another way.
static void find_rivals(const Ranges *ranges, RangeSet *met) {
    for (Touch touch = 0; touch < TOUCH_STORE; touch++)
        for (Touch rival = 0; rival < TOUCHES && ranges->used.of[touch]; rival++)
            for (uint64_t rest = rival == touch ? 0 : ranges->used.of[rival]; rest;
                 rest &= rest - 1)
                met->of[touch] |= overlapping(ranges, touch, ranges->of[rival][lowest(rest)]);
}

static void review(Trust *trust, const Ranges *ranges) {
    find_rivals(ranges, &trust->rivalled);
    for (Touch touch = 0; touch < TOUCHES; touch++)
        trust->seen.of[touch] |= ranges->used.of[touch];
}

// Stores are never trusted, because two of one instruction can race.
static void extend_trust(Trust *trust) {
    for (Touch touch = 0; touch < TOUCH_STORE; touch++)
        trust->trusted.of[touch] |= trust->seen.of[touch] & ~trust->rivalled.of[touch];
}

static bool is_betrayed(const Trust *trust, const RangeSet *rivalled) {
    uint64_t both = 0;
    for (Touch touch = 0; touch < TOUCH_STORE; touch++)
        both |= trust->trusted.of[touch] & rivalled->of[touch];
    return both != 0;
}

void screen_start_launch(LaunchCheck *launch, Care care, unsigned narrowest_write) {
    launch->care =
        tags_lay_out(&launch->tags, launch->state, narrowest_write) ? care : CARE_HISTORY;
}

void screen_pass_barrier(RunnerCheck *check, BlockCheck *block) {
    review(&check->shared_trust, block->shared_ranges);
    block->shared_ranges->used = (RangeSet){0};
    tags_start_phase(check, block);
}

void screen_start_block(RunnerCheck *check, BlockCheck *block) {
    bool follows_another = block->shared_ranges != NULL;
    if (!follows_another)
        block->shared_ranges = NEW(check->pool, Ranges);
    screen_pass_barrier(check, block);
    if (!follows_another || check->launch->care != CARE_RANGES)
        return;
    // Later blocks seldom show anything new, so it looks ever less often.
    uint64_t finished = ++check->finished_blocks;
    if (finished & (finished - 1))
        return;
    review(&check->global_trust, &check->global_ranges);
    extend_trust(&check->global_trust);
    extend_trust(&check->shared_trust);
}

static inline Range range_of(const Access *access, LaneMask lanes) {
    if (lanes == access->mask && access->span > 0)
        return (Range){access->first, access->first + access->span - 1};
    const uint32_t *addresses = access->address.lane;
    uint32_t low = UINT32_MAX, high = 0;
    if (lanes == access->mask) { // The lanes that do not act repeat an address.
        for (unsigned lane = 0; lane < WARP_LANES; lane++) {
            low = addresses[lane] < low ? addresses[lane] : low;
            high = addresses[lane] > high ? addresses[lane] : high;
        }
    } else {
        FOR_EACH_LANE (lane, lanes) {
            low = (uint32_t)min_u64(low, addresses[lane]);
            high = (uint32_t)max_u64(high, addresses[lane]);
        }
    }
    return (Range){low, high + access->bytes - 1};
}

bool screen_range(RunnerCheck *check, BlockCheck *block, Touch touch, unsigned index, Range range) {
    const bool is_shared = range.low >= ADDRESS_SHARED;
    widen(is_shared ? block->shared_ranges : &check->global_ranges, touch, index, range);
    return (is_shared ? &check->shared_trust : &check->global_trust)->trusted.of[touch] >> index &
           1;
}

void screen_access(RunnerCheck *check, const Access *access, AccessKind kind) {
    Touch touch = touch_of(kind);
    unsigned index = check->facts[check->issue->op->index].range_index;
    LaneMask global = access->lanes[SPACE_GLOBAL], shared = access->lanes[SPACE_SHARED];
    BlockCheck *block = check->warp->block;
    if (global && !screen_range(check, block, touch, index, range_of(access, global)))
        tag_visitor(check, SPACE_GLOBAL)(check, access, global, touch);
    if (shared && !screen_range(check, block, touch, index, range_of(access, shared)))
        tag_visitor(check, SPACE_SHARED)(check, access, shared, touch);
}

static RangeSet global_rivals(const LaunchCheck *launch) {
    Ranges all = {0};
    for (size_t i = 0; i < launch->runner_count; i++)
        for (Touch touch = 0; launch->runners[i] && touch < TOUCHES; touch++) {
            const Ranges *own = &launch->runners[i]->global_ranges;
            for (uint64_t rest = own->used.of[touch]; rest; rest &= rest - 1)
                widen(&all, touch, lowest(rest), own->of[touch][lowest(rest)]);
        }
    RangeSet rivalled = {0};
    find_rivals(&all, &rivalled);
    return rivalled;
}

Care screen_verdict(const LaunchCheck *launch) {
    Care care = launch->care;
    RangeSet global = global_rivals(launch);
    for (size_t i = 0; i < launch->runner_count; i++) {
        const RunnerCheck *check = launch->runners[i];
        if (!check)
            continue;
        if (check->has_clash)
            return CARE_HISTORY;
        RangeSet shared = check->shared_trust.rivalled;
        VEC_FOR_EACH (block, &check->blocks)
            if (*block)
                find_rivals((*block)->shared_ranges, &shared);
        if (is_betrayed(&check->global_trust, &global) ||
            is_betrayed(&check->shared_trust, &shared))
            care = CARE_TAGS;
    }
    return care;
}
