#include "tools/grader/results/merge.h"

#include "support/arith.h"
#include "support/map.h"
#include "tools/common/strings.h"

#include <stdlib.h>
#include <string.h>

// A regrade of some tests usually follows a change to them, so its digest may differ.
static bool check_alike(const Results *a, const Results *b, const char *path, const char *other,
                        Diagnostics *diagnostics) {
    bool is_same = b->is_selection ? strcmp(a->assignment, b->assignment) == 0
                                   : strcmp(a->digest, b->digest) == 0;
    const char *difference = !is_same                              ? "assignment or set of tests"
                             : strcmp(a->model, b->model) != 0     ? "machine"
                             : strcmp(a->version, b->version) != 0 ? "version of simt"
                                                                   : NULL;
    if (difference)
        diag_error(diagnostics, NO_SPAN, "'%s' was graded with another %s than %s", path,
                   difference, other);
    return !difference;
}

// A submission is known by its student's number or else by its path, except that "." could be
// anyone's.
static const char *identity(Pool *pool, const Submission *submission) {
    if (submission->id)
        return pool_printf(pool, "\t%s", submission->id);
    const char *path = submission->path;
    while (starts_with(path, "./"))
        path += strlen("./");
    return strcmp(path, ".") == 0 ? pool_printf(pool, "./%s", submission->name) : path;
}

static int by_name(const void *left, const void *right) {
    const Submission *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->path, b->path);
}

static void add_tests(Pool *pool, const Submission *from, Submission *to) {
    VEC_FOR_EACH (test, &from->tests) {
        TestResult *old = submission_find(to, test->name);
        if (old)
            *old = *test;
        else
            VEC_PUSH(pool, &to->tests, *test);
    }
}

static void add_part(Pool *pool, const Results *part, const char *path, Map *places,
                     Results *merged, Diagnostics *diagnostics) {
    merged->is_selection &= part->is_selection;
    merged->is_partial |= part->is_partial;
    if (part->is_partial)
        diag_warning(diagnostics, NO_SPAN, "'%s' is from a run that did not finish", path);
    if (strcmp(part->sandbox, merged->sandbox) != 0)
        merged->sandbox = "mixed";
    VEC_FOR_EACH (submission, &part->submissions) {
        const char *key = identity(pool, submission);
        const uint64_t *place = map_find(places, key, strlen(key));
        if (place && part->is_selection) {
            add_tests(pool, submission, &merged->submissions.items[*place]);
        } else if (place) {
            diag_warning(diagnostics, NO_SPAN,
                         "'%s' was graded twice; taking its results from '%s'", submission->name,
                         path);
            merged->submissions.items[*place] = *submission;
        } else {
            map_put(places, key, strlen(key), merged->submissions.count);
            VEC_PUSH(pool, &merged->submissions, *submission);
        }
    }
}

// Everyone must have been graded on the same tests. Released results have no digests of tests, so
// where an assignment has not changed, a test without one is taken to be the same.
static bool check_same_tests(const Results *merged, bool has_changed, Diagnostics *diagnostics) {
    const Submission *first = merged->submissions.items;
    VEC_FOR_EACH (submission, &merged->submissions) {
        const char *odd = NULL;
        for (size_t i = 0; !odd && i < max_u64(first->tests.count, submission->tests.count); i++) {
            const TestResult *a = i < first->tests.count ? &first->tests.items[i] : NULL;
            const TestResult *b = i < submission->tests.count ? &submission->tests.items[i] : NULL;
            if (!a || !b || strcmp(a->name, b->name) != 0 ||
                ((has_changed || (a->digest[0] && b->digest[0])) &&
                 strcmp(a->digest, b->digest) != 0))
                odd = a ? a->name : b ? b->name : NULL;
        }
        if (odd) {
            diag_error(diagnostics, NO_SPAN, "'%s' and '%s' were not graded on the same test '%s'",
                       first->name, submission->name, odd);
            diag_hint(diagnostics, "a test that has changed must be graded again for everyone");
            return false;
        }
    }
    return true;
}

static void note_hidden_tests(const Results *part, Map *hidden) {
    VEC_FOR_EACH (submission, &part->submissions)
        VEC_FOR_EACH (test, &submission->tests)
            if (test->hidden || test->is_revealed)
                map_put(hidden, test->name, strlen(test->name), 0);
}

bool results_merge(Pool *pool, const StringList *paths, bool reveal, Results *merged,
                   Diagnostics *diagnostics) {
    Map places = {.pool = pool}, hidden = {.pool = pool};
    const char *first = pool_printf(pool, "'%s'", paths->items[0]), *last_digest = "";
    VEC_FOR_EACH (path, paths) {
        Results part;
        if (!results_read(pool, *path, &part, diagnostics))
            return false;
        if (path == paths->items) {
            *merged = part;
            memset(&merged->submissions, 0, sizeof merged->submissions);
        }
        if (!check_alike(merged, &part, *path, first, diagnostics))
            return false;
        if (!last_digest[0] || strcmp(part.digest, merged->digest) != 0)
            last_digest = part.digest;
        note_hidden_tests(&part, &hidden);
        add_part(pool, &part, *path, &places, merged, diagnostics);
    }
    results_assign_names(pool, merged);
    if (merged->submissions.count > 0)
        qsort(merged->submissions.items, merged->submissions.count, sizeof(Submission), by_name);
    VEC_FOR_EACH (submission, &merged->submissions)
        VEC_FOR_EACH (test, &submission->tests) {
            if (!reveal)
                test->twin.message = "";
            if (!reveal && map_find(&hidden, test->name, strlen(test->name)))
                test_result_conceal(pool, test);
        }
    bool has_changed = strcmp(last_digest, merged->digest) != 0;
    if (has_changed)
        merged->digest = results_mixed_digest(pool, merged->digest, last_digest);
    return check_same_tests(merged, has_changed, diagnostics);
}

bool results_cover(Pool *pool, const Results *new, const Results *old) {
    Map places = {.pool = pool};
    for (size_t i = 0; i < new->submissions.count; i++) {
        const char *key = identity(pool, &new->submissions.items[i]);
        map_put(&places, key, strlen(key), i);
    }
    VEC_FOR_EACH (earlier, &old->submissions) {
        const char *key = identity(pool, earlier);
        const uint64_t *place = map_find(&places, key, strlen(key));
        VEC_FOR_EACH (test, &earlier->tests)
            if (!place || !submission_find(&new->submissions.items[*place], test->name))
                return false;
    }
    return strcmp(new->assignment, old->assignment) == 0;
}

Results results_without_unmarked(Pool *pool, const Results *results) {
    Results copy = *results;
    copy.submissions = (Results){0}.submissions;
    VEC_FOR_EACH (submission, &results->submissions) {
        Submission shown = *submission;
        shown.tests = (Submission){0}.tests;
        VEC_FOR_EACH (test, &submission->tests) {
            if (!test->digest[0] && test->hidden)
                return *results;
            VEC_PUSH(pool, &shown.tests, *test);
            TestResult *result = VEC_LAST(&shown.tests);
            if (test->digest[0] || !test->message[0] ||
                (test->verdict != VERDICT_PASSED && !hidden_message(pool, test->verdict)))
                continue;
            result->hidden = true;
            result->message = "these results do not say whether this test is hidden, so only "
                              "--reveal shows the details";
        }
        VEC_PUSH(pool, &copy.submissions, shown);
    }
    return copy;
}
