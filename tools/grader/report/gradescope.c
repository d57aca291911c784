// --gradescope: the results.json that Gradescope reads from an autograder.
#include "tools/grader/report/report.h"

#include <inttypes.h>
#include <string.h>

static json_t *test_json(Pool *pool, const char *name, const TestResult *test) {
    Text output = {.pool = pool};
    text_add(&output, verdict_names[test->verdict]);
    if (test->has_cycles)
        text_printf(&output, ", in %" PRIu64 " cycles", test->cycles);
    if (test->message[0])
        text_printf(&output, "\n%s", test->message);
    json_t *object = json_object();
    json_put(&object, "name", json_text(name));
    json_put(&object, "name_format", json_text("text"));
    json_put(&object, "score", json_points(test->score));
    // A test that could not be scored is out of nothing, so that it does not read as a zero.
    json_put(&object, "max_score",
             json_points(test->verdict == VERDICT_ERROR ? 0 : test->max_score));
    json_put(&object, "status", json_text(test->verdict == VERDICT_PASSED ? "passed" : "failed"));
    json_put(&object, "output", json_text(output.bytes));
    json_put(&object, "output_format", json_text("text"));
    if (test->group)
        json_put(&object, "tags", json_pack("[o]", json_text(test->group)));
    json_put(&object, "visibility", json_text(test->hidden ? "after_published" : "visible"));
    return object;
}

static json_t *leaderboard_json(const Submission *submission) {
    json_t *board = json_array();
    uint64_t cycles;
    if (leaderboard_cycles(submission, &cycles))
        json_push(&board, json_pack("{sssoss}", "name", "cycles", "value", json_count(cycles),
                                    "order", "asc"));
    return board;
}

// Everyone sees the overview, so a group with a hidden test in it has no subtotal there.
static void add_subtotals(const Submission *submission, Text *text) {
    SubtotalList subtotals = submission_subtotals(text->pool, submission);
    VEC_FOR_EACH (subtotal, &subtotals) {
        bool is_public = true;
        VEC_FOR_EACH (test, &submission->tests)
            is_public &= !(test->hidden && test->group && strcmp(test->group, subtotal->name) == 0);
        if (is_public)
            text_printf(text, "\n%s: %s", subtotal->name, display_subtotal(text->pool, subtotal));
    }
}

static const char *overview(Pool *pool, const Results *results, const Submission *only,
                            bool has_errors) {
    Text text = {.pool = pool};
    text_printf(&text, "%s, graded by simt %s on the machine %s.", results->assignment,
                results->version, results->machine);
    if (results->sandbox[0] && strcmp(results->sandbox, "bubblewrap") != 0)
        text_printf(&text, "\nBuilds ran without bubblewrap, in the fallback sandbox '%s'.",
                    results->sandbox);
    if (only)
        add_subtotals(only, &text);
    if (has_errors)
        text_add(&text, "\nSome tests could not be graded, so this score is not final. Please tell "
                        "your instructor.");
    return text.bytes;
}

void report_gradescope(const Results *results, Text *text) {
    Pool *pool = text->pool;
    const Submission *only = results->submissions.count == 1 ? results->submissions.items : NULL;
    bool has_errors = false;
    json_t *object = json_object(), *tests = json_array();
    Points score = 0;
    VEC_FOR_EACH (submission, &results->submissions) {
        score += submission_score(submission);
        has_errors |= submission_count(submission, VERDICT_ERROR) > 0;
        VEC_FOR_EACH (test, &submission->tests) {
            const char *name =
                only ? test->name : pool_printf(pool, "%s: %s", submission->name, test->name);
            json_push(&tests, test_json(pool, name, test));
        }
    }
    json_put(&object, "score", json_points(score));
    json_put(&object, "output", json_text(overview(pool, results, only, has_errors)));
    json_put(&object, "output_format", json_text("text"));
    json_put(&object, "test_output_format", json_text("text"));
    json_put(&object, "test_name_format", json_text("text"));
    json_put(&object, "stdout_visibility", json_text("hidden"));
    json_put(&object, "tests", tests);
    json_put(&object, "leaderboard", only ? leaderboard_json(only) : json_array());
    json_put(&object, "extra_data.version", json_text(results->version));
    json_put(&object, "extra_data.model", json_text(results->model));
    json_add_scores(text, object);
}
