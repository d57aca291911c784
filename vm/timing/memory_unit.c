#include "vm/timing/memory_unit.h"

#include "vm/timing/scoreboard.h"

// A sector of L1 whose ready cycle is this plus n is waiting for the unit's nth request to L2.
#define AWAITS_L2 NOT_YET_KNOWN

// Each warp's stack has lines of its own, above those of the globals. The odd spacing spreads the
// tops of the stacks over the sets of a cache.
#define FIRST_STACK_LINE (UINT64_C(1) << 25)
#define STACK_LINE_SPACING ((UINT64_C(1) << 24) + 17)

// A request is written at the end of `in_flight`, and is one of them only if it is then sent.
static inline MemoryRequest *begin_request(MemoryUnit *unit, WarpSlot *warp, const Op *op,
                                           uint64_t now) {
    VEC_RESERVE(unit->runner->pool, &unit->in_flight, unit->in_flight.count + 1);
    MemoryRequest *request = &unit->in_flight.items[unit->in_flight.count];
    bool is_pending = unit->writes_in_flight < unit->pending.list.count;
    *request = (MemoryRequest){warp,
                               op,
                               now,
                               .first_l2 = (uint32_t)unit->to_l2.count,
                               .first_join = (uint32_t)unit->joins.count,
                               .unit = unit};
    request->write = is_pending ? unit->writes_in_flight++ : NO_INDEX;
    return request;
}

// False if there is nothing for it to wait for, as when it hit in L1.
static inline bool send_request(MemoryUnit *unit, MemoryRequest *request) {
    request->end_l2 = (uint32_t)unit->to_l2.count;
    request->end_join = (uint32_t)unit->joins.count;
    bool waits = request->end_l2 != request->first_l2 || request->end_join != request->first_join ||
                 request->write != NO_INDEX;
    unit->in_flight.count += waits;
    return waits;
}

static uint64_t port_pass(Port *port, uint64_t now, unsigned sectors) {
    return queue_pass(&port->queue, now, sectors * port->sector_ticks);
}

// Every request leaves behind the stores before it, and every answer but a store's has data. Gives
// the cycle before which the ports do not let it be complete, or 0 if they hold nothing up.
static uint64_t pass_ports(MemoryUnit *unit, const MemoryRequest *request, unsigned sectors) {
    OpKind kind = request->op->kind;
    uint64_t now = port_pass(&unit->out, request->cycle, kind == KIND_LOAD ? 0 : sectors);
    if (kind != KIND_STORE)
        now = port_pass(&unit->in, now, sectors);
    return now > request->cycle ? now + unit->runner->launch->machine->l2.latency : 0;
}

ALWAYS_INLINE L2Request *ask_l2(MemoryUnit *unit, const MemoryRequest *request, uint64_t line,
                                SectorMask sectors) {
    const GlobalMemory *memory = unit->runner->launch->memory;
    Home home = line < FIRST_STACK_LINE ? global_line_home(memory, (uint32_t)line) : HOME_DRAM;
    VEC_PUSH(unit->runner->pool, &unit->to_l2,
             (L2Request){.line = {request->cycle, line, request->op->kind, home, sectors,
                                  .half = unit->half},
                         .complete = pass_ports(unit, request, sectors_in(sectors))});
    return VEC_LAST(&unit->to_l2);
}

// A sector that has arrived is a hit. One that is on its way is a miss that waits for it. The rest
// are misses that go to L2 together.
ALWAYS_INLINE void load_line(MemoryUnit *unit, MemoryRequest *request, uint64_t line,
                             SectorMask sectors) {
    CacheCounts *counts = &unit->runner->counts.l1;
    CacheUse use = cache_use(&unit->l1, line);
    SectorMask present = use.age < unit->l1.ways ? use.line->present : 0;
    FOR_EACH_SECTOR (sector, sectors & present) {
        uint64_t ready = use.line->ready[sector];
        if (ready >= AWAITS_L2)
            VEC_PUSH(unit->runner->pool, &unit->joins, (uint32_t)(ready - AWAITS_L2));
        else
            request->earliest = max_u64(request->earliest, ready);
        counts->hits += ready <= request->cycle;
        counts->misses += ready > request->cycle;
    }
    SectorMask absent = sectors & ~present;
    if (!absent)
        return;
    counts->misses += sectors_in(absent);
    use.line->present = present | absent;
    FOR_EACH_SECTOR (sector, absent)
        use.line->ready[sector] = AWAITS_L2 + unit->to_l2.count;
    ask_l2(unit, request, line, absent)->fills = use.line;
}

// Lanes on one word can combine their operands first, if that gives the same results.
bool atomic_takes_turns(const Machine *machine, const Op *op, DemandSize size) {
    const Instruction *atomic = op->instruction;
    bool can_merge = !type_table[atomic->type].is_float && atomic->opcode != OP_ATOM_EXCH &&
                     atomic->opcode != OP_ATOM_CAS;
    return size.shares_sectors && !(can_merge && machine->l2_rules.merges_atomics);
}

// Atomics are done in L2, where lanes on the same word take turns. L1's copy goes out of date.
static void atomic_line(MemoryUnit *unit, const MemoryRequest *request, uint64_t line,
                        SectorMask sectors) {
    CacheLine *tags = cache_find(&unit->l1, line);
    if (tags)
        tags->present &= ~sectors;
    uint8_t *repeats = ask_l2(unit, request, line, sectors)->line.repeats;
    if (!request->takes_turns)
        return;
    const Access *access = &unit->runner->access;
    uint8_t lanes_on[LINE_BYTES / 4] = {0};
    FOR_EACH_LANE (lane, access->lanes[SPACE_GLOBAL]) {
        uint32_t address = access->address.lane[lane];
        uint8_t *most = &repeats[address % LINE_BYTES / SECTOR_BYTES];
        if (address / LINE_BYTES == line)
            *most = (uint8_t)max_u64(*most, ++lanes_on[address % LINE_BYTES / 4]);
    }
}

ALWAYS_INLINE void access_line(MemoryUnit *unit, MemoryRequest *request, uint64_t line,
                               SectorMask sectors) {
    const Op *op = request->op;
    if (op->kind == KIND_ATOMIC)
        atomic_line(unit, request, line, sectors);
    else if (op->kind == KIND_STORE || op->is_volatile)
        ask_l2(unit, request, line, sectors); // These go past L1, and leave it as it is.
    else
        load_line(unit, request, line, sectors);
}

// How many passes so much takes, at so much a pass.
static uint64_t passes_for(uint64_t amount, uint64_t each) {
    return amount <= each ? 1 : divide_up(amount, each);
}

uint64_t memory_unit_cached_passes(const Machine *machine, const Access *access) {
    uint64_t passes = access->shared_passes, bytes_each = machine->l1.bytes_per_cycle;
    if (access->lanes[SPACE_GLOBAL] && machine->l1_lines_per_pass > 0)
        passes += max_u64(access->l1_bank_passes,
                          passes_for(access->line_count, machine->l1_lines_per_pass));
    else if (access->lanes[SPACE_GLOBAL])
        passes += passes_for(access->global_sectors * SECTOR_BYTES, bytes_each);
    if (access->lanes[SPACE_LOCAL])
        passes += passes_for(access->local_sectors * SECTOR_BYTES, bytes_each);
    return passes;
}

AccessTime memory_unit_issue_cached(MemoryUnit *unit, WarpSlot *warp, const Op *op,
                                    const Demand *demand, uint64_t now) {
    const DemandSize size = demand->size;
    const Machine *machine = unit->runner->launch->machine;
    MemoryRequest *request = begin_request(unit, warp, op, now);
    request->takes_turns = op->kind == KIND_ATOMIC && atomic_takes_turns(machine, op, size);
    request->earliest =
        now + max_u64(machine->l1.latency, size.has_shared_lanes ? machine->shared.latency : 0);
    const LineUse *use = demand->lines;
    for (unsigned left = size.global_lines; left > 0; left--, use++)
        access_line(unit, request, use->line, use->sectors);
    for (unsigned left = size.local_lines; left > 0; left--, use++) {
        uint64_t stack = unit->runner->index * machine->sm.max_warps + warp->number;
        access_line(unit, request, FIRST_STACK_LINE + stack * STACK_LINE_SPACING + use->line,
                    use->sectors);
    }
    if (op->kind != KIND_LOAD && size.global_lines > 0)
        warp->visible = round_up(now + 1, machine->sync_cycles);
    // A warp takes some cycles to hand over 32 full addresses.
    warp->resume = now + machine->sm.access_cycles;
    uint64_t passes = memory_unit_passes(op, size);
    request->extra = (uint16_t)(passes - 1);
    return (AccessTime){passes,
                        send_request(unit, request) ? NOT_YET_KNOWN : request_complete(request)};
}

void memory_unit_issue_serial(MemoryUnit *unit, WarpSlot *warp, const Op *op, uint64_t now) {
    MemoryRequest *request = begin_request(unit, warp, op, now);
    request->earliest = NEVER;
    send_request(unit, request);
}

void request_visit_l2(MemoryRequest *request, MemorySystem *system, Counts *counts) {
    for (uint32_t i = request->first_l2; i < request->end_l2; i++) {
        L2Request *part = &request->unit->to_l2.items[i];
        part->complete = max_u64(part->complete, memory_system_serve(system, &part->line, counts));
        request->earliest = max_u64(request->earliest, part->complete);
        FOR_EACH_SECTOR (sector, part->fills ? part->line.sectors : 0)
            if (part->fills->ready[sector] == AWAITS_L2 + i) // Unless L1 has since dropped it.
                part->fills->ready[sector] = part->complete;
    }
}

uint64_t request_complete(const MemoryRequest *request) {
    const MemoryUnit *unit = request->unit;
    uint64_t complete = request->earliest;
    for (uint32_t i = request->first_join; i < request->end_join; i++)
        complete = max_u64(complete, unit->to_l2.items[unit->joins.items[i]].complete);
    return complete + request->extra;
}

void memory_unit_clear(MemoryUnit *unit) {
    unit->in_flight.count = unit->to_l2.count = unit->joins.count = unit->writes_in_flight = 0;
    pending_clear(&unit->pending);
}
