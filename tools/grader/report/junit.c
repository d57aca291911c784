// --junit: a suite for each submission, with a case for each test.
#include "tools/grader/report/report.h"

#include "support/strings.h"
#include "support/unicode.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// XML cannot hold control characters or U+FFFE and U+FFFF, even as references.
static const char *escaped(Pool *pool, const char *bytes, size_t length) {
    Text printable = {.pool = pool}, text = {.pool = pool};
    text_add_printable(&printable, bytes, length);
    for (const char *at = text_string(&printable), *end = at + printable.length; at < end;) {
        Character character = utf8_decode(at, end);
        switch (character.code) {
        case '<': text_add(&text, "&lt;"); break;
        case '>': text_add(&text, "&gt;"); break;
        case '&': text_add(&text, "&amp;"); break;
        case '"': text_add(&text, "&quot;"); break;
        case 0xfffe:
        case 0xffff: text_printf(&text, "\\u%04" PRIx32, character.code); break;
        default: text_append(&text, at, character.length);
        }
        at += character.length;
    }
    pool_free(printable.bytes);
    return text_string(&text);
}

static const char *escaped_name(Pool *pool, const char *name) {
    name = display_name(pool, name);
    return escaped(pool, name, strlen(name));
}

static void add_case(Pool *pool, const char *suite, const TestResult *test, Text *text) {
    const char *message = escaped(pool, test->message, strlen(test->message));
    text_printf(text, "    <testcase classname=\"%s\" name=\"%s\">\n", suite,
                escaped_name(pool, test->name));
    if (test->verdict == VERDICT_PASSED) {
        text_printf(text, "      <system-out>%s of %s points%s%s%s</system-out>\n",
                    points_exact(pool, test->score), points_exact(pool, test->max_score),
                    test->has_cycles ? pool_printf(pool, ", %" PRIu64 " cycles", test->cycles) : "",
                    message[0] ? "\n" : "", message);
    } else {
        const char *element = test->verdict == VERDICT_ERROR ? "error" : "failure";
        text_printf(text, "      <%s type=\"%s\" message=\"%.*s\">%s</%s>\n", element,
                    verdict_names[test->verdict], (int)strcspn(message, "\n"), message, message,
                    element);
    }
    text_add(text, "    </testcase>\n");
}

typedef struct {
    size_t tests, failures, errors;
} Tally;

static Tally tally(const Submission *submission) {
    size_t tests = submission->tests.count, errors = submission_count(submission, VERDICT_ERROR);
    return (Tally){tests, tests - errors - submission_count(submission, VERDICT_PASSED), errors};
}

static void open_element(const char *element, const char *name, Tally counts, Text *text) {
    text_printf(text, "<%s name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", element,
                name, counts.tests, counts.failures, counts.errors);
}

void report_junit(const Results *results, Text *text) {
    Tally all = {0};
    FOR_EACH_GRADED (submission, results) {
        Tally own = tally(submission);
        all = (Tally){all.tests + own.tests, all.failures + own.failures, all.errors + own.errors};
    }
    text_add(text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    open_element("testsuites", escaped_name(text->pool, results->assignment), all, text);
    FOR_EACH_GRADED (submission, results) {
        Pool *scratch = pool_new(text->pool);
        const char *name = escaped_name(scratch, submission->name);
        text_add(text, "  ");
        open_element("testsuite", name, tally(submission), text);
        VEC_FOR_EACH (test, &submission->tests)
            add_case(scratch, name, test, text);
        text_add(text, "  </testsuite>\n");
        pool_destroy(scratch);
    }
    text_add(text, "</testsuites>\n");
}

// Sorted. Each runs from `start` to `end`, neither of which escaped text can hold.
static StringList tags_of(Pool *pool, const char *xml, const char *start, const char *end) {
    StringList tags = {0};
    for (const char *stop; (xml = strstr(xml, start)) && (stop = strstr(xml, end)); xml = stop)
        VEC_PUSH(pool, &tags, pool_copy(pool, xml, (size_t)(stop - xml)));
    if (tags.count > 0)
        qsort(tags.items, tags.count, sizeof *tags.items, compare_strings);
    return tags;
}

bool junit_says_more(Pool *pool, const char *old, const char *new, bool minds_tests) {
    const char *start = "<testsuite name=", *end = "\" tests=\"";
    if (tags_of(pool, old, start, end).count < 2)
        return false;
    if (minds_tests) {
        start = "<testcase ";
        end = "\">";
    }
    StringList had = tags_of(pool, old, start, end), has = tags_of(pool, new, start, end);
    VEC_FOR_EACH (tag, &had)
        if (has.count == 0 || !bsearch(tag, has.items, has.count, sizeof *tag, compare_strings))
            return true;
    return false;
}
