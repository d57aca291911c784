// Runs a launch a quantum at a time, and stops it exactly where it is asked to.
#include "support/arith.h"
#include "vm/state.h"

unsigned device_observer_count(const Device *device) {
    return device->observers.count;
}

uint64_t device_longest_quantum(const Device *device) {
    return (uint64_t)(device->options.jobs + 1) << 16;
}

// Runs repeat exactly, so if a runner halted while others ran ahead, go back and approach in order.
static void go_back(Device *device, Moment start, const Quantum *quantum) {
    if (quantum->overshot && device->options.fast) // That repeats only on one thread.
        device->in_order_from = 0;
    // A runner's share of a budget can run out long before the budget does.
    else if (quantum->overshot && quantum->halted->fault.kind >= LIMIT_MEMORY)
        device->in_order_from = start.instructions;
    device->replay_to =
        max_u64(start.instructions, device->observers.replaying ? device->replay_to : 0);
    device->in_order_until = quantum->cycle;

    if (device->state->memory->undo) {
        device_restart_launch(device, CAUTION_STOPS);
        return;
    }
    const Observers *observers = &device->observers;
    const DeviceSnapshot *snapshot = NULL;
    for (unsigned i = 0; i < observers->count && !snapshot; i++)
        if (observers->list[i]->checkpoint)
            snapshot = observers->list[i]->checkpoint(observers->list[i]->context, start);
    device_restore(device, snapshot);
}

static Quantum plan_quantum(Device *device, Moment goal) {
    Moment now = device->state->progress.now, limit = device->state->limit;
    Observers *observers = &device->observers;
    observers->only_at = observers->count == 1 ? observers->list[0]->only_at : NULL;
    observers->replaying = now.instructions < device->replay_to;
    uint64_t last =
        observers->replaying ? device->replay_to : min_u64(goal.instructions, limit.instructions);
    Quantum quantum = {.until = max_u64(now.cycle, min_u64(goal.cycle, limit.cycle)),
                       .allowance = max_u64(last, now.instructions) - now.instructions,
                       .in_order = now.instructions >= device->in_order_from ||
                                   (!observers->replaying && now.cycle < device->in_order_until),
                       .cycle = now.cycle};
    for (unsigned i = 0; i < observers->count; i++) {
        quantum.in_order |= observers->list[i]->ordered;
        if (observers->list[i]->quantum_end)
            quantum.allowance = min_u64(quantum.allowance, device_longest_quantum(device));
    }
    return quantum;
}

static bool observers_accept_quantum(const Observers *observers) {
    bool accepted = true;
    for (unsigned i = 0; i < observers->count; i++)
        if (observers->list[i]->quantum_end)
            accepted &= observers->list[i]->quantum_end(observers->list[i]->context);
    return accepted;
}

static bool nears(uint64_t start, uint64_t now, uint64_t limit) {
    return now >= limit - (limit - min_u64(start, limit)) / 16;
}

// A launch must be seen as it is at a limit. So a rehearsal winds down as one draws near, and if
// the clock has not caught up by then, the launch starts again without it.
static void prepare_for_limits(const State *state) {
    Moment start = state->at_launch.now, now = state->progress.now, limit = state->limit;
    if (nears(start.cycle, now.cycle, limit.cycle) ||
        nears(start.instructions, now.instructions, limit.instructions))
        rehearsal_wind_down(state->rehearsal);
}

static void reach_limit(Device *device, FaultKind kind) {
    if (device->state->timed && !timed_is_exact(device->state->timed))
        device_restart_launch(device, CAUTION_STOPS);
    else
        device_end_early(device, (Fault){.kind = kind});
}

// Runs a piece of the launch in progress. False if the goal has been reached.
static bool advance(Device *device, Moment goal) {
    State *state = device->state;
    Quantum quantum = plan_quantum(device, goal);
    state->grid->halts_after_issue = device->halts_after_issue;
    if (state->rehearsal)
        prepare_for_limits(state);
    if (state->timed)
        timed_advance(state->timed, &quantum);
    else
        untimed_advance(state->untimed, &quantum);
    if (state->rehearsal && rehearsal_failure(state->rehearsal)) {
        device_restart_launch(device, rehearsal_failure(state->rehearsal));
        return true;
    }
    if (!observers_accept_quantum(&device->observers) || quantum.overshot) {
        go_back(device, state->progress.now, &quantum);
        return true;
    }
    state->progress.now =
        (Moment){quantum.cycle, state->progress.now.instructions + quantum.issued};
    if (!state->timed || timed_is_exact(state->timed))
        device_write_output(device, false);

    if (quantum.halt == HALT_FAULT) {
        device_end_early(device, quantum.halted->fault);
    } else if (quantum.halt == HALT_OBSERVER) {
        state->status = DEVICE_STOPPED;
    } else if (quantum.halt == HALT_ALLOWANCE) {
        if (state->progress.now.instructions >= goal.instructions)
            return false;
        if (state->progress.now.instructions >= state->limit.instructions)
            reach_limit(device, LIMIT_INSTRUCTIONS);
    } else if (quantum.finished) {
        if (!device->options.estimate || device_estimate_launch(device))
            device_end_launch(device);
    } else if (state->timed && state->progress.now.cycle >= goal.cycle) {
        return false;
    } else if (state->progress.now.cycle >= state->limit.cycle) {
        reach_limit(device, LIMIT_CYCLES);
    }
    return true;
}

static void take_step(Device *device) {
    const Driver *driver = &device->driver;
    if (!driver->take_step || !driver->take_step(driver->context, device->state->next_step++))
        device->state->status = DEVICE_DONE;
}

DeviceStatus device_run(Device *device, Moment goal) {
    device->replay_to = device->in_order_until = 0;
    if (device->state->status == DEVICE_STOPPED)
        device->state->status = DEVICE_PAUSED;
    while (device->state->status == DEVICE_PAUSED) {
        if (!device->state->grid)
            take_step(device);
        else if (!advance(device, goal))
            break;
    }
    return device->state->status;
}

// Takes a paused launch back to its start, and runs it to the same moment.
static void run_again(Device *device, Cautions cautions) {
    Moment now = device_now(device);
    device_restart_launch(device, cautions);
    device_run(device, (Moment){now.cycle, NO_LIMIT});
    if (device_now(device).instructions < now.instructions)
        device_run(device, (Moment){NO_LIMIT, now.instructions});
}

void device_settle(Device *device) {
    if (device->state->rehearsal && device->state->status == DEVICE_PAUSED)
        run_again(device, CAUTION_STOPS);
}

void device_hasten(Device *device) {
    const State *state = device->state;
    if (!state->timed || state->rehearsal || state->status != DEVICE_PAUSED ||
        !state->memory->undo || !observers_allow_rehearsal(&device->observers) ||
        device_blocks_ended(device) > state->grid->launch.block_count / 8)
        return;
    VEC_FOR_EACH (region, &state->memory->regions)
        if (region->contents->is_kept_by_host && undo_has_saved(&region->contents->area))
            return; // Going back could undo what the host has written there since.
    run_again(device, 0);
}

void device_settle_to_stop(Device *device) {
    enum { MOST_INSTRUCTIONS = 1 << 23, STEP_INSTRUCTIONS = 1 << 16 };
    const State *state = device->state;
    if (state->progress.now.instructions - state->at_launch.now.instructions <= MOST_INSTRUCTIONS)
        device_settle(device);
    while (state->rehearsal && state->status == DEVICE_PAUSED && !timed_is_exact(state->timed)) {
        rehearsal_wind_down(state->rehearsal);
        device_run(device,
                   (Moment){NO_LIMIT, state->progress.now.instructions + STEP_INSTRUCTIONS});
    }
}
