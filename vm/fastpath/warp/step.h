// The pieces of warp_step on the host's vectors, for files named *.simd.c.
#ifndef VM_FASTPATH_WARP_STEP_H
#define VM_FASTPATH_WARP_STEP_H

#include "vm/fastpath/warp/pattern.h"
#include "vm/lanes/vector.h"
#include "vm/simt/step.h"

// These are in access.simd.c.
void SIMD_NAME(bind_access)(Op *op);
// Fills in the runner's access from its pattern, as warp_resolve_access would. NULL if it has none.
const Pattern *SIMD_NAME(resolve_access)(Runner *runner, const Warp *warp, const Op *op,
                                         LaneMask acting);
// Does a load or store that has been resolved so. False if the warp faulted.
bool SIMD_NAME(perform_access)(Runner *runner, Warp *warp, const Op *op, const Pattern *pattern);
// The same for an atomic, which need have no pattern.
bool SIMD_NAME(perform_atomic)(Runner *runner, Warp *warp, const Op *op);

ALWAYS_INLINE LaneMask guard_lanes(const RowTable *rows, const Op *op) {
    return row_nonzero(row_at(rows, op->guard)) ^ op->guard_flip;
}

// The active lanes that the instruction's guard predicate lets act.
ALWAYS_INLINE LaneMask acting_lanes(const Runner *runner, const Warp *warp, const Op *op,
                                    LaneMask active) {
    if (!op->needs_setup)
        return active;
    if (__builtin_expect(op->reads_clock, 0))
        warp_set_clock(runner, warp);
    return active & guard_lanes(&warp->rows, op);
}

// The instruction's Executor, without the call if it is a branch.
ALWAYS_INLINE bool execute(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    if (op->kind != KIND_BRANCH)
        return op->execute(runner, warp, op, acting);
    warp_branch(warp, op, acting);
    return false;
}

ALWAYS_INLINE bool is_watched(const Runner *runner, const Op *op) {
    return !runner->observers->only_at || runner->observers->only_at[op->index];
}

// Tells the observers of the instruction at the warp's pc. False if one of them stops it.
ALWAYS_INLINE bool announce_op(Runner *runner, Warp *warp, const Op *op, Announced *announced) {
    LaneMask active = warp->top.lanes, acting = acting_lanes(runner, warp, op, active);
    Issue issue = {runner->cycle, warp, op, active, acting, .access = NULL};
    *announced = (Announced){acting, NULL};
    if (op_touches_memory(op) && acting) {
        announced->pattern = SIMD_NAME(resolve_access)(runner, warp, op, acting);
        if (announced->pattern || warp_resolve_access(runner, warp, op, acting) == WARP_LANES)
            issue.access = &runner->access;
    }
    return observers_allow(runner->observers, &issue);
}

// Does the instruction, without working those out again.
ALWAYS_INLINE bool execute_announced(Runner *runner, Warp *warp, const Op *op,
                                     Announced announced) {
    if (announced.pattern && op->kind != KIND_ATOMIC)
        return SIMD_NAME(perform_access)(runner, warp, op, announced.pattern);
    if (announced.acting)
        return execute(runner, warp, op, announced.acting);
    runner->access.mask = 0;
    return true;
}

// Does an instruction that nobody is told of.
ALWAYS_INLINE bool execute_guarded(Runner *runner, Warp *warp, const Op *op, LaneMask active) {
    return execute_announced(runner, warp, op,
                             (Announced){acting_lanes(runner, warp, op, active), NULL});
}

#endif
