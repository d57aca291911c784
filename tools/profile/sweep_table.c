// The results of a sweep: as a table, as CSV and as JSON.
#include "analysis/profiler/report/measures.h"
#include "analysis/profiler/report/page.h"
#include "support/arith.h"
#include "support/numeral.h"
#include "support/table.h"
#include "support/words.h"
#include "tools/common/csv.h"
#include "tools/profile/sweep.h"

#include <inttypes.h>
#include <string.h>

enum { BAR_COLUMNS = 20 };

static const char *value_of(const Sweep *sweep, const Variant *variant) {
    return sweep->values.items[(size_t)(variant - sweep->variants.items) / sweep->subject_count];
}

// Cycles, or without the timing model, instructions. 0 for a variant that did not finish.
static double length_of(const Variant *variant) {
    const Profile *profile = variant->profile;
    if (!profile || profile->status != DEVICE_DONE)
        return 0;
    if (profile->timeline)
        return (double)profile->timeline->end;
    return statistic_find(&variant->totals, profile->timed ? "cycles" : "warp_instructions")->value;
}

static const char *bar(Pool *pool, const Sweep *sweep, const Variant *variant) {
    if (strcmp(variant_status(variant), "ok") != 0)
        return pool_printf(pool, "(%s)", variant_status(variant));
    double longest = 1;
    VEC_FOR_EACH (other, &sweep->variants)
        longest = length_of(other) > longest ? length_of(other) : longest;
    uint64_t columns = max_u64(1, (uint64_t)(BAR_COLUMNS * length_of(variant) / longest + 0.5));
    const char *hashes = memset(pool_alloc(pool, columns + 1, 1), '#', columns);
    const Statistic *estimated = statistic_find(&variant->totals, "estimated");
    return estimated && estimated->count ? pool_printf(pool, "%s (estimated)", hashes) : hashes;
}

static const Variant *any_that_ran(const Sweep *sweep) {
    VEC_FOR_EACH (variant, &sweep->variants)
        if (variant->profile)
            return variant;
    return NULL;
}

void sweep_write_table(const Sweep *sweep, Text *text) {
    if (!any_that_ran(sweep))
        return;
    Pool *pool = pool_new(text->pool);
    MeasureList headings = profile_measures(pool, any_that_ran(sweep)->profile);
    Table table = {.pool = pool};
    Text alignment = {.pool = pool};
    table_add(&table, words_printable(pool, sweep->name));
    table_add(&table, "program");
    text_add(&alignment, "rl");
    VEC_FOR_EACH (heading, &headings) {
        if (heading->short_title) {
            table_add(&table, heading->short_title);
            text_add_char(&alignment, 'r');
        }
    }
    table_add(&table, "");
    text_add_char(&alignment, 'l');
    table.alignment = text_string(&alignment);

    VEC_FOR_EACH (variant, &sweep->variants) {
        table_add(&table, words_printable(pool, value_of(sweep, variant)));
        table_add(&table, sweep->subject_count > 1 ? subject_name(pool, variant->subject) : "");
        MeasureList measures =
            variant->profile ? profile_measures(pool, variant->profile) : headings;
        VEC_FOR_EACH (measure, &measures)
            if (measure->short_title)
                table_add(&table, variant->profile ? measure_words(pool, measure) : "");
        table_add(&table, bar(pool, sweep, variant));
    }
    table_write(&table, text);
    pool_destroy(pool);
}

static bool is_number(const char *string) {
    size_t length = strlen(string);
    return numeral_read(string, length).length == length &&
           strspn(string, "+-.0123456789eE") == length;
}

static void add_csv_row(const Sweep *sweep, const Variant *variant, size_t columns, Text *csv) {
    const char *value = value_of(sweep, variant);
    if (is_number(value))
        text_add(csv, value);
    else
        csv_add_text(csv, value);
    for (size_t i = 0; i < columns; i++) {
        const Statistic *statistic = variant->profile ? &variant->totals.items[i] : NULL;
        text_add_char(csv, ',');
        if (statistic && statistic->is_real)
            text_printf(csv, "%.9g", statistic->value);
        else if (statistic)
            text_printf(csv, "%" PRIu64, statistic->count);
    }
    text_printf(csv, ",%s,", variant_status(variant));
    csv_add_text(csv, variant->subject->inputs.items[0].name);
    text_add_char(csv, '\n');
}

void sweep_write_csv(const Sweep *sweep, Text *csv) {
    const Variant *model = any_that_ran(sweep);
    size_t columns = model ? model->totals.count : 0;
    csv_add_text(csv, sweep->name);
    for (size_t i = 0; i < columns; i++)
        text_printf(csv, ",%s", model->totals.items[i].key);
    text_add(csv, ",status,program\n");
    VEC_FOR_EACH (variant, &sweep->variants)
        add_csv_row(sweep, variant, columns, csv);
}

void sweep_write_json(const Sweep *sweep, Text *text) {
    json_t *runs = json_array(), *object = json_pack("{si}", "format", 1);
    VEC_FOR_EACH (variant, &sweep->variants) {
        json_t *run = variant_json(variant);
        json_put(&run, "value", json_text(value_of(sweep, variant)));
        json_put(&run, "program", json_text(variant->subject->inputs.items[0].name));
        json_push(&runs, run);
    }
    json_put(&object, "sweep", json_text(sweep->name));
    json_put(&object, "runs", runs);
    json_add_to_text(text, object);
}

// For each value and each program, the index of its run; null if it has none.
static json_t *sweep_json(Pool *pool, const Sweep *sweep) {
    json_t *object = json_object(), *values = json_array(), *series = json_array();
    VEC_FOR_EACH (value, &sweep->values)
        json_push(&values, json_text(words_printable(pool, *value)));
    for (size_t i = 0; i < sweep->subject_count; i++) {
        json_t *one = json_object(), *runs = json_array();
        for (size_t variant = 0, run = 0; variant < sweep->variants.count; variant++) {
            bool ran = sweep->variants.items[variant].profile != NULL;
            if (variant % sweep->subject_count == i)
                json_push(&runs, ran ? json_count(run) : json_null());
            run += ran;
        }
        json_put(&one, "program", json_text(subject_name(pool, &sweep->subjects[i])));
        json_put(&one, "runs", runs);
        json_push(&series, one);
    }
    json_put(&object, "name", json_text(words_printable(pool, sweep->name)));
    json_put(&object, "values", values);
    json_put(&object, "series", series);
    return object;
}

void sweep_write_page(const Sweep *sweep, Text *page) {
    ProfileList profiles = {0};
    VEC_FOR_EACH (variant, &sweep->variants)
        if (variant->profile)
            VEC_PUSH(page->pool, &profiles, variant->profile);
    page_write_runs(&profiles, sweep_json(page->pool, sweep), page);
}
