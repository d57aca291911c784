#include "vm/simt/block.h"

#include "vm/simt/barriers.h"

static void count_running(Block *block) {
    block->live_warps = 0;
    for (uint32_t i = 0; i < block->launch->warps_per_block; i++)
        block->live_warps += block->warps[i].state == WARP_RUNNING;
    block->running_warps = block->live_warps;
}

size_t block_storage_bytes(const LaunchState *launch) {
    size_t rows = launch->code->row_counts[ROWS_BLOCK] +
                  launch_rows_per_warp(launch) * launch->warps_per_block;
    return rows * sizeof(Row) + launch->shared_extent + OVERREAD_BYTES;
}

void block_use_storage(Block *block, void *storage) {
    const LaunchState *launch = block->launch;
    Row *registers = (Row *)storage + launch->code->row_counts[ROWS_BLOCK];
    size_t rows_each = launch_rows_per_warp(launch);
    block->shared = (uint8_t *)(registers + rows_each * launch->warps_per_block);
    for (uint32_t i = 0; i < launch->warps_per_block; i++) {
        Warp *warp = &block->warps[i];
        warp->rows.first[ROWS_WARP] = registers + i * rows_each;
        warp->rows.first[ROWS_BLOCK] = storage;
        warp->memory.shared = block->shared;
    }
}

void block_start(Block *block, uint64_t nth, uint32_t sm, uint64_t cycle) {
    launch_reset_registers(block->launch, &block->warps[0].rows);
    block_start_warps(block, nth, sm, cycle);
}

void block_number(Block *block, uint64_t nth, uint32_t sm) {
    const LaunchState *launch = block->launch;
    block->index = launch_nth_block(launch, nth);
    block->position = dim3_position(launch->launch->grid, block->index);
    block->sm = sm;
    block->barriers_passed = 0;
    memset(block->shared, 0, launch->shared_extent);
    launch_number_block(launch, &block->warps[0].rows, block->position, sm);
}

void block_start_warps(Block *block, uint64_t nth, uint32_t sm, uint64_t cycle) {
    const LaunchState *launch = block->launch;
    block_number(block, nth, sm);
    block->resident = true;
    const Op *entry = code_entry(launch->code, launch->launch->kernel);
    Warp *last = &block->warps[launch->warps_per_block - 1];
    for (Warp *warp = block->warps; warp <= last; warp++) {
        warp->state = WARP_RUNNING;
        warp->live = warp == last ? warp_lanes(warp) : ALL_LANES;
        warp->log.splits.count = 0;
        warp->top = (StackEntry){.lanes = warp->live};
        warp_jump(warp, entry);
    }
    count_running(block);
    NOTIFY(block->runner->observers, block_begin, block, cycle);
}

void block_gather_output(Block *block) {
    for (uint32_t i = 0; block->launch->code->prints && i < block->launch->warps_per_block; i++)
        log_move_output(&block->warps[i].log, &block->output);
}

void block_note_barrier(Block *block) {
    block_gather_output(block);
    block->barriers_passed++;
}

void block_pass_barrier(Block *block) {
    NOTIFY(block->runner->observers, barrier, block);
    block_note_barrier(block);
    for (uint32_t i = 0; i < block->launch->warps_per_block; i++)
        if (block->warps[i].state == WARP_AT_BARRIER)
            barriers_release(&block->warps[i]);
    count_running(block);
}

void block_end(Block *block, uint64_t cycle, Budget *budget) {
    Runner *runner = block->runner;
    NOTIFY(runner->observers, block_end, block, cycle);
    block->resident = false;
    for (Warp *warp = block->warps; warp < block->warps + block->launch->warps_per_block; warp++)
        if (log_refund(&warp->log, budget)) {
            page_table_clear(&warp->memory.stack); // Its threads' stacks,
            pool_free(warp->stack.items);          // and its SIMT stack.
            memset(&warp->stack, 0, sizeof warp->stack);
        }
    block_gather_output(block);
    if (block->output.length > 0) {
        VEC_PUSH(runner->pool, &runner->finished_output,
                 (BlockOutput){block->index, block->output});
        block->output = (Text){.pool = runner->pool};
    }
}
