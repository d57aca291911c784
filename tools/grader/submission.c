#include "tools/grader/submission.h"

#include "tools/common/paths.h"
#include "tools/common/strings.h"
#include "tools/grader/build.h"
#include "tools/grader/digest.h"
#include "tools/grader/judge/judge.h"
#include "tools/grader/keep.h"
#include "tools/grader/sandbox/host.h"
#include "tools/grader/tasks.h"
#include "tools/grader/tree.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define KEEP_FOLDER "simt-output"

typedef struct {
    Pool *pool;
    const Grading *grading;
    const char *path;
    bool is_folder;
    Box box;         // Open only if there is a sandbox.
    Outcome outcome; // Of finding and building the submission.
} Work;

// A test on its way to a process of its own.
typedef struct {
    const Work *work;
    const Test *test;
    const char *folder; // What the entry's path is relative to.
    Entry entry;
    TestResult result;
} TestTask;

// The run's memory is limited by the engine. This bounds the assembler's and the checker's.
static uint64_t host_allowance(const Assignment *assignment) {
    return ((uint64_t)1 << 30) +
           assignment->limits.memory_bytes * (assignment->rules.check ? 32 : 4);
}

static void judge_in_task(void *context, size_t index, Text *reply) {
    const TestTask *task = context;
    const Grading *grading = task->work->grading;
    (void)index;
    host_volunteer_for_killing();
    host_limit_growth(host_allowance(grading->assignment));
    TestResult result;
    if (chdir(task->folder) == 0 && (!grading->sandbox || box_become_user(&task->work->box)))
        result = judge(reply->pool, grading->assignment, task->test, &task->entry);
    else
        result = test_result(reply->pool, task->test, VERDICT_ERROR, strerror(errno));
    test_result_write(&result, reply);
}

static void take_result(void *context, size_t index, TaskEnd end, const Text *reply) {
    TestTask *task = context;
    Pool *pool = task->work->pool;
    (void)index;
    if (end == TASK_OUT_OF_MEMORY)
        task->result = test_result(pool, task->test, VERDICT_LIMIT,
                                   "assembling and running it took too much of the host's memory");
    else if (end == TASK_CRASHED || !test_result_read(pool, reply, &task->result))
        task->result = test_result(pool, task->test, VERDICT_ERROR,
                                   "the grader's process for this test ended without a result");
}

static const char *shown_folder(const Work *work) {
    return work->grading->writes_for_student ? "." : work->path;
}

static void keep(const Work *work, const Test *test, const char *assembly) {
    const Assignment *assignment = work->grading->assignment;
    KeptFiles files = {
        assembly, .submission = work->is_folder ? work->path : path_folder(work->pool, work->path)};
    if (assignment->compile) {
        files.source = path_join(work->pool, assignment->folder, test->source);
        files.copied = copied_source(&work->box, test);
    }
    keep_assembly(&work->box, &files, kept_path(work->pool, work->grading->keep, test));
}

// What a command made is gone when grading ends, so feedback says how to make it again. That goes
// through the sandbox, which makes it safe for an instructor to paste.
static void describe_made_entry(const Work *work, const Test *test, Entry *entry) {
    Pool *pool = work->pool;
    const char *assignment =
        path_join(pool, entry->assignment_folder, path_name(work->grading->assignment->path));
    entry->shown_path = kept_path(pool, KEEP_FOLDER, test);
    entry->preparation =
        pool_printf(pool, "simt grade %s %s --test %s --keep " KEEP_FOLDER " --quiet",
                    shell_word(pool, assignment), shell_word(pool, shown_folder(work)),
                    shell_word(pool, test->name));
}

// Gets the test's assembly ready, and says where it is.
static Outcome prepare(const Work *work, TestTask *task) {
    const Grading *grading = work->grading;
    const Test *test = task->test;
    Entry *entry = &task->entry;
    Pool *pool = work->pool;
    *entry = (Entry){.path = test->source, .access = FILES_IN_CURRENT_FOLDER};
    entry->assignment_folder = grading->writes_for_student ? "." : grading->assignment->folder;
    if (!work->is_folder && !grading->sandbox) {
        task->folder = path_folder(pool, work->path);
        *entry = (Entry){path_name(work->path), FILES_NONE, entry->assignment_folder,
                         .shown_path = work->path};
        return (Outcome){VERDICT_PASSED, NULL};
    }
    task->folder = grading->sandbox ? work->box.work : work->path;
    entry->shown_path = path_join(pool, shown_folder(work), test->source);
    if (work->is_folder && strcmp(shown_folder(work), ".") != 0)
        entry->include_folder = work->path;
    Outcome outcome = grading->assignment->compile
                          ? compile_test(&work->box, grading->assignment, test, &entry->path)
                          : find_source(pool, task->folder, test->source);
    if (grading->sandbox && outcome.verdict == VERDICT_PASSED) {
        describe_made_entry(work, test, entry);
        if (grading->keep && !test->hidden)
            keep(work, test, path_join(pool, task->folder, entry->path));
    }
    return outcome;
}

static TestResult grade_test(const Work *work, const Test *test) {
    if (test->defect)
        return test_result(
            work->pool, test, VERDICT_ERROR,
            pool_printf(work->pool, "%s, which is no fault of the submission", test->defect));
    TestTask task = {.work = work, .test = test};
    Outcome outcome = work->outcome;
    if (outcome.verdict == VERDICT_PASSED)
        outcome = prepare(work, &task);
    if (outcome.verdict != VERDICT_PASSED)
        return test_result(work->pool, test, outcome.verdict, outcome.message);
    task.result = test_result(work->pool, test, VERDICT_ERROR, "grading was interrupted");
    tasks_run(work->pool, &(Tasks){&task, 1, 1, judge_in_task, .done = take_result});
    return task.result;
}

static Outcome look_at(Work *work) {
    struct stat status;
    if (lstat(work->path, &status) != 0)
        return errno == ENOENT ? (Outcome){VERDICT_MISSING, "nothing was handed in"}
                               : (Outcome){VERDICT_ERROR, strerror(errno)};
    if (S_ISLNK(status.st_mode))
        return (Outcome){VERDICT_MISSING, "the submission is a link, and links are not followed"};
    work->is_folder = S_ISDIR(status.st_mode);
    if (!work->is_folder && !S_ISREG(status.st_mode))
        return (Outcome){VERDICT_MISSING, "the submission is neither a folder nor a regular file"};
    if (access(work->path, work->is_folder ? R_OK | X_OK : R_OK) != 0)
        return (Outcome){VERDICT_ERROR, "the grader has no permission to read the submission"};
    if (work->is_folder && folder_list(work->pool, work->path).count == 0)
        return (Outcome){VERDICT_MISSING, "the submission is empty"};
    return (Outcome){VERDICT_PASSED, NULL};
}

// The box's name is random, and a message has to be the same in every run.
static const char *without_box(const Box *box, const char *message) {
    Pool *pool = box->pool;
    message = string_replace(pool, message, pool_printf(pool, "%s/", box->work), "");
    message = string_replace(pool, message, box->work, ".");
    return string_replace(pool, message, box->temporary, "/tmp");
}

// Marks the results that no longer hold as errors, and gives whether there are any to grade. It
// comes before the grading, so that a change made meanwhile is noticed the next time.
static bool find_what_to_grade(Pool *pool, const Grading *grading, Submission *submission) {
    const Assignment *assignment = grading->assignment;
    uint64_t number = grading->setting;
    if (grading->needs_digests)
        digest_add_number(&number,
                          tree_digest(pool, submission->path, assignment->limits.disk_bytes));
    const char *digest = digest_text(pool, number);
    bool is_new = submission->tests.count == 0, is_all_graded = true;
    bool has_changed = is_new || strcmp(digest, submission->digest) != 0;
    if (is_new)
        submission->tests.items = NEW_ARRAY(pool, TestResult, assignment->tests.count);
    submission->tests.count = assignment->tests.count;
    for (size_t i = 0; i < assignment->tests.count; i++) {
        TestResult *result = &submission->tests.items[i];
        if (is_new || (has_changed && !assignment->tests.items[i].is_unselected))
            result->verdict = VERDICT_ERROR;
        is_all_graded &= result->verdict == VERDICT_ERROR;
    }
    if (is_all_graded)
        submission->digest = digest;
    return submission_count(submission, VERDICT_ERROR) > 0;
}

void submission_grade(Pool *pool, const Grading *grading, Submission *submission) {
    const Assignment *assignment = grading->assignment;
    if (!find_what_to_grade(pool, grading, submission))
        return;
    Work work = {pool, grading, .path = submission->path};
    work.outcome = look_at(&work);
    bool has_box = grading->sandbox && work.outcome.verdict == VERDICT_PASSED;
    if (has_box)
        work.outcome = box_open(pool, grading->sandbox, &work.box)
                           ? build_submission(&work.box, assignment, work.path, work.is_folder)
                           : (Outcome){VERDICT_ERROR, "the grader cannot make a temporary folder"};
    // Hidden tests go last, so that a compiler with somewhere to leave notes has no later chance to
    // print them.
    for (int hidden = 0; hidden <= 1; hidden++) {
        for (size_t i = 0; i < assignment->tests.count && !tasks_are_stopped(); i++) {
            const Test *test = &assignment->tests.items[i];
            TestResult *result = &submission->tests.items[i];
            if ((test->hidden || test->is_revealed) != hidden || result->verdict != VERDICT_ERROR)
                continue;
            *result = grade_test(&work, test);
            result->digest = test->digest;
            if (has_box)
                result->message = without_box(&work.box, result->message);
        }
    }
    if (has_box)
        box_close(&work.box);
    if (tasks_are_stopped())
        submission->tests.count = 0;
}
