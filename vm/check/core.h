// One core's part of the checker: hands each event to the checks that it concerns.
#ifndef VM_CHECK_CORE_H
#define VM_CHECK_CORE_H

#include "vm/check/state.h"

CoreCheck *core_check_new(Pool *pool, LaunchCheck *launch);
void core_check_block(CoreCheck *check, const Block *starting);
void core_check_barrier(CoreCheck *check, const Block *passing);
void core_check_meeting(CoreCheck *check, const Meeting *meeting);
void core_check_issue(CoreCheck *check, const Issue *issue);

#endif
