// What a launch counted.
#ifndef VM_STATISTICS_H
#define VM_STATISTICS_H

#include "isa/program.h"
#include "vm/machine/machine.h"

// What a scheduler did with a cycle.
typedef enum {
    SLOT_USE_ISSUED,
    SLOT_USE_MEMORY,
    SLOT_USE_DEPENDENCY,
    SLOT_USE_UNIT,
    SLOT_USE_BRANCH,
    SLOT_USE_BARRIER,
    SLOT_USE_EMPTY,
    SLOT_USE_COUNT
} SlotUse;

extern const char *const slot_use_names[SLOT_USE_COUNT];

typedef struct {
    uint64_t requests, lanes, bytes, sectors;
} Traffic;

typedef struct {
    uint64_t hits, misses;
} CacheCounts;

typedef struct {
    uint64_t read_bytes, write_bytes;
} LinkCounts;

// Only sums, so that the counts of several SMs add up member by member.
typedef struct {
    uint64_t warp_instructions, thread_instructions, divergent_branches, flops;
    Traffic global_loads, global_stores, global_atomics;
    Traffic local_loads, local_stores; // An atomic on the stack counts as a store.
    struct {
        uint64_t requests, passes, bytes;
    } shared;
    // These need the timing model.
    CacheCounts l1, l2;
    uint64_t l2_bytes;            // Moved between the SMs and L2, either way.
    LinkCounts links[HOME_COUNT]; // DRAM, PCIe and NVLink.
    uint64_t slots[SLOT_USE_COUNT];
} Counts;

void counts_add(Counts *sum, const Counts *more);

typedef struct {
    const Launch *launch;
    uint64_t first_cycle, cycles;
    uint32_t registers;
    uint64_t shared_bytes;
    uint32_t blocks_per_sm;
    const char *occupancy_limit;
    Counts counts;
} LaunchStatistics;

double machine_seconds(const Machine *machine, uint64_t cycles);
// The share of an SM's places for warps that the launch can fill.
double launch_occupancy(const Machine *machine, const LaunchStatistics *launch);
// The share of lanes that were active when instructions issued.
double lane_efficiency(const Counts *counts);

#endif
