// Speed points, and what a slow kernel is told.
#ifndef TOOLS_GRADER_JUDGE_SPEED_H
#define TOOLS_GRADER_JUDGE_SPEED_H

#include "tools/grader/assignment/assignment.h"

double speed_ratio(const Speed *speed, uint64_t cycles);
Points speed_score(const Speed *speed, uint64_t cycles);

// One line: how the cycles compare with the target, and what they earned.
void speed_summarize(const Speed *speed, uint64_t cycles, Text *message);
// A table of a run's figures beside the reference's, and the likeliest thing to work on.
void speed_explain(const Speed *speed, const StatisticList *statistics, Text *message);

// Whether that table has a row for the statistic.
bool speed_shows(const char *key);

#endif
