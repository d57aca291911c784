// DRAM: one queue for reads and writes, and a latency that grows with recent traffic.
#ifndef VM_TIMING_DRAM_H
#define VM_TIMING_DRAM_H

#include "vm/timing/bandwidth.h"

// Time for which DRAM was asked to be busy, in ticks.
typedef struct {
    uint64_t reading, writing;
} DramDemand;

typedef struct {
    Queue queue;
    uint64_t sector_ticks, latency, least_latency;
    uint64_t turnaround, full_spread, read_delay, write_delay;

    uint64_t period;    // The one in which the latest request issued.
    DramDemand current; // In that period.
    DramDemand recent;  // A running mean of the periods before it.
    uint64_t turnaround_ticks, spread, congestion_delay; // What follows from `recent`.
} Dram;

Dram dram_new(const Machine *machine);

// Both are for a request that issued in cycle `issue` and reaches DRAM's queue at `arrival`.
// A read gives the cycle in which its sectors can be used, and a write the one in which it begins.
uint64_t dram_read(Dram *dram, uint64_t issue, uint64_t arrival, unsigned sectors, uint64_t line);
uint64_t dram_write(Dram *dram, uint64_t issue, uint64_t arrival, unsigned sectors);

#endif
