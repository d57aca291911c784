// Results, in the forms that people and other programs read. Students' text stays text in each.
#ifndef TOOLS_GRADER_REPORT_REPORT_H
#define TOOLS_GRADER_REPORT_REPORT_H

#include "tools/grader/results/results.h"

// For a terminal: each test of one submission, with its feedback.
void report_submission(const Submission *submission, Text *text);
// A line for each submission, and then how the class did on each test.
void report_class(const Results *results, Text *text);
// The scores and verdicts that differ between two runs.
void report_changes(const Results *old, const Results *new, const char *old_name, Text *text);

void report_csv(const Results *results, Text *text);
// The same, with more columns for each test's cycles.
void report_csv_with_cycles(const Results *results, Text *text);
void report_leaderboard(const Results *results, Text *text);
void report_junit(const Results *results, Text *text);
// Whether an earlier report of a class has a submission that the new one lacks; or with
// `minds_tests`, a test of one.
bool junit_says_more(Pool *pool, const char *old, const char *new, bool minds_tests);
// It is meant for one submission. With more, each test's name starts with its submission's.
void report_gradescope(const Results *results, Text *text);

// A name on one line, with nothing in it that would command a terminal.
const char *display_name(Pool *pool, const char *name);
// "7.5/10", or "error" if some test could not be scored.
const char *display_total(Pool *pool, const Submission *submission);
const char *display_subtotal(Pool *pool, const Subtotal *subtotal);

// The cycles by which a submission is ranked. False if it is not, having failed a test or a twin.
bool leaderboard_cycles(const Submission *submission, uint64_t *cycles);

#endif
