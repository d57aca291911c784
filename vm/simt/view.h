// What the checker, the profiler and the debugger may ask about where a warp's lanes are. They use
// these and never read the SIMT stack itself.
#ifndef VM_SIMT_VIEW_H
#define VM_SIMT_VIEW_H

#include "vm/simt/barriers.h"
#include "vm/simt/step.h"

// The instruction that the warp issues next, or the barrier at which it waits.
static inline const Op *warp_pc(const Warp *warp) {
    return warp->top.pc;
}

static inline LaneMask warp_active_mask(const Warp *warp) {
    return warp->top.lanes;
}

// The lanes whose threads have not exited.
static inline LaneMask warp_live_lanes(const Warp *warp) {
    return warp->live;
}

// Where the active lanes will wait for others; NULL if that is the end of the function.
static inline const Op *warp_reconvergence_point(const Warp *warp) {
    return warp->top.reconverge_at;
}

// How many calls the active lanes are in.
static inline uint32_t warp_call_depth(const Warp *warp) {
    return warp->top.depth;
}

// How many entries its SIMT stack has, the running one included.
static inline size_t warp_stack_size(const Warp *warp) {
    return 1 + warp->stack.count;
}

// Entry 0 is the one that is running, and the others follow from the top of the stack down.
static inline StackEntry warp_stack_entry(const Warp *warp, size_t n) {
    return n == 0 ? warp->top : warp->stack.items[warp->stack.count - n];
}

// The lanes in which a register has yet to get the result of a global atomic that has issued, or of
// a load that must follow one. Until then it holds whatever it held before.
static inline LaneMask warp_lanes_awaiting(const Warp *warp, unsigned number) {
    const PendingWrites *pending = warp->block->runner->pending;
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

static inline Row *warp_sp(const Warp *warp) {
    return warp_row(warp, warp->block->launch->code->sp_row);
}

// NULL if the kernel has no such register.
static inline Row *warp_register(const Warp *warp, unsigned number) {
    if (number != REGISTER_SP && number >= warp->block->launch->needs.registers)
        return NULL;
    return warp_row(warp, code_register_row(warp->block->launch->code, number));
}

#endif
