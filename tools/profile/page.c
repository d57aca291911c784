// Puts the files of page/ together around a profile's data.
#include "tools/profile/page.h"

#include "analysis/profiler/report/page_data.h"
#include "support/words.h"
#include "tools/common/strings.h"

#include <string.h>

static const unsigned char skeleton[] = {
#include "tools/profile/page/page.html.inc"
    0};

static const unsigned char styles[] = {
#include "tools/profile/page/page.css.inc"
    0};

// The modules, each after those whose constants it uses.
// clang-format off
static const unsigned char scripts[] = {
#include "tools/profile/page/dom.js.inc"
#include "tools/profile/page/figures.js.inc"
#include "tools/profile/page/states.js.inc"
#include "tools/profile/page/plot.js.inc"
#include "tools/profile/page/tracks.js.inc"
#include "tools/profile/page/overview.js.inc"
#include "tools/profile/page/compare.js.inc"
#include "tools/profile/page/source.js.inc"
#include "tools/profile/page/timeline.js.inc"
#include "tools/profile/page/lanes.js.inc"
#include "tools/profile/page/access.js.inc"
#include "tools/profile/page/blocks.js.inc"
#include "tools/profile/page/machine.js.inc"
#include "tools/profile/page/roofline.js.inc"
#include "tools/profile/page/main.js.inc"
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

typedef VEC(const Profile *) ProfileList;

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

static json_t *all_data(Pool *pool, const ProfileList *profiles, const Sweep *sweep,
                        size_t shrink) {
    json_t *data = json_object(), *keys = json_array(), *runs = json_array();
    for (size_t i = 0; i < cost_field_count; i++)
        json_push(&keys, json_text(cost_fields[i].key));
    VEC_FOR_EACH (profile, profiles)
        json_push(&runs, page_run_json(pool, *profile, profiles->count, shrink));
    json_put(&data, "version", json_text(SIMT_VERSION));
    json_put(&data, "costKeys", keys);
    json_put(&data, "sweep", sweep ? sweep_json(pool, sweep) : json_null());
    json_put(&data, "runs", runs);
    return data;
}

// The samples nearly always fit. If a huge program's do not, we keep less and try again.
static void write_page(const ProfileList *profiles, const Sweep *sweep, Text *page) {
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
}

void page_write(const Profile *profile, const Profile *other, Text *page) {
    const Profile *pair[] = {profile, other};
    write_page(&(ProfileList){.items = pair, .count = other ? 2 : 1}, NULL, page);
}

void page_write_sweep(const Sweep *sweep, Text *page) {
    ProfileList profiles = {0};
    VEC_FOR_EACH (variant, &sweep->variants)
        if (variant->profile)
            VEC_PUSH(page->pool, &profiles, variant->profile);
    write_page(&profiles, sweep, page);
}
