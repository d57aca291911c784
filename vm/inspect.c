#include "vm/inspect.h"
#include "vm/lanes/atomic.h"

#include "vm/state.h"

#include <stdlib.h>
#include <string.h>

const DeviceOptions *device_settled_options(const Device *device) {
    return &device->options;
}

DeviceStatus device_status(const Device *device) {
    return device->state->status;
}

Fault device_fault(const Device *device) {
    return device->state->fault;
}

const BadLoad *device_take_bad_loads(Device *device, size_t *count) {
    BadLoads *loads = device->bad_loads;
    *count = loads ? loads->count : 0;
    if (!loads)
        return NULL;
    loads->count = 0;
    return loads->items;
}

const Machine *device_machine(const Device *device) {
    return &device->machine;
}

const GlobalMemory *device_memory(const Device *device) {
    return device->state->memory;
}

const LaunchState *device_present_launch(const Device *device) {
    return device->state->grid ? &device->state->grid->launch : NULL;
}

static int by_index(const void *left, const void *right) {
    const Block *a = *(Block *const *)left, *b = *(Block *const *)right;
    return (a->index > b->index) - (a->index < b->index);
}

BlockList device_blocks(Pool *pool, const Device *device) {
    BlockList blocks = {0};
    if (!device->state->grid)
        return blocks;
    VEC_FOR_EACH (runner, &device->state->grid->runners)
        VEC_FOR_EACH (place, &(*runner)->places)
            if ((*place)->resident)
                VEC_PUSH(pool, &blocks, *place);
    if (blocks.count > 1)
        qsort(blocks.items, blocks.count, sizeof *blocks.items, by_index);
    return blocks;
}

DeviceStatus device_issue(Device *device) {
    device->halts_after_issue = true;
    DeviceStatus status =
        device_run(device, (Moment){NO_LIMIT, device->state->progress.now.instructions + 1});
    device->halts_after_issue = false;
    return status;
}

static Space space_seen(const Device *device, const Warp *warp, uint32_t address, uint32_t count) {
    if (warp)
        return space_of(&warp->memory, address, count);
    return device_bytes(device, address, count) ? SPACE_GLOBAL : SPACE_COUNT;
}

static size_t timed_runners(const State *state) {
    return state->timed ? state->grid->runners.count : 0;
}

static int by_issue(const void *left, const void *right) {
    const PendingWrite *a = *(const PendingWrite *const *)left;
    const PendingWrite *b = *(const PendingWrite *const *)right;
    if (a->cycle != b->cycle)
        return a->cycle < b->cycle ? -1 : 1;
    return (int)a->warp->block->sm - (int)b->warp->block->sm;
}

// Does one lane's part of a write to a copy of global memory that starts at `address`.
static void apply_lane(const PendingWrite *write, unsigned lane, uint32_t address, uint8_t *copy) {
    uint8_t *target = copy + (write->access.address.lane[lane] - address);
    uint32_t bytes = write->access.bytes;
    if (write->op->kind == KIND_STORE) {
        for (uint32_t at = 0; at < bytes; at += 4)
            memcpy(target + at, &write->data[at / 4].lane[lane], min_u64(bytes, 4));
        return;
    }
    uint64_t value = 0;
    memcpy(&value, target, bytes);
    value =
        atomic_result(write->op->instruction, true, value, row_value(write->data, bytes / 4, lane),
                      row_value(write->data + 2, bytes / 4, lane));
    memcpy(target, &value, bytes);
}

// Reads globals as they will be once the SMs' pending writes have been done, in order of issue.
static void read_globals(const Device *device, uint32_t address, uint32_t count, uint8_t *bytes) {
    enum { WIDEST_ACCESS = 16 }; // The copy has whole accesses, since an atomic needs all its word.
    const State *state = device->state;
    uint32_t start = address / WIDEST_ACCESS * WIDEST_ACCESS;
    uint64_t span = round_up((uint64_t)address + count, WIDEST_ACCESS) - start;
    Pool *pool = pool_new(device->pool);
    uint8_t *copy = pool_alloc(pool, span, 1);
    for (uint64_t i = 0; i < span; i++) {
        const uint8_t *byte = global_bytes(state->memory, (uint32_t)(start + i), 1);
        copy[i] = byte ? *byte : 0;
    }
    VEC(const PendingWrite *) writes = {0};
    for (size_t i = 0; i < timed_runners(state); i++)
        VEC_FOR_EACH (write, &state->grid->runners.items[i]->pending->list)
            if (write->op->kind != KIND_LOAD)
                VEC_PUSH(pool, &writes, write);
    if (writes.count > 1)
        qsort(writes.items, writes.count, sizeof *writes.items, by_issue);
    VEC_FOR_EACH (write, &writes)
        FOR_EACH_LANE (lane, (*write)->access.lanes[SPACE_GLOBAL])
            if ((*write)->access.address.lane[lane] - start < span)
                apply_lane(*write, lane, start, copy);
    memcpy(bytes, copy + (address - start), count);
    pool_destroy(pool);
}

bool device_read(const Device *device, const Warp *warp, unsigned lane, uint32_t address,
                 uint32_t count, uint8_t *bytes) {
    Space space = space_seen(device, warp, address, count);
    if (space == SPACE_GLOBAL)
        read_globals(device, address, count, bytes);
    else if (space != SPACE_COUNT)
        for (uint32_t i = 0; i < count; i++)
            lane_peek(warp, lane, address + i, &bytes[i]);
    return space != SPACE_COUNT;
}

// Gives the stack a page whatever the limit says, since a change by hand must not end the run.
static void reach_freely(Budget *budget, Warp *warp, uint32_t address) {
    if (stack_row(&warp->memory, address))
        return;
    stack_add_page(warp->block->runner->pool, &warp->memory, address);
    warp->log.charged_bytes += STACK_PAGE_CHARGE;
    budget->memory -= min_u64(budget->memory, STACK_PAGE_CHARGE);
}

// Changes a byte in every pending store to it, so that none undoes the change.
static void poke_pending(PendingWrites *pending, uint32_t address, uint8_t byte) {
    VEC_FOR_EACH (write, &pending->list)
        FOR_EACH_LANE (lane,
                       write->op->kind == KIND_STORE ? write->access.lanes[SPACE_GLOBAL] : 0) {
            uint32_t n = address - write->access.address.lane[lane];
            if (n < write->access.bytes)
                ((uint8_t *)&write->data[n / 4].lane[lane])[n % 4] = byte;
        }
}

bool device_write(Device *device, Warp *warp, unsigned lane, uint32_t address, uint32_t count,
                  const uint8_t *bytes) {
    State *state = device->state;
    Space space = space_seen(device, warp, address, count);
    for (uint32_t i = 0; space != SPACE_COUNT && i < count; i++) {
        if (space == SPACE_LOCAL)
            reach_freely(&state->progress.budget, warp, address + i);
        if (space != SPACE_GLOBAL) {
            *lane_byte(&warp->memory, lane, address + i) = bytes[i];
            continue;
        }
        *device_bytes_to_write(device, address + i, 1) = bytes[i];
        for (size_t runner = 0; runner < timed_runners(state); runner++)
            poke_pending(state->grid->runners.items[runner]->pending, address + i, bytes[i]);
    }
    return space != SPACE_COUNT;
}

CallChain warp_call_chain(Pool *pool, const Warp *warp, unsigned lane) {
    CallChain chain = {0};
    LaneMask mask = warp->live & 1U << lane;
    if (warp->top.lanes & mask)
        VEC_PUSH(pool, &chain, warp->top.pc);
    for (size_t i = warp->stack.count; i-- > 0;) {
        const StackEntry *entry = &warp->stack.items[i];
        if (!(entry->lanes & mask))
            continue;
        if (chain.count == 0)
            VEC_PUSH(pool, &chain, entry->pc);
        else if (entry->state == ENTRY_CALLING)
            VEC_PUSH(pool, &chain, entry->pc - 1);
    }
    return chain;
}

WarpWait warp_wait(const Warp *warp) {
    const Op *op = warp->top.pc;
    if (!warp->slot)
        return (WarpWait){0};
    const uint64_t *scoreboard = warp->slot->scoreboard;
    unsigned latest = 0;
    for (unsigned i = 0; i < USUAL_AWAITED + (unsigned)op->more_awaited_count; i++) {
        unsigned entry = i < USUAL_AWAITED ? op->awaited[i] : op->more_awaited[i - USUAL_AWAITED];
        if (scoreboard[entry] > scoreboard[latest])
            latest = entry;
    }
    return (WarpWait){warp->slot->resume, scoreboard_cycle(warp->slot, latest),
                      latest < scoreboard_entry(0) ? REGISTER_SP : latest - scoreboard_entry(0),
                      scoreboard[latest] & 1};
}

Pool *device_state_pool(const Device *device) {
    return device->state_pool;
}

void **device_observer_state(const Device *device) {
    return &device->state->observer_state;
}

DeviceSnapshot *device_snapshot(const Device *device, const DeviceSnapshot *last, size_t most_bytes,
                                SnapshotCost *cost) {
    DeviceSnapshot *snapshot = malloc(sizeof *snapshot);
    if (!snapshot)
        return NULL;
    *snapshot = (DeviceSnapshot){
        pool_snapshot(device->state_pool, last ? last->blocks : NULL, most_bytes, cost),
        device->state};
    if (snapshot->blocks)
        return snapshot;
    free(snapshot);
    return NULL;
}

void device_notify_restart(const Device *device) {
    for (unsigned i = 0; i < device->observers.count; i++)
        if (device->observers.list[i]->restart)
            device->observers.list[i]->restart(device->observers.list[i]->context);
}

void device_restore(Device *device, const DeviceSnapshot *snapshot) {
    undo_begin(device->undo);
    if (snapshot) {
        pool_restore(device->state_pool, snapshot->blocks);
        device->state = snapshot->state;
    } else {
        device_reset(device);
    }
    Grid *grid = device->state->grid;
    if (grid) { // A module holds these for one launch at a time.
        grid->launch.needs = kernel_needs(device->state->module->needs, grid->launch.launch);
        code_bind_launch(grid->launch.code, grid->launch.launch);
        fastpath_forget(device->fastpath, grid->runners.count);
    }
    device_notify_restart(device);
}

size_t device_snapshot_bytes(const DeviceSnapshot *snapshot) {
    return pool_snapshot_bytes(snapshot->blocks);
}

void device_snapshot_free(DeviceSnapshot *snapshot) {
    if (snapshot)
        pool_snapshot_free(snapshot->blocks);
    free(snapshot);
}
