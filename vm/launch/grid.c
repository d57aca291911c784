#include "vm/launch/grid.h"

#include "vm/simt/block.h"

void grid_add_runners(Grid *grid, size_t count, Arena *arena) {
    grid->thread_rows = launch_number_threads(grid->pool, &grid->launch);
    for (uint32_t i = 0; i < count; i++) {
        Runner *runner = arena_alloc(arena, 1, sizeof(Runner));
        runner->pool = pool_new(arena->pool); // So that a host thread can allocate from it.
        runner->launch = &grid->launch;
        runner->observers = grid->observers;
        runner->index = i;
        VEC_PUSH(grid->pool, &grid->runners, runner);
    }
    fastpath_forget(grid->fastpath, count);
}

Block *grid_add_place(const Grid *grid, Runner *runner, Arena *arena, Arena *storage) {
    const LaunchState *launch = &grid->launch;
    const Code *code = launch->code;
    Block *block = arena_alloc(arena, 1, sizeof(Block));
    *block = (Block){.launch = launch,
                     .runner = runner,
                     .place = (uint32_t)runner->places.count,
                     .warps = arena_alloc(arena, launch->warps_per_block, sizeof(Warp)),
                     .output.pool = runner->pool};
    for (uint32_t i = 0; i < launch->warps_per_block; i++) {
        Warp *warp = &block->warps[i];
        warp->rows =
            (RowTable){{[ROWS_THREADS] = grid->thread_rows + i * code->row_counts[ROWS_THREADS],
                        [ROWS_LAUNCH] = code->launch_rows}};
        warp->state = WARP_EXITED;
        warp->index = i;
        warp->block = block;
        warp->memory = (WarpMemory){launch->memory, .shared_bytes = launch->shared_extent,
                                    .stack_bytes = code->program->stack_bytes};
        warp->log.output.pool = runner->pool;
    }
    block_use_storage(block, arena_alloc(storage, block_storage_bytes(launch), 1));
    VEC_PUSH(runner->pool, &runner->places, block);
    return block;
}

void grid_run_in_order(Grid *grid, Turn *turn, uint64_t most, Quantum *quantum) {
    Runner *runner = turn->runner;
    uint64_t left = quantum->allowance - quantum->issued, allowance = min_u64(left, most);
    runner->budget = grid->budget;
    runner->shortcuts = fastpath_shortcuts(grid->fastpath);
    runner->allowance = allowance;
    runner->halts_after_issue = grid->halts_after_issue;
    Halt halt = turn->run(turn);
    quantum->issued += allowance - runner->allowance;
    quantum->halt = halt == HALT_ALLOWANCE && allowance < left ? HALT_NONE : halt;
    quantum->halted = runner;
}

void grid_run_ahead(Grid *grid, Turn *turns, size_t count, uint64_t allowance, size_t threads,
                    Quantum *quantum) {
    for (size_t i = 0; i < count; i++) {
        turns[i].allowance = allowance;
        turns[i].runner->halts_after_issue = grid->halts_after_issue;
    }
    if (!fastpath_run_turns(grid->fastpath, turns, count, threads, grid->budget))
        pool_exhausted(grid->pool);
    for (const Turn *turn = turns; turn < turns + count; turn++) {
        quantum->issued += allowance - turn->allowance;
        if (turn->halt != HALT_NONE && turn->halt != HALT_ALLOWANCE && !quantum->overshot) {
            quantum->overshot = true;
            quantum->halt = turn->halt;
            quantum->halted = turn->runner;
        }
    }
}
