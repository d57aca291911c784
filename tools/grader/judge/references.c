#include "tools/grader/judge/references.h"

#include "tools/grader/digest.h"
#include "tools/grader/judge/compare.h"
#include "tools/grader/lists.h"
#include "tools/grader/tasks.h"

#include <string.h>

// A worker replies with this, with the names of the files that the reference read, and then with
// either a message or what each expectation got.
typedef struct {
    bool succeeded;
    bool needs_no_work; // A program that does nothing gives all that is compared.
    size_t file_count, output_length;
    StatisticList statistics;
} ReplyHead;

typedef struct {
    const char *problem; // NULL if the reference ran, or there is none.
    bool misses_work;    // It stores or prints, and the test sees none of that.
} Finished;

typedef struct {
    Pool *pool;
    Assignment *assignment;
    Finished *finished; // For each test.
} References;

static bool run_reference(Trial *trial) {
    if (trial_assemble(trial, trial->test->reference, FILES_ANY) != VERDICT_PASSED ||
        trial_execute(trial, false) != VERDICT_PASSED)
        return false;
    Difference difference = trial_compare(trial);
    if (difference.expectation) {
        text_add(&trial->message, "it does not give what 'expect' says\n");
        difference_explain(trial, &difference);
    }
    return !difference.expectation;
}

// The test's globals alone are a program that does nothing.
static bool needs_no_work(const Trial *reference) {
    Trial idle = {reference->pool, reference->assignment, reference->test,
                  .message.pool = reference->pool, .program = reference->test->inputs};
    return trial_execute(&idle, false) == VERDICT_PASSED && !trial_compare(&idle).expectation;
}

static void work(void *context, size_t index, Text *reply) {
    const References *references = context;
    Test *test = &references->assignment->tests.items[index];
    if (!test->reference)
        return;
    Trial trial = {reply->pool, references->assignment, test, .message.pool = reply->pool};
    ReplyHead *head = NEW(reply->pool, ReplyHead);
    Text body = {.pool = reply->pool};
    head->succeeded = run_reference(&trial);
    head->file_count = trial.files.count;
    head->output_length = trial.output.length;
    head->statistics = trial.statistics;
    VEC_FOR_EACH (file, &trial.files)
        text_append(&body, *file, strlen(*file) + 1);
    if (head->succeeded) {
        VEC_FOR_EACH (expectation, &test->expectations) {
            expectation->wanted = trial_got(&trial, expectation, &expectation->length);
            text_append(&body, expectation->wanted, expectation->length);
        }
        head->needs_no_work = needs_no_work(&trial);
    } else {
        text_add(&body, text_string(&trial.message));
    }
    text_append(reply, head, sizeof *head);
    text_append(reply, text_string(&body), body.length);
}

static bool does_work(const ReplyHead *head) {
    static const char *const keys[] = {"global.store_requests", "global.atomic_requests"};
    bool works = head->output_length > 0;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        works |= statistic_find(&head->statistics, keys[i])->count > 0;
    return works;
}

// What the reference gave goes into the test's digest, which so covers the files that it includes.
static Finished take_reply(Pool *pool, Assignment *assignment, Test *test, const Text *reply) {
    ReplyHead head;
    memcpy(&head, reply->bytes, sizeof head);
    const char *rest = reply->bytes + sizeof head;
    for (size_t i = 0; i < head.file_count; i++, rest += strlen(rest) + 1)
        if (!list_has(&assignment->files, rest))
            VEC_PUSH(pool, &assignment->files, pool_string(pool, rest));
    if (!head.succeeded)
        return (Finished){.problem = pool_string(pool, rest)};
    uint64_t digest = statistic_find(&head.statistics, "cycles")->count;
    digest_add_string(&digest, test->digest);
    VEC_FOR_EACH (expectation, &test->expectations) {
        size_t length = expectation->variable ? expectation->variable->bytes : head.output_length;
        if (!expectation->wanted) {
            expectation->wanted = pool_copy(pool, rest, length);
            expectation->length = length;
        }
        digest_add_bytes(&digest, rest, length);
        rest += length;
    }
    test->digest = digest_text(pool, digest);
    Speed *speed = &test->speed;
    if (speed->cycles == 0) {
        speed->statistics = head.statistics;
        speed->cycles = statistic_find(&head.statistics, "cycles")->count;
    }
    return (Finished){
        speed->points && speed->cycles == 0 ? "it launches nothing, so it has no cycles\n" : NULL,
        head.needs_no_work && does_work(&head)};
}

static void done(void *context, size_t index, TaskEnd end, const Text *reply) {
    References *references = context;
    Test *test = &references->assignment->tests.items[index];
    if (test->reference)
        references->finished[index] =
            end == TASK_DONE
                ? take_reply(references->pool, references->assignment, test, reply)
                : (Finished){.problem = "the process that ran it ended without a result\n"};
}

// That a program prints nothing counts as a comparison only if `expect` says so outright.
static bool compares_something(const Test *test) {
    VEC_FOR_EACH (expectation, &test->expectations)
        if (expectation->variable || expectation->length > 0 ||
            yaml_find(yaml_find(test->node, "expect"), expectation->name))
            return true;
    return false;
}

// A test may mean to check that a global is left alone, but then it names that global.
static const char *find_defect(const Test *test, const Finished *finished,
                               Diagnostics *diagnostics) {
    if (finished->problem) {
        diag_error(diagnostics, yaml_find(test->node, "reference")->span,
                   "the reference of test '%s' is broken", test->name);
        text_add(&diagnostics->text, finished->problem);
        return "this test's reference is broken";
    }
    bool is_defective =
        !compares_something(test) || (finished->misses_work && !yaml_find(test->node, "compare") &&
                                      !yaml_find(test->node, "expect"));
    if (is_defective)
        diag_error(diagnostics, test->node->span,
                   "test '%s' compares nothing, so a program that does nothing would pass it",
                   test->name);
    else if (finished->misses_work)
        diag_warning(diagnostics, test->node->span,
                     "test '%s' compares nothing that its reference changes", test->name);
    if (is_defective || finished->misses_work)
        diag_hint(diagnostics,
                  test->reference ? "declare the results in 'globals', and compare them"
                                  : "give it a 'reference' or an 'expect', which is {stdout: \"\"} "
                                    "for a program that need only run");
    return is_defective ? "this test compares nothing" : NULL;
}

bool references_run(Pool *pool, Assignment *assignment, unsigned jobs, Diagnostics *diagnostics) {
    size_t count = assignment->tests.count;
    References references = {pool, assignment, NEW_ARRAY(pool, Finished, count)};
    tasks_run(pool, &(Tasks){&references, count, jobs, work, .done = done});
    if (tasks_are_stopped())
        return false;
    bool all_work = true;
    for (size_t i = 0; i < count; i++) {
        Test *test = &assignment->tests.items[i];
        test->defect = find_defect(test, &references.finished[i], diagnostics);
        all_work &= !test->defect;
    }
    return all_work;
}
