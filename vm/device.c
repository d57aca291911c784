// Makes a device, and gives the host its memory. module.c loads code, and launches.c and run.c run
// it.
#include "support/arith.h"
#include "vm/fastpath/workers.h"
#include "vm/state.h"

#include <unistd.h>

static void fill_in_defaults(DeviceOptions *options) {
    if (options->jobs == 0) {
        long cores = options->fast && !options->estimate ? 1 : sysconf(_SC_NPROCESSORS_ONLN);
        options->jobs = cores > 0 ? (unsigned)cores : 1;
    }
    options->jobs = (unsigned)min_u64(options->jobs, MAX_WORKERS);
    if (options->max_cycles == 0 || (options->fast && !options->estimate))
        options->max_cycles = NO_LIMIT;
    if (options->max_instructions == 0)
        options->max_instructions = DEFAULT_MAX_INSTRUCTIONS;
    if (options->max_output == 0)
        options->max_output = DEFAULT_MAX_OUTPUT;
}

static uint64_t limit_after(uint64_t used, uint64_t allowed) {
    return used + min_u64(allowed, NO_LIMIT - used);
}

void device_renew_limits(Device *device) {
    State *state = device->state;
    Progress *progress = &state->progress;
    const DeviceOptions *options = &device->options;
    state->limit = (Moment){limit_after(progress->now.cycle, options->max_cycles),
                            limit_after(progress->now.instructions, options->max_instructions)};
    state->output_limit = limit_after(progress->output_bytes, options->max_output);
    state->empty_warps = 0;
    progress->budget = (Budget){device_memory_limit(device) - state->memory->bytes,
                                state->output_limit - progress->output_bytes};
}

void device_reset(Device *device) {
    Pool *pool = device->state_pool;
    pool_empty(pool);
    device->state = NEW(pool, State);
    device->state->memory = global_memory_new(pool, device->first_address);
    device->state->system_pool = pool_new(pool);
    VEC_FOR_EACH (module, &device->modules)
        device_map(device, *module);
    device_renew_limits(device);
}

// No thread has started, so unwinding from here leaves nothing behind.
Device *device_new(Pool *pool, const Machine *machine, const DeviceOptions *options) {
    Pool *own = pool_new(pool);
    Device *device = NEW(own, Device);
    *device = (Device){.pool = own,
                       .state_pool = pool_new(own),
                       .machine = *machine,
                       .options = *options,
                       .first_address = ADDRESS_FIRST_GLOBAL,
                       .level = simd_level_of_host(),
                       .occupancy_indexes.pool = own,
                       .in_order_from = NO_LIMIT};
    fill_in_defaults(&device->options);
    if (!host_is_plain())
        device->fastpath = fastpath_new(own, device->options.jobs);
    device->undo = undo_new(own);
    device->bad_loads = options->keep_going ? NEW(own, BadLoads) : NULL;
    device_reset(device);
    return device;
}

void device_free(Device *device) {
    if (!device)
        return;
    fastpath_stop(device->fastpath);
    pool_destroy(device->pool);
}

void device_drive(Device *device, Driver driver) {
    device->driver = driver;
    device_renew_limits(device);
}

void device_observe(Device *device, const Observer *observer) {
    device_settle(device);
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
    return device->state->progress.now;
}

uint64_t device_global_bytes(const Device *device) {
    return device->state->memory->bytes + device->state->refused_bytes;
}

uint64_t device_memory_limit(const Device *device) {
    return device->options.max_memory ? device->options.max_memory
                                      : device_global_bytes(device) + DEFAULT_STACK_MEMORY;
}

void device_allocate_above(Device *device, uint32_t address) {
    GlobalMemory *memory = device->state->memory;
    device->first_address = memory->first_address = memory->next_address = address;
}

uint32_t device_find_room(Device *device, uint64_t bytes, uint32_t alignment) {
    return bytes < ADDRESS_CODE ? global_choose_address(device->state->memory, bytes, alignment)
                                : 0;
}

bool device_allocate_at(Device *device, uint32_t address, uint64_t bytes, Home home,
                        const char *name, Shortage *shortage) {
    GlobalMemory *memory = device->state->memory;
    uint64_t limit = device->options.max_memory;
    *shortage = (Shortage){SHORT_OF_ADDRESSES, .bytes = bytes};
    if (bytes >= ADDRESS_CODE)
        return false;
    if (home == HOME_DRAM && memory->dram_bytes + bytes > device->machine.dram.bytes) {
        *shortage = (Shortage){SHORT_OF_DRAM, .bytes = memory->dram_bytes + bytes};
    } else if (limit && memory->bytes + bytes > limit) {
        *shortage = (Shortage){SHORT_OF_LIMIT, .bytes = memory->bytes + bytes};
    } else if (address) {
        global_allocate(memory, address, (uint32_t)bytes, home, name);
        shortage->kind = SHORT_OF_NOTHING;
    }
    return shortage->kind == SHORT_OF_NOTHING;
}

uint32_t device_allocate(Device *device, uint64_t bytes, Home home, const char *name,
                         Shortage *shortage) {
    uint32_t next = device->state->memory->next_address;
    uint32_t address = device_find_room(device, bytes, GLOBAL_ALIGNMENT);
    if (device_allocate_at(device, address, bytes, home, name, shortage))
        return address;
    device->state->memory->next_address = next; // A failure changes nothing.
    return 0;
}

void device_keep_at(Device *device, uint32_t address, uint8_t *memory) {
    global_keep_at(device->state->memory, address, memory);
}

bool device_deallocate(Device *device, uint32_t address) {
    return global_free(device->state->memory, address);
}

const uint8_t *device_bytes(const Device *device, uint32_t address, uint64_t count) {
    return count <= UINT32_MAX ? global_bytes(device->state->memory, address, count) : NULL;
}

uint8_t *device_bytes_to_write(Device *device, uint32_t address, uint64_t count) {
    uint8_t *bytes = (uint8_t *)device_bytes(device, address, count);
    if (bytes)
        region_before(device->state->memory, address)->contents->first_write = WRITTEN_BY_HOST;
    return bytes;
}
