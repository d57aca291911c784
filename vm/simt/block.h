// The life of a block: it starts in a place on an SM, its warps meet at barriers, and it ends.
#ifndef VM_SIMT_BLOCK_H
#define VM_SIMT_BLOCK_H

#include "vm/simt/warp.h"

// A bit for each warp of a block.
typedef uint32_t WarpMask;
#define FOR_EACH_WARP(index, mask) FOR_EACH_LANE (index, mask)

static inline WarpMask block_warps_in(const Block *block, WarpState state) {
    WarpMask warps = 0;
    for (uint32_t i = 0; i < block->launch->warps_per_block; i++)
        warps |= (WarpMask)(block->warps[i].state == state) << i;
    return warps;
}

// A block's rows, its warps' registers and its shared memory lie together, in that order.
size_t block_storage_bytes(const LaunchState *launch);
void block_use_storage(Block *block, void *storage);

static inline void *block_storage(const Block *block) {
    return block->warps->rows.first[ROWS_BLOCK];
}

// Starts the nth block of the launch's order. If the kernel is empty, its warps have exited.
void block_start(Block *block, uint64_t nth, uint32_t sm, uint64_t cycle);
// The same, for a caller that sees to their registers itself.
void block_start_warps(Block *block, uint64_t nth, uint32_t sm, uint64_t cycle);
// The part of that which differs from block to block: its place in the grid, and its shared memory.
void block_number(Block *block, uint64_t nth, uint32_t sm);

// Call this when a warp has exited or reached the barrier. True if it was the last that the barrier
// was waiting for.
static inline bool block_warp_stopped(const Warp *warp) {
    Block *block = warp->block;
    block->live_warps -= warp->state == WARP_EXITED;
    return --block->running_warps == 0 && block->live_warps > 0;
}

void block_pass_barrier(Block *block);
// The part of that which is needed even if no warp had to wait.
void block_note_barrier(Block *block);

// Moves what each warp has printed to the block, in order of warp.
void block_gather_output(Block *block);
// Gives its stacks back to `budget`, and hands over its output.
void block_end(Block *block, uint64_t cycle, Budget *budget);

#endif
