// Takes a program through its launches and prints, and passes on what it writes.
#include "isa/values.h"
#include "support/arith.h"
#include "vm/inspect.h"
#include "vm/state.h"

// Passes on the part of some output that was not written before the run went back.
static void write_output(void *context, const char *bytes, size_t length) {
    Device *device = context;
    uint64_t end = device->state->output_bytes += length;
    if (end <= device->written_bytes)
        return;
    size_t fresh = min_u64(length, end - device->written_bytes);
    device->written_bytes = end;
    if (device->options.write)
        device->options.write(device->options.context, bytes + length - fresh, fresh);
}

void device_write_output(Device *device, bool everything) {
    State *state = device->state;
    const Grid *grid = state->grid;
    bool all_written = state->output_bytes == device->options.max_output - state->budget.output;
    if (!grid || all_written)
        return;
    uint64_t first_unstarted = grid->launch.shuffled ? 0
                               : state->gpu          ? gpu_first_unstarted(state->gpu)
                                                     : fast_first_unstarted(state->fast);
    output_flush(device->pool, grid->cores.items, grid->cores.count, first_unstarted, everything,
                 write_output, device);
}

void device_end_early(Device *device, Fault fault) {
    State *state = device->state;
    state->fault = fault;
    state->status = fault.kind >= LIMIT_MEMORY ? DEVICE_LIMIT : DEVICE_FAULT;
    if (state->gpu) {
        state->now.cycle += fault.kind != LIMIT_CYCLES; // The cycle in which it happened counts.
        gpu_abandon(state->gpu, state->now.cycle);
    }
    device_write_output(device, true);
}

static void print_slice(Device *device, const Slice *slice) {
    State *state = device->state;
    Text text = {.pool = device->pool};
    slice_format(device->program, slice, device_global(device, slice->variable), &text);
    if (text.length > state->budget.output) {
        device_end_early(device, (Fault){.kind = LIMIT_OUTPUT});
    } else {
        state->budget.output -= text.length;
        write_output(device, text.bytes, text.length);
    }
    pool_free(text.bytes);
}

// On several threads a fast run does not repeat, which an observer that goes back relies on.
static unsigned fast_threads(const Device *device) {
    bool only_one = device->in_order_from == 0;
    for (unsigned i = 0; i < device->observers.count; i++) {
        const Observer *observer = device->observers.list[i];
        only_one |= observer->ordered || !observer->on_any_thread || observer->checkpoint;
    }
    return only_one ? 1 : device->options.jobs;
}

static void begin_launch(Device *device, const LaunchState *launch) {
    State *state = device->state;
    Pool *pool = pool_new(device->state_pool);
    Grid *grid = NEW(pool, Grid);
    *grid = (Grid){pool, *launch, &device->observers, &state->budget, .workers = device->workers};
    grid->launch.memory = state->memory;
    code_bind_launch(device->code, launch->launch);
    VEC_PUSH(device->state_pool, &state->launches,
             (LaunchStatistics){.launch = launch->launch,
                                .first_cycle = state->now.cycle,
                                .registers = launch->needs.registers,
                                .shared_bytes = (uint64_t)launch->needs.shared_bytes +
                                                launch->launch->shared_bytes,
                                .blocks_per_sm = launch->occupancy.blocks_per_sm,
                                .occupancy_limit = launch->occupancy.limit});
    NOTIFY(&device->observers, launch_begin, &grid->launch);
    if (device->options.fast)
        state->fast = fast_new(grid, fast_threads(device));
    else
        state->gpu = gpu_new(grid, state->system, state->now.cycle);
    state->grid = grid;
}

void device_end_launch(Device *device) {
    State *state = device->state;
    *VEC_LAST(&state->launches) = device_launch_statistics(device, state->launches.count - 1);
    NOTIFY(&device->observers, launch_end, &state->grid->launch);
    device_write_output(device, true);
    pool_destroy(state->grid->pool);
    state->grid = NULL;
    state->gpu = NULL;
    state->fast = NULL;
}

// An empty kernel issues nothing, so nothing would end a huge grid of it. Its warps are therefore
// held to the limit on instructions too.
static bool admit_launch(Device *device, const LaunchState *launch) {
    State *state = device->state;
    if (code_entry(device->code, launch->launch->kernel)->kind != KIND_KERNEL_END)
        return true;
    uint64_t left = device->options.max_instructions - state->empty_warps;
    if (launch->block_count > left / launch->warps_per_block) {
        device_end_early(device, (Fault){.kind = LIMIT_EMPTY_WARPS});
        return false;
    }
    state->empty_warps += launch->block_count * launch->warps_per_block;
    return true;
}

void device_take_step(Device *device) {
    State *state = device->state;
    if (state->next_step == device->program->steps.count) {
        state->status = DEVICE_DONE;
        return;
    }
    size_t step = state->next_step++;
    if (device->program->steps.items[step].kind == STEP_PRINT)
        print_slice(device, &device->program->steps.items[step].print);
    else if (admit_launch(device, &device->launches[step]))
        begin_launch(device, &device->launches[step]);
}

void device_flush_output(Device *device) {
    device_write_output(device, true);
}

void device_forget_output(Device *device) {
    device->written_bytes = device->state->output_bytes;
}
