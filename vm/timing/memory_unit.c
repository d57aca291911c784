#include "vm/timing/memory_unit.h"

#include "vm/exec/memory.h"
#include "vm/timing/scoreboard.h"

// A sector of L1 whose ready cycle is this plus n waits for the unit's request n.
#define AWAITS_REQUEST NEVER

// Each warp's stack has lines of its own, above those of the globals. The odd spacing spreads the
// tops of the stacks over the sets of a cache.
#define FIRST_STACK_LINE (UINT64_C(1) << 25)
#define STACK_LINE_SPACING ((UINT64_C(1) << 24) + 17)

void memory_unit_init(MemoryUnit *unit, Core *core, uint32_t sm, Arena *arena) {
    const LaunchState *launch = core->launch;
    *unit = (MemoryUnit){.core = core, .sm = sm};
    uint64_t bytes = launch->occupancy.l1_bytes, ways = launch->machine->l1.ways;
    if (!launch->machine->serial.enabled)
        unit->l1 = cache_new(arena_alloc(arena, cache_host_bytes(bytes, ways), 1), bytes, ways);
    core->pending = &unit->pending;
}

// It is written where it will stay, and is not among the unit's flights until it is launched.
static inline Flight *start_flight(MemoryUnit *unit, Warp *warp, const Op *op, uint64_t now) {
    VEC_RESERVE(unit->core->pool, &unit->flights, unit->flights.count + 1);
    Flight *flight = &unit->flights.items[unit->flights.count];
    *flight = (Flight){warp,
                       op,
                       now,
                       .first_request = (uint32_t)unit->requests.count,
                       .first_join = (uint32_t)unit->joins.count,
                       .write = unit->writes_flown < unit->pending.list.count ? unit->writes_flown++
                                                                              : NO_INDEX,
                       .unit = unit};
    return flight;
}

// False if nothing is left for it to wait for.
static inline bool launch_flight(MemoryUnit *unit, Flight *flight) {
    flight->end_request = (uint32_t)unit->requests.count;
    flight->end_join = (uint32_t)unit->joins.count;
    bool waits = flight->end_request != flight->first_request ||
                 flight->end_join != flight->first_join || flight->write != NO_INDEX;
    unit->flights.count += waits;
    return waits;
}

static L2Request *ask_l2(MemoryUnit *unit, const Flight *flight, RequestKind kind, uint64_t line,
                         SectorMask sectors) {
    const GlobalMemory *memory = unit->core->launch->memory;
    Home home = memory->far_away.count > 0 && line < FIRST_STACK_LINE
                    ? global_line_home(memory, (uint32_t)line)
                    : HOME_DRAM;
    VEC_PUSH(unit->core->pool, &unit->requests,
             (L2Request){.request = {flight->cycle, line, unit->sm, kind, home, sectors, {0}}});
    return VEC_LAST(&unit->requests);
}

// For sectors that L1 has, or has asked for.
static void await_sectors(MemoryUnit *unit, Flight *flight, const CacheLine *tags,
                          SectorMask sectors) {
    CacheCounts *counts = &unit->core->counts.l1;
    FOR_EACH_SECTOR (sector, sectors) {
        uint64_t ready = tags->ready[sector];
        if (ready >= AWAITS_REQUEST)
            VEC_PUSH(unit->core->pool, &unit->joins, (uint32_t)(ready - AWAITS_REQUEST));
        else
            flight->earliest = max_u64(flight->earliest, ready);
        counts->hits += ready <= flight->cycle;
        counts->misses += ready > flight->cycle;
    }
}

static void load_line(MemoryUnit *unit, Flight *flight, uint64_t line, SectorMask sectors) {
    CacheUse use = cache_use(&unit->l1, line, NULL);
    SectorMask present = use.age < unit->l1.ways ? use.line->present : 0,
               absent = sectors & ~present;
    if (sectors & present)
        await_sectors(unit, flight, use.line, sectors & present);
    if (!absent)
        return;
    unit->core->counts.l1.misses += sectors_in(absent);
    use.line->present = present | absent;
    uint64_t awaited = AWAITS_REQUEST + unit->requests.count;
    FOR_EACH_SECTOR (sector, absent)
        use.line->ready[sector] = awaited;
    ask_l2(unit, flight, REQUEST_LOAD, line, absent)->fills = use.line;
}

static void atomic_line(MemoryUnit *unit, const Flight *flight, uint64_t line, SectorMask sectors) {
    CacheLine *tags = cache_find(&unit->l1, line);
    if (tags)
        tags->present &= ~sectors;
    uint8_t *repeats = ask_l2(unit, flight, REQUEST_ATOMIC, line, sectors)->request.repeats;
    for (unsigned sector = 0; sector < LINE_SECTORS; sector++)
        repeats[sector] = sectors >> sector & 1;

    const Access *access = &unit->core->access;
    uint8_t lanes_on[LINE_BYTES / 4] = {0};
    FOR_EACH_LANE (lane, access->lanes[SPACE_GLOBAL]) {
        uint32_t address = access->address.lane[lane];
        if (address / LINE_BYTES != line)
            continue;
        uint8_t *most = &repeats[address % LINE_BYTES / SECTOR_BYTES];
        *most = (uint8_t)max_u64(*most, ++lanes_on[address % LINE_BYTES / 4]);
    }
}

static void access_line(MemoryUnit *unit, Flight *flight, uint64_t line, SectorMask sectors) {
    const Op *op = flight->op;
    if (op->kind == KIND_STORE)
        ask_l2(unit, flight, REQUEST_STORE, line, sectors);
    else if (op->kind == KIND_ATOMIC)
        atomic_line(unit, flight, line, sectors);
    else if (op->instruction->opcode == OP_LOAD_VOLATILE ||
             op->instruction->opcode == OP_LOAD_RELAXED)
        ask_l2(unit, flight, REQUEST_LOAD, line, sectors);
    else
        load_line(unit, flight, line, sectors);
}

static uint64_t passes_for_sectors(const Machine *machine, unsigned sectors) {
    uint64_t bytes = sectors * SECTOR_BYTES;
    return bytes <= machine->l1.bytes_per_cycle ? 1 : divide_up(bytes, machine->l1.bytes_per_cycle);
}

static uint64_t passes_for_globals(const Machine *machine, const Access *access) {
    uint64_t lines_per_pass = machine->l1_lines_per_pass;
    if (lines_per_pass == 0)
        return passes_for_sectors(machine, access->global_sectors);
    return max_u64(access->l1_bank_passes, access->line_count <= lines_per_pass
                                               ? 1
                                               : divide_up(access->line_count, lines_per_pass));
}

uint64_t memory_unit_passes(const Core *core) {
    const Access *access = &core->access;
    uint64_t passes = access->shared_passes;
    if (access->lanes[SPACE_GLOBAL])
        passes += passes_for_globals(core->launch->machine, access);
    if (access->lanes[SPACE_LOCAL])
        passes += passes_for_sectors(core->launch->machine, access->local_sectors);
    return passes;
}

static void access_globals(MemoryUnit *unit, Flight *flight) {
    const Access *access = &unit->core->access;
    cache_prefetch_set(&unit->l1, access->first_line + 2 * access->line_count); // For a later warp.
    for (unsigned i = 0; i < access->line_count; i++)
        access_line(unit, flight, (uint32_t)(access->first_line + access->lines[i].line),
                    access->lines[i].sectors);
}

static void access_stack(MemoryUnit *unit, Flight *flight) {
    const Access *access = &unit->core->access;
    const Machine *machine = unit->core->launch->machine;
    uint64_t stack = unit->sm * machine->sm.max_warps + flight->warp->timing.slot;
    LineUse lines[MAX_LOCAL_LINES];
    for (unsigned i = 0, count = list_local_lines(access, lines); i < count; i++)
        access_line(unit, flight, FIRST_STACK_LINE + stack * STACK_LINE_SPACING + lines[i].line,
                    lines[i].sectors);
}

AccessTime memory_unit_issue_cached(MemoryUnit *unit, Warp *warp, const Op *op, uint64_t now) {
    const Access *access = &unit->core->access;
    const Machine *machine = unit->core->launch->machine;
    Flight *flight = start_flight(unit, warp, op, now);
    flight->earliest =
        now + max_u64(machine->l1.latency, access->shared_passes > 0 ? machine->shared.latency : 0);
    if (access->lanes[SPACE_GLOBAL])
        access_globals(unit, flight);
    if (access->lanes[SPACE_LOCAL])
        access_stack(unit, flight);
    if (op->kind != KIND_LOAD && access->lanes[SPACE_GLOBAL])
        warp->timing.visible = round_up(now + 1, machine->sync_cycles);
    warp->timing.values_to_come += op->kind != KIND_STORE && flight->write != NO_INDEX;
    uint64_t passes = memory_unit_passes(unit->core);
    flight->extra = (uint32_t)(passes - 1);
    return (AccessTime){passes,
                        launch_flight(unit, flight) ? NEVER : flight->earliest + flight->extra};
}

void memory_unit_issue_untimed(MemoryUnit *unit, Warp *warp, const Op *op, uint64_t now) {
    Flight *flight = start_flight(unit, warp, op, now);
    flight->earliest = NEVER;
    launch_flight(unit, flight);
}

static void flight_serve(Flight *flight, MemorySystem *system, Counts *counts) {
    MemoryUnit *unit = flight->unit;
    if (flight->write != NO_INDEX)
        pending_perform(&unit->pending.list.items[flight->write]);
    for (uint32_t i = flight->first_request; i < flight->end_request; i++) {
        L2Request *request = &unit->requests.items[i];
        request->complete = memory_system_serve(system, &request->request, counts);
        flight->earliest = max_u64(flight->earliest, request->complete);
        FOR_EACH_SECTOR (sector, request->fills ? request->request.sectors : 0)
            if (request->fills->ready[sector] == AWAITS_REQUEST + i)
                request->fills->ready[sector] = request->complete;
    }
}

static void prefetch_sets(const Flight *flight, const Cache *l2) {
    for (uint32_t i = flight->first_request; i < flight->end_request; i++)
        cache_prefetch_set(l2, flight->unit->requests.items[i].request.line);
}

static void prefetch_lines(const Flight *flight, const Cache *l2) {
    for (uint32_t i = flight->first_request; i < flight->end_request; i++)
        cache_prefetch_line(l2, flight->unit->requests.items[i].request.line);
}

// The host fetches what a flight will touch in two stages, while it serves the ones before.
void flights_serve(Flight *const *flights, size_t count, MemorySystem *system, Counts *counts) {
    enum { STAGE = 4, WORTHWHILE_LINES = 1 << 13 };
    const Cache *l2 = system ? memory_system_l2(system) : NULL;
    bool prefetches = l2 && (uint64_t)l2->sets * l2->ways >= WORTHWHILE_LINES;
    for (size_t i = 0; i < count; i++) {
        if (prefetches && i + 2 * STAGE < count)
            prefetch_sets(flights[i + 2 * STAGE], l2);
        if (prefetches && i + STAGE < count)
            prefetch_lines(flights[i + STAGE], l2);
        flight_serve(flights[i], system, counts);
    }
}

uint64_t flight_complete(const Flight *flight) {
    const MemoryUnit *unit = flight->unit;
    uint64_t complete = flight->earliest;
    for (uint32_t i = flight->first_join; i < flight->end_join; i++)
        complete = max_u64(complete, unit->requests.items[unit->joins.items[i]].complete);
    return complete + flight->extra;
}

void memory_unit_clear(MemoryUnit *unit) {
    unit->flights.count = unit->requests.count = unit->joins.count = 0;
    unit->writes_flown = 0;
    pending_clear(&unit->pending);
}
