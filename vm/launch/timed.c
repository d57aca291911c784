#include "vm/launch/timed.h"

// A host thread with fewer instructions than this between synchronisations costs more than it
// saves.
enum { THREAD_SHARE = 128 };
// This many resident warps take the best part of a megabyte.
enum { MANY_WARPS = 512 };

struct Timed {
    Grid *grid;
    Gpu gpu;
    uint64_t now, next_sync;
    bool drained; // Every warp has exited, and the launch ends at `last_cycle`.
    uint64_t last_cycle;
    uint64_t issued, issued_before; // Since the last synchronisation, and between the two before.
    uint64_t issued_in_all;
    Turn *turns; // For the SMs that have work in a quantum.
    TurnRunner *run_sm;
    Rehearsal *rehearsal;          // It may be NULL.
    RequestInterceptor *intercept; // It may be NULL.
    void *interceptor_context;
};

static void add_place(const Grid *grid, Sm *sm, Arena *arena, Arena *storage) {
    const LaunchState *launch = &grid->launch;
    Block *block = grid_add_place(grid, sm->runner, arena, storage);
    BlockPlace *place = &sm->places[block->place];
    *place = (BlockPlace){block, .sm = sm->runner->index, .number = block->place,
                          .first_slot = block->place * launch->warps_per_block};
    for (uint32_t i = 0; i < launch->warps_per_block; i++) {
        WarpSlot *slot = block->warps[i].slot = sm_slot(sm, place->first_slot + i);
        slot->number = (uint16_t)(place->first_slot + i);
        // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): every machine has a scheduler.
        slot->scheduler = (uint8_t)(slot->number % sm->scheduler_count);
        slot->index = (uint8_t)i;
        slot->place = place;
    }
}

// It has queues only for the units that the program uses.
static void init_scheduler(Scheduler *scheduler, Arena *arena, uint32_t most_warps,
                           unsigned units) {
    _Static_assert(UNIT_COUNT <= 1 << UNIT_BITS, "a unit fits in a rank");
    *scheduler = (Scheduler){.held = NO_RANK,
                             .last_slot = UINT32_MAX,
                             .uses_rare_units = units & RARE_UNITS,
                             .may_hold_in = NEVER};
    size_t room = sorted_queue_room(most_warps);
    Rank *array = arena_alloc(arena, room * __builtin_popcount(units), sizeof(Rank));
    for (Unit unit = 0; unit < UNIT_COUNT; unit++) {
        scheduler->first[unit] = NO_RANK;
        if (units >> unit & 1) {
            scheduler->queues[unit] = sorted_queue_new(array, most_warps);
            array += room;
        }
    }
    scheduler_plan(scheduler, 0);
}

static Sm *new_sm(const Grid *grid, Runner *runner, uint32_t places, Arena *arena, Arena *storage) {
    const LaunchState *launch = &grid->launch;
    const Machine *machine = launch->machine;
    uint32_t slots = places * launch->warps_per_block;
    size_t entries = scoreboard_entry(0) + launch->needs.registers;
    size_t slot_bytes = round_up(sizeof(WarpSlot) + entries * sizeof(uint64_t), HOST_LINE_BYTES);
    Sm *sm = arena_alloc(arena, 1, sizeof(Sm));
    *sm = (Sm){.next_cycle = NEVER,
               .runner = runner,
               .scheduler_count = (uint32_t)machine->sm.schedulers,
               .greedy = machine->sm.policy == POLICY_GREEDY,
               .serial = machine->serial.enabled,
               .schedulers = arena_alloc(arena, machine->sm.schedulers, sizeof(Scheduler)),
               .slots = arena_alloc(arena, slots, slot_bytes),
               .slot_bytes = slot_bytes,
               .next_change = NEVER,
               .places = arena_alloc(arena, places, sizeof(BlockPlace)),
               .mover = &plain_block_mover,
               .demand = arena_alloc(arena, 1, sizeof(Demand) + MAX_LINES * sizeof(LineUse)),
               .memory = {runner, .half = (uint8_t)__builtin_parity(runner->index),
                          .out.sector_ticks = sector_ticks_at(machine->port.out_bytes_per_cycle),
                          .in.sector_ticks = sector_ticks_at(machine->port.in_bytes_per_cycle)}};
    for (uint32_t i = 0; i < places; i++)
        add_place(grid, sm, arena, storage);
    for (uint32_t i = 0; i < sm->scheduler_count; i++) {
        init_scheduler(&sm->schedulers[i], arena, divide_up(slots, sm->scheduler_count),
                       launch->code->units);
        sm->schedulers[i].following = &sm->schedulers[(i + 1) % sm->scheduler_count];
    }
    sm->first_scheduler = sm->schedulers;
    uint64_t bytes = launch->occupancy.l1_bytes, ways = machine->l1.ways;
    if (!sm->serial)
        sm->memory.l1 =
            cache_new(arena_alloc(arena, cache_host_bytes(bytes, ways), 1), bytes, ways);
    runner->pending = &sm->memory.pending;
    return sm;
}

static Halt run_sm_plainly(Turn *turn) {
    return sm_run(turn->context, turn->until);
}

Timed *timed_new(Grid *grid, MemorySystem *system, uint64_t first_cycle, Rehearsal *rehearsal) {
    const LaunchState *launch = &grid->launch;
    const Machine *machine = launch->machine;
    Timed *timed = NEW(grid->pool, Timed);
    *timed = (Timed){grid,
                     {grid->pool, launch, system, .first_cycle = first_cycle},
                     .now = first_cycle,
                     .next_sync = first_cycle,
                     .rehearsal = rehearsal,
                     .run_sm = rehearsal        ? BUILD_OF(replay_sm, launch->code->level)
                               : grid->fastpath ? BUILD_OF(run_sm_quickly, launch->code->level)
                                                : run_sm_plainly};
    Gpu *gpu = &timed->gpu;
    uint64_t resident =
        min_u64(machine->sms * launch->occupancy.blocks_per_sm, launch->block_count);
    Arena arena = {grid->pool, .is_large = resident * launch->warps_per_block >= MANY_WARPS};
    Arena storage = arena; // A rehearsal may never touch this.
    grid_add_runners(grid, min_u64(machine->sms, launch->block_count), &arena);
    VEC_FOR_EACH (runner, &grid->runners) {
        uint32_t places = (uint32_t)divide_up(resident - (*runner)->index, machine->sms);
        VEC_PUSH(grid->pool, &gpu->sms, new_sm(grid, *runner, places, &arena, &storage));
        if (rehearsal)
            rehearsal_add_sm(rehearsal, *VEC_LAST(&gpu->sms), &arena);
    }
    timed->turns = NEW_ARRAY(grid->pool, Turn, gpu->sms.count);
    gpu->by_cycle = NEW_ARRAY(grid->pool, MemoryRequest *, machine->sync_cycles);
    gpu_deal_first_blocks(gpu);
    return timed;
}

void timed_intercept(Timed *timed, RequestInterceptor *intercept, void *context) {
    timed->intercept = intercept;
    timed->interceptor_context = context;
}

static uint64_t soonest_turn(const Turn *turns, size_t count) {
    uint64_t cycle = NEVER;
    for (size_t i = 0; i < count; i++)
        cycle = min_u64(cycle, ((const Sm *)turns[i].context)->next_cycle);
    return cycle;
}

// A pause in mid-cycle comes before the later SMs' turns. Whoever looks then should still find the
// blocks that start in this cycle, and nothing that another SM does can affect their starting.
static void start_due_blocks(const Timed *timed, uint64_t cycle) {
    if (timed->rehearsal && !rehearsal_is_winding_down(timed->rehearsal))
        return;
    VEC_FOR_EACH (sm, &timed->gpu.sms)
        if ((*sm)->next_change == cycle && (*sm)->releasing.count == 0) {
            (*sm)->runner->shortcuts = fastpath_shortcuts(timed->grid->fastpath);
            sm_change(*sm);
        }
}

// Runs the SMs a cycle at a time, in order. Gives the cycle that it reached.
static uint64_t run_in_order(Timed *timed, size_t count, uint64_t until, Quantum *quantum) {
    for (uint64_t cycle; (cycle = soonest_turn(timed->turns, count)) < until;)
        for (Turn *turn = timed->turns; turn < timed->turns + count; turn++) {
            const Sm *sm = turn->context;
            if (sm->next_cycle != cycle)
                continue;
            turn->until = count == 1 ? until : cycle + 1;
            grid_run_in_order(timed->grid, turn, UINT64_MAX, quantum);
            if (quantum->halt == HALT_NONE)
                continue;
            if (quantum->halt != HALT_FAULT)
                start_due_blocks(timed, sm->next_cycle);
            return sm->next_cycle;
        }
    return until;
}

// No SM can affect another before they next synchronise. So unless someone needs their instructions
// in order, each may run ahead alone, on any host thread. Gives the cycle that they reached.
static uint64_t run_sms(Timed *timed, uint64_t until, Quantum *quantum) {
    Grid *grid = timed->grid;
    size_t count = 0;
    VEC_FOR_EACH (sm, &timed->gpu.sms)
        if ((*sm)->next_cycle < until)
            timed->turns[count++] = (Turn){(*sm)->runner, *sm, .run = timed->run_sm};
    if (count <= 1 || quantum->in_order || !grid->fastpath)
        return run_in_order(timed, count, until, quantum);

    // They run ahead only as far as they could not possibly use up the allowance.
    uint64_t from = soonest_turn(timed->turns, count);
    uint64_t safe = quantum->allowance / (count * grid->launch.machine->sm.schedulers);
    if (safe == 0)
        return run_in_order(timed, count, until, quantum);
    until = from + min_u64(until - from, safe);
    for (size_t i = 0; i < count; i++)
        timed->turns[i].until = until;
    size_t threads = min_u64(timed->issued_before / THREAD_SHARE, fastpath_threads(grid->fastpath));
    undo_share(grid->launch.memory->undo, timed->rehearsal && threads > 1);
    grid_run_ahead(grid, timed->turns, count, UINT32_MAX, threads, quantum);
    undo_share(grid->launch.memory->undo, false);
    return until;
}

static void serve_requests(Timed *timed) {
    gpu_order_requests(&timed->gpu);
    if (timed->intercept)
        timed->intercept(timed->interceptor_context, &timed->gpu);
    (timed->grid->fastpath ? BUILD_OF(serve_requests_quickly, timed->grid->launch.code->level)
                           : gpu_serve_requests)(&timed->gpu);
    gpu_deliver_answers(&timed->gpu, timed->now);
}

static void run_to_sync(Timed *timed, Quantum *quantum) {
    Gpu *gpu = &timed->gpu;
    if (timed->now == timed->next_sync) {
        timed->next_sync = gpu_next_sync(gpu);
        timed->issued_before = timed->issued;
        timed->issued = 0;
    }
    timed->now = run_sms(timed, min_u64(quantum->until, timed->next_sync), quantum);
    timed->issued += quantum->issued;
    timed->issued_in_all += quantum->issued;
    if (quantum->halt != HALT_NONE)
        return;
    timed->drained = gpu_is_drained(gpu);
    if (timed->drained || timed->now == timed->next_sync) {
        serve_requests(timed);
        gpu_replace_blocks(gpu, timed->drained ? NEVER : timed->next_sync, timed->grid->budget);
    }
    for (size_t i = 0; timed->drained && i < gpu->sms.count; i++)
        timed->last_cycle = max_u64(timed->last_cycle, gpu->sms.items[i]->last_complete);
}

void timed_advance(Timed *timed, Quantum *quantum) {
    if (!timed->drained)
        run_to_sync(timed, quantum);
    if (timed->drained) {
        timed->now = min_u64(quantum->until, timed->last_cycle);
        quantum->finished = timed->now == timed->last_cycle;
    }
    quantum->cycle = timed->now;
}

bool timed_is_exact(const Timed *timed) {
    if (!timed->rehearsal)
        return true;
    if (!rehearsal_is_winding_down(timed->rehearsal))
        return false;
    uint64_t done = 0;
    VEC_FOR_EACH (sm, &timed->gpu.sms) {
        const Runner *runner = (*sm)->runner;
        done += runner->counts.warp_instructions;
        for (const BlockPlace *place = (*sm)->places; place < (*sm)->places + runner->places.count;
             place++)
            if (place->is_taken &&
                (!place->block || place->block->barriers_passed != place->barriers_passed))
                return false;
    }
    return done == timed->issued_in_all;
}

void timed_abandon(Timed *timed, uint64_t now) {
    timed->now = now;
    serve_requests(timed);
}

uint64_t timed_complete_counts(const Timed *timed, uint64_t now, Counts *counts) {
    const Gpu *gpu = &timed->gpu;
    const Machine *machine = gpu->launch->machine;
    VEC_FOR_EACH (sm, &gpu->sms)
        for (uint32_t i = 0; i < machine->sm.schedulers; i++)
            now = max_u64(now, (*sm)->schedulers[i].counted);
    VEC_FOR_EACH (sm, &gpu->sms)
        for (uint32_t i = 0; i < machine->sm.schedulers; i++) {
            Scheduler copy = (*sm)->schedulers[i];
            scheduler_count_stalls(&copy, now, counts->slots);
        }
    counts_add(counts, &gpu->counts);

    // Whatever has no other reason is empty, which covers the SMs that got no block.
    uint64_t cycles = now - gpu->first_cycle;
    counts->slots[SLOT_USE_ISSUED] = timed->issued_in_all;
    counts->slots[SLOT_USE_EMPTY] = cycles * machine->sms * machine->sm.schedulers;
    for (SlotUse use = 0; use < SLOT_USE_EMPTY; use++)
        counts->slots[SLOT_USE_EMPTY] -= counts->slots[use];
    return cycles;
}

uint64_t timed_first_unstarted(const Timed *timed) {
    uint64_t first = timed->gpu.next_block;
    VEC_FOR_EACH (sm, &timed->gpu.sms)
        if ((*sm)->starts.count > 0)
            first = min_u64(first, (*sm)->starts.items[0].nth);
    return first;
}
