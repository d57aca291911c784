// Makes an engine, and answers questions about its run. steps.c and run.c move it on.
#include "support/arith.h"
#include "vm/exec/memory.h"
#include "vm/state.h"
#include "vm/timing/costs.h"

#include <unistd.h>

static void fill_in_defaults(Device *device) {
    DeviceOptions *options = &device->options;
    if (options->jobs == 0) {
        long cores = options->fast ? 1 : sysconf(_SC_NPROCESSORS_ONLN);
        options->jobs = cores > 0 ? (unsigned)cores : 1;
    }
    options->jobs = (unsigned)min_u64(options->jobs, MAX_WORKERS);
    if (options->max_cycles == 0 || options->fast)
        options->max_cycles = NO_LIMIT;
    if (options->max_instructions == 0)
        options->max_instructions = DEFAULT_MAX_INSTRUCTIONS;
    if (options->max_memory == 0)
        options->max_memory = device->global_bytes + DEFAULT_STACK_MEMORY;
    if (options->max_output == 0)
        options->max_output = DEFAULT_MAX_OUTPUT;
}

void device_start_run(Device *device) {
    Pool *pool = device->state_pool;
    pool_empty(pool);
    State *state = device->state = NEW(pool, State);
    if (device->global_bytes > device->options.max_memory) {
        state->status = DEVICE_LIMIT;
        state->fault.kind = LIMIT_MEMORY;
        return;
    }
    state->budget =
        (Budget){device->options.max_memory - device->global_bytes, device->options.max_output};
    state->memory = global_memory_new(pool, device->program);
    if (!device->options.fast && !device->machine.serial.enabled)
        state->system = memory_system_new(pool, &device->machine, device->global_bytes);
}

typedef struct {
    Device *device;
    Diagnostics *diagnostics;
    bool runnable;
} Setup;

static void set_up(void *context) {
    Setup *setup = context;
    Device *device = setup->device;
    device->code = code_decode(device->pool, device->program, device->level);
    costs_assign(device->code, &device->machine);
    setup->runnable = device_plan_launches(device, setup->diagnostics);
    if (!setup->runnable)
        return;
    fill_in_defaults(device);
    device->workers = workers_new(device->pool, device->options.jobs);
    device->state_pool = pool_new(device->pool);
    device_start_run(device);
}

Device *device_new(Pool *pool, const Program *program, const Machine *machine,
                   const DeviceOptions *options, Diagnostics *diagnostics) {
    Pool *own = pool_new(pool);
    Device *device = NEW(own, Device);
    *device = (Device){.pool = own,
                       .program = program,
                       .machine = *machine,
                       .options = *options,
                       .in_order_from = NO_LIMIT,
                       .level = simd_level_of_host()};
    Setup setup = {device, diagnostics, false};
    bool had_memory = pool_guard(own, set_up, &setup);
    if (had_memory && setup.runnable)
        return device;
    device_free(device);
    if (!had_memory)
        pool_exhausted(pool);
    return NULL;
}

void device_free(Device *device) {
    if (!device)
        return;
    if (device->workers)
        workers_stop(device->workers);
    pool_destroy(device->pool);
}

void device_observe(Device *device, const Observer *observer) {
    device->observers.list[device->observers.count++] = observer;
}

void device_ignore(Device *device, const Observer *observer) {
    Observers *observers = &device->observers;
    unsigned kept = 0;
    for (unsigned i = 0; i < observers->count; i++)
        if (observers->list[i] != observer)
            observers->list[kept++] = observers->list[i];
    observers->count = kept;
}

Moment device_now(const Device *device) {
    return device->state->now;
}

size_t device_launch_count(const Device *device) {
    return device->state->launches.count;
}

LaunchStatistics device_launch_statistics(const Device *device, size_t launch) {
    const State *state = device->state;
    LaunchStatistics statistics = state->launches.items[launch];
    if (!state->grid || launch + 1 < state->launches.count)
        return statistics;
    VEC_FOR_EACH (core, &state->grid->cores)
        counts_add(&statistics.counts, &(*core)->counts);
    if (state->gpu)
        statistics.cycles = gpu_complete_counts(state->gpu, state->now.cycle, &statistics.counts);
    return statistics;
}

LaunchStatistics device_statistics(const Device *device) {
    return device_launch_statistics(device, device_launch_count(device) - 1);
}

const uint8_t *device_global(const Device *device, uint32_t variable) {
    const Variable *global = &device->program->variables.items[variable];
    if (global->bytes == 0)
        return (const uint8_t *)"";
    return device->state->memory
               ? global_bytes(device->state->memory, global->address, global->bytes)
               : NULL;
}
