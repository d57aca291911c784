#include "tools/grader/options.h"

#include "tools/common/strings.h"
#include "tools/grader/base/lists.h"

#include <string.h>
#include <unistd.h>

unsigned grade_jobs(const GradeOptions *options) {
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return options->jobs.given ? (unsigned)options->jobs.value : cores > 0 ? (unsigned)cores : 1;
}

// A name picks a test or a whole group.
static bool is_selected(const Test *test, const StringList *names) {
    return list_has(names, test->name) || (test->group && list_has(names, test->group));
}

static bool check_test_name(const Assignment *assignment, const char *name,
                            Diagnostics *diagnostics) {
    Suggestion near = {.word = name};
    VEC_FOR_EACH (test, &assignment->tests) {
        if (is_selected(test, &(StringList){&name, 1, 1}))
            return true;
        suggestion_offer(&near, test->name);
    }
    diag_error(diagnostics, NO_SPAN, "'%s' has no test named '%s'", assignment->path, name);
    diag_suggest(diagnostics, &near);
    return false;
}

void grade_select_tests(Pool *pool, Assignment *assignment, const Results *old) {
    const Submission *graded = old && old->submissions.count ? old->submissions.items : NULL;
    size_t kept = 0;
    bool needs_witnesses = false;
    VEC_FOR_EACH (test, &assignment->tests)
        needs_witnesses |= test->rejection && !test->is_unselected;
    VEC_FOR_EACH (test, &assignment->tests) {
        if (!test->is_unselected || (graded && submission_find(graded, test->name)))
            assignment->tests.items[kept++] = *test;
        else if (needs_witnesses && !test->rejection) {
            test->twin = NULL;
            VEC_PUSH(pool, &assignment->witnesses, *test);
        }
    }
    assignment->is_selection |= kept < assignment->tests.count;
    assignment->tests.count = kept;
}

ExitStatus grade_read_assignment(Invocation *invocation, Assignment **assignment) {
    const GradeOptions *options = invocation->options;
    Diagnostics *diagnostics = &invocation->diagnostics;
    const char *path = invocation->operands.items[0];
    *assignment = assignment_read(invocation->pool, path, diagnostics);
    if (!*assignment) {
        if (!ends_with(path, ".yaml") && !ends_with(path, ".yml"))
            diag_hint(diagnostics,
                      "the assignment's YAML file comes first, and then the submissions");
        return STATUS_BAD_INPUT;
    }
    VEC_FOR_EACH (name, &options->tests)
        if (!check_test_name(*assignment, *name, diagnostics))
            return STATUS_BAD_USAGE;
    VEC_FOR_EACH (test, &(*assignment)->tests) {
        test->is_unselected = options->tests.count > 0 && !is_selected(test, &options->tests);
        for (Test *each = test; each && options->reveal; each = each->twin) {
            each->is_revealed = each->hidden;
            each->hidden = false;
        }
    }
    return STATUS_DONE;
}
