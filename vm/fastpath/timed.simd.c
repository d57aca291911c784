// An SM's main loop, built with a quicker step, and with what it needs fetched beforehand.
#include "vm/fastpath/ready_warps.h"
#include "vm/fastpath/tags.h"
#include "vm/fastpath/warp/step.h"
#include "vm/timing/issue.h"

static inline bool announce_if_watched(Sm *sm, WarpSlot *slot) {
    Runner *runner = sm->runner;
    Warp *warp = slot_warp(slot);
    const Op *op = slot->next;
    Announced *announced = &runner->shortcuts->announced;
    if (runner->observers->count > 0 && is_watched(runner, op))
        return announce_op(runner, warp, op, announced);
    *announced = (Announced){acting_lanes(runner, warp, op, warp->top.lanes), NULL};
    return true;
}

static inline const Demand *step_announced(Sm *sm, WarpSlot *slot) {
    Runner *runner = sm->runner;
    Warp *warp = slot_warp(slot);
    const Op *op = slot->next;
    LaneMask active = warp->top.lanes;
    count_issues(&runner->counts, 1, count_lanes(active));
    if (execute_announced(runner, warp, op, runner->shortcuts->announced))
        warp_jump(warp, op + 1);
    const Demand *demand = finish_step(sm, slot, warp, active);
    if (op->timed_as == TIMED_ACCESS && demand_lines(demand->size) > FEW_LINES)
        prefetch_demand(&sm->memory.l1, op, demand);
    return demand;
}

static void fetch_registers(const Turn *turn) {
    const WarpSlot *slots[MOST_READY_WARPS];
    size_t count = fetch_ready_slots(turn, slots);
    for (size_t i = 0; i < count; i++)
        touch_all(slot_warp(slots[i]), 2 * HOST_LINE_BYTES);
    for (size_t i = 0; i < count; i++)
        for (uint64_t rest = slots[i]->next->rows_soon; rest; rest &= rest - 1)
            touch_all(&slot_warp(slots[i])->rows.first[ROWS_WARP][__builtin_ctzll(rest)],
                      sizeof(Row));
}

Halt SIMD_NAME(run_sm_quickly)(Turn *turn) {
    Sm *sm = turn->context;
    sm->runner->shortcuts->l1 = &sm->memory.l1;
    fetch_registers(turn);
    return sm_run_with(sm, turn->until, announce_if_watched, step_announced);
}
