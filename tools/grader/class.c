// This process gathers the results, so it grows with the class, and a fork takes longer the more
// memory there is. So it forks only a dispatcher, at the start, which stays small: that starts a
// worker for each submission, and passes their replies on.
#include "tools/grader/class.h"

#include "support/arith.h"
#include "tools/common/clock.h"
#include "tools/common/console.h"
#include "tools/common/output_file.h"
#include "tools/grader/base/tasks.h"
#include "tools/grader/judge/judge.h"

#include <string.h>

enum {
    PROGRESS_EVERY_MS = 200,
    SAVE_EVERY_MS = 500,
    SAVE_SHARE = 50, // A large file is saved less often, to take no more than 1/50 of the time.
};

typedef struct {
    Pool *pool;
    const Grading *grading;
    const ClassOptions *options;
    Results *results;
    VEC(Submission *) waiting;
    Text *outbox; // In the dispatcher.
    size_t finished, saved;
    uint64_t started_ms, next_progress_ms, next_save_ms;
} Class;

// Stands before each reply that the dispatcher passes on.
typedef struct {
    size_t index, length;
} Envelope;

static void work(void *context, size_t index, Text *reply) {
    const Class *class = context;
    Submission *submission = class->waiting.items[index];
    submission_grade(reply->pool, class->grading, submission);
    submission_write(submission, reply);
}

// A worker that failed has an empty reply.
static void pass_on(void *context, size_t index, TaskEnd end, const Text *reply) {
    const Class *class = context;
    Envelope envelope = {index, end == TASK_DONE ? reply->length : 0};
    text_append(class->outbox, &envelope, sizeof envelope);
    text_append(class->outbox, text_string(reply), envelope.length);
    tasks_send(class->outbox);
}

static void dispatch(void *context, size_t index, Text *reply) {
    Class *class = context;
    (void)index;
    class->outbox = reply;
    tasks_run(reply->pool, &(Tasks){class, class->waiting.count, class->options->jobs, work,
                                    pass_on, .tidies_up = true});
}

static void take_result(Class *class, Submission *submission, const Text *reply) {
    Submission graded;
    class->finished++;
    submission->is_settled = true;
    if (submission_read(class->pool, reply, &graded)) {
        submission->tests = graded.tests;
        submission->digest = graded.digest;
        return;
    }
    submission->tests.count = 0;
    VEC_FOR_EACH (test, &class->grading->assignment->tests)
        VEC_PUSH(class->pool, &submission->tests,
                 test_result(class->pool, test, VERDICT_ERROR,
                             "the grader's process for this submission ended without a result"));
}

static void open_envelopes(void *context, Text *inbox) {
    Class *class = context;
    size_t used = 0;
    for (Envelope envelope; inbox->length - used >= sizeof envelope;) {
        memcpy(&envelope, inbox->bytes + used, sizeof envelope);
        size_t start = used + sizeof envelope;
        if (inbox->length - start < envelope.length)
            break;
        take_result(class, class->waiting.items[envelope.index],
                    &(Text){.bytes = inbox->bytes + start, .length = envelope.length});
        used = start + envelope.length;
    }
    memmove(inbox->bytes, inbox->bytes + used, inbox->length - used);
    text_truncate(inbox, inbox->length - used);
}

// If the dispatcher was killed, no more is coming.
static void give_up_on_the_rest(void *context, size_t index, TaskEnd end, const Text *reply) {
    Class *class = context;
    (void)index, (void)end, (void)reply;
    VEC_FOR_EACH (submission, &class->waiting)
        if (!(*submission)->is_settled)
            take_result(class, *submission, &(Text){0});
}

// A failure here is not reported: the last write will meet it too.
static void save(Class *class, uint64_t now) {
    Text text = {.pool = pool_new(class->pool)};
    results_write(class->results, &text);
    output_write(class->options->checkpoint, &text, &(Diagnostics){.text.pool = text.pool});
    pool_destroy(text.pool);
    class->saved = class->finished;
    class->next_save_ms = now + max_u64(SAVE_EVERY_MS, (clock_ms() - now) * SAVE_SHARE);
}

static void tick(void *context) {
    Class *class = context;
    uint64_t now = clock_ms();
    if (class->options->checkpoint && class->saved < class->finished && now >= class->next_save_ms)
        save(class, now);
    if (class->options->quiet || now < class->next_progress_ms)
        return;
    char line[100];
    snprintf(line, sizeof line, "graded %zu of %zu in %u s", class->finished, class->waiting.count,
             (unsigned)((now - class->started_ms) / 1000));
    console_progress(line);
    class->next_progress_ms = now + PROGRESS_EVERY_MS;
}

void class_grade(Pool *pool, const Grading *grading, const ClassOptions *options,
                 Results *results) {
    uint64_t now = clock_ms();
    Class class = {pool,
                   grading,
                   options,
                   results,
                   .started_ms = now,
                   .next_progress_ms = now + PROGRESS_EVERY_MS,
                   .next_save_ms = now + SAVE_EVERY_MS};
    VEC_FOR_EACH (submission, &results->submissions)
        if (!submission->is_settled)
            VEC_PUSH(pool, &class.waiting, submission);
    results->is_partial = true;
    tasks_run(pool,
              &(Tasks){&class, 1, 1, dispatch, give_up_on_the_rest, tick, true, open_envelopes});
    results->is_partial = class.finished < class.waiting.count;
}
