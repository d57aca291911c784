// The start and the end of a launch, and going back from its middle to its start.
#include "support/arith.h"
#include "vm/estimate/estimate.h"
#include "vm/state.h"

static bool has_checkpoints(const Observers *observers) {
    for (unsigned i = 0; i < observers->count; i++)
        if (observers->list[i]->checkpoint)
            return true;
    return false;
}

// On several threads a fast run does not repeat, which an estimate relies on, and so does an
// observer that goes back.
static unsigned fast_threads(const Device *device) {
    bool only_one = !device->fastpath || device->in_order_from == 0 || device->options.estimate ||
                    has_checkpoints(&device->observers);
    for (unsigned i = 0; i < device->observers.count; i++) {
        const Observer *observer = device->observers.list[i];
        only_one |= observer->ordered || !observer->on_any_thread;
    }
    return only_one ? 1 : device->options.jobs;
}

// A launch goes back only if it is rehearsed, has several runners, or an observer asks. One with
// checkpoints says where to. In a fast run, saving would be a large part of the cost of a store, so
// a driver starts again instead; but an observer may ask often, so then only if that repeats no
// other launch.
static bool needs_undo(const Device *device) {
    if (device->state->rehearsal)
        return true;
    for (unsigned i = 0; i < device->observers.count; i++)
        if (device->observers.list[i]->may_go_back)
            return !device->driver.take_step || device->state->at_launch.launch_count > 0;
    return device->state->grid->runners.count > 1 && !has_checkpoints(&device->observers) &&
           !(device->options.fast && device->driver.take_step);
}

static void keep_undo(Device *device, bool keeps) {
    State *state = device->state;
    undo_begin(device->undo);
    undo_share(device->undo, device->options.fast);
    state->memory->undo = keeps ? device->undo : NULL;
    state->memory->launch = device->options.fast ? 0 : state->progress.launch_count;
    // The first launch found L2 empty, so going back makes a new one.
    if (state->system && !device->options.fast)
        memory_system_keep_undo(state->system,
                                state->at_launch.launch_count > 0 ? state->memory->undo : NULL);
}

static void begin_launch(Device *device, const LaunchState *plan, Cautions cautions) {
    State *state = device->state;
    if (state->progress.launch_count == 0 && (!device->options.fast || device->options.estimate) &&
        !device->machine.serial.enabled) {
        pool_empty(state->system_pool);
        state->system =
            memory_system_new(state->system_pool, &device->machine, state->memory->bytes);
    }
    Pool *pool = pool_new(device->state_pool);
    Grid *grid = NEW(pool, Grid);
    *grid = (Grid){pool, *plan, &device->observers, &state->progress.budget,
                   .fastpath = device->fastpath};
    const Launch *launch = plan->launch;
    code_bind_launch(plan->code, launch);
    state->at_launch = state->progress;
    state->progress.launch_count++;
    state->statistics = (LaunchStatistics){.launch = launch,
                                           .first_cycle = state->progress.now.cycle,
                                           .registers = plan->needs.occupied,
                                           .shared_bytes = (uint64_t)plan->needs.shared_bytes +
                                                           launch->shared_bytes,
                                           .blocks_per_sm = plan->occupancy.blocks_per_sm,
                                           .occupancy_limit = plan->occupancy.limit};
    NOTIFY(&device->observers, launch_begin, &grid->launch);
    if (!device->options.fast && observers_allow_rehearsal(&device->observers))
        state->rehearsal = rehearsal_new(pool, &grid->launch, device->fastpath,
                                         cautions | state->module->cautions[launch->kernel]);
    if (device->options.fast)
        state->untimed = untimed_new(grid, fast_threads(device));
    else
        state->timed = timed_new(grid, state->system, state->progress.now.cycle, state->rehearsal);
    state->grid = grid;
    state->is_counted = false;
    keep_undo(device, device->options.estimate ? estimate_prepare(grid) : needs_undo(device));
}

// An empty kernel issues nothing, so nothing would end a huge grid of it. Its warps are therefore
// held to the limit on instructions too.
static bool admit_launch(Device *device, const LaunchState *plan) {
    State *state = device->state;
    if (code_entry(plan->code, plan->launch->kernel)->kind != KIND_KERNEL_END)
        return true;
    uint64_t left = device->options.max_instructions - state->empty_warps;
    if (plan->block_count > left / plan->warps_per_block) {
        device_end_early(device, (Fault){.kind = LIMIT_EMPTY_WARPS});
        return false;
    }
    state->empty_warps += plan->block_count * plan->warps_per_block;
    return true;
}

void device_launch(Device *device, Module *module, const Launch *launch) {
    if (!device->driver.take_step || device->driver.limits_each_launch)
        device_renew_limits(device);
    if (!device->driver.take_step) {
        device->in_order_from = NO_LIMIT;
        device->state->statistics = (LaunchStatistics){.launch = launch}; // It may not be admitted.
    }
    device->state->status = DEVICE_PAUSED;
    device->state->module = module;
    LaunchState plan = device_plan(device, module, launch);
    if (admit_launch(device, &plan))
        begin_launch(device, &plan, 0);
}

static void drop_grid(Device *device) {
    State *state = device->state;
    keep_undo(device, false);
    pool_destroy(state->grid->pool);
    state->grid = NULL;
    state->timed = NULL;
    state->untimed = NULL;
    state->rehearsal = NULL;
}

void device_restart_launch(Device *device, Cautions cautions) {
    State *state = device->state;
    LaunchState plan = state->grid->launch;
    // The next launch of the kernel will probably have the same races, but need not stop early.
    state->module->cautions[plan.launch->kernel] |= cautions & ~CAUTION_STOPS;
    undo_restore(device->undo);
    global_take_back(state->memory);
    drop_grid(device);
    state->progress = state->at_launch;
    device_notify_restart(device);
    begin_launch(device, &plan, cautions);
}

bool device_estimate_launch(Device *device) {
    State *state = device->state;
    const EstimateRequest request = {state->grid,
                                     state->memory,
                                     state->system,
                                     state->at_launch.budget,
                                     state->progress.now.cycle,
                                     device->options.max_instructions};
    Fault fault = {.kind = LIMIT_CYCLES};
    Estimate estimate = {.counts = device_statistics(device).counts};
    bool ended = estimate_launch(&request, &estimate, &fault);
    state->statistics.counts = estimate.counts;
    state->statistics.cycles = estimate.cycles;
    state->statistics.estimated = estimate.is_sampled;
    state->is_counted = true;
    state->progress.now.cycle += estimate.cycles;
    if (ended && state->progress.now.cycle <= state->limit.cycle)
        return true;
    device_end_early(device, fault);
    return false;
}

void device_end_launch(Device *device) {
    State *state = device->state;
    NOTIFY(&device->observers, launch_end, &state->grid->launch);
    state->statistics = device_statistics(device);
    device_write_output(device, true);
    drop_grid(device);
}

// Lets what has issued take effect.
static void abandon(Device *device, bool in_mid_cycle) {
    State *state = device->state;
    if (state->timed) {
        state->progress.now.cycle += in_mid_cycle;
        timed_abandon(state->timed, state->progress.now.cycle);
    }
    device_write_output(device, true);
}

void device_end_early(Device *device, Fault fault) {
    device->state->fault = fault;
    device->state->status = fault.kind >= LIMIT_MEMORY ? DEVICE_LIMIT : DEVICE_FAULT;
    abandon(device, fault.kind != LIMIT_CYCLES);
}

void device_clear(Device *device) {
    State *state = device->state;
    device_settle_to_stop(device);
    if (state->status < DEVICE_DONE)
        abandon(device, true);
    if (state->grid)
        device_end_launch(device);
    state->status = DEVICE_DONE;
    state->fault = (Fault){0};
    state->refused_bytes = 0;
}

uint64_t device_blocks_ended(const Device *device) {
    const State *state = device->state;
    if (!state->grid)
        return 0;
    uint64_t started = device_first_unstarted(device), resident = 0;
    VEC_FOR_EACH (runner, &state->grid->runners)
        VEC_FOR_EACH (place, &(*runner)->places)
            resident += (*place)->resident;
    return started - min_u64(started, resident);
}

uint64_t device_first_unstarted(const Device *device) {
    const State *state = device->state;
    return state->timed ? timed_first_unstarted(state->timed)
                        : untimed_first_unstarted(state->untimed);
}

size_t device_launch_count(const Device *device) {
    return device->state->progress.launch_count;
}

LaunchStatistics device_statistics(const Device *device) {
    const State *state = device->state;
    LaunchStatistics statistics = state->statistics;
    if (!state->grid || state->is_counted)
        return statistics;
    VEC_FOR_EACH (runner, &state->grid->runners)
        counts_add(&statistics.counts, &(*runner)->counts);
    if (state->timed)
        statistics.cycles =
            timed_complete_counts(state->timed, state->progress.now.cycle, &statistics.counts);
    return statistics;
}
