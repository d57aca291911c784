// Divergence: one program counter for 32 lanes.
//
// When lanes part ways, the warp runs one group and keeps the others on a stack of waiting paths.
// Under those it puts a path that holds all the lanes and starts where they rejoin. The stack is
// therefore a tree, in which each path's parent is the nearest one below that holds its lanes.
#ifndef VM_EXEC_PATHS_H
#define VM_EXEC_PATHS_H

#include "vm/exec/core.h"

// Lanes that go to the same place.
typedef struct {
    const Op *pc;
    LaneMask lanes;
} Arm;

// The running path has reached its rejoining point or the kernel's end: runs the next.
void paths_arrive(Warp *warp);

static inline void paths_go(Warp *warp, const Op *pc) {
    warp->path.pc = pc;
    if (pc == warp->path.rejoin || pc->kind == KIND_KERNEL_END)
        paths_arrive(warp);
}

// These are what the instruction at the warp's pc does to it. Arms run in the order given.
void paths_split(Warp *warp, const Arm *arms, unsigned count);
void paths_call(Warp *warp, const Arm *arms, unsigned count);
void paths_return(Warp *warp, LaneMask lanes);
void paths_exit(Warp *warp, LaneMask lanes);

static inline void paths_branch(Warp *warp, const Op *op, LaneMask taking) {
    LaneMask falling = warp->path.lanes & ~taking;
    if (!falling || op->target == op + 1)
        paths_go(warp, op->target);
    else
        paths_split(warp, (Arm[]){{op + 1, falling}, {op->target, taking}}, 2);
}

// The rest is for barriers.c and progress.c, which share the stack, and for reports.

static inline void paths_push(Warp *warp, Path path) {
    VEC_PUSH(warp->block->core->pool, &warp->waiting, path);
}

// Takes an entry from anywhere in the stack, and makes it the running one.
void paths_take(Warp *warp, Path *path);
// The first half of paths_split: makes sure that an entry waits for the arms, and gives their
// reconvergence point.
const Op *paths_diverge(Warp *warp, const Arm *arms, unsigned count);
// The running path is over, or on the stack: runs another, or leaves the warp waiting or exited.
void paths_run_next(Warp *warp);
// Remembers that the instruction at the warp's pc parts these lanes from the other active ones.
void paths_note_split(Warp *warp, LaneMask part);
// The instruction that last parted two lanes, or NO_INDEX.
uint32_t paths_split_between(const Warp *warp, unsigned one, unsigned other);

#endif
