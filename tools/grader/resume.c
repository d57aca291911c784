#include "tools/grader/resume.h"

#include "support/map.h"
#include "tools/common/paths.h"
#include "tools/grader/judge/judge.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    Pool *pool;
    const Assignment *assignment;
    bool is_unchanged;   // The assignment, the machine and simt are as they were.
    bool is_regrade;     // Those who are named are graded again even if nothing has changed.
    bool grades_unnamed; // The others are graded too, on the tests that have changed.
} Resumption;

static bool still_holds(const Resumption *resumption, const Test *test, const TestResult *result) {
    return test->is_unselected || (result->digest[0] ? strcmp(result->digest, test->digest) == 0
                                                     : resumption->is_unchanged);
}

// Fills in a result for each of the assignment's tests. False if one had to be given up.
static bool carry_over(const Resumption *resumption, const Submission *old, bool is_named,
                       Submission *submission) {
    Pool *pool = resumption->pool;
    bool all_hold = true;
    submission->digest = old->digest;
    VEC_FOR_EACH (test, &resumption->assignment->tests) {
        const TestResult *earlier = submission_find(old, test->name);
        bool holds = earlier && still_holds(resumption, test, earlier);
        bool is_wanted_again = holds && is_named && !test->is_unselected &&
                               (resumption->is_regrade || earlier->hidden != test->hidden ||
                                (test->twin && test->twin->is_revealed));
        TestResult result = holds && !is_wanted_again
                                ? *earlier
                                : test_result(pool, test, VERDICT_ERROR,
                                              "it has yet to be graded again; --resume does that");
        if (!test->is_unselected)
            result.digest = test->digest;
        if (test->hidden)
            test_result_conceal(pool, &result);
        if (!test->twin || !test->twin->is_revealed)
            result.twin.message = "";
        result.is_revealed = test->is_revealed && !result.hidden;
        VEC_PUSH(pool, &submission->tests, result);
        all_hold &= holds;
    }
    return all_hold;
}

static const char *place_key(Pool *pool, const Submission *submission) {
    const char *real = path_real(pool, submission->path);
    return submission->id ? pool_printf(pool, "\t%s", submission->id)
           : real         ? real
                          : submission->path;
}

// The same student's number, or the same place however it is spelled; or, if the class has been
// moved, the same name.
static const Submission *find_named(Pool *pool, const Map *named, const Results *results,
                                    const Submission *old) {
    bool is_dot = strcmp(old->path, ".") == 0;
    const char *key = place_key(pool, old);
    const uint64_t *place = is_dot ? NULL : map_find(named, key, strlen(key));
    if (!place && !old->id && (is_dot || access(old->path, F_OK) != 0)) {
        key = pool_printf(pool, "\n%s", old->name);
        place = map_find(named, key, strlen(key));
    }
    return place ? &results->submissions.items[*place] : NULL;
}

static Map index_named(Pool *pool, const Results *results) {
    Map named = {.pool = pool};
    for (size_t i = 0; i < results->submissions.count; i++) {
        const Submission *submission = &results->submissions.items[i];
        const char *keys[] = {place_key(pool, submission),
                              pool_printf(pool, "\n%s", submission->name)};
        for (size_t k = 0; k < COUNT_OF(keys); k++)
            map_put(&named, keys[k], strlen(keys[k]), i);
    }
    return named;
}

static bool is_same_assignment(const Assignment *assignment, const Results *old,
                               const Results *results) {
    bool shares_a_test = old->submissions.count == 0;
    VEC_FOR_EACH (test, &assignment->tests)
        shares_a_test = shares_a_test || submission_find(old->submissions.items, test->name);
    return strcmp(old->digest, results->digest) == 0 ||
           (shares_a_test && strcmp(old->assignment, results->assignment) == 0);
}

// Someone whose files have gone keeps their results, since they could not be had again.
static bool take_old(const Resumption *resumption, const Submission *old, bool is_named,
                     Submission *submission) {
    bool is_gone = (!submission->is_from_download && access(submission->path, F_OK) != 0 &&
                    (old->id || submission_count(old, VERDICT_MISSING) < old->tests.count)) ||
                   (!is_named && strcmp(old->path, ".") == 0);
    bool all_hold = carry_over(resumption, old, is_named && !is_gone, submission);
    bool is_left = is_gone || (!is_named && !resumption->grades_unnamed);
    submission->is_unnamed = !is_named;
    submission->is_settled =
        is_left || (!is_named && submission_count(submission, VERDICT_ERROR) == 0);
    return all_hold || !is_left;
}

Overlap results_overlap(Pool *pool, const Assignment *assignment, const Results *old,
                        const Results *results) {
    if (!is_same_assignment(assignment, old, results))
        return OVERLAP_NONE;
    Map named = index_named(pool, results);
    size_t shared = 0;
    VEC_FOR_EACH (earlier, &old->submissions)
        shared += find_named(pool, &named, results, earlier) != NULL;
    bool is_whole = shared == old->submissions.count;
    if (shared == 0)
        return results->submissions.count == 1 && old->submissions.count > 1 ? OVERLAP_PART
                                                                             : OVERLAP_NONE;
    VEC_FOR_EACH (test, &assignment->tests)
        is_whole &= !test->is_unselected || !submission_find(old->submissions.items, test->name);
    return is_whole ? OVERLAP_WHOLE : OVERLAP_PART;
}

// Gives NULL, or else one whose results neither hold nor can be had again, and leaves `results` as
// it was. A regrade lists those who are named first, as it would in a new file.
static const Submission *take_all(Pool *pool, const Assignment *assignment, const Results *old,
                                  bool is_resumed, Results *results) {
    Resumption resumption = {pool, assignment,
                             .is_unchanged = strcmp(old->digest, results->digest) == 0 &&
                                             strcmp(old->model, results->model) == 0 &&
                                             strcmp(old->version, results->version) == 0,
                             .grades_unnamed = is_resumed};
    bool has_unselected = false;
    VEC_FOR_EACH (test, &assignment->tests)
        has_unselected |= test->is_unselected;
    resumption.is_regrade = has_unselected || !is_resumed;
    Map named = index_named(pool, results);
    size_t count = results->submissions.count;
    bool *is_taken = NEW_ARRAY(pool, bool, count);
    Results all = {0};
    for (size_t i = 0; i < count && !is_resumed; i++)
        VEC_PUSH(pool, &all.submissions, results->submissions.items[i]);
    VEC_FOR_EACH (earlier, &old->submissions) {
        const Submission *match = find_named(pool, &named, results, earlier);
        size_t place = match ? (size_t)(match - results->submissions.items) : 0;
        bool is_named = match && !is_taken[place];
        Submission submission = is_named ? *match
                                         : (Submission){earlier->name, earlier->path, earlier->id,
                                                        .is_late = earlier->is_late};
        if (earlier->id) // Their name may have their number in it, to tell them from a namesake.
            submission.name = earlier->name;
        if (!take_old(&resumption, earlier, is_named, &submission))
            return earlier;
        if (is_named)
            is_taken[place] = true;
        if (is_named && !is_resumed)
            all.submissions.items[place] = submission;
        else
            VEC_PUSH(pool, &all.submissions, submission);
    }
    for (size_t i = 0; i < count && is_resumed; i++)
        if (!is_taken[i])
            VEC_PUSH(pool, &all.submissions, results->submissions.items[i]);
    if (has_unselected && !resumption.is_unchanged)
        results->digest = results_mixed_digest(pool, old->digest, results->digest);
    results->submissions = all.submissions;
    results_assign_names(pool, results);
    return NULL;
}

bool results_join(Pool *pool, const Assignment *assignment, const Results *old, Results *results) {
    return !take_all(pool, assignment, old, false, results);
}

bool results_resume(Pool *pool, const Assignment *assignment, const Results *old, const char *path,
                    Results *results, Diagnostics *diagnostics) {
    if (!is_same_assignment(assignment, old, results)) {
        diag_error(diagnostics, NO_SPAN,
                   "'%s' was graded with another assignment than this run has", path);
        return false;
    }
    const Submission *lost = take_all(pool, assignment, old, true, results);
    if (lost) {
        diag_error(diagnostics, NO_SPAN,
                   "the tests have changed since '%s' was graded, and it is no longer at '%s'",
                   lost->name, lost->path);
        diag_hint(diagnostics, "give its path too, or write the results to another file");
    }
    return !lost;
}
