// The tables that `simt grade` prints.
#include "tools/grader/report/report.h"

#include "support/arith.h"
#include "support/words.h"
#include "tools/common/strings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST_NAME = 40 }; // A longer one pushes only its own row aside.

const char *display_name(Pool *pool, const char *name) {
    Text text = {.pool = pool};
    text_add_printable(&text, name, strlen(name));
    name = text_string(&text);
    return strpbrk(name, "\n\t")
               ? string_replace(pool, string_replace(pool, name, "\n", "\\n"), "\t", "\\t")
               : name;
}

static const char *fraction(Pool *pool, Points score, Points most) {
    return pool_printf(pool, "%s/%s", points_short(pool, score), points_short(pool, most));
}

const char *display_total(Pool *pool, const Submission *submission) {
    return submission_count(submission, VERDICT_ERROR) > 0
               ? "error"
               : fraction(pool, submission_score(submission), submission_max_score(submission));
}

const char *display_subtotal(Pool *pool, const Subtotal *subtotal) {
    return subtotal->has_errors ? "error" : fraction(pool, subtotal->score, subtotal->max_score);
}

static size_t widen(Pool *pool, size_t width, const char *name) {
    return max_u64(width, min_u64(words_width(display_name(pool, name)), WIDEST_NAME));
}

static void add_name(Text *text, const char *name, size_t width) {
    const char *shown = display_name(text->pool, name);
    text_printf(text, "%s%*s", shown, (int)(width - min_u64(width, words_width(shown))), "");
}

// Indented, so that nothing a compiler prints can pass for a row of the table.
static void add_message(Text *text, const char *message) {
    while (*message) {
        size_t length = strcspn(message, "\n");
        text_add(text, length > 0 ? "    " : "");
        text_add_printable(text, message, length);
        text_add_char(text, '\n');
        message += length + (message[length] == '\n');
    }
}

void report_submission(const Submission *submission, Text *text) {
    Pool *pool = text->pool;
    size_t width = 0;
    VEC_FOR_EACH (test, &submission->tests)
        width = widen(pool, width, test->name);
    const char *last_message = "";
    VEC_FOR_EACH (test, &submission->tests) {
        add_name(text, test->name, width);
        text_printf(text, "  %-8s  %8s", verdict_names[test->verdict],
                    test->verdict == VERDICT_ERROR ? "-"
                                                   : fraction(pool, test->score, test->max_score));
        if (test->has_cycles)
            text_printf(text, "  %9" PRIu64 " cycles", test->cycles);
        text_add_char(text, '\n');
        bool is_repeat = strchr(test->message, '\n') && strcmp(test->message, last_message) == 0;
        add_message(text, is_repeat ? "as above" : test->message);
        last_message = test->message;
        if (test->twin.was_run && test->twin.message[0])
            add_message(text, pool_printf(pool, "On its twin:\n%s", test->twin.message));
    }
    SubtotalList subtotals = submission_subtotals(pool, submission);
    VEC_FOR_EACH (subtotal, &subtotals)
        text_printf(text, "group %s: %s\n", display_name(pool, subtotal->name),
                    display_subtotal(pool, subtotal));
    text_printf(text, "%s: %s\n", display_name(pool, submission->name),
                display_total(pool, submission));
}

static void add_verdicts(Text *text, const size_t counts[VERDICT_COUNT]) {
    const char *separator = "  ";
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (counts[verdict] > 0) {
            text_printf(text, "%s%zu %s", separator, counts[verdict], verdict_names[verdict]);
            separator = ", ";
        }
    }
    text_add_char(text, '\n');
}

static void add_submissions(const Results *results, Text *text) {
    size_t width = strlen("submission");
    FOR_EACH_GRADED (submission, results)
        width = widen(text->pool, width, submission->name);
    text_printf(text, "%-*s  %10s  verdicts\n", (int)width, "submission", "score");
    FOR_EACH_GRADED (submission, results) {
        size_t counts[VERDICT_COUNT] = {0};
        VEC_FOR_EACH (test, &submission->tests)
            counts[test->verdict]++;
        add_name(text, submission->name, width);
        text_printf(text, "  %10s", display_total(text->pool, submission));
        add_verdicts(text, counts);
    }
}

static void add_tests(const Results *results, const Submission *first, Text *text) {
    Pool *pool = text->pool;
    size_t width = strlen("test");
    VEC_FOR_EACH (test, &first->tests)
        width = widen(pool, width, test->name);
    text_printf(text, "\n%-*s  %10s  verdicts\n", (int)width, "test", "mean");
    for (size_t i = 0; i < first->tests.count; i++) {
        size_t counts[VERDICT_COUNT] = {0};
        Points sum = 0, scored = 0;
        FOR_EACH_GRADED (submission, results) {
            if (i >= submission->tests.count)
                continue;
            const TestResult *test = &submission->tests.items[i];
            counts[test->verdict]++;
            sum += test->score;
            scored += test->verdict != VERDICT_ERROR;
        }
        add_name(text, first->tests.items[i].name, width);
        text_printf(text, "  %10s",
                    scored ? fraction(pool, sum / scored, first->tests.items[i].max_score) : "-");
        add_verdicts(text, counts);
    }
}

static void add_groups(const Results *results, const Submission *first, Text *text) {
    Pool *pool = text->pool;
    SubtotalList groups = submission_subtotals(pool, first);
    Points *sums = NEW_ARRAY(pool, Points, groups.count),
           *counts = NEW_ARRAY(pool, Points, groups.count);
    FOR_EACH_GRADED (submission, results) {
        SubtotalList own = submission_subtotals(pool, submission);
        for (size_t i = 0; i < min_u64(own.count, groups.count); i++) {
            sums[i] += own.items[i].has_errors ? 0 : own.items[i].score;
            counts[i] += !own.items[i].has_errors;
        }
    }
    for (size_t i = 0; i < groups.count; i++)
        text_printf(text, "%sgroup %s: mean %s\n", i == 0 ? "\n" : "",
                    display_name(pool, groups.items[i].name),
                    counts[i] ? fraction(pool, sums[i] / counts[i], groups.items[i].max_score)
                              : "-");
}

static int by_points(const void *left, const void *right) {
    Points a = *(const Points *)left, b = *(const Points *)right;
    return (a > b) - (a < b);
}

static void add_summary(const Results *results, Text *text) {
    Pool *pool = text->pool;
    VEC(Points) scores = {0};
    size_t graded = 0, full = 0;
    Points sum = 0;
    FOR_EACH_GRADED (submission, results) {
        graded++;
        if (submission_count(submission, VERDICT_ERROR) > 0)
            continue;
        Points score = submission_score(submission);
        VEC_PUSH(pool, &scores, score);
        sum += score;
        full += score == submission_max_score(submission);
    }
    text_printf(text, "\n%zu submission%s", graded, plural(graded));
    size_t count = scores.count;
    if (count > 0) {
        qsort(scores.items, count, sizeof(Points), by_points);
        text_printf(
            text, ": mean %s, median %s, lowest %s, highest %s; %zu with full marks",
            points_short(pool, sum / (Points)count),
            points_short(pool, (scores.items[(count - 1) / 2] + scores.items[count / 2]) / 2),
            points_short(pool, scores.items[0]), points_short(pool, *VEC_LAST(&scores)), full);
    }
    if (count < graded)
        text_printf(text, "; %zu without a total, for errors that are not the students'",
                    graded - count);
    text_add_char(text, '\n');
}

void report_class(const Results *results, Text *text) {
    const Submission *first = NULL;
    FOR_EACH_GRADED (submission, results)
        first = first ? first : submission;
    if (!first)
        return;
    add_submissions(results, text);
    add_tests(results, first, text);
    add_groups(results, first, text);
    add_summary(results, text);
}
