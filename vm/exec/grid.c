#include "vm/exec/grid.h"

#include "support/arith.h"
#include "vm/exec/block.h"

void grid_forget_patterns(const Grid *grid) {
    for (size_t thread = 0; thread < min_u64(grid->cores.count, workers_count(grid->workers));
         thread++)
        for (size_t i = 0; i < PATTERNS; i++)
            grid->patterns[thread].known[i].shape = 0;
}

void grid_add_cores(Grid *grid, size_t count, Arena *arena) {
    grid->launch.thread_rows = block_number_threads(grid->pool, &grid->launch);
    for (uint32_t i = 0; i < count; i++) {
        Core *core = core_new(arena, &grid->launch, grid->observers);
        core->index = i;
        VEC_PUSH(grid->pool, &grid->cores, core);
    }
    grid_forget_patterns(grid);
}

static void run_turn(void *context) {
    Turn *turn = context;
    turn->halt = turn->run(turn);
}

typedef struct {
    Grid *grid;
    Turn *turns;
} SharedTurns;

// Unwinding must not leave its thread.
static void run_guarded_turn(void *context, size_t index, unsigned thread) {
    const SharedTurns *shared = context;
    Turn turn = shared->turns[index];
    turn.core->patterns = &shared->grid->patterns[thread];
    turn.out_of_memory = !pool_guard(turn.core->pool, run_turn, &turn);
    shared->turns[index] = turn;
}

static bool observers_allow_threads(const Observers *observers) {
    for (unsigned i = 0; i < observers->count; i++)
        if (!observers->list[i]->on_any_thread)
            return false;
    return true;
}

void grid_run_ahead(Grid *grid, Turn *turns, size_t count, size_t threads, Stretch *stretch) {
    Budget share = {grid->budget->memory / count, grid->budget->output / count};
    for (size_t i = 0; i < count; i++) {
        turns[i].core->share = share;
        turns[i].core->budget = &turns[i].core->share;
        turns[i].core->patterns = grid->patterns;
        stretch->issued += turns[i].allowance;
    }

    if (threads > 1 && observers_allow_threads(grid->observers) && workers_count(grid->workers) > 1)
        workers_run(grid->workers, min_u64(threads, count), count, run_guarded_turn,
                    &(SharedTurns){grid, turns});
    else
        for (size_t i = 0; i < count; i++)
            run_turn(&turns[i]);

    for (size_t i = 0; i < count; i++) {
        const Turn *turn = &turns[i];
        if (turn->out_of_memory)
            pool_exhausted(grid->pool);
        grid->budget->memory += turn->core->share.memory - share.memory;
        grid->budget->output += turn->core->share.output - share.output;
        stretch->issued -= turn->allowance;
        if (turn->halt != HALT_NONE && turn->halt != HALT_ALLOWANCE && !stretch->overshot) {
            stretch->overshot = true;
            stretch->halt = turn->halt;
            stretch->halted = turn->core;
        }
    }
}

void grid_run_in_order(Grid *grid, Turn *turn, uint64_t most, Stretch *stretch) {
    uint64_t left = stretch->allowance - stretch->issued, allowance = min_u64(left, most);
    turn->core->budget = grid->budget;
    turn->core->patterns = grid->patterns;
    turn->allowance = allowance;
    run_turn(turn);
    stretch->issued += allowance - turn->allowance;
    stretch->halt = turn->halt == HALT_ALLOWANCE && allowance < left ? HALT_NONE : turn->halt;
    stretch->halted = turn->core;
}
