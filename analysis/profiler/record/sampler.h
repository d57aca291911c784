// Takes one SM's samples.
#ifndef ANALYSIS_PROFILER_RECORD_SAMPLER_H
#define ANALYSIS_PROFILER_RECORD_SAMPLER_H

#include "analysis/profiler/samples.h"
#include "vm/observer.h"
#include "vm/timing/slots.h"

// The masks of a warp's instructions that have yet to be timed, until the timeline is full.
typedef struct {
    VEC(LaneStep) steps;
    size_t next;
} LaneQueue;

// Which samples it keeps does not depend on the order in which it hears of different warps.
typedef struct {
    Pool *pool;
    const uint64_t *clock; // The last cycle in which the SM issued.
    size_t most_spans, most_blocks;
    Timeline timeline;
    LaneQueue *queues; // For each slot, if the SM has a timeline.
    VEC(BlockStay) blocks;
    size_t *stay_in_place; // 1 + the index in `blocks` of each place's block; 0 if it has none.
    LaneStep *last_step;   // Of each warp that comes before the divergent one, by slot.
    size_t slots;
    const Warp *following;
    FollowedWarp divergent; // The first of the grid that is known to lose a lane.
    uint32_t *access_of;    // 1 + the index in `accesses` of each instruction's.
    VEC(AccessSample) accesses;
} Sampler;

// `first_block` is the first to come to the SM.
Sampler *sampler_new(const Block *first_block, SampleBudget budget, uint64_t launch_cycle);
void sampler_block_ends(Sampler *sampler, const Block *block);
void sampler_add_lanes(Sampler *sampler, const Warp *warp, LaneStep step);
// It will miss some instructions, so the steps that it has of any warp end here.
void sampler_look_away(Sampler *sampler);
void sampler_offer_access(Sampler *sampler, const Issue *issue);

// These four are for the timing model's events.
void sampler_place_taken(Sampler *sampler, const BlockPlace *place, uint64_t cycle);
void sampler_place_freed(Sampler *sampler, const BlockPlace *place, uint64_t cycle);
// The warp spent these cycles in that state, and has not issued since.
void sampler_add_span(Sampler *sampler, const WarpSlot *slot, WarpActivity activity,
                      uint32_t instruction, uint64_t begin, uint64_t end);
// Call this for each issue before the timeline's end.
void sampler_add_scheduled(Sampler *sampler, const WarpSlot *slot, uint64_t cycle);

// Adds copies of what each SM kept. The array has NULL for one that ran nothing.
Samples *samples_gather(Pool *pool, Sampler *const *samplers, size_t sm_count,
                        size_t instruction_count);

// A warp's number among those of its SM. It works without the timing model too.
static inline uint32_t warp_slot(const Warp *warp) {
    return warp->block->place * warp->block->launch->warps_per_block + warp->index;
}

static inline bool warp_is_before(const Warp *warp, uint64_t block, uint32_t index) {
    return warp->block->index != block ? warp->block->index < block : warp->index < index;
}

static inline bool sampler_may_follow(const Sampler *sampler, const Warp *warp) {
    const FollowedWarp *known = &sampler->divergent;
    return known->steps.count == 0 || warp_is_before(warp, known->block, known->warp);
}

// Other schedulers may still issue in the cycle in which the timeline fills.
static inline bool sampler_queues_lanes(const Sampler *sampler) {
    return sampler->timeline.until > *sampler->clock;
}

static inline bool sampler_wants_lanes(const Sampler *sampler, const Warp *warp) {
    return sampler_may_follow(sampler, warp) || warp == sampler->following ||
           sampler_queues_lanes(sampler);
}

static inline void sampler_add_issue(Sampler *sampler, const Issue *issue) {
    if (sampler_wants_lanes(sampler, issue->warp))
        sampler_add_lanes(sampler, issue->warp,
                          (LaneStep){issue->op->index, issue->active, issue->acting});
    if (issue->access)
        sampler_offer_access(sampler, issue);
}

#endif
