// What one instruction does to one warp. A fast run and a timed one both come through here, from
// files named *.simd.c.
#ifndef VM_EXEC_STEP_H
#define VM_EXEC_STEP_H

#include "vm/exec/core.h"
#include "vm/exec/paths.h"
#include "vm/lanes/vector.h"

// A fast run has no cycles, but a loop that waits on the clock must still end.
static inline void set_clock(const Core *core, const Warp *warp) {
    uint64_t clock = core->pending ? core->cycle : core->counts.warp_instructions;
    Row *rows = warp_row(warp, core->launch->code->special_rows[SPECIAL_CLOCK]);
    row_fill(&rows[0], (uint32_t)clock);
    row_fill(&rows[1], (uint32_t)(clock >> 32));
}

ALWAYS_INLINE LaneMask guard_lanes(const Banks *banks, const Op *op) {
    return row_nonzero(row_at(banks, op->guard)) ^ op->guard_flip;
}

// The active lanes that the instruction's guard lets act.
ALWAYS_INLINE LaneMask acting_lanes(const Core *core, const Warp *warp, const Op *op,
                                    LaneMask active) {
    if (!op->needs_setup)
        return active;
    if (__builtin_expect(op->reads_clock, 0))
        set_clock(core, warp);
    return active & guard_lanes(&warp->banks, op);
}

// An Executor for every instruction.
ALWAYS_INLINE bool act(Core *core, Warp *warp, const Op *op, LaneMask acting) {
    if (op->kind != KIND_BRANCH)
        return op->execute(core, warp, op, acting);
    paths_branch(warp, op, acting);
    return false;
}

// The same, starting from the guard.
ALWAYS_INLINE bool step(Core *core, Warp *warp, const Op *op, LaneMask active) {
    LaneMask acting = acting_lanes(core, warp, op, active);
    if (acting)
        return act(core, warp, op, acting);
    core->access.mask = 0;
    return true;
}

ALWAYS_INLINE bool is_watched(const Core *core, const Op *op) {
    return !core->observers->only_at || core->observers->only_at[op->index];
}

// Tells the observers of the instruction at the warp's pc. False if one of them stops it.
bool SIMD_NAME(announce)(Core *core, Warp *warp);

#endif
