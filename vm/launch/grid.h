// A launch in progress, and the quantum in which it is run. This much is common to a timed run
// (timed.c) and to one that keeps no time (untimed.c).
#ifndef VM_LAUNCH_GRID_H
#define VM_LAUNCH_GRID_H

#include "support/arena.h"
#include "vm/fastpath/fastpath.h"

typedef struct {
    Pool *pool;
    LaunchState launch;
    const Observers *observers;
    Budget *budget;
    Fastpath *fastpath;     // NULL under SIMT_CPU=plain.
    bool halts_after_issue; // Once the allowance is used up, and not when more is wanted.
    VEC(Runner *) runners;
    Row *thread_rows;
    // For --estimate, or NULL: the counts_work of each block, in a run on one thread.
    uint64_t *block_work;
    uint64_t charged_work;
} Grid;

static inline uint64_t counts_sectors(const Counts *counts) {
    return counts->global_loads.sectors + counts->global_stores.sectors +
           counts->global_atomics.sectors + counts->local_loads.sectors +
           counts->local_stores.sectors;
}

// A rough measure of an SM's time, in instructions.
static inline uint64_t counts_work(const Counts *counts) {
    return counts->warp_instructions + 2 * (counts->shared.passes + counts_sectors(counts));
}

// The runner turns away from the block, which did all that it has counted since it last turned.
static inline void grid_charge_block(Grid *grid, const Block *block) {
    if (!grid->block_work)
        return;
    uint64_t work = counts_work(&block->runner->counts);
    grid->block_work[block->index] += work - grid->charged_work;
    grid->charged_work = work;
}

// One piece of a launch: what is asked, and what came of it.
typedef struct {
    uint64_t until;     // A cycle.
    uint64_t allowance; // Of instructions.
    bool in_order;      // Otherwise runners may run ahead of each other.

    uint64_t issued, cycle;
    Halt halt;
    const Runner *halted;
    bool overshot; // It halted while running ahead, so others may have gone too far.
    bool finished;
} Quantum;

// Makes the runners, and what they share. Call it once.
void grid_add_runners(Grid *grid, size_t count, Arena *arena);
// Makes room on a runner for one more block, and gives the struct that stands for it. Its
// registers and shared memory come from `storage`.
Block *grid_add_place(const Grid *grid, Runner *runner, Arena *arena, Arena *storage);

// Runs one turn with the whole budget, for what is left of the quantum's allowance or for `most`.
void grid_run_in_order(Grid *grid, Turn *turn, uint64_t most, Quantum *quantum);
// Runs each turn on its own for so many instructions, on up to `threads` host threads. It needs the
// fast path. Using up the allowance is not a halt here.
void grid_run_ahead(Grid *grid, Turn *turns, size_t count, uint64_t allowance, size_t threads,
                    Quantum *quantum);

typedef void OutputWriter(void *context, const char *bytes, size_t length);

// Writes the text that nothing still to be printed can come before; or with `everything`, all of
// it. Every block below `first_unstarted` must have started.
void grid_flush_output(Pool *scratch, const Grid *grid, uint64_t first_unstarted, bool everything,
                       OutputWriter *write, void *context);

#endif
