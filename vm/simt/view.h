// What the checker, the profiler and the debugger may ask about where a warp's lanes are. They use
// these and never read the SIMT stack itself.
#ifndef VM_SIMT_VIEW_H
#define VM_SIMT_VIEW_H

#include "vm/exec/core.h"

typedef enum { ENTRY_READY, ENTRY_CALLING, ENTRY_BLOCKED, ENTRY_YIELDED } EntryState;

typedef struct {
    const Op *pc, *reconverge_at;
    LaneMask lanes;
    uint32_t depth;
    EntryState state;
} StackEntry;

// The instruction that the warp issues next, or the barrier at which it waits.
static inline const Op *warp_pc(const Warp *warp) {
    return warp->path.pc;
}

static inline LaneMask warp_active_mask(const Warp *warp) {
    return warp->path.lanes;
}

// The lanes whose threads have not exited.
static inline LaneMask warp_live_lanes(const Warp *warp) {
    return warp->live;
}

// Where the active lanes will wait for others; NULL if that is the end of the function.
static inline const Op *warp_reconvergence_point(const Warp *warp) {
    return warp->path.rejoin;
}

// How many calls the active lanes are in.
static inline uint32_t warp_call_depth(const Warp *warp) {
    return warp->path.depth;
}

// How many entries its SIMT stack has, the running one included.
static inline size_t warp_stack_size(const Warp *warp) {
    return 1 + warp->waiting.count;
}

// Entry 0 is the one that is running, and the others follow from the top of the stack down.
static inline StackEntry warp_stack_entry(const Warp *warp, size_t n) {
    const Path *path = n == 0 ? &warp->path : &warp->waiting.items[warp->waiting.count - n];
    return (StackEntry){path->pc, path->rejoin, path->lanes, path->depth, (EntryState)path->state};
}

// The active lanes that the guard predicate of the warp's next instruction lets act.
static inline LaneMask warp_acting_lanes(const Warp *warp) {
    const Op *op = warp->path.pc;
    LaneMask nonzero = 0;
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        nonzero |= (LaneMask)(warp_row(warp, op->guard)->lane[lane] != 0) << lane;
    return warp->path.lanes & (nonzero ^ op->guard_flip);
}

// The lanes in which a register has yet to get the result of a global atomic that has issued, or of
// a load that must follow one. Until then it holds whatever it held before.
static inline LaneMask warp_lanes_awaiting(const Warp *warp, unsigned number) {
    const PendingWrites *pending = warp->block->core->pending;
    LaneMask lanes = 0;
    for (size_t i = 0; pending && i < pending->list.count; i++) {
        const PendingWrite *write = &pending->list.items[i];
        const Operand *result = &write->op->instruction->operands[SLOT_DEST];
        if (write->warp == warp && result->kind == OPERAND_REGISTER &&
            number - result->index < result->words)
            lanes |= write->access.lanes[SPACE_GLOBAL];
    }
    return lanes;
}

#endif
