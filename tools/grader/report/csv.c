// --csv: a gradebook, with a row for each submission and a column for each test.
#include "tools/common/csv.h"
#include "tools/grader/report/report.h"

#include <inttypes.h>

static void add_name(Text *text, const char *name) {
    csv_add_text(text, display_name(text->pool, name));
}

static void add_heading(const Submission *first, bool with_cycles, Text *text) {
    text_add(text, "name,score,max_score");
    VEC_FOR_EACH (test, &first->tests) {
        text_add_char(text, ',');
        add_name(text, test->name);
    }
    SubtotalList subtotals = submission_subtotals(text->pool, first);
    VEC_FOR_EACH (subtotal, &subtotals) {
        text_add_char(text, ',');
        add_name(text, pool_printf(text->pool, "group %s", subtotal->name));
    }
    for (size_t i = 0; with_cycles && i < first->tests.count; i++) {
        text_add_char(text, ',');
        add_name(text, pool_printf(text->pool, "%s cycles", first->tests.items[i].name));
    }
    text_add_char(text, '\n');
}

// An error leaves the total empty, so that no gradebook takes it for a low score.
static void add_row(const Submission *submission, bool with_cycles, Text *text) {
    Pool *pool = text->pool;
    bool has_total = submission_count(submission, VERDICT_ERROR) == 0;
    add_name(text, submission->name);
    text_printf(text, ",%s,%s", has_total ? points_exact(pool, submission_score(submission)) : "",
                points_exact(pool, submission_max_score(submission)));
    VEC_FOR_EACH (test, &submission->tests)
        text_printf(text, ",%s",
                    test->verdict == VERDICT_ERROR ? "error" : points_exact(pool, test->score));
    SubtotalList subtotals = submission_subtotals(pool, submission);
    VEC_FOR_EACH (subtotal, &subtotals)
        text_printf(text, ",%s", subtotal->has_errors ? "" : points_exact(pool, subtotal->score));
    for (size_t i = 0; with_cycles && i < submission->tests.count; i++) {
        text_add_char(text, ',');
        if (submission->tests.items[i].has_cycles)
            text_printf(text, "%" PRIu64, submission->tests.items[i].cycles);
    }
    text_add_char(text, '\n');
}

static void add_all(const Results *results, bool with_cycles, Text *text) {
    FOR_EACH_GRADED (submission, results) {
        if (text->length == 0)
            add_heading(submission, with_cycles, text);
        add_row(submission, with_cycles, text);
    }
}

void report_csv(const Results *results, Text *text) {
    add_all(results, false, text);
}

void report_csv_with_cycles(const Results *results, Text *text) {
    add_all(results, true, text);
}
