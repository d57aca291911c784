#include "analysis/profiler/record/ledger.h"

Ledger *ledger_new(const Block *first_block, Cost *costs, Sampler *sampler) {
    Ledger *ledger = NEW(first_block->runner->pool, Ledger);
    *ledger = (Ledger){first_block->runner, costs, .sampler = sampler};
    return ledger;
}

void ledger_block_begins(Ledger *ledger, const Block *block) {
    while (ledger->idle.count < warp_slot(block->warps) + block->launch->warps_per_block)
        VEC_PUSH(ledger->core->pool, &ledger->idle, (IdleLanes){0});
}

void ledger_block_ends(Ledger *ledger, const Block *block) {
    for (const Warp *warp = block->warps; warp < block->warps + block->launch->warps_per_block;
         warp++) {
        IdleLanes *idle = &ledger->idle.items[warp_slot(warp)];
        if (idle->idle)
            idle_lanes_change(idle, ALL_LANES, ledger->costs);
        idle->last = NULL;
    }
    if (ledger->sampler)
        sampler_block_ends(ledger->sampler, block);
}

static inline void add_access(Cost *cost, const Access *access) {
    if (access->lanes[SPACE_GLOBAL]) {
        cost->global_requests++;
        cost->global_bytes += count_lanes_quickly(access->lanes[SPACE_GLOBAL]) * access->bytes;
        cost->global_sectors += access->global_sectors;
    }
    if (access->lanes[SPACE_LOCAL]) {
        cost->local_requests++;
        cost->local_bytes += count_lanes_quickly(access->lanes[SPACE_LOCAL]) * access->bytes;
        cost->local_sectors += access->local_sectors;
    }
    if (access->lanes[SPACE_SHARED]) {
        cost->shared_requests++;
        cost->shared_bytes += count_lanes_quickly(access->lanes[SPACE_SHARED]) * access->bytes;
        cost->shared_passes += access->shared_passes;
    }
}

void ledger_add_details(Ledger *ledger, const Issue *issue, Cost *cost) {
    if (cost->warp_instructions == 1)
        VEC_PUSH(ledger->core->pool, &ledger->ran, issue->op);
    if (issue->access)
        add_access(cost, issue->access);
    if (ledger->sampler)
        sampler_add_issue(ledger->sampler, issue);
}

// Adds what a running total has gained since it was last seen.
static inline void add_gain(uint64_t *sum, uint64_t *seen, uint64_t total) {
    *sum += total - *seen;
    *seen = total;
}

static void add_traffic_gained(Cost *cost, Cost *seen, const Counts *counts) {
    const Traffic *loads = &counts->global_loads, *stores = &counts->global_stores,
                  *atomics = &counts->global_atomics;
    const Traffic *local_loads = &counts->local_loads, *local_stores = &counts->local_stores;
    add_gain(&cost->global_requests, &seen->global_requests,
             loads->requests + stores->requests + atomics->requests);
    add_gain(&cost->global_bytes, &seen->global_bytes,
             loads->bytes + stores->bytes + atomics->bytes);
    add_gain(&cost->global_sectors, &seen->global_sectors,
             loads->sectors + stores->sectors + atomics->sectors);
    add_gain(&cost->local_requests, &seen->local_requests,
             local_loads->requests + local_stores->requests);
    add_gain(&cost->local_bytes, &seen->local_bytes, local_loads->bytes + local_stores->bytes);
    add_gain(&cost->local_sectors, &seen->local_sectors,
             local_loads->sectors + local_stores->sectors);
    add_gain(&cost->shared_requests, &seen->shared_requests, counts->shared.requests);
    add_gain(&cost->shared_passes, &seen->shared_passes, counts->shared.passes);
    add_gain(&cost->shared_bytes, &seen->shared_bytes, counts->shared.bytes);
}

// The warps of a tally are all of one block.
static void tally_idle_lanes(const Ledger *ledger, const Tally *tally) {
    const Warp *first = tally->members[0];
    IdleLanes *of_block = &ledger->idle.items[warp_slot(first) - first->index];
    for (unsigned i = 0, count = tally->warps; i < count; i++) {
        IdleLanes *warp = &of_block[tally->members[i]->index];
        idle_lanes_add(warp, tally->op + tally->length - 1, tally->active[i], ledger->costs);
        warp->issues += tally->length - 1;
    }
}

void ledger_turn_to_tallies(Ledger *ledger) {
    ledger_note_divergence(ledger);
    add_traffic_gained(&(Cost){0}, &ledger->tallied, &ledger->core->counts);
    if (ledger->sampler)
        sampler_look_away(ledger->sampler);
}

static inline void count_tally(Ledger *ledger, const Tally *tally) {
    for (const Op *op = tally->op; op < tally->op + tally->length; op++) {
        Cost *each = &ledger->costs[op->index];
        if (each->warp_instructions == 0)
            VEC_PUSH(ledger->core->pool, &ledger->ran, op);
        each->warp_instructions += tally->warps;
        each->thread_instructions += tally->active_lanes;
        each->acting_lanes += tally->acting_lanes;
    }
    if (tally->active_lanes < tally->warps * WARP_LANES || op_may_idle_lanes(tally->op))
        tally_idle_lanes(ledger, tally);
}

void ledger_add_computed(Ledger *ledger, const Warp *warp, const Op *first, unsigned count) {
    LaneMask active = warp_active_mask(warp);
    unsigned lanes = count_lanes_quickly(active);
    count_tally(ledger, &(Tally){ledger->core, first, 1, lanes, lanes, (Warp *[]){(Warp *)warp},
                                 &active, count});
    if (ledger->sampler && sampler_wants_lanes(ledger->sampler, warp))
        for (const Op *op = first; op < first + count; op++)
            sampler_add_lanes(ledger->sampler, warp, (LaneStep){op->index, active, active});
}

void ledger_add_tally(Ledger *ledger, const Tally *tally) {
    const Counts *counts = &tally->runner->counts;
    count_tally(ledger, tally);
    Cost *cost = &ledger->costs[tally->op->index];
    add_gain(&cost->divergent_branches, &ledger->divergent_branches, counts->divergent_branches);
    if (op_touches_memory(tally->op))
        add_traffic_gained(cost, &ledger->tallied, counts);
}

void ledger_close(Ledger *ledger) {
    ledger_note_divergence(ledger);
    if (ledger->waits)
        waits_close(ledger->waits);
    VEC_FOR_EACH (op, &ledger->ran) {
        Cost *cost = &ledger->costs[(*op)->index];
        cost->flops = cost->acting_lanes * (*op)->flops;
    }
}
