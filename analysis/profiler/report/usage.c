#include "analysis/profiler/report/usage.h"

#include "support/arith.h"
#include "vm/machines/figures.h"

#include <string.h>

uint64_t section_level_bytes(const Profile *profile, const Section *section, const char *level) {
    const Counts *counts = &section->statistics.counts;
    if (strcmp(level, "shared") == 0)
        return counts->shared.passes * 4 * profile->machine.shared.banks;
    if (strcmp(level, "l1") == 0)
        return (section->total.global_sectors + section->total.local_sectors) * SECTOR_BYTES;
    if (strcmp(level, "l2") == 0)
        return counts->l2_bytes;
    if (strcmp(level, "dram") == 0)
        return counts->links[HOME_DRAM].read_bytes + counts->links[HOME_DRAM].write_bytes;
    // A link carries both ways at once, so only the busier way counts.
    LinkCounts link = counts->links[strcmp(level, "host") == 0 ? HOME_HOST : HOME_PEER];
    return max_u64(link.read_bytes, link.write_bytes);
}

static void add_usage(Pool *pool, UsageList *list, Usage usage) {
    if (usage.share <= 0)
        return;
    VEC_PUSH(pool, list, usage);
    for (Usage *at = VEC_LAST(list); at > list->items && at[-1].share < usage.share; at--) {
        at[0] = at[-1];
        at[-1] = usage;
    }
}

static uint64_t unit_cycles(const Section *section, Unit unit) {
    uint64_t busy = 0;
    VEC_FOR_EACH (each, &section->instructions)
        busy += each->unit == unit ? each->cost.unit_cycles : 0;
    return busy;
}

// A share is over 1 if the part still had work to do when the section ended.
static UsageList list_usage(Pool *pool, const Profile *profile, const Section *section) {
    const Machine *machine = &profile->machine;
    uint64_t cycles = max_u64(section->statistics.cycles, 1);
    UsageList list = {0};
    if (machine->serial.enabled || !profile->timed)
        return list;
    uint64_t slots = cycles * machine->sms * machine->sm.schedulers;
    add_usage(pool, &list,
              (Usage){"instruction issue", false, ratio(section->total.warp_instructions, slots)});
    for (Unit unit = 0; unit < UNIT_COUNT; unit++)
        add_usage(pool, &list,
                  (Usage){pool_printf(pool, "the %s unit", unit_names[unit]), false,
                          ratio(unit_cycles(section, unit),
                                unit == UNIT_MEMORY ? cycles * machine->sms : slots)});
    Figures figures = machine_figures(machine);
    for (const LevelFigures *level = figures.levels; level < figures.levels + figures.level_count;
         level++) {
        // What passes through these two is the memory unit's work.
        if (strcmp(level->name, "shared") == 0 || strcmp(level->name, "l1") == 0)
            continue;
        double most = level->bytes_per_second * machine_seconds(machine, cycles);
        double moved = (double)section_level_bytes(profile, section, level->name);
        add_usage(pool, &list, (Usage){level->title, true, moved / most});
    }
    return list;
}

static double overrun(const UsageList *list) {
    return list->count > 0 && list->items[0].share > 1 ? list->items[0].share : 1;
}

UsageList section_usage(Pool *pool, const Profile *profile, const Section *section) {
    UsageList list = list_usage(pool, profile, section);
    double factor = overrun(&list);
    VEC_FOR_EACH (usage, &list)
        usage->share /= factor;
    return list;
}

double section_work_seconds(Pool *pool, const Profile *profile, const Section *section) {
    UsageList list = list_usage(pool, profile, section);
    uint64_t cycles = max_u64(section->statistics.cycles, profile->timed);
    return machine_seconds(&profile->machine, cycles) * overrun(&list);
}
