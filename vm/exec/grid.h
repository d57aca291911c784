// A launch in progress: what the timed and the fast way of running it have in common.
#ifndef VM_EXEC_GRID_H
#define VM_EXEC_GRID_H

#include "support/arena.h"
#include "vm/exec/core.h"
#include "vm/exec/workers.h"

typedef struct {
    Pool *pool;
    LaunchState launch;
    const Observers *observers;
    Budget *budget;
    Workers *workers;
    Patterns *patterns;     // For each host thread. They are not in the pool.
    bool halts_after_issue; // Once the allowance is used up, and not when more is wanted.
    VEC(Core *) cores;
    uint64_t next_block; // How many have been given a place.
} Grid;

// One piece of a launch: what is asked, and what came of it.
typedef struct {
    uint64_t until;     // A cycle.
    uint64_t allowance; // Of instructions.
    bool in_order;      // Otherwise cores may run ahead of each other.

    uint64_t issued, cycle;
    Halt halt;
    const Core *halted;
    bool overshot; // It halted while running ahead, so others may have gone too far.
    bool finished;
} Stretch;

// One core's part of a stretch.
typedef struct Turn {
    Core *core;
    void *runner;
    Halt (*run)(struct Turn *turn);
    uint64_t until, allowance;
    Halt halt;
    bool out_of_memory;
} Turn;

// Makes the cores, and what they share. Call it once.
void grid_add_cores(Grid *grid, size_t count, Arena *arena);

// Patterns hold good only for the launch that made them.
void grid_forget_patterns(const Grid *grid);

// Runs each turn on its own, with a share of the budget, on as many host threads as are allowed
// and as the work is worth. Running out of allowance is not a halt here.
void grid_run_ahead(Grid *grid, Turn *turns, size_t count, size_t threads, Stretch *stretch);

// Runs one turn with the whole budget and what is left of the stretch's allowance, at most `most`.
void grid_run_in_order(Grid *grid, Turn *turn, uint64_t most, Stretch *stretch);

#endif
