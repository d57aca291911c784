// Who is fastest, of those who are right.
#include "tools/grader/report/report.h"

#include "support/arith.h"
#include "tools/common/csv.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Twins count if there are any, since a public test's answer can be stored. Otherwise the public
// tests do: everyone sees the leaderboard, and a program can spell out its input in its cycles.
bool leaderboard_cycles(const Submission *submission, uint64_t *cycles) {
    uint64_t of_twins = 0, of_public = 0, of_hidden = 0;
    bool has_twins = false, has_public = false;
    VEC_FOR_EACH (test, &submission->tests) {
        if (test->verdict != VERDICT_PASSED ||
            (test->twin.was_run && test->twin.verdict != VERDICT_PASSED))
            return false;
        bool is_public = !test->hidden && !test->is_revealed;
        has_twins |= test->twin.was_run;
        has_public |= is_public;
        of_twins += test->twin.cycles;
        *(is_public ? &of_public : &of_hidden) += test->cycles;
    }
    *cycles = has_twins ? of_twins : has_public ? of_public : of_hidden;
    return true;
}

typedef struct {
    const char *name;
    uint64_t cycles;
} Ranked;

static int by_cycles(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    return a->cycles != b->cycles ? compare_u64(a->cycles, b->cycles) : strcmp(a->name, b->name);
}

void report_leaderboard(const Results *results, Text *text) {
    VEC(Ranked) board = {0};
    uint64_t cycles;
    FOR_EACH_GRADED (submission, results)
        if (leaderboard_cycles(submission, &cycles))
            VEC_PUSH(text->pool, &board, (Ranked){submission->name, cycles});
    if (board.count > 0)
        qsort(board.items, board.count, sizeof(Ranked), by_cycles);
    text_add(text, "rank,name,cycles\n");
    for (size_t i = 0, rank = 1; i < board.count; i++) {
        rank = i > 0 && board.items[i].cycles > board.items[i - 1].cycles ? i + 1 : rank;
        text_printf(text, "%zu,", rank);
        csv_add_text(text, display_name(text->pool, board.items[i].name));
        text_printf(text, ",%" PRIu64 "\n", board.items[i].cycles);
    }
}
