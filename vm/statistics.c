#include "vm/statistics.h"

#include "support/arith.h"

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
