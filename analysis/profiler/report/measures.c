#include "analysis/profiler/report/measures.h"

#include "analysis/profiler/report/usage.h"
#include "support/arith.h"
#include "support/words.h"

#define ABSENT (-1.0)

static double quotient(double amount, double count) {
    return amount > 0 && count > 0 ? amount / count : ABSENT;
}

static double hit_rate(CacheCounts counts) {
    return counts.hits + counts.misses > 0 ? ratio(counts.hits, counts.hits + counts.misses)
                                           : ABSENT;
}

MeasureList profile_measures(Pool *pool, const Profile *profile) {
    Section whole = profile_whole(pool, profile);
    const Cost *total = &whole.total;
    const Counts *counts = &whole.statistics.counts;
    bool is_gpu = !profile->machine.serial.enabled;
    uint64_t cycles = whole.statistics.cycles, registers = 0;
    double occupancy = ABSENT;
    VEC_FOR_EACH (launch, &profile->launches) {
        double its = launch_occupancy(&profile->machine, &launch->statistics);
        occupancy = occupancy < 0 || its < occupancy ? its : occupancy;
        registers = max_u64(registers, launch->statistics.registers);
    }
    double nanoseconds = 1e9 * section_work_seconds(pool, profile, &whole);
    double dram_bytes = (double)section_level_bytes(profile, &whole, "dram");
    const Measure measures[] = {
        {"cycles", "cycles", false, profile->timed ? (double)cycles : ABSENT},
        {"warp instructions", "instructions", false, (double)counts->warp_instructions},
        {"lanes active", "lanes", true, lane_efficiency(counts)},
        {"divergent branches", NULL, false, (double)total->divergent_branches},
        {"registers a thread", NULL, false, (double)registers},
        {"occupancy", "occupancy", true, is_gpu ? occupancy : ABSENT},
        {"global requests", NULL, false, (double)total->global_requests},
        {"sectors a request", "sectors/req", false,
         quotient((double)total->global_sectors, (double)total->global_requests)},
        {"shared requests", NULL, false, (double)total->shared_requests},
        {"passes a request", "passes/req", false,
         quotient((double)total->shared_passes, (double)total->shared_requests)},
        {"stack requests", NULL, false, (double)total->local_requests},
        {"L1 hits", NULL, true, hit_rate(counts->l1)},
        {"L2 hits", NULL, true, hit_rate(counts->l2)},
        {"DRAM bytes", NULL, false, profile->timed && is_gpu ? dram_bytes : ABSENT},
        {"DRAM GB/s", "DRAM GB/s", false, quotient(dram_bytes, nanoseconds)},
        {"GFLOP/s", "GFLOP/s", false, quotient((double)total->flops, nanoseconds)},
        {"microseconds", NULL, false,
         profile->timed ? 1e6 * machine_seconds(&profile->machine, cycles) : ABSENT},
    };
    MeasureList list = {0};
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        VEC_PUSH(pool, &list, measures[i]);
    for (WarpActivity reason = 0; reason < STALL_COUNT; reason++)
        VEC_PUSH(pool, &list,
                 (Measure){pool_printf(pool, "%s stalls", activity_names[reason]), NULL, false,
                           profile->timed ? (double)total->waits[reason] : ABSENT});
    return list;
}

const char *measure_words(Pool *pool, const Measure *measure) {
    if (measure->value < 0)
        return "";
    return measure->is_share ? words_share(pool, measure->value)
                             : words_figure(pool, measure->value);
}
