// Runs a launch a stretch at a time, and stops it exactly where it is asked to.
#include "support/arith.h"
#include "vm/state.h"

uint64_t device_longest_stretch(const Device *device) {
    return (uint64_t)(device->options.jobs + 1) << 16;
}

// Runs repeat exactly, so if a core halted while others ran ahead, go back and approach in order.
static void go_back(Device *device, Moment start, const Stretch *stretch) {
    if (stretch->overshot && device->options.fast) // That repeats only on one thread.
        device->in_order_from = 0;
    // A core's share of a budget can run out long before the budget does.
    else if (stretch->overshot && stretch->halted->fault.kind >= LIMIT_MEMORY)
        device->in_order_from = start.instructions;
    device->replay_to =
        max_u64(start.instructions, device->observers.replaying ? device->replay_to : 0);
    device->in_order_until = stretch->cycle;

    if (device->state->memory->undo) {
        device_restart_launch(device);
        return;
    }
    const Observers *observers = &device->observers;
    const DeviceSnapshot *snapshot = NULL;
    for (unsigned i = 0; i < observers->count && !snapshot; i++)
        if (observers->list[i]->checkpoint)
            snapshot = observers->list[i]->checkpoint(observers->list[i]->context, start);
    device_restore(device, snapshot);
}

static Stretch plan_stretch(Device *device, Moment goal) {
    Moment now = device->state->progress.now, limit = device->state->limit;
    Observers *observers = &device->observers;
    observers->only_at = observers->count == 1 ? observers->list[0]->only_at : NULL;
    observers->replaying = now.instructions < device->replay_to;
    uint64_t last =
        observers->replaying ? device->replay_to : min_u64(goal.instructions, limit.instructions);
    Stretch stretch = {.until = max_u64(now.cycle, min_u64(goal.cycle, limit.cycle)),
                       .allowance = max_u64(last, now.instructions) - now.instructions,
                       .in_order = now.instructions >= device->in_order_from ||
                                   (!observers->replaying && now.cycle < device->in_order_until)};
    for (unsigned i = 0; i < observers->count; i++) {
        stretch.in_order |= observers->list[i]->ordered;
        if (observers->list[i]->stretch_end)
            stretch.allowance = min_u64(stretch.allowance, device_longest_stretch(device));
    }
    return stretch;
}

static bool observers_accept_stretch(const Observers *observers) {
    bool accepted = true;
    for (unsigned i = 0; i < observers->count; i++)
        if (observers->list[i]->stretch_end)
            accepted &= observers->list[i]->stretch_end(observers->list[i]->context);
    return accepted;
}

// Runs a piece of the launch in progress. False if the goal has been reached.
static bool advance(Device *device, Moment goal) {
    State *state = device->state;
    Stretch stretch = plan_stretch(device, goal);
    state->grid->halts_after_issue = device->halts_after_issue;
    if (state->gpu)
        gpu_advance(state->gpu, &stretch);
    else
        fast_advance(state->fast, &stretch);
    if (!observers_accept_stretch(&device->observers) || stretch.overshot) {
        go_back(device, state->progress.now, &stretch);
        return true;
    }
    state->progress.now =
        (Moment){stretch.cycle, state->progress.now.instructions + stretch.issued};
    device_write_output(device, false);

    if (stretch.halt == HALT_FAULT) {
        device_end_early(device, stretch.halted->fault);
    } else if (stretch.halt == HALT_OBSERVER) {
        state->status = DEVICE_STOPPED;
    } else if (stretch.halt == HALT_ALLOWANCE) {
        if (state->progress.now.instructions >= goal.instructions)
            return false;
        if (state->progress.now.instructions >= state->limit.instructions)
            device_end_early(device, (Fault){.kind = LIMIT_INSTRUCTIONS});
    } else if (stretch.finished) {
        device_end_launch(device);
    } else if (state->gpu && state->progress.now.cycle >= goal.cycle) {
        return false;
    } else if (state->progress.now.cycle >= state->limit.cycle) {
        device_end_early(device, (Fault){.kind = LIMIT_CYCLES});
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
