#include "analysis/profiler/report/terminal.h"

#include "analysis/profiler/report/explain.h"
#include "analysis/profiler/report/measures.h"
#include "support/table.h"
#include "support/words.h"

#include <inttypes.h>
#include <string.h>

enum { SOURCE_COLUMNS = 100, SIDE_COLUMNS = 34, PROSE_COLUMNS = 96 };
enum { CONTEXT_LINES = 3, COMPARED_LINES = 5 };

static const char *count_cell(Pool *pool, uint64_t count) {
    return count > 0 ? words_count(pool, count) : "";
}

static const char *mean_cell(Pool *pool, uint64_t amount, uint64_t count) {
    return count > 0 ? words_figure(pool, ratio(amount, count)) : "";
}

static void add_headings(Table *table) {
    table_add(table, "line");
    table_add(table, "issued");
    table_add(table, "lanes");
    table_add(table, "stalls");
    for (WarpActivity reason = 0; reason < STALL_COUNT; reason++)
        table_add(table, activity_names[reason]);
    table_add(table, "sectors");
    table_add(table, "passes");
    table_add(table, "source");
}

static void add_row(Table *table, const char *label, const Cost *cost, uint64_t all_stalls,
                    const char *source) {
    Pool *pool = table->pool;
    uint64_t stalls = cost_stalls(cost);
    table_add(table, label);
    table_add(table, count_cell(pool, cost->warp_instructions));
    table_add(table, mean_cell(pool, cost->thread_instructions, cost->warp_instructions));
    table_add(table, stalls > 0 ? words_share(pool, ratio(stalls, all_stalls)) : "");
    for (WarpActivity reason = 0; reason < STALL_COUNT; reason++)
        table_add(table, count_cell(pool, cost->waits[reason]));
    table_add(table, mean_cell(pool, cost->global_sectors + cost->local_sectors,
                               cost->global_requests + cost->local_requests));
    table_add(table, mean_cell(pool, cost->shared_passes, cost->shared_requests));
    table_add(table, source);
}

// A line's number, or for an instruction that has no line, its own.
static const char *label_of(Pool *pool, const LineCost *line, LineKind kind) {
    if (line->file)
        return words_count(pool, line->line);
    return kind == BY_ASSEMBLY ? pool_printf(pool, "#%u", line->instruction) : "";
}

static void write_listing(Pool *pool, const Profile *profile, const Section *section, LineKind kind,
                          size_t most_lines, Text *text) {
    const Program *program = profile->program;
    LineList ran = lines_of(pool, program, section, kind);
    if (ran.count == 0)
        return;
    LineList kept = lines_keep_dearest(pool, &ran, most_lines);
    LineList rows =
        lines_with_context(pool, program, &kept, kept.count < ran.count ? 0 : CONTEXT_LINES);
    uint64_t stalls = cost_stalls(&section->total);
    Table table = {.pool = pool, .alignment = "rrrrrrrrrrrl"};
    add_headings(&table);
    const Cost nothing = {0};
    VEC_FOR_EACH (row, &rows) {
        bool starts_file = row == rows.items || row[-1].file != row->file;
        if (starts_file && row->file)
            add_row(
                &table, "", &nothing, 0,
                pool_printf(pool, "== %s", words_printable(pool, line_file_name(program, row))));
        else if (row->file && row[-1].line + 1 != row->line)
            add_row(&table, ":", &nothing, 0, "");
        add_row(&table, label_of(pool, row, kind), &row->cost, stalls,
                line_text(pool, program, row, kind, SOURCE_COLUMNS));
    }
    add_row(&table, "all", &section->total, stalls,
            kept.count < ran.count
                ? pool_printf(pool, "(shown: the dearest %zu of %zu lines; --lines N shows more)",
                              kept.count, ran.count)
                : "");
    table_write(&table, text);
    text_add_char(text, '\n');
}

static void write_limits(Pool *pool, const Profile *profile, const Section *section, Text *text) {
    SentenceList sentences = section_limits(pool, profile, section);
    VEC_FOR_EACH (sentence, &sentences) {
        text_add(text, "- ");
        words_wrap(text, sentence->text, strlen("- "), PROSE_COLUMNS);
    }
}

void terminal_write_profile(const Profile *profile, size_t most_lines, Text *text) {
    VEC_FOR_EACH (section, &profile->sections) {
        Pool *pool = pool_new(text->pool);
        text_printf(text, "profile of %s", section_title(pool, profile, section));
        if (profile->timed)
            text_printf(text, ": %s",
                        words_plural(pool, section->statistics.cycles,
                                     section->statistics.estimated ? "estimated cycle" : "cycle"));
        text_add(text, "\n\n");
        if (lines_written(profile->program, section) == BY_ASSEMBLY) // Not a translation of PTX.
            write_listing(pool, profile, section, BY_ASSEMBLY, most_lines, text);
        write_listing(pool, profile, section, BY_ORIGIN, most_lines, text);
        write_limits(pool, profile, section, text);
        text_add_char(text, '\n');
        pool_destroy(pool);
    }
}

static const char *marked_label(Pool *pool, const Profile *profile) {
    return profile->status == DEVICE_DONE
               ? profile->label
               : pool_printf(pool, "%s (%s)", profile->label, profile_ending(profile));
}

static void write_totals(Pool *pool, const Profile *const pair[2], Text *text) {
    MeasureList first = profile_measures(pool, pair[0]), second = profile_measures(pool, pair[1]);
    Table table = {.pool = pool, .alignment = "lrrr"};
    table_add(&table, "");
    table_add(&table, marked_label(pool, pair[0]));
    table_add(&table, marked_label(pool, pair[1]));
    table_add(&table, "ratio");
    bool are_whole = pair[0]->status == DEVICE_DONE && pair[1]->status == DEVICE_DONE;
    for (size_t i = 0; i < first.count; i++) {
        const Measure *a = &first.items[i], *b = &second.items[i];
        if (a->value <= 0 && b->value <= 0)
            continue;
        table_add(&table, a->title);
        table_add(&table, measure_words(pool, a));
        table_add(&table, measure_words(pool, b));
        table_add(&table, are_whole && a->value >= 0 && b->value > 0
                              ? pool_printf(pool, "%.2f", a->value / b->value)
                              : "");
    }
    table_write(&table, text);
    text_printf(text, "%s\n", comparison_verdict(pool, pair[0], pair[1]));
}

static void add_side(Table *table, const Profile *profile, const LineCost *line, LineKind kind) {
    Pool *pool = table->pool;
    const char *source = line ? line_text(pool, profile->program, line, kind, SIZE_MAX) : "";
    source += strspn(source, " ");
    table_add(table, line ? label_of(pool, line, kind) : "");
    table_add(table, line ? count_cell(pool, line->cost.warp_instructions) : "");
    table_add(table, line ? count_cell(pool, cost_stalls(&line->cost)) : "");
    table_add(table, words_fit(pool, source, strlen(source), SIDE_COLUMNS));
}

static void write_dearest_lines(Pool *pool, const Profile *const pair[2], Text *text) {
    LineList dearest[2];
    LineKind kinds[2];
    Table table = {.pool = pool, .alignment = "rrrlrrrl"};
    for (size_t side = 0; side < 2; side++) {
        Section whole = profile_whole(pool, pair[side]);
        kinds[side] = lines_written(pair[side]->program, &whole);
        LineList lines = lines_of(pool, pair[side]->program, &whole, kinds[side]);
        dearest[side] = lines_by_cost(pool, &lines);
        table_add(&table, "line");
        table_add(&table, "issued");
        table_add(&table, "stalls");
        table_add(&table, pair[side]->label);
    }
    for (size_t i = 0; i < COMPARED_LINES && (i < dearest[0].count || i < dearest[1].count); i++)
        for (size_t side = 0; side < 2; side++)
            add_side(&table, pair[side], i < dearest[side].count ? &dearest[side].items[i] : NULL,
                     kinds[side]);
    table_write(&table, text);
}

void terminal_write_comparison(const Profile *first, const Profile *second, Text *text) {
    const Profile *const pair[2] = {first, second};
    Pool *pool = pool_new(text->pool);
    text_printf(text, "%s against %s\n\n", first->label, second->label);
    write_totals(pool, pair, text);
    text_add_char(text, '\n');
    write_dearest_lines(pool, pair, text);
    VEC_FOR_EACH (section, &second->sections) {
        text_printf(text, "\nin %s, %s:\n", second->label, section_title(pool, second, section));
        write_limits(pool, second, section, text);
    }
    text_add_char(text, '\n');
    pool_destroy(pool);
}
