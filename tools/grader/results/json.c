// Results to and from the JSON that --json writes.
#include "tools/grader/results/results.h"

#include <stdlib.h>
#include <string.h>

enum { RESULTS_FORMAT = 1 };

json_t *json_points(Points points) {
    return points % ONE_POINT ? json_real(points_value(points)) : json_integer(points / ONE_POINT);
}

void json_add_scores(Text *text, json_t *value) {
    char *dumped = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(value);
    if (!dumped)
        pool_exhausted(text->pool);
    text_printf(text, "%s\n", dumped);
    free(dumped);
}

static json_t *test_json(const TestResult *result) {
    json_t *object = json_object();
    json_put(&object, "name", json_text(result->name));
    json_put(&object, "verdict", json_text(verdict_names[result->verdict]));
    json_put(&object, "score", json_points(result->score));
    json_put(&object, "max_score", json_points(result->max_score));
    json_put(&object, "cycles", result->has_cycles ? json_count(result->cycles) : json_null());
    json_put(&object, "hidden", json_boolean(result->hidden));
    json_put(&object, "message", json_text(result->message));
    if (result->group)
        json_put(&object, "group", json_text(result->group));
    const TwinResult *twin = &result->twin;
    if (twin->was_run) {
        json_put(&object, "twin.verdict", json_text(verdict_names[twin->verdict]));
        json_put(&object, "twin.cycles",
                 twin->verdict == VERDICT_PASSED ? json_count(twin->cycles) : json_null());
        json_put(&object, "twin.message", json_text(twin->message));
    }
    if (result->is_revealed)
        json_put(&object, "revealed", json_true());
    return object;
}

static json_t *groups_json(const SubtotalList *subtotals) {
    json_t *groups = json_array();
    VEC_FOR_EACH (subtotal, subtotals)
        json_push(&groups, json_pack("{sososo}", "name", json_text(subtotal->name), "score",
                                     json_points(subtotal->score), "max_score",
                                     json_points(subtotal->max_score)));
    return groups;
}

// JSON holds only UTF-8, so any other path is given again as its bytes.
static void put_path(Pool *pool, json_t **object, const char *path) {
    const char *text = name_as_text(pool, path);
    json_put(object, "path", json_text(text));
    if (strcmp(text, path) == 0)
        return;
    json_t *bytes = json_array();
    for (; *path; path++)
        json_push(&bytes, json_integer((unsigned char)*path));
    json_put(object, "path_bytes", bytes);
}

static json_t *submission_json(Pool *pool, const Submission *submission) {
    json_t *object = json_object(), *tests = json_array(), *digests = json_array();
    json_put(&object, "name", json_text(submission->name));
    put_path(pool, &object, submission->path);
    if (submission->id)
        json_put(&object, "id", json_text(submission->id));
    if (submission->is_late)
        json_put(&object, "late", json_true());
    json_put(&object, "score", json_points(submission_score(submission)));
    json_put(&object, "max_score", json_points(submission_max_score(submission)));
    json_put(&object, "errors", json_count(submission_count(submission, VERDICT_ERROR)));
    VEC_FOR_EACH (test, &submission->tests) {
        json_push(&tests, test_json(test));
        json_push(&digests, json_text(test->digest));
    }
    json_put(&object, "tests", tests);
    SubtotalList subtotals = submission_subtotals(pool, submission);
    if (subtotals.count > 0)
        json_put(&object, "groups", groups_json(&subtotals));
    json_put(&object, "digest", json_text(submission->digest));
    json_put(&object, "test_digests", digests);
    return object;
}

void test_result_write(const TestResult *result, Text *text) {
    json_add_scores(text, test_json(result));
}

void submission_write(const Submission *submission, Text *text) {
    json_add_scores(text, submission_json(text->pool, submission));
}

void results_write(const Results *results, Text *text) {
    json_t *object = json_object(), *submissions = json_array();
    json_put(&object, "format", json_integer(RESULTS_FORMAT));
    json_put(&object, "assignment", json_text(results->assignment));
    json_put(&object, "digest", json_text(results->digest));
    json_put(&object, "version", json_text(results->version));
    json_put(&object, "machine", json_text(results->machine));
    json_put(&object, "model", json_text(results->model));
    json_put(&object, "sandbox", json_text(results->sandbox));
    json_put(&object, "partial", json_boolean(results->is_partial));
    if (results->is_selection)
        json_put(&object, "selection", json_true());
    FOR_EACH_GRADED (submission, results)
        json_push(&submissions, submission_json(text->pool, submission));
    json_put(&object, "submissions", submissions);
    json_add_scores(text, object);
}

// "" if there is no such string.
static const char *string_at(Pool *pool, const json_t *object, const char *key) {
    const char *string = json_string_value(json_object_get(object, key));
    return string && string[0] ? pool_string(pool, string) : "";
}

static bool points_at(const json_t *object, const char *key, Points *points) {
    const json_t *number = json_object_get(object, key);
    double value = json_number_value(number);
    if (!json_is_number(number) || value < 0 || value > 2.0 * MOST_POINTS)
        return false;
    *points = points_from(value);
    return true;
}

static bool verdict_of(const json_t *object, Verdict *verdict) {
    const char *name = json_string_value(json_object_get(object, "verdict"));
    for (*verdict = 0; name && *verdict < VERDICT_COUNT; ++*verdict)
        if (strcmp(name, verdict_names[*verdict]) == 0)
            return true;
    return false;
}

static bool test_from(Pool *pool, const json_t *object, TestResult *result) {
    const json_t *cycles = json_object_get(object, "cycles");
    *result = (TestResult){.name = string_at(pool, object, "name"),
                           .message = string_at(pool, object, "message"),
                           .hidden = json_is_true(json_object_get(object, "hidden")),
                           .is_revealed = json_is_true(json_object_get(object, "revealed")),
                           .has_cycles = json_is_integer(cycles),
                           .cycles = (uint64_t)json_integer_value(cycles)};
    if (json_object_get(object, "group"))
        result->group = string_at(pool, object, "group");
    const json_t *twin = json_object_get(object, "twin");
    result->twin = (TwinResult){
        twin != NULL, .cycles = (uint64_t)json_integer_value(json_object_get(twin, "cycles")),
        .message = string_at(pool, twin, "message")};
    return verdict_of(object, &result->verdict) &&
           (!twin || verdict_of(twin, &result->twin.verdict)) &&
           points_at(object, "score", &result->score) &&
           points_at(object, "max_score", &result->max_score);
}

static bool submission_from(Pool *pool, const json_t *object, Submission *submission) {
    *submission = (Submission){.name = string_at(pool, object, "name"),
                               .path = string_at(pool, object, "path"),
                               .digest = string_at(pool, object, "digest")};
    submission->id = json_object_get(object, "id") ? string_at(pool, object, "id") : NULL;
    submission->is_late = json_is_true(json_object_get(object, "late"));
    const json_t *bytes = json_object_get(object, "path_bytes");
    Text path = {.pool = pool};
    for (size_t i = 0; i < json_array_size(bytes); i++)
        text_add_char(&path, (char)json_integer_value(json_array_get(bytes, i)));
    if (path.length > 0)
        submission->path = path.bytes;
    if (!submission->path[0])
        submission->path = submission->name;
    const json_t *tests = json_object_get(object, "tests");
    for (size_t i = 0; i < json_array_size(tests); i++) {
        TestResult result;
        if (!test_from(pool, json_array_get(tests, i), &result))
            return false;
        const char *digest =
            json_string_value(json_array_get(json_object_get(object, "test_digests"), i));
        result.digest = digest ? pool_string(pool, digest) : "";
        VEC_PUSH(pool, &submission->tests, result);
    }
    return submission->name[0] && submission->tests.count > 0;
}

bool test_result_read(Pool *pool, const Text *text, TestResult *result) {
    json_t *object = json_loadb(text_string(text), text->length, 0, NULL);
    bool is_good = test_from(pool, object, result);
    json_decref(object);
    return is_good;
}

bool submission_read(Pool *pool, const Text *text, Submission *submission) {
    json_t *object = json_loadb(text_string(text), text->length, 0, NULL);
    bool is_good = submission_from(pool, object, submission);
    json_decref(object);
    return is_good;
}

// Gives NULL, or else what is wrong with it.
static const char *results_from(Pool *pool, const json_t *object, Results *results) {
    long long format = json_integer_value(json_object_get(object, "format"));
    const json_t *submissions = json_object_get(object, "submissions");
    if (format > RESULTS_FORMAT)
        return pool_printf(pool, "it has format %lld, and this simt reads up to format %d", format,
                           RESULTS_FORMAT);
    if (format < 1 || !json_is_array(submissions))
        return "it is not a file that 'simt grade --json' wrote";
    *results = (Results){.assignment = string_at(pool, object, "assignment"),
                         .digest = string_at(pool, object, "digest"),
                         .version = string_at(pool, object, "version"),
                         .machine = string_at(pool, object, "machine"),
                         .model = string_at(pool, object, "model"),
                         .sandbox = string_at(pool, object, "sandbox"),
                         .is_partial = json_is_true(json_object_get(object, "partial")),
                         .is_selection = json_is_true(json_object_get(object, "selection"))};
    for (size_t i = 0; i < json_array_size(submissions); i++) {
        Submission submission;
        if (!submission_from(pool, json_array_get(submissions, i), &submission))
            return pool_printf(pool, "its submission number %zu is incomplete", i + 1);
        VEC_PUSH(pool, &results->submissions, submission);
    }
    return NULL;
}

bool results_read(Pool *pool, const char *path, Results *results, Diagnostics *diagnostics) {
    Pool *scratch = pool_new(pool);
    Text contents = {.pool = scratch};
    const char *problem = file_read(path, MAX_RESULTS_BYTES, &contents);
    if (!problem) {
        const Source *source = source_new(scratch, path, text_string(&contents), contents.length);
        json_error_t error;
        json_t *object = json_loadb(source->text, source->length, 0, &error);
        problem = object ? results_from(pool, object, results)
                         : pool_printf(pool, "line %d is not JSON: %s", error.line, error.text);
        json_decref(object);
    }
    if (problem)
        diag_error(diagnostics, NO_SPAN, "cannot read the results in '%s': %s", path, problem);
    pool_destroy(scratch);
    return !problem;
}
