// A machine and its figures, laid out for a person to read.
#include "tools/machine/show.h"
#include "support/words.h"
#include "vm/machines/figures.h"

#include <string.h>

// "270,336".
static const char *grouped(Pool *pool, double value) {
    const char *digits = pool_printf(pool, "%.0f", value);
    Text text = {.pool = pool};
    for (size_t left = strlen(digits); left > 0; left--) {
        text_add_char(&text, *digits++);
        if (left > 1 && left % 3 == 1)
            text_add_char(&text, ',');
    }
    return text_string(&text);
}

// Three digits, or more if that is what the whole part has.
static const char *rounded(Pool *pool, double value) {
    return value >= 100 ? grouped(pool, value) : pool_printf(pool, "%.3g", value);
}

static const char *counted(Pool *pool, uint64_t count, const char *noun) {
    return pool_printf(pool, "%s %s%s", grouped(pool, (double)count), noun, plural(count));
}

static const char *size_text(Pool *pool, uint64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        size /= 1024;
    return pool_printf(pool, "%.4g %s", size, units[unit]);
}

static void show_residents(const Machine *machine, const Figures *figures, Text *out) {
    const struct {
        const char *title;
        uint64_t total;
        bool is_bytes;
    } rows[] = {
        {"schedulers", figures->schedulers, false},
        {"resident blocks", machine->sms * machine->sm.max_blocks, false},
        {"resident warps", figures->warps, false},
        {"resident threads", figures->threads, false},
        {"registers", figures->register_bytes, true},
        {"shared memory", machine->sms * machine->sm.shared_bytes, true},
    };
    Pool *pool = out->pool;
    text_printf(out, "\n%-18s %10s %12s\n", "", "an SM", "in all");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        uint64_t total = rows[i].total, each = total / machine->sms;
        text_printf(out, "%-18s %10s %12s\n", rows[i].title,
                    rows[i].is_bytes ? size_text(pool, each) : grouped(pool, (double)each),
                    rows[i].is_bytes ? size_text(pool, total) : grouped(pool, (double)total));
    }
}

static const char *unit_title(Pool *pool, const UnitFigures *unit) {
    return pool_printf(pool, "%s%s", unit->is_tensor ? "tensor " : "", unit->name);
}

static void show_units(const Machine *machine, const Figures *figures, Text *out) {
    Pool *pool = out->pool;
    text_printf(out, "\n%-16s %12s %12s %8s %10s\n", "Unit", "lanes an SM", "in all", "latency",
                "peak");
    for (size_t i = 0; i < figures->unit_count; i++) {
        const UnitFigures *unit = &figures->units[i];
        uint64_t each = unit->lanes / machine->sms;
        text_printf(out, "%-16s %12s %12s %8s %10s %s\n", unit_title(pool, unit),
                    grouped(pool, (double)each), grouped(pool, (double)unit->lanes),
                    grouped(pool, (double)unit->latency),
                    rounded(pool, unit->operations_per_second / 1e12),
                    unit->multiplies_and_adds ? "TFLOP/s" : "TOP/s");
    }
    text_printf(out, "A multiply-add is two operations.%s\n",
                machine->tensor.fma_per_cycle > 0 ? " A tensor lane is one multiply-add a cycle."
                                                  : "");
}

static void show_levels(const Machine *machine, const Figures *figures, Text *out) {
    Pool *pool = out->pool;
    text_printf(out, "\n%-16s %12s %8s %7s %12s %16s\n", "Memory", "in all", "latency", "ns",
                "peak GB/s", "bytes in flight");
    for (size_t i = 0; i < figures->level_count; i++) {
        const LevelFigures *level = &figures->levels[i];
        text_printf(out, "%-16s %12s %8s %7s %12s %16s\n", level->title,
                    level->bytes > 0 ? size_text(pool, level->bytes) : "-",
                    grouped(pool, (double)level->latency),
                    rounded(pool, 1e6 * (double)level->latency / (double)machine->clock_khz),
                    rounded(pool, level->bytes_per_second / 1e9),
                    grouped(pool, level->bytes_in_flight));
    }
    text_add(out, "Bytes in flight are what it takes to fill the pipe: bandwidth times latency.\n");
    if (machine->carveouts.count > 0)
        text_add(out, "Shared memory is taken out of L1.\n");
}

static void show_balance(const Figures *figures, Text *out) {
    text_printf(
        out, "\nOperations per number to keep a unit busy, by where the number is from\n%12s", "");
    for (size_t i = 0; i < figures->level_count; i++)
        text_printf(out, " %8s", figures->levels[i].title);
    for (const UnitFigures *unit = figures->units; unit < figures->units + figures->unit_count;
         unit++) {
        text_printf(out, "\n%-12s", unit_title(out->pool, unit));
        for (size_t i = 0; i < figures->level_count; i++) {
            double operations = operations_per_number(unit, &figures->levels[i]);
            size_t width = strlen(figures->levels[i].title);
            text_printf(out, " %*s", width > 8 ? (int)width : 8,
                        operations >= 10 ? grouped(out->pool, operations)
                                         : pool_printf(out->pool, "%.2g", operations));
        }
    }
    text_add_char(out, '\n');
}

static const char *serial_rules(Pool *pool, const Machine *machine) {
    return pool_printf(pool,
                       "Nothing overlaps. For each active lane in turn, an instruction takes %s to "
                       "fetch, and then %s if it is a load and %s if not.",
                       counted(pool, machine->serial.fetch, "cycle"),
                       counted(pool, machine->serial.load, "cycle"),
                       counted(pool, machine->serial.other, "cycle"));
}

void machine_show(const Machine *machine, Text *out) {
    Pool *pool = out->pool;
    Figures figures = machine_figures(machine);
    text_printf(out, "%s%s%s\n", machine->name, machine->description[0] ? ": " : "",
                machine->description);
    text_printf(out, "%s at %.10g MHz.", counted(pool, machine->sms, "SM"),
                (double)machine->clock_khz / 1000);
    if (machine->launch_cycles > 0)
        text_printf(
            out, " A launch costs %s (%s microseconds).",
            counted(pool, machine->launch_cycles, "cycle"),
            rounded(pool, 1e3 * (double)machine->launch_cycles / (double)machine->clock_khz));
    text_add_char(out, '\n');
    if (machine->assumed[0])
        words_wrap(out, pool_printf(pool, "Assumed: %s.", machine->assumed), 0, TERMINAL_COLUMNS);
    show_residents(machine, &figures, out);
    if (machine->serial.enabled) {
        text_add_char(out, '\n');
        words_wrap(out, serial_rules(pool, machine), 0, TERMINAL_COLUMNS);
        return;
    }
    show_units(machine, &figures, out);
    show_levels(machine, &figures, out);
    show_balance(&figures, out);
}

static void show_allowance(const char *title, uint64_t blocks, Text *out) {
    text_printf(out, "  %-15s %s\n", title,
                blocks == UINT32_MAX ? "any number" : grouped(out->pool, (double)blocks));
}

void machine_show_block(const Machine *machine, const BlockQuery *block, Text *out) {
    Pool *pool = out->pool;
    const Occupancy *fit = &block->fit;
    text_printf(out, "%s: %s per SM, for %s with %s each and %s of shared memory\n", machine->name,
                counted(pool, fit->blocks_per_sm, "block"), counted(pool, block->threads, "thread"),
                counted(pool, block->registers, "register"),
                counted(pool, block->shared_bytes, "byte"));
    text_printf(out, "%s %s\n", fit->blocks_per_sm > 0 ? "Limited by" : "It is refused because of",
                fit->limit);
    if (fit->blocks_per_sm > 0)
        text_printf(out, "Occupancy %.0f%%: %s of %s\n", 100 * block->occupancy,
                    grouped(pool, (double)block->warps_per_sm),
                    counted(pool, machine->sm.max_warps, "warp"));
    if (fit->blocks_per_sm > 0 && machine->carveouts.count > 0)
        text_printf(out, "L1 keeps %s\n", size_text(pool, fit->l1_bytes));
    text_add(out, "\nBlocks that each limit allows by itself\n");
    show_allowance("warps", fit->by_warps, out);
    show_allowance("blocks", machine->sm.max_blocks, out);
    show_allowance("registers", fit->by_registers, out);
    show_allowance("shared memory", fit->by_shared, out);
}
