// --against: what a regrade changed.
#include "support/map.h"
#include "tools/grader/report/report.h"

#include <string.h>

static const char *describe(Pool *pool, const TestResult *test) {
    return test ? pool_printf(pool, "%s %s", verdict_names[test->verdict],
                              points_exact(pool, test->score))
                : "no such test";
}

static void add_if_changed(const char *name, const TestResult *old, const TestResult *new,
                           Text *text) {
    Pool *pool = text->pool;
    if (!old || !new || old->score != new->score || old->verdict != new->verdict)
        text_printf(text, "    %s: %s -> %s\n", display_name(pool, name), describe(pool, old),
                    describe(pool, new));
}

// False if nothing changed.
static bool add_changes(const Submission *old, const Submission *new, Text *text) {
    Pool *pool = text->pool;
    Text tests = {.pool = pool};
    VEC_FOR_EACH (test, &new->tests)
        add_if_changed(test->name, submission_find(old, test->name), test, &tests);
    VEC_FOR_EACH (test, &old->tests)
        if (!submission_find(new, test->name))
            add_if_changed(test->name, test, NULL, &tests);
    if (tests.length > 0)
        text_printf(text, "%s: %s -> %s\n%s", display_name(pool, new->name),
                    display_total(pool, old), display_total(pool, new), tests.bytes);
    return tests.length > 0;
}

void report_changes(const Results *old, const Results *new, const char *old_name, Text *text) {
    Pool *pool = text->pool;
    Map places = {.pool = pool};
    for (size_t i = 0; i < old->submissions.count; i++)
        map_put(&places, old->submissions.items[i].name, strlen(old->submissions.items[i].name), i);
    size_t changed = 0, compared = 0;
    FOR_EACH_GRADED (submission, new) {
        const uint64_t *place = map_find(&places, submission->name, strlen(submission->name));
        if (!place) {
            text_printf(text, "%s: new, %s\n", display_name(pool, submission->name),
                        display_total(pool, submission));
            continue;
        }
        changed += add_changes(&old->submissions.items[*place], submission, text);
        compared++;
    }
    text_printf(text, "%zu of %zu changed since %s", changed, compared,
                display_name(pool, old_name));
    if (compared < old->submissions.count)
        text_printf(text, "; %zu more were not graded this time",
                    old->submissions.count - compared);
    if (strcmp(old->model, new->model) != 0)
        text_add(text, "; the machine differs");
    if (strcmp(old->version, new->version) != 0)
        text_printf(text, "; that was simt %s", display_name(pool, old->version));
    text_add_char(text, '\n');
}
