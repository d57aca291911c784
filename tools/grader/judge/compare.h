// Sets what a run gave beside what its test wants.
#ifndef TOOLS_GRADER_JUDGE_COMPARE_H
#define TOOLS_GRADER_JUDGE_COMPARE_H

#include "tools/grader/judge/trial.h"

typedef struct {
    const Expectation *expectation; // NULL if nothing differs.
    size_t offset;                  // In bytes, of the first element or character that does.
    size_t count;                   // How many of a global's elements do.
    Text wanted, got;               // Of stdout, as they were compared.
    bool is_only_whitespace;
} Difference;

// The first, in the order that the test lists them. What has no wanted value yet is passed over.
Difference trial_compare(const Trial *trial);

// "y[5]", "line 3 of stdout" or "the exit code".
const char *difference_place(const Trial *trial, const Difference *difference);
// Adds to the trial's message what was wanted and got, and where the wrong value came from.
void difference_explain(Trial *trial, const Difference *difference);

// The same for a hidden test: what is wrong, but not how.
void difference_mention(Trial *trial, const Difference *difference);

#endif
