// Puts the files of ../page/ together around a profile's data.
#include "analysis/profiler/report/page.h"

#include "analysis/profiler/report/measures.h"
#include "analysis/profiler/report/page_data.h"
#include "support/strings.h"
#include "support/words.h"

#include <string.h>

static const unsigned char skeleton[] = {
#include "analysis/profiler/page/page.html.inc"
    0};

static const unsigned char styles[] = {
#include "analysis/profiler/page/page.css.inc"
    0};

// The modules, each after those whose constants it uses.
// clang-format off
static const unsigned char scripts[] = {
#include "analysis/profiler/page/dom.js.inc"
#include "analysis/profiler/page/figures.js.inc"
#include "analysis/profiler/page/states.js.inc"
#include "analysis/profiler/page/plot.js.inc"
#include "analysis/profiler/page/tracks.js.inc"
#include "analysis/profiler/page/choice.js.inc"
#include "analysis/profiler/page/overview.js.inc"
#include "analysis/profiler/page/compare.js.inc"
#include "analysis/profiler/page/source.js.inc"
#include "analysis/profiler/page/timeline.js.inc"
#include "analysis/profiler/page/lanes.js.inc"
#include "analysis/profiler/page/access.js.inc"
#include "analysis/profiler/page/blocks.js.inc"
#include "analysis/profiler/page/engines.js.inc"
#include "analysis/profiler/page/machine.js.inc"
#include "analysis/profiler/page/roofline.js.inc"
#include "analysis/profiler/page/main.js.inc"
    0};
// clang-format on

enum { MOST_SHRINKING = 1 << 16 };

// The modules become one, so they need not import each other.
static void add_scripts(Text *page) {
    for (const char *at = (const char *)scripts; *at;) {
        bool imports = starts_with(at, "import ");
        const char *end = imports ? strstr(at, ";\n") + 2 : strchr(at, '\n') + 1;
        if (!imports && !starts_with(at, "/** @import "))
            text_append(page, at, (size_t)(end - at));
        at = end;
    }
}

// With no "<" in it, nothing that a user wrote can end the script element that holds it.
static void add_data(Text *page, json_t *data) {
    Text json = {.pool = page->pool};
    json_add_compactly(&json, data);
    for (const char *at = json.bytes; *at;) {
        size_t length = strcspn(at, "<");
        text_append(page, at, length);
        text_add(page, at[length] ? "\\u003c" : "");
        at += length + (at[length] != '\0');
    }
    pool_free(json.bytes);
}

// Copies the skeleton as far as the marker, and gives what follows that.
static const char *copy_until(Text *page, const char *from, const char *marker) {
    const char *at = strstr(from, marker);
    text_append(page, from, (size_t)(at - from));
    return at + strlen(marker);
}

static json_t *all_data(Pool *pool, const ProfileList *profiles, json_t *sweep, size_t shrink) {
    json_t *data = json_object(), *keys = json_array(), *runs = json_array();
    for (size_t i = 0; i < cost_field_count; i++)
        json_push(&keys, json_text(cost_fields[i].key));
    VEC_FOR_EACH (profile, profiles)
        json_push(&runs, page_run_json(pool, *profile, profiles->count, shrink));
    json_put(&data, "version", json_text(SIMT_VERSION));
    json_put(&data, "costKeys", keys);
    json_put(&data, "sweep", sweep ? json_incref(sweep) : json_null());
    if (!sweep && profiles->count == 2)
        json_put(&data, "verdict",
                 json_text(comparison_verdict(pool, profiles->items[0], profiles->items[1])));
    json_put(&data, "runs", runs);
    return data;
}

// The samples nearly always fit. If a huge program's do not, we keep less and try again.
void page_write_runs(const ProfileList *profiles, json_t *sweep, Text *page) {
    size_t start = page->length, shrink = 1;
    do {
        Pool *pool = pool_new(page->pool);
        text_truncate(page, start);
        const char *rest = copy_until(page, (const char *)skeleton, "/*STYLES*/");
        text_add(page, (const char *)styles);
        rest = copy_until(page, rest, "/*DATA*/");
        add_data(page, all_data(pool, profiles, sweep, shrink));
        rest = copy_until(page, rest, "/*SCRIPTS*/");
        add_scripts(page);
        text_add(page, rest);
        pool_destroy(pool);
        shrink *= 2;
    } while (page->length - start >= MAX_PAGE_BYTES && shrink <= MOST_SHRINKING);
    json_decref(sweep);
}

void page_write(const Profile *profile, const Profile *other, Text *page) {
    const Profile *pair[] = {profile, other};
    page_write_runs(&(ProfileList){.items = pair, .count = other ? 2 : 1}, NULL, page);
}
