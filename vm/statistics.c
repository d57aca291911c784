#include "vm/statistics.h"

#include "support/arith.h"

#include <string.h>

const char *const slot_use_names[SLOT_USE_COUNT] = {"issued", "memory",  "dependency", "unit",
                                                    "branch", "barrier", "empty"};

void counts_add(Counts *sum, const Counts *more) {
    uint64_t sums[sizeof(Counts) / sizeof(uint64_t)], terms[COUNT_OF(sums)];
    memcpy(sums, sum, sizeof sums);
    memcpy(terms, more, sizeof terms);
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        sums[i] += terms[i];
    memcpy(sum, sums, sizeof sums);
}

double machine_seconds(const Machine *machine, uint64_t cycles) {
    return (double)cycles / ((double)machine->clock_khz * 1000);
}

double launch_occupancy(const Machine *machine, const LaunchStatistics *launch) {
    uint64_t warps = divide_up(dim3_count(launch->launch->block), WARP_LANES);
    return (double)(launch->blocks_per_sm * warps) / (double)machine->sm.max_warps;
}

double lane_efficiency(const Counts *counts) {
    if (counts->warp_instructions == 0)
        return 1;
    return (double)counts->thread_instructions / ((double)counts->warp_instructions * WARP_LANES);
}
