#include "lib/summary.h"

#include "analysis/describe.h"
#include "lib/statistics.h"
#include "support/demangle.h"
#include "support/words.h"

#include <inttypes.h>
#include <string.h>

// With more launches than this, each kernel gets one row of a table.
enum { MAX_DETAILED_LAUNCHES = 3 };
enum { ROW_INDENT = 2, TITLE_COLUMNS = 14 };

static void add_name(Text *text, const char *name) {
    text_add_printable(text, name, strlen(name));
}

static void add_kernel_name(const Program *program, uint32_t kernel, Text *text) {
    const char *name = demangle(text->pool, program->functions.items[kernel].name);
    // Those of Thrust and CUB would fill the screen.
    text_add(text, words_fit(text->pool, name, strlen(name), 2 * TERMINAL_COLUMNS));
}

static void add_count(Text *text, uint64_t count, const char *one, const char *many) {
    text_printf(text, "%" PRIu64 " %s", count, count == 1 ? one : many);
}

// Three figures, in the largest unit that leaves at least 1.
static void add_scaled(Text *text, double value, double step, const char *const units[4]) {
    size_t unit = 0;
    for (; unit < 3 && value >= step; unit++)
        value /= step;
    text_printf(text, value < 999 ? "%.3g %s" : "%.0f %s", value, units[unit]);
}

static void add_bytes(uint64_t bytes, Text *text) {
    add_scaled(text, (double)bytes, 1024, (const char *[]){"bytes", "KiB", "MiB", "GiB"});
}

static void begin_row(Text *text, const char *title) {
    text_printf(text, "\n%*s%-*s", ROW_INDENT, "", TITLE_COLUMNS, title);
}

// Separates the items of a row, which ends in a space until it has one.
static void begin_item(Text *text) {
    if (text->bytes[text->length - 1] != ' ')
        text_add(text, ", ");
}

static void add_instructions(Text *text, const Counts *counts) {
    begin_row(text, "instructions");
    text_printf(text, "%" PRIu64 " issued, with ", counts->warp_instructions);
    text_add(text, words_share(text->pool, lane_efficiency(counts)));
    text_add(text, " of lanes active");
    if (counts->divergent_branches > 0) {
        begin_item(text);
        add_count(text, counts->divergent_branches, "divergent branch", "divergent branches");
    }
}

static void add_occupancy(Text *text, const Machine *machine, const LaunchStatistics *launch) {
    begin_row(text, "occupancy");
    text_add(text, words_share(text->pool, launch_occupancy(machine, launch)));
    text_add(text, ": ");
    add_count(text, launch->blocks_per_sm, "block fits an SM", "blocks fit an SM");
    const char *limit = launch->occupancy_limit;
    if (limit)
        text_printf(text, ", limited by %.*s", (int)strcspn(limit, ":"), limit);
    text_add(text, "; ");
    add_count(text, launch->registers, "register a thread", "registers a thread");
    uint64_t blocks = dim3_count(launch->launch->grid);
    if (blocks < machine->sms) {
        begin_row(text, "idle SMs");
        text_printf(text, "%" PRIu64 " of %" PRIu64 ", as the grid has only ",
                    machine->sms - blocks, machine->sms);
        add_count(text, blocks, "block", "blocks");
    }
}

static void add_traffic(Text *text, const Traffic *traffic, const char *one, const char *many) {
    if (traffic->requests == 0)
        return;
    begin_item(text);
    add_count(text, traffic->requests, one, many);
    double each = (double)traffic->sectors / (double)traffic->requests;
    text_printf(text, " of %.3g sector%s", each, each == 1 ? "" : "s");
}

static void add_accesses(Text *text, const Counts *counts) {
    if (counts->global_loads.requests || counts->global_stores.requests ||
        counts->global_atomics.requests) {
        begin_row(text, "global memory");
        add_traffic(text, &counts->global_loads, "load", "loads");
        add_traffic(text, &counts->global_stores, "store", "stores");
        add_traffic(text, &counts->global_atomics, "atomic", "atomics");
    }
    if (counts->local_loads.requests || counts->local_stores.requests) {
        begin_row(text, "stack");
        add_traffic(text, &counts->local_loads, "load", "loads");
        add_traffic(text, &counts->local_stores, "store", "stores");
    }
    if (counts->shared.requests > 0) {
        begin_row(text, "shared memory");
        add_count(text, counts->shared.requests, "access in ", "accesses in ");
        add_count(text, counts->shared.passes, "pass", "passes");
    }
}

static void add_cache(Text *text, const char *name, CacheCounts counts) {
    if (counts.hits + counts.misses == 0)
        return;
    begin_item(text);
    text_add(text,
             words_share(text->pool, (double)counts.hits / (double)(counts.hits + counts.misses)));
    text_printf(text, " of sectors hit in %s", name);
}

static void add_memory_levels(Text *text, const Counts *counts) {
    if (counts->l1.hits || counts->l1.misses || counts->l2.hits || counts->l2.misses) {
        begin_row(text, "caches");
        add_cache(text, "L1", counts->l1);
        add_cache(text, "L2", counts->l2);
    }
    static const char *const names[HOME_COUNT] = {
        [HOME_DRAM] = "DRAM", [HOME_HOST] = "host memory", [HOME_PEER] = "peer memory"};
    for (Home home = 0; home < HOME_COUNT; home++) {
        LinkCounts link = counts->links[home];
        if (link.read_bytes == 0 && link.write_bytes == 0)
            continue;
        begin_row(text, names[home]);
        add_bytes(link.read_bytes, text);
        text_add(text, " read, ");
        add_bytes(link.write_bytes, text);
        text_add(text, " written");
    }
}

static void add_slots(Text *text, const Counts *counts) {
    uint64_t total = 0;
    for (SlotUse use = 0; use < SLOT_USE_COUNT; use++)
        total += counts->slots[use];
    if (total > 0)
        begin_row(text, "issue slots");
    for (SlotUse use = 0; use < SLOT_USE_COUNT; use++) {
        if (counts->slots[use] == 0)
            continue;
        begin_item(text);
        text_add(text, words_share(text->pool, (double)counts->slots[use] / (double)total));
        text_printf(text, " %s", slot_use_names[use]);
    }
}

static void add_cycles(Text *text, uint64_t cycles, bool estimated) {
    add_count(text, cycles, "cycle", estimated ? "estimated cycles" : "cycles");
}

static void add_launch_details(const Run *run, size_t index, Text *text) {
    LaunchStatistics launch = run_launch_statistics(run, index);
    describe_launch(run->program, launch.launch, text);
    if (run->timed && run_launch_count(run) > 1) {
        text_add(text, ": ");
        add_cycles(text, launch.cycles, launch.estimated);
    }
    add_instructions(text, &launch.counts);
    if (!run->machine->serial.enabled)
        add_occupancy(text, run->machine, &launch);
    add_accesses(text, &launch.counts);
    if (run->timed && !run->machine->serial.enabled) {
        add_memory_levels(text, &launch.counts);
        add_slots(text, &launch.counts);
    }
    text_add_char(text, '\n');
}

static void add_kernel_table(const Run *run, Text *text) {
    typedef struct {
        uint64_t launches, cycles, instructions;
        bool estimated;
    } KernelRow;
    KernelRow *rows = NEW_ARRAY(text->pool, KernelRow, run->program->functions.count);
    for (size_t i = 0; i < run_launch_count(run); i++) {
        LaunchStatistics launch = run_launch_statistics(run, i);
        KernelRow *row = &rows[launch.launch->kernel];
        row->launches++;
        row->estimated |= launch.estimated;
        row->cycles += launch.cycles;
        row->instructions += launch.counts.warp_instructions;
    }
    text_printf(text, "launches%s  instructions  kernel\n", run->timed ? "        cycles" : "");
    for (uint32_t kernel = 0; kernel < run->program->functions.count; kernel++) {
        if (rows[kernel].launches == 0)
            continue;
        text_printf(text, "%8" PRIu64, rows[kernel].launches);
        if (run->timed)
            text_printf(text, " %13" PRIu64, rows[kernel].cycles);
        text_printf(text, " %13" PRIu64 "  ", rows[kernel].instructions);
        add_kernel_name(run->program, kernel, text);
        text_add(text, rows[kernel].estimated ? " (cycles estimated)" : "");
        text_add_char(text, '\n');
    }
}

static void add_total(const Run *run, Text *text) {
    Moment end = run_length(run);
    if (run->status != DEVICE_DONE)
        text_add(text, "stopped after ");
    if (run->timed) {
        add_cycles(text, end.cycle, run_is_estimated(run));
        text_add(text, " on ");
        add_name(text, run->machine->name);
        text_add(text, " (");
        add_scaled(text, machine_seconds(run->machine, end.cycle) * 1e9, 1000,
                   (const char *[]){"ns", "us", "ms", "s"});
        text_printf(text, " at %g MHz), ", (double)run->machine->clock_khz / 1000);
    }
    add_count(text, end.instructions, "warp instruction", "warp instructions");
    text_add(text, run->timed ? "\n" : ", not timed\n");
}

static void add_time(const Run *run, uint64_t cycles, Text *text) {
    add_scaled(text, machine_seconds(run->machine, cycles) * 1e9, 1000,
               (const char *[]){"ns", "us", "ms", "s"});
}

static void add_timeline(const Run *run, Text *text) {
    const EngineTimeline *timeline = run->timeline;
    add_time(run, timeline->end, text);
    text_add(text, " with the host's calls and copies");
    for (Engine engine = ENGINE_TO_DEVICE; engine < ENGINE_COUNT; engine++) {
        if (engine == ENGINE_SMS || timeline->bytes[engine] == 0)
            continue;
        text_add(text, "; ");
        add_bytes(timeline->bytes[engine], text);
        text_add(text, engine == ENGINE_TO_HOST ? " to the host in " : " to the GPU in ");
        add_time(run, timeline->busy[engine], text);
    }
    text_add_char(text, '\n');
}

static bool repeats_kernel(const Run *run, size_t launches) {
    for (size_t i = 0; i < launches; i++)
        for (size_t k = 0; k < i; k++)
            if (run_launch_statistics(run, i).launch->kernel ==
                run_launch_statistics(run, k).launch->kernel)
                return true;
    return false;
}

void summary_write(const Run *run, Text *text) {
    // After a fault or a limit, the report of it is what matters.
    size_t launches = run->status == DEVICE_DONE ? run_launch_count(run) : 0;
    if (launches > MAX_DETAILED_LAUNCHES || (run->launches && repeats_kernel(run, launches)))
        add_kernel_table(run, text);
    else
        for (size_t i = 0; i < launches; i++)
            add_launch_details(run, i, text);
    add_total(run, text);
    if (run->timeline && run->timeline->end > 0 && run->timed && run->status == DEVICE_DONE)
        add_timeline(run, text);
    int32_t code;
    if (run->script && run_exit_code(run, &code))
        text_printf(text, "exit code %" PRId32 "\n", code);
    size_t found = run->findings.count + (run->checker ? run->misuses : 0);
    if (found > 0)
        text_printf(text, "checked: %zu finding%s\n", found, plural(found));
    else if (run->checker || (run->kept && run->kept->was_checked))
        text_add(text, "checked: no findings\n");
}

static void add_html(Text *html, const char *start, const char *end) {
    for (const char *at = start; at < end; at++)
        if (*at == '<' || *at == '&')
            text_printf(html, "&#%d;", *at);
        else
            text_add_char(html, *at);
}

static void add_cell(Text *html, const char *tag, int columns, const char *start, const char *end) {
    text_printf(html, "<%s colspan=\"%d\" style=\"text-align: left\">", tag, columns);
    add_html(html, start, end);
    text_printf(html, "</%s>", tag);
}

void summary_write_html(const Run *run, Text *html) {
    Text text = {.pool = html->pool};
    summary_write(run, &text);
    text_add(html, "<table>\n");
    for (const char *line = text.bytes, *end; (end = strchr(line, '\n')); line = end + 1) {
        text_add(html, "<tr>");
        if (strspn(line, " ") == ROW_INDENT) {
            add_cell(html, "td", 1, line + ROW_INDENT, line + ROW_INDENT + TITLE_COLUMNS);
            add_cell(html, "td", 1, line + ROW_INDENT + TITLE_COLUMNS, end);
        } else {
            add_cell(html, "th", 2, line, end);
        }
        text_add(html, "</tr>\n");
    }
    text_add(html, "</table>\n");
    pool_free(text.bytes);
}

void summary_progress(const Run *run, Text *text) {
    size_t begun = run_launch_count(run), planned = 0;
    VEC_FOR_EACH (step, &run->program->steps)
        planned += step->kind == STEP_LAUNCH;
    if (run->launches)
        text_printf(text, "launch %zu%s", begun, begun > 0 ? ", " : "");
    else if (planned != 1 || begun == 0)
        text_printf(text, "launch %zu of %zu%s", begun, planned, begun > 0 ? ", " : "");
    if (begun > 0)
        describe_launch(run->program, run_launch_statistics(run, begun - 1).launch, text);
    Moment now = device_now(run->device);
    if (run->timed)
        text_printf(text, " at cycle %" PRIu64 ",", now.cycle);
    text_printf(text, " after %" PRIu64 " warp instructions", now.instructions);
}
