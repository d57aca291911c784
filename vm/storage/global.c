#include "vm/storage/global.h"

#include "isa/values.h"
#include "support/arith.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "memory is copied as the host's words");

enum { REMEMBERED_FREES = 256 };
// Allocations take fresh addresses, so that a stale pointer faults. They go back to the lowest free
// ones only once they have spread this far beyond twice what is in use.
enum { FRESH_ADDRESS_BYTES = 1 << 28 };

GlobalMemory *global_memory_new(Pool *pool, uint32_t first_address) {
    GlobalMemory *memory = NEW(pool, GlobalMemory);
    *memory = (GlobalMemory){pool, .first_address = first_address, .next_address = first_address};
    return memory;
}

static uint64_t end_of(const Variable *variable) {
    return (uint64_t)variable->address + variable->bytes;
}

static size_t regions_up_to(const GlobalMemory *memory, uint64_t address) {
    const Region *region = region_before(memory, (uint32_t)min_u64(address, UINT32_MAX));
    return region ? (size_t)(region - memory->regions.items) + 1 : 0;
}

// How many of the variables in host or peer memory end at or before the address.
static size_t far_away_before(const GlobalMemory *memory, uint64_t address) {
    size_t low = 0, high = memory->far_away.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (end_of(memory->far_away.items[middle]) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void fill_region(Region *region) {
    RegionContents *contents = region->contents;
    pool_empty(contents->data_pool);
    // A word is as aligned on the host as in the machine, which the host's atomics need.
    uint8_t *block = pool_alloc_dense(contents->data_pool, region->bytes + 64 + OVERREAD_BYTES, 1);
    region->memory = block + region->address % 64;
    contents->area = undo_area(contents->data_pool, region->memory, region->bytes);
    contents->first_write = 0;
    VEC_FOR_EACH (variable, &contents->variables)
        variable_initialize(contents->program, *variable,
                            region->memory + ((*variable)->address - region->address));
}

static void forget_freed(GlobalMemory *memory, size_t index) {
    pool_free((char *)memory->freed.items[index].name);
    VEC_REMOVE(&memory->freed, index);
}

// If the host runs out of memory, it does so before anything has changed.
static void add_region(GlobalMemory *memory, Region region) {
    fill_region(&region);
    VEC_RESERVE(memory->pool, &memory->far_away,
                memory->far_away.count + region.contents->variables.count);
    VEC_INSERT(memory->pool, &memory->regions, regions_up_to(memory, region.address), region);
    memory->bytes += region.bytes;
    VEC_FOR_EACH (entry, &region.contents->variables) {
        const Variable *variable = *entry;
        if (variable->home == HOME_DRAM)
            memory->dram_bytes += variable->bytes;
        else
            VEC_INSERT(memory->pool, &memory->far_away, far_away_before(memory, variable->address),
                       variable);
    }
    for (size_t i = memory->freed.count; i-- > 0;)
        if (memory->freed.items[i].address < region.address + region.bytes &&
            region.address < end_of(&memory->freed.items[i]))
            forget_freed(memory, i);
}

static void remove_region(GlobalMemory *memory, size_t index) {
    const Region *region = &memory->regions.items[index];
    memory->bytes -= region->bytes;
    VEC_FOR_EACH (variable, &region->contents->variables) {
        if ((*variable)->home == HOME_DRAM)
            memory->dram_bytes -= (*variable)->bytes;
        else
            VEC_REMOVE(&memory->far_away, far_away_before(memory, (*variable)->address));
    }
    pool_destroy(region->contents->pool);
    VEC_REMOVE(&memory->regions, index);
}

static RegionContents *contents_new(GlobalMemory *memory, const Program *program) {
    Pool *pool = pool_new(memory->pool);
    RegionContents *contents = NEW(pool, RegionContents);
    *contents = (RegionContents){pool, pool_new(pool), .program = program};
    return contents;
}

static int by_address(const void *left, const void *right) {
    const Variable *a = *(const Variable *const *)left, *b = *(const Variable *const *)right;
    return compare_u64(a->address, b->address);
}

void global_map(GlobalMemory *memory, const Program *program) {
    const Variable **globals = NEW_ARRAY(memory->pool, const Variable *, program->variables.count);
    size_t count = 0;
    VEC_FOR_EACH (variable, &program->variables)
        if (variable->space == SPACE_GLOBAL && variable->bytes > 0)
            globals[count++] = variable;
    qsort(globals, count, sizeof *globals, by_address);

    for (size_t i = 0; i < count;) {
        Region region = {globals[i]->address, .contents = contents_new(memory, program)};
        for (; i < count && globals[i]->address == region.address + region.bytes; i++) {
            VEC_PUSH(region.contents->pool, &region.contents->variables, globals[i]);
            region.bytes += globals[i]->bytes;
        }
        add_region(memory, region);
    }
    pool_free(globals);
}

void global_unmap(GlobalMemory *memory, const Program *program) {
    for (size_t i = memory->regions.count; i-- > 0;)
        if (memory->regions.items[i].contents->program == program)
            remove_region(memory, i);
}

// The last region that is in those bytes, or less than `gap` from them; or NULL.
static const Region *obstacle(const GlobalMemory *memory, uint64_t address, uint64_t bytes,
                              uint32_t gap) {
    size_t count = regions_up_to(memory, address + bytes + gap - 1);
    const Region *last = count > 0 ? &memory->regions.items[count - 1] : NULL;
    return last && last->address + last->bytes + gap > address ? last : NULL;
}

bool global_is_vacant(const GlobalMemory *memory, uint64_t address, uint64_t bytes, uint32_t gap) {
    return !obstacle(memory, address, bytes, gap);
}

uint32_t global_find_room(const GlobalMemory *memory, uint64_t from, uint64_t bytes) {
    for (;;) {
        uint64_t address = round_up(from, GLOBAL_ALIGNMENT);
        if (address + bytes + GLOBAL_GAP > ADDRESS_CODE)
            return 0;
        const Region *region = obstacle(memory, address, bytes, GLOBAL_GAP);
        if (!region)
            return (uint32_t)address;
        from = region->address + region->bytes + GLOBAL_GAP;
    }
}

uint32_t global_choose_address(GlobalMemory *memory, uint64_t bytes, uint32_t alignment) {
    uint64_t in_use =
        memory->bytes + bytes + memory->regions.count * (GLOBAL_GAP + GLOBAL_ALIGNMENT);
    uint64_t room = bytes + 2 * (uint64_t)(alignment - GLOBAL_ALIGNMENT);
    uint32_t address = global_find_room(memory, memory->next_address, room);
    if (!address ||
        address - (memory->first_address - ADDRESS_FIRST_GLOBAL) > FRESH_ADDRESS_BYTES + 2 * in_use)
        address = global_find_room(memory, memory->first_address, room);
    address = (uint32_t)round_up(address, alignment);
    if (address)
        memory->next_address = (uint32_t)round_up(address + bytes + GLOBAL_GAP, alignment);
    return address;
}

void global_allocate(GlobalMemory *memory, uint32_t address, uint32_t bytes, Home home,
                     const char *name) {
    RegionContents *contents = contents_new(memory, NULL);
    Variable *variable = NEW(contents->pool, Variable);
    *variable = (Variable){.name = pool_string(contents->pool, name),
                           .space = SPACE_GLOBAL,
                           .type = TYPE_U8,
                           .bytes = bytes,
                           .home = home,
                           .address = address};
    VEC_PUSH(contents->pool, &contents->variables, variable);
    add_region(memory, (Region){address, bytes, .contents = contents});
}

void global_keep_at(GlobalMemory *memory, uint32_t address, uint8_t *bytes) {
    Region *region = (Region *)region_before(memory, address);
    RegionContents *contents = region->contents;
    pool_empty(contents->data_pool);
    region->memory = bytes - (address - region->address);
    contents->area = undo_area(contents->data_pool, region->memory, region->bytes);
    contents->first_write = WRITTEN_BY_HOST;
    contents->is_kept_by_host = true;
}

bool global_free(GlobalMemory *memory, uint32_t address) {
    const Region *region = region_before(memory, address);
    if (!region || region->address != address || region->contents->program)
        return false;
    Variable freed = *region->contents->variables.items[0];
    freed.name = pool_string(memory->pool, freed.name);
    if (memory->freed.count == REMEMBERED_FREES)
        forget_freed(memory, 0);
    VEC_PUSH(memory->pool, &memory->freed, freed);
    remove_region(memory, (size_t)(region - memory->regions.items));
    return true;
}

uint8_t *global_bytes(const GlobalMemory *memory, uint32_t address, uint64_t bytes) {
    const Region *region = region_before(memory, address);
    if (!region || address - region->address + bytes > region->bytes)
        return NULL;
    return region->memory + (address - region->address);
}

Home global_far_line_home(const GlobalMemory *memory, uint32_t line) {
    uint64_t start = (uint64_t)line * LINE_BYTES;
    size_t next = far_away_before(memory, start);
    if (next == memory->far_away.count ||
        memory->far_away.items[next]->address >= start + LINE_BYTES)
        return HOME_DRAM;
    return memory->far_away.items[next]->home;
}

// Notes that the launch writes to the region, and says whether the undo log must know where.
static bool needs_saving(const GlobalMemory *memory, RegionContents *contents) {
    if (memory->launch == 0)
        return memory->undo != NULL;
    uint64_t first_write = __atomic_load_n(&contents->first_write, __ATOMIC_RELAXED);
    if (first_write == 0) // Several host threads may find this at once.
        __atomic_store_n(&contents->first_write, memory->launch, __ATOMIC_RELAXED);
    return memory->undo && first_write != 0 && first_write != memory->launch;
}

bool global_before_span(const GlobalMemory *memory, uint32_t address, uint32_t bytes) {
    if (!memory->undo && memory->launch == 0)
        return false;
    const Region *region = region_before(memory, address);
    bool saves = needs_saving(memory, region->contents);
    if (saves)
        undo_save(memory->undo, &region->contents->area,
                  region->memory + (address - region->address), bytes);
    return saves;
}

void global_before_write(const GlobalMemory *memory, const Row *addresses, LaneMask lanes,
                         uint32_t bytes) {
    while (lanes && (memory->undo || memory->launch != 0)) {
        const Region *region = region_before(memory, addresses->lane[lowest_lane(lanes)]);
        LaneMask inside =
            lanes & row_lanes_between(addresses, region->address, (uint32_t)region->bytes);
        FOR_EACH_LANE (lane, needs_saving(memory, region->contents) ? inside : 0)
            undo_save(memory->undo, &region->contents->area,
                      region->memory + (addresses->lane[lane] - region->address), bytes);
        lanes &= ~inside;
    }
}

void global_take_back(GlobalMemory *memory) {
    VEC_FOR_EACH (region, &memory->regions)
        if (memory->launch != 0 && region->contents->first_write == memory->launch)
            fill_region(region);
}
