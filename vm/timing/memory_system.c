// docs/memory-timing.md gives these rules in words.
#include "vm/timing/memory_system.h"

enum { MUCH_DATA_BYTES = 1 << 19 };

// A request on its way through the system.
typedef struct {
    const LineRequest *request;
    CacheLine *line;
    uint64_t now; // Its issue, plus every wait so far.
    Counts *counts;
} Transaction;

static Link link_new(const Machine *machine, LinkSpec spec) {
    return (Link){.sector_ticks = sector_ticks(machine, spec.mb_per_s), .latency = spec.latency};
}

MemorySystem *memory_system_new(Pool *pool, const Machine *machine, uint64_t data_bytes) {
    size_t tag_bytes = cache_host_bytes(machine->l2.bytes, machine->l2.ways);
    void *tags = data_bytes >= MUCH_DATA_BYTES ? pool_alloc_dense(pool, tag_bytes, 1)
                                               : pool_alloc_aligned(pool, tag_bytes, 1);
    MemorySystem *system = NEW(pool, MemorySystem);
    *system = (MemorySystem){
        .l2 = cache_new(tags, machine->l2.bytes, machine->l2.ways),
        .l2_sector_ticks = divide_up(SECTOR_BYTES * CYCLE_TICKS, machine->l2.bytes_per_cycle),
        .l2_latency = machine->l2.latency,
        .atomic_cycles = machine->l2_rules.atomic_cycles,
        .far_cycles = machine->l2_rules.far_cycles,
        .early_write_back = machine->l2_rules.early_write_back,
        .dram = dram_new(machine),
        .host = link_new(machine, machine->host),
        .peer = link_new(machine, machine->peer),
    };
    system->l2.area = undo_area(pool, tags, tag_bytes);
    system->area = undo_area(pool, system, sizeof *system);
    return system;
}

void memory_system_keep_undo(MemorySystem *system, UndoLog *log) {
    system->l2.undo = log;
    if (log)
        undo_save(log, &system->area, system, sizeof *system);
}

static Link *link_to(MemorySystem *system, Home home) {
    return home == HOME_HOST ? &system->host : &system->peer;
}

// The request waits for its turn to send the sectors, but not for them to arrive.
static void send_home(MemorySystem *system, Transaction *transaction, Home home,
                      SectorMask sectors) {
    unsigned count = sectors_in(sectors);
    if (count == 0)
        return;
    transaction->counts->links[home].write_bytes += count * SECTOR_BYTES;
    if (home == HOME_DRAM) {
        transaction->now =
            dram_write(&system->dram, transaction->request->cycle, transaction->now, count);
    } else {
        Link *link = link_to(system, home);
        transaction->now = queue_pass(&link->out, transaction->now, count * link->sector_ticks);
    }
}

// Brings in the sectors that L2 lacks, and says which they were.
static SectorMask fetch(MemorySystem *system, const Transaction *transaction) {
    const LineRequest *request = transaction->request;
    SectorMask absent = request->sectors & ~transaction->line->present;
    unsigned count = sectors_in(absent);
    if (count == 0)
        return 0;
    uint64_t ready;
    if (request->home == HOME_DRAM) {
        ready = dram_read(&system->dram, request->cycle, transaction->now, count, request->line);
    } else {
        Link *link = link_to(system, request->home);
        ready = queue_pass(&link->in, transaction->now, count * link->sector_ticks) + link->latency;
    }
    transaction->counts->links[request->home].read_bytes += count * SECTOR_BYTES;
    transaction->line->present |= absent;
    FOR_EACH_SECTOR (sector, absent) {
        transaction->line->ready[sector] = ready;
    }
    return absent;
}

static void mark_written(MemorySystem *system, Transaction *transaction) {
    const LineRequest *request = transaction->request;
    CacheLine *line = transaction->line;
    if (request->home != HOME_DRAM) { // Another device's memory is written through.
        send_home(system, transaction, request->home, request->sectors);
    } else {
        if (system->early_write_back)
            send_home(system, transaction, HOME_DRAM, request->sectors & ~line->dirty);
        line->dirty |= request->sectors;
    }
    line->present |= request->sectors;
}

static uint64_t load(MemorySystem *system, const Transaction *transaction, uint64_t hit_latency) {
    SectorMask fetched = fetch(system, transaction);
    uint64_t hit = transaction->now + hit_latency, complete = 0;
    FOR_EACH_SECTOR (sector, transaction->request->sectors) {
        uint64_t ready = transaction->line->ready[sector];
        bool misses = (fetched >> sector & 1) || ready > hit;
        transaction->counts->l2.misses += misses;
        transaction->counts->l2.hits += !misses;
        complete = max_u64(complete, misses ? ready : hit);
    }
    return complete;
}

static uint64_t store(MemorySystem *system, Transaction *transaction) {
    mark_written(system, transaction);
    return transaction->now + system->l2_latency;
}

static uint64_t atomic(MemorySystem *system, Transaction *transaction) {
    fetch(system, transaction);
    mark_written(system, transaction);
    uint64_t complete = 0;
    FOR_EACH_SECTOR (sector, transaction->request->sectors) {
        uint64_t *ready = &transaction->line->ready[sector];
        uint64_t first = max_u64(transaction->now + system->l2_latency, *ready);
        *ready = first + max_u64(transaction->request->repeats[sector], 1) * system->atomic_cycles;
        complete = max_u64(complete, *ready - system->atomic_cycles);
    }
    return complete;
}

// A large L2 is built in two halves, and an SM's own half keeps a copy of what was used lately.
// So the lines that are far away are the older half of each set.
static uint64_t load_hit_latency(const MemorySystem *system, uint32_t age) {
    bool is_far = age < system->l2.ways && 2 * age >= system->l2.ways;
    return system->l2_latency + (is_far ? system->far_cycles : 0);
}

uint64_t memory_system_serve(MemorySystem *system, const LineRequest *request, Counts *counts) {
    unsigned sectors = sectors_in(request->sectors);
    counts->l2_bytes += sectors * SECTOR_BYTES;
    SectorMask lost = 0;
    CacheUse use = cache_use(&system->l2, request->line, system->early_write_back ? NULL : &lost);
    Transaction transaction = {
        .request = request,
        .line = use.line,
        .now = queue_pass(&system->l2_queue, request->cycle, sectors * system->l2_sector_ticks),
        .counts = counts,
    };
    send_home(system, &transaction, HOME_DRAM, lost);

    if (request->kind == REQUEST_LOAD)
        return load(system, &transaction, load_hit_latency(system, use.age));
    return request->kind == REQUEST_STORE ? store(system, &transaction)
                                          : atomic(system, &transaction);
}
