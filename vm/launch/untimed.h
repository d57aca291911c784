// Running a launch without keeping time: one block after another, its warps in teams (see
// vm/fastpath/team/team.h). This is --fast.
#ifndef VM_LAUNCH_UNTIMED_H
#define VM_LAUNCH_UNTIMED_H

#include "vm/launch/grid.h"

typedef struct Untimed Untimed;

Untimed *untimed_new(Grid *grid, unsigned threads);
void untimed_advance(Untimed *untimed, Quantum *quantum);
// Every block before this one, in the order in which they start, has started.
uint64_t untimed_first_unstarted(const Untimed *untimed);

#endif
