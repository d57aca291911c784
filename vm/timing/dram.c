// Real DRAM is dozens of channels of banks, where requests collide more often the busier it is,
// long before all of its bandwidth is used. This models the mean cost of that, not each bank.
#include "vm/timing/dram.h"

#include "vm/machines/keys.h"

enum {
    PERIOD_CYCLES = 256,
    SMOOTHING = 8, // A period that ends has this part, one in eight, of the running mean.
    WHOLE = 1024,  // A share of the bandwidth is counted in these parts.
    LIGHT_TRAFFIC = WHOLE / 32,
    PAGE_LINES = 4096 / LINE_BYTES,
};

Dram dram_new(const Machine *machine) {
    uint64_t achieved = machine->dram.link.mb_per_s * machine->dram.efficiency / HUNDRED_PERCENT;
    return (Dram){
        .sector_ticks = sector_ticks(machine, max_u64(achieved, 1)),
        .latency = machine->dram.link.latency,
        .least_latency = machine->sync_cycles,
        .full_spread = machine->dram.link.latency * machine->dram.spread / HUNDRED_PERCENT,
        .turnaround = machine->dram.turnaround,
        .read_delay = machine->dram.read_delay,
        .write_delay = machine->dram.write_delay,
    };
}

static uint64_t smooth(uint64_t mean, uint64_t latest) {
    return (mean * (SMOOTHING - 1) + latest) / SMOOTHING;
}

static uint64_t share_of(uint64_t ticks) {
    return ticks / (PERIOD_CYCLES * CYCLE_TICKS / WHOLE);
}

static void work_out_costs(Dram *dram) {
    uint64_t reads = share_of(dram->recent.reading), writes = share_of(dram->recent.writing);
    if (reads + writes > WHOLE) { // What is asked beyond the whole waits in the queue instead.
        reads = reads * WHOLE / (reads + writes);
        writes = WHOLE - reads;
    }
    uint64_t busy = reads + writes;
    // The wait in any queue grows as the load over what is left of the capacity. The quarter
    // keeps this one finite, since the wait at full load is the real queue's business.
    dram->congestion_delay =
        (dram->read_delay * reads + dram->write_delay * writes) / (WHOLE + WHOLE / 4 - busy);

    // A load that is alone costs exactly the latency in the machine's description.
    dram->spread = dram->full_spread * min_u64(busy, LIGHT_TRAFFIC) / LIGHT_TRAFFIC;

    // The bus idles while it turns between reading and writing. A controller gathers each kind
    // into batches, so the loss stops growing once a quarter of the traffic goes the other way.
    uint64_t mix = min_u64(4 * min_u64(reads, writes), WHOLE);
    dram->turnaround_ticks =
        dram->sector_ticks * (dram->turnaround * mix / WHOLE) / HUNDRED_PERCENT;
}

static void advance_to(Dram *dram, uint64_t cycle) {
    uint64_t period = cycle / PERIOD_CYCLES;
    if (period <= dram->period)
        return;
    do {
        dram->recent.reading = smooth(dram->recent.reading, dram->current.reading);
        dram->recent.writing = smooth(dram->recent.writing, dram->current.writing);
        dram->current = (DramDemand){0};
    } while (++dram->period < period && dram->recent.reading + dram->recent.writing > 0);
    dram->period = period;
    work_out_costs(dram);
}

static uint64_t transfer(Dram *dram, uint64_t issue, uint64_t arrival, unsigned sectors,
                         uint64_t *demand) {
    advance_to(dram, issue);
    // The cap, far above any real demand, keeps the arithmetic within 64 bits.
    *demand = min_u64(*demand + sectors * dram->sector_ticks, UINT64_C(1) << 48);
    return queue_pass(&dram->queue, arrival,
                      sectors * (dram->sector_ticks + dram->turnaround_ticks));
}

// Pages are scattered over channels, some near the SMs and some far. `latency` is the mean.
static uint64_t page_latency(const Dram *dram, uint64_t line) {
    uint64_t page = line / PAGE_LINES;
    uint64_t distance = (splitmix64(&page) >> 32) * (2 * dram->spread + 1) >> 32;
    return max_u64(dram->latency - dram->spread + distance, dram->least_latency);
}

uint64_t dram_read(Dram *dram, uint64_t issue, uint64_t arrival, unsigned sectors, uint64_t line) {
    uint64_t start = transfer(dram, issue, arrival, sectors, &dram->current.reading);
    return start + page_latency(dram, line) + dram->congestion_delay;
}

uint64_t dram_write(Dram *dram, uint64_t issue, uint64_t arrival, unsigned sectors) {
    return transfer(dram, issue, arrival, sectors, &dram->current.writing);
}
