#include "tools/grader/judge/speed.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const char *key, *title;
    const char *advice; // For the ways in which a scheduler can spend a cycle.
} FigureRow;

static const FigureRow rows[] = {
    {"cycles", "cycles", NULL},
    {"slots.issued", "instructions issued", "issuing instructions: do less work in each thread"},
    {"slots.memory", "stalls: memory",
     "waiting for memory: touch fewer sectors, or start loads before they are needed"},
    {"slots.dependency", "stalls: dependency",
     "waiting for results: shorten chains of dependent instructions, or interleave them"},
    {"slots.unit", "stalls: busy unit",
     "waiting for a busy unit: look for divisions, f64, bank conflicts and scattered accesses"},
    {"slots.branch", "stalls: branch", "waiting after branches: unroll loops, or use guards"},
    {"slots.barrier", "stalls: barrier", "waiting at barriers: use fewer, or balance the warps"},
    {"divergent_branches", "divergent branches", NULL},
    {"registers", "registers", NULL},
    {"global.load_sectors", "sectors loaded", NULL},
    {"global.store_sectors", "sectors stored", NULL},
    {"local.load_requests", "stack loads", NULL},
    {"shared.passes", "shared memory passes", NULL},
};

bool speed_shows(const char *key) {
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (strcmp(rows[i].key, key) == 0)
            return true;
    return false;
}

// Dividing makes 120 cycles against 100 the very double that "1.2" is read as.
double speed_ratio(const Speed *speed, uint64_t cycles) {
    return (double)cycles / (double)speed->cycles;
}

Points speed_score(const Speed *speed, uint64_t cycles) {
    if (speed->points == 0 || cycles == 0 || speed_ratio(speed, cycles) <= speed->full)
        return speed->points;
    double ratio = speed_ratio(speed, cycles);
    if (ratio >= speed->zero)
        return 0;
    return points_from(points_value(speed->points) * (speed->zero - ratio) /
                       (speed->zero - speed->full));
}

void speed_summarize(const Speed *speed, uint64_t cycles, Text *message) {
    text_printf(message,
                "%" PRIu64 " cycles is %.2f times the reference's %" PRIu64
                ", which earns %s of %s speed points (all up to %g times, none from %g).\n",
                cycles, speed_ratio(speed, cycles), speed->cycles,
                points_short(message->pool, speed_score(speed, cycles)),
                points_short(message->pool, speed->points), speed->full, speed->zero);
}

void speed_explain(const Speed *speed, const StatisticList *statistics, Text *message) {
    const FigureRow *worst = NULL;
    uint64_t worst_excess = 0;
    bool has_reference = speed->statistics.count > 0;
    text_printf(message, "%34s%s\n", "yours", has_reference ? "   reference" : "");
    for (const FigureRow *row = rows; row < rows + COUNT_OF(rows); row++) {
        const Statistic *reference = statistic_find(&speed->statistics, row->key);
        uint64_t own = statistic_find(statistics, row->key)->count;
        uint64_t other = reference ? reference->count : 0;
        if (own == 0 && other == 0)
            continue;
        text_printf(message, "%-22s%12" PRIu64, row->title, own);
        if (reference)
            text_printf(message, "%12" PRIu64, other);
        text_add_char(message, '\n');
        if (row->advice && own > other + worst_excess) {
            worst = row;
            worst_excess = own - other;
        }
    }
    if (worst)
        text_printf(message, "Most of the %stime goes on %s.\n", has_reference ? "extra " : "",
                    worst->advice);
}
