// The whole GPU during a launch: its SMs, the dealing of blocks to them, and what they share.
//
// SMs affect each other only through L2 and by freeing places for blocks, and neither takes less
// than sync_cycles. So the SMs run side by side up to the next multiple of that (sm_run), and then
// synchronise: their writes take effect, L2 answers their requests, and free places are filled, all
// in order of cycle and SM. Requests are timed from their issue, so they lose nothing by waiting.
// vm/launch/timed.c repeats those two steps until the launch is over.
#ifndef VM_TIMING_GPU_H
#define VM_TIMING_GPU_H

#include "vm/timing/sm.h"

typedef struct {
    Pool *pool;
    const LaunchState *launch;
    MemorySystem *system;
    uint64_t first_cycle;
    VEC(Sm *) sms;       // Only those that get a block.
    uint64_t next_block; // How many have been given a place.
    Queue dispatcher;    // It starts one block at a time, for the whole GPU.
    Counts counts;       // Of L2 and beyond.
    // These are used while synchronising.
    MemoryRequest **by_cycle; // A list for each of sync_cycles cycles.
    VEC(MemoryRequest *) requests;
    VEC(BlockPlace *) ending;
} Gpu;

// Fills every place of every SM, going round the SMs.
void gpu_deal_first_blocks(Gpu *gpu);
// The first multiple of sync_cycles after something next happens.
uint64_t gpu_next_sync(const Gpu *gpu);
// Whether every block has started, and every warp has exited.
bool gpu_is_drained(const Gpu *gpu);

// Synchronising is these four, in turn.
void gpu_order_requests(Gpu *gpu);
void gpu_serve_requests(Gpu *gpu);
void gpu_deliver_answers(Gpu *gpu, uint64_t now);
// Ends the blocks that end before that cycle, and gives their places to the next in line.
void gpu_replace_blocks(Gpu *gpu, uint64_t before, Budget *budget);

#endif
