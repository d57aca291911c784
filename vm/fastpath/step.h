// The pieces of warp_step on the host's vectors, for files named *.simd.c.
#ifndef VM_FASTPATH_STEP_H
#define VM_FASTPATH_STEP_H

#include "vm/fastpath/fastpath.h"
#include "vm/lanes/vector.h"
#include "vm/simt/step.h"

// These four are in access.simd.c and batch_access.simd.c.
void SIMD_NAME(bind_access)(Op *op);
AccessRepeater SIMD_NAME(repeat_load), SIMD_NAME(repeat_store);
// Fills in the runner's access without doing it. False if it would fault.
bool SIMD_NAME(foresee_access)(Runner *runner, const Warp *warp, const Op *op, LaneMask acting);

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

// The same, starting from the guard.
ALWAYS_INLINE bool execute_guarded(Runner *runner, Warp *warp, const Op *op, LaneMask active) {
    LaneMask acting = acting_lanes(runner, warp, op, active);
    if (acting)
        return execute(runner, warp, op, acting);
    runner->access.mask = 0;
    return true;
}

ALWAYS_INLINE bool is_watched(const Runner *runner, const Op *op) {
    return !runner->observers->only_at || runner->observers->only_at[op->index];
}

// Tells the observers of the instruction at the warp's pc. False if one of them stops it.
static inline bool announce(Runner *runner, Warp *warp) {
    const Op *op = warp->top.pc;
    LaneMask active = warp->top.lanes, acting = acting_lanes(runner, warp, op, active);
    bool accesses =
        op_touches_memory(op) && acting && SIMD_NAME(foresee_access)(runner, warp, op, acting);
    return observers_allow(runner->observers, &(Issue){runner->cycle, warp, op, active, acting,
                                                       accesses ? &runner->access : NULL});
}

#endif
