#include "tools/grader/results/results.h"

#include "support/map.h"
#include "support/strings.h"
#include "support/unicode.h"
#include "tools/common/paths.h"
#include "tools/grader/base/digest.h"

#include <string.h>

const char *const verdict_names[VERDICT_COUNT] = {
    "passed",   "wrong",   "fault", "limit",   "finding", "rule",
    "assembly", "compile", "build", "missing", "error",
};

Points submission_score(const Submission *submission) {
    Points sum = 0;
    VEC_FOR_EACH (test, &submission->tests)
        sum += test->score;
    return sum;
}

Points submission_max_score(const Submission *submission) {
    Points sum = 0;
    VEC_FOR_EACH (test, &submission->tests)
        sum += test->max_score;
    return sum;
}

size_t submission_count(const Submission *submission, Verdict verdict) {
    size_t count = 0;
    VEC_FOR_EACH (test, &submission->tests)
        count += test->verdict == verdict;
    return count;
}

SubtotalList submission_subtotals(Pool *pool, const Submission *submission) {
    SubtotalList list = {0};
    VEC_FOR_EACH (test, &submission->tests) {
        if (!test->group)
            continue;
        size_t i = 0;
        while (i < list.count && strcmp(list.items[i].name, test->group) != 0)
            i++;
        if (i == list.count)
            VEC_PUSH(pool, &list, (Subtotal){.name = test->group});
        list.items[i].score += test->score;
        list.items[i].max_score += test->max_score;
        list.items[i].has_errors |= test->verdict == VERDICT_ERROR;
    }
    return list;
}

TestResult *submission_find(const Submission *submission, const char *name) {
    VEC_FOR_EACH (test, &submission->tests)
        if (strcmp(test->name, name) == 0)
            return test;
    return NULL;
}

// Anything more could carry a hidden input out: a program chooses its own trap text, faulting
// address and exit status.
const char *hidden_message(Pool *pool, Verdict verdict) {
    static const char *const messages[VERDICT_COUNT] = {
        [VERDICT_WRONG] = "a result is wrong",
        [VERDICT_FAULT] = "the program faulted",
        [VERDICT_LIMIT] = "the program reached a limit",
        [VERDICT_FINDING] = "the checker found a bug",
        [VERDICT_RULE] = "the program broke a rule or a bound",
        [VERDICT_ASSEMBLY] = "the program does not assemble",
        [VERDICT_COMPILE] = "the compiler failed",
    };
    return messages[verdict]
               ? pool_printf(pool, "%s; this test is hidden, so the details are withheld",
                             messages[verdict])
               : NULL;
}

void test_result_conceal(Pool *pool, TestResult *result) {
    if (result->hidden)
        return;
    const char *message = hidden_message(pool, result->verdict);
    if (message || result->verdict == VERDICT_PASSED)
        result->message = message ? message : "";
    result->hidden = true;
    result->is_revealed = false;
}

const char *name_as_text(Pool *pool, const char *name) {
    Text text = {.pool = pool};
    for (const char *end = name + strlen(name); name < end;) {
        Character character = utf8_decode(name, end);
        if (character.code == NOT_A_CHARACTER)
            text_printf(&text, "\\x%02x", (unsigned char)*name);
        else
            text_append(&text, name, character.length);
        name += character.length;
    }
    return text_string(&text);
}

static const char *own_name(Pool *pool, const char *path) {
    const char *name = path_name(path);
    bool says_nothing = strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
    const char *real = says_nothing ? path_real(pool, path) : NULL;
    return name_as_text(pool, real ? path_name(real) : name);
}

void results_assign_names(Pool *pool, Results *results) {
    Map uses = {.pool = pool};
    VEC_FOR_EACH (submission, &results->submissions) {
        if (!submission->name ||
            strcmp(submission->name, name_as_text(pool, submission->path)) == 0)
            submission->name = own_name(pool, submission->path);
        size_t length = strlen(submission->name);
        const uint64_t *count = map_find(&uses, submission->name, length);
        map_put(&uses, submission->name, length, count ? *count + 1 : 1);
    }
    VEC_FOR_EACH (submission, &results->submissions)
        if (*map_find(&uses, submission->name, strlen(submission->name)) > 1)
            submission->name =
                name_as_text(pool, submission->id ? path_name(submission->path) : submission->path);
}

const char *results_mixed_digest(Pool *pool, const char *old, const char *new) {
    uint64_t digest = 0;
    digest_add_string(&digest, old);
    digest_add_string(&digest, new);
    return digest_text(pool, digest);
}
