// Runs a launch on the timing model, a quantum at a time.
#ifndef VM_LAUNCH_TIMED_H
#define VM_LAUNCH_TIMED_H

#include "vm/fastpath/rehearsal/rehearsal.h"
#include "vm/launch/grid.h"

typedef struct Timed Timed;

// The rehearsal may be NULL.
Timed *timed_new(Grid *grid, MemorySystem *system, uint64_t first_cycle, Rehearsal *rehearsal);

// Lets a sample for --estimate change the SMs' requests, each time before L2 serves them.
typedef void RequestInterceptor(void *context, Gpu *gpu);
void timed_intercept(Timed *timed, RequestInterceptor *intercept, void *context);

// Runs until the SMs next synchronise, at most.
void timed_advance(Timed *timed, Quantum *quantum);

// False if a rehearsal may have taken any warp further than the clock.
bool timed_is_exact(const Timed *timed);

// The run has ended early, before cycle `now`: lets what has issued take effect.
void timed_abandon(Timed *timed, uint64_t now);

// Adds what only the timing model counts, up to `now`, to the counts of the grid's runners. Gives
// the cycles counted: those before `now`, and `now` itself if anything has issued in it.
uint64_t timed_complete_counts(const Timed *timed, uint64_t now, Counts *counts);

// In the launch's order, the first block that has not started.
uint64_t timed_first_unstarted(const Timed *timed);

#endif
