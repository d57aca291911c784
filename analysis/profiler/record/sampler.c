#include "analysis/profiler/record/sampler.h"

#include "support/arith.h"
#include "vm/simt/view.h"

// The first SM gets half of the timeline, and the next three share the rest.
static size_t spans_for_sm(size_t spans, uint32_t sm, uint64_t busy_sms) {
    if (busy_sms == 1 || sm >= TIMELINE_SMS)
        return sm == 0 ? spans : 0;
    return sm == 0 ? spans / 2 : spans / 2 / (min_u64(busy_sms, TIMELINE_SMS) - 1);
}

Sampler *sampler_new(const Block *first_block, SampleBudget budget, uint64_t launch_cycle) {
    const LaunchState *launch = first_block->launch;
    Pool *pool = first_block->runner->pool;
    uint64_t busy_sms = min_u64(launch->machine->sms, launch->block_count);
    uint64_t from = launch_cycle + min_u64(budget.from, INT64_MAX);
    size_t spans = spans_for_sm(budget.spans, first_block->sm, busy_sms);
    size_t places = launch->occupancy.blocks_per_sm * (first_block->runner->pending ? 1 : busy_sms);
    Sampler *sampler = NEW(pool, Sampler);
    *sampler = (Sampler){
        .pool = pool,
        .clock = &first_block->runner->cycle,
        .most_spans = spans,
        .most_blocks = budget.blocks / busy_sms,
        .timeline = {.from = from, .until = spans > 0 ? NO_LIMIT : 0},
        .queues = NEW_ARRAY(pool, LaneQueue, spans > 0 ? places * launch->warps_per_block : 0),
        .stay_in_place = NEW_ARRAY(pool, size_t, places),
        .last_step = NEW_ARRAY(pool, LaneStep, places * launch->warps_per_block),
        .slots = places * launch->warps_per_block,
        .access_of = NEW_ARRAY(pool, uint32_t, launch->code->program->code.count),
    };
    return sampler;
}

void sampler_place_taken(Sampler *sampler, const BlockPlace *place, uint64_t cycle) {
    if (sampler->blocks.count >= sampler->most_blocks)
        return;
    VEC_PUSH(sampler->pool, &sampler->blocks,
             (BlockStay){place->block_index, cycle, NO_LIMIT, place->sm, place->number});
    sampler->stay_in_place[place->number] = sampler->blocks.count;
}

void sampler_place_freed(Sampler *sampler, const BlockPlace *place, uint64_t cycle) {
    size_t *stay = &sampler->stay_in_place[place->number];
    if (*stay > 0)
        sampler->blocks.items[*stay - 1].end = cycle;
    *stay = 0;
}

void sampler_block_ends(Sampler *sampler, const Block *block) {
    if (sampler->following && sampler->following->block == block)
        sampler->following = NULL;
}

static void add_span(Sampler *sampler, const WarpSlot *slot, WarpActivity activity, LaneStep step,
                     uint64_t begin, uint64_t end) {
    Timeline *timeline = &sampler->timeline;
    begin = max_u64(begin, timeline->from);
    end = min_u64(end, timeline->until);
    if (begin < end)
        VEC_PUSH(sampler->pool, &timeline->spans,
                 (WarpSpan){begin, end - begin, slot->place->block_index, step.instruction,
                            step.active, step.acting, slot->number, slot->index,
                            (uint8_t)activity});
}

// A wait is known only once it is over. So after the timeline is full, each warp still adds what
// it was doing when that happened.
void sampler_add_span(Sampler *sampler, const WarpSlot *slot, WarpActivity activity,
                      uint32_t instruction, uint64_t begin, uint64_t end) {
    add_span(sampler, slot, activity, (LaneStep){.instruction = instruction}, begin, end);
}

void sampler_add_scheduled(Sampler *sampler, const WarpSlot *slot, uint64_t cycle) {
    Timeline *timeline = &sampler->timeline;
    LaneQueue *queue = &sampler->queues[slot->number];
    add_span(sampler, slot, STATE_ISSUED, queue->steps.items[queue->next++], cycle, cycle + 1);
    if (queue->next == queue->steps.count)
        queue->next = queue->steps.count = 0;
    if (timeline->spans.count >= sampler->most_spans && timeline->until == NO_LIMIT &&
        cycle >= timeline->from)
        timeline->until = cycle + 1;
}

void sampler_add_lanes(Sampler *sampler, const Warp *warp, LaneStep step) {
    if (sampler_queues_lanes(sampler))
        VEC_PUSH(sampler->pool, &sampler->queues[warp->slot->number].steps, step);
    FollowedWarp *divergent = &sampler->divergent;
    LaneStep *last = &sampler->last_step[warp_slot(warp)];
    if (sampler_may_follow(sampler, warp)) {
        if (step.active == ALL_LANES || step.active == warp_lanes(warp)) {
            *last = step;
        } else if (last->active) {
            divergent->block = warp->block->index;
            divergent->warp = warp->index;
            divergent->steps.count = 0;
            VEC_PUSH(sampler->pool, &divergent->steps, *last);
            sampler->following = warp;
        }
    }
    if (warp != sampler->following)
        return;
    VEC_PUSH(sampler->pool, &divergent->steps, step);
    if (divergent->steps.count == FOLLOWED_STEPS)
        sampler->following = NULL;
}

void sampler_look_away(Sampler *sampler) {
    sampler->following = NULL;
    memset(sampler->last_step, 0, sampler->slots * sizeof(LaneStep));
}

void sampler_offer_access(Sampler *sampler, const Issue *issue) {
    const Access *access = issue->access;
    uint32_t sectors = access->global_sectors + access->local_sectors;
    uint32_t *number = &sampler->access_of[issue->op->index];
    if (*number == 0) {
        VEC_PUSH(sampler->pool, &sampler->accesses, (AccessSample){.bytes = 0});
        *number = (uint32_t)sampler->accesses.count;
    }
    AccessSample *kept = &sampler->accesses.items[*number - 1];
    uint32_t price = sectors + access->shared_passes;
    if (price < access_price(kept) + !warp_is_before(issue->warp, kept->block, kept->warp))
        return;
    *kept = (AccessSample){
        .lanes = {access->lanes[0], access->lanes[1], access->lanes[2]},
        .instruction = issue->op->index,
        .bytes = access->bytes,
        .sectors = sectors,
        .passes = access->shared_passes,
        .warp = issue->warp->index,
        .block = issue->warp->block->index,
    };
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        kept->address.lane[lane] = issue->origin + access->address.lane[lane];
}

static uint64_t idle_lanes(const FollowedWarp *warp) {
    uint64_t idle = 0;
    VEC_FOR_EACH (step, &warp->steps)
        idle += count_lanes(warp->steps.items[0].active & ~step->active);
    return idle;
}

static void gather_accesses(Pool *pool, const Sampler *sampler, uint32_t *access_of,
                            Samples *samples) {
    VEC_FOR_EACH (access, &sampler->accesses) {
        uint32_t *number = &access_of[access->instruction];
        if (*number == 0) {
            VEC_PUSH(pool, &samples->accesses, *access);
            *number = (uint32_t)samples->accesses.count;
        } else if (access_price(access) > access_price(&samples->accesses.items[*number - 1])) {
            samples->accesses.items[*number - 1] = *access;
        }
    }
}

Samples *samples_gather(Pool *pool, Sampler *const *samplers, size_t sm_count,
                        size_t instruction_count) {
    Samples *samples = NEW(pool, Samples);
    uint32_t *access_of = NEW_ARRAY(pool, uint32_t, instruction_count);
    FollowedWarp worst = {0};
    for (size_t sm = 0; sm < sm_count; sm++) {
        const Sampler *sampler = samplers[sm];
        if (!sampler)
            continue;
        if (sm < TIMELINE_SMS) {
            Timeline *copy = &samples->timelines[sm];
            *copy = (Timeline){.from = sampler->timeline.from, .until = sampler->timeline.until};
            VEC_FOR_EACH (span, &sampler->timeline.spans)
                VEC_PUSH(pool, &copy->spans, *span);
        }
        VEC_FOR_EACH (stay, &sampler->blocks)
            VEC_PUSH(pool, &samples->blocks, *stay);
        if (idle_lanes(&sampler->divergent) > idle_lanes(&worst))
            worst = sampler->divergent;
        gather_accesses(pool, sampler, access_of, samples);
    }
    samples->divergent = (FollowedWarp){.block = worst.block, .warp = worst.warp};
    VEC_FOR_EACH (step, &worst.steps)
        VEC_PUSH(pool, &samples->divergent.steps, *step);
    pool_free(access_of);
    return samples;
}
