#include "lib/statistics.h"

#include "support/arith.h"
#include "vm/inspect.h"

#include <assert.h>
#include <string.h>

// The key is `prefix` and then `name`.
static Statistic *add(StatisticList *list, const char *prefix, const char *name, uint64_t count) {
    assert(list->count < COUNT_OF(list->items));
    Statistic *statistic = &list->items[list->count++];
    *statistic = (Statistic){.count = count, .value = (double)count};
    assert(strlen(prefix) + strlen(name) < sizeof statistic->key);
    stpcpy(stpcpy(statistic->key, prefix), name);
    return statistic;
}

static void add_real(StatisticList *list, const char *key, double value) {
    Statistic *statistic = add(list, "", key, 0);
    statistic->is_real = true;
    statistic->value = value;
}

static void add_traffic(StatisticList *list, const char *prefix, const Traffic *traffic) {
    add(list, prefix, "requests", traffic->requests);
    add(list, prefix, "lanes", traffic->lanes);
    add(list, prefix, "bytes", traffic->bytes);
    add(list, prefix, "sectors", traffic->sectors);
}

static void add_timed_counts(StatisticList *list, const Counts *counts) {
    static const char *const links[HOME_COUNT] = {
        [HOME_DRAM] = "dram.", [HOME_HOST] = "host.", [HOME_PEER] = "peer."};
    add(list, "l1.", "hits", counts->l1.hits);
    add(list, "l1.", "misses", counts->l1.misses);
    add(list, "l2.", "hits", counts->l2.hits);
    add(list, "l2.", "misses", counts->l2.misses);
    add(list, "l2.", "bytes", counts->l2_bytes);
    for (Home home = 0; home < HOME_COUNT; home++) {
        add(list, links[home], "read_bytes", counts->links[home].read_bytes);
        add(list, links[home], "write_bytes", counts->links[home].write_bytes);
    }
    for (SlotUse use = 0; use < SLOT_USE_COUNT; use++)
        add(list, "slots.", slot_use_names[use], counts->slots[use]);
}

// The figures of one launch, or of several together.
typedef struct {
    LaunchStatistics launch;
    double occupancy, seconds;
} Figures;

static void list_figures(const Figures *figures, bool timed, bool estimates, StatisticList *list) {
    const LaunchStatistics *launch = &figures->launch;
    const Counts *counts = &launch->counts;
    list->count = 0;
    if (timed) {
        add(list, "", "cycles", launch->cycles);
        add_real(list, "seconds", figures->seconds);
    }
    if (estimates)
        add(list, "", "estimated", launch->estimated)->is_flag = true;
    add(list, "", "warp_instructions", counts->warp_instructions);
    add(list, "", "thread_instructions", counts->thread_instructions);
    add_real(list, "simt_efficiency", lane_efficiency(counts));
    add(list, "", "divergent_branches", counts->divergent_branches);
    add(list, "", "flops", counts->flops);
    add(list, "", "registers", launch->registers);
    add(list, "", "shared_bytes", launch->shared_bytes);
    add(list, "", "blocks_per_sm", launch->blocks_per_sm);
    add_real(list, "occupancy", figures->occupancy);
    add_traffic(list, "global.load_", &counts->global_loads);
    add_traffic(list, "global.store_", &counts->global_stores);
    add_traffic(list, "global.atomic_", &counts->global_atomics);
    add_traffic(list, "local.load_", &counts->local_loads);
    add_traffic(list, "local.store_", &counts->local_stores);
    add(list, "shared.", "requests", counts->shared.requests);
    add(list, "shared.", "passes", counts->shared.passes);
    if (timed)
        add_timed_counts(list, counts);
}

static Figures launch_figures(const Run *run, size_t index) {
    LaunchStatistics launch = run_launch_statistics(run, index);
    return (Figures){launch, launch_occupancy(run->machine, &launch),
                     machine_seconds(run->machine, launch.cycles)};
}

static Figures whole_run_figures(const Run *run) {
    size_t count = run_launch_count(run);
    Figures sum = count > 0 ? launch_figures(run, 0) : (Figures){0};
    for (size_t i = 1; i < count; i++) {
        Figures next = launch_figures(run, i);
        counts_add(&sum.launch.counts, &next.launch.counts);
        sum.launch.estimated |= next.launch.estimated;
        sum.launch.registers = max_u64(sum.launch.registers, next.launch.registers);
        sum.launch.shared_bytes = max_u64(sum.launch.shared_bytes, next.launch.shared_bytes);
        sum.launch.blocks_per_sm = min_u64(sum.launch.blocks_per_sm, next.launch.blocks_per_sm);
        if (next.occupancy < sum.occupancy)
            sum.occupancy = next.occupancy;
    }
    sum.launch.cycles = run_length(run).cycle;
    sum.seconds = machine_seconds(run->machine, sum.launch.cycles);
    return sum;
}

void run_statistics(const Run *run, size_t launch, StatisticList *list) {
    Figures figures = launch == WHOLE_RUN ? whole_run_figures(run) : launch_figures(run, launch);
    bool estimates =
        run->kept ? run->kept->estimates : device_settled_options(run->device)->estimate;
    list_figures(&figures, run->timed, estimates, list);
}

bool run_is_estimated(const Run *run) {
    return whole_run_figures(run).launch.estimated;
}

bool statistic_check_key(const char *key, Span span, Diagnostics *diagnostics) {
    StatisticList list;
    list_figures(&(Figures){0}, true, false, &list);
    if (statistic_find(&list, key))
        return true;
    Suggestion near = {.word = key};
    for (size_t i = 0; i < list.count; i++)
        suggestion_offer(&near, list.items[i].key);
    diag_error(diagnostics, span, "there is no statistic named '%s'", key);
    diag_suggest(diagnostics, &near);
    return false;
}

const Statistic *statistic_find(const StatisticList *list, const char *key) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].key, key) == 0)
            return &list->items[i];
    return NULL;
}
