// One runner's part of the checker, which hands each event to the checks that it concerns.
#ifndef ANALYSIS_CHECKER_RUNNER_H
#define ANALYSIS_CHECKER_RUNNER_H

#include "analysis/checker/state.h"

RunnerCheck *runner_check_new(Pool *pool, LaunchCheck *launch);
void runner_check_block(RunnerCheck *check, const Block *starting);
void runner_check_barrier(RunnerCheck *check, const Block *passing);
void runner_check_meeting(RunnerCheck *check, const Meeting *meeting);
void runner_check_issue(RunnerCheck *check, const Issue *issue);

#endif
