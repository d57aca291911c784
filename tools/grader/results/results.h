// What grading found. Every report is made from this, whether it was just graded or read back.
#ifndef TOOLS_GRADER_RESULTS_RESULTS_H
#define TOOLS_GRADER_RESULTS_RESULTS_H

#include "support/diagnostics.h"
#include "support/json.h"
#include "support/vec.h"
#include "tools/grader/results/points.h"

enum { MAX_RESULTS_BYTES = 1 << 30 };

typedef enum {
    VERDICT_PASSED,
    VERDICT_WRONG,
    VERDICT_FAULT,
    VERDICT_LIMIT,
    VERDICT_FINDING,
    VERDICT_RULE,
    VERDICT_ASSEMBLY,
    VERDICT_COMPILE,
    VERDICT_BUILD,
    VERDICT_MISSING,
    VERDICT_ERROR, // The assignment or the grader is at fault, so the test has no score.
    VERDICT_COUNT
} Verdict;

extern const char *const verdict_names[VERDICT_COUNT];

// VERDICT_PASSED, or else why grading can go no further.
typedef struct {
    Verdict verdict;
    const char *message;
} Outcome;

#define OUTCOME_GOOD ((Outcome){VERDICT_PASSED, NULL})

// How a test's hidden twin went.
typedef struct {
    bool was_run;
    Verdict verdict;
    uint64_t cycles;
    const char *message; // Only under --reveal; otherwise "" or NULL.
} TwinResult;

typedef struct {
    const char *name, *message;
    const char *group; // May be NULL.
    Verdict verdict;
    Points score, max_score;
    bool hidden;
    bool is_revealed;   // It is hidden, and was graded as if it were not.
    const char *digest; // Of the test as it then was; "" if that is not known.
    bool has_cycles;    // It ran to its end.
    uint64_t cycles;
    TwinResult twin;
} TestResult;

// A file or a folder that a student uploaded to a course's site.
typedef struct {
    const char *path;
    const char *name; // The student's own for it. NULL for a folder that is the whole submission.
    const char *problem; // Why it could not be unpacked from the download, or NULL.
    uint64_t order;      // Later uploads have larger numbers.
} Upload;

typedef struct {
    const char *name, *path;
    const char *id; // The course site's number for the student, or NULL.
    bool is_late;   // By the site's reckoning.
    // If it came in a download, `path` only says which part of that it was, and these are its
    // files.
    bool is_from_download;
    VEC(Upload) uploads;
    const char *digest;    // Of its files when it was graded; "" if that is not known.
    VEC(TestResult) tests; // None until it has been graded.
    bool is_settled;       // This run only carries its results over.
    bool is_unnamed;       // It was in the --json file, and is not on the command line.
} Submission;

typedef struct {
    const char *assignment, *digest; // The assignment's name, and a digest of its files.
    const char *version, *machine, *model;
    const char *sandbox; // "" if no command was run.
    bool is_partial;     // The run was stopped, or is still going.
    bool is_selection;   // It has only the tests that --test named.
    VEC(Submission) submissions;
} Results;

// Declares `submission` as each one that has been graded, in turn.
#define FOR_EACH_GRADED(submission, results)                                                       \
    VEC_FOR_EACH (submission, &(results)->submissions)                                             \
        if (submission->tests.count > 0)

Points submission_score(const Submission *submission);
Points submission_max_score(const Submission *submission);
size_t submission_count(const Submission *submission, Verdict verdict);

typedef struct {
    const char *name;
    Points score, max_score;
    bool has_errors;
} Subtotal;

typedef VEC(Subtotal) SubtotalList;

// For each group of tests, in the order in which they first appear.
SubtotalList submission_subtotals(Pool *pool, const Submission *submission);

// NULL if it has no such test.
TestResult *submission_find(const Submission *submission, const char *name);

// All that a hidden test's message may say of a verdict, or NULL if the verdict gives nothing away.
const char *hidden_message(Pool *pool, Verdict verdict);
// Takes out of a result all that it should not say if its test is hidden.
void test_result_conceal(Pool *pool, TestResult *result);

// A file's name as UTF-8, with an escape such as \xe9 for each byte that is not.
const char *name_as_text(Pool *pool, const char *name);
// Names each submission after its folder or file, or by its whole path where names would clash.
// The last part of a path in a download has the student's number, and so is enough.
void results_assign_names(Pool *pool, Results *results);

// For results that come from two states of an assignment, and so stand for neither.
const char *results_mixed_digest(Pool *pool, const char *old, const char *new);

// Workers send their results to the main process as JSON too. The readers are false for any other
// text.
void test_result_write(const TestResult *result, Text *text);
bool test_result_read(Pool *pool, const Text *text, TestResult *result);
void submission_write(const Submission *submission, Text *text);
bool submission_read(Pool *pool, const Text *text, Submission *submission);

void results_write(const Results *results, Text *text);
// False after an error.
bool results_read(Pool *pool, const char *path, Results *results, Diagnostics *diagnostics);

// For the reports. These take over `value`, and write a score without binary noise.
json_t *json_points(Points points);
void json_add_scores(Text *text, json_t *value);

#endif
