// An SM's main loop, built to issue from the recordings of a rehearsal.
#include "vm/fastpath/ready_warps.h"
#include "vm/fastpath/rehearsal/stage.h"
#include "vm/fastpath/tags.h"
#include "vm/lanes/vector.h"
#include "vm/timing/issue.h"

ALWAYS_INLINE void prefetch_next_cue(const Sm *sm, const WarpSlot *slot) {
    const uint32_t *cue = slot->playhead.next_cue;
    __builtin_prefetch((const char *)cue + HOST_LINE_BYTES);
    if (cue[1] & CUE_HAS_DEMAND && cue_demand(cue)->size.global_lines - 1U < FEW_LINES)
        prefetch_demand(&sm->memory.l1, slot->playhead.mark, cue_demand(cue));
}

ALWAYS_INLINE const Demand *step_recorded(Sm *sm, WarpSlot *slot) {
    const Op *op = slot->next;
    if (op == slot->playhead.mark && playhead_is_at_end(&slot->playhead))
        rehearsal_go_on(sm, slot);
    if (op != slot->playhead.mark) {
        slot->next = op + 1;
        return &usual_demand;
    }
    const Demand *demand = play_cue(slot, sm->runner->launch->code->ops);
    if (demand->size.global_lines > FEW_LINES)
        prefetch_demand(&sm->memory.l1, op, demand);
    prefetch_next_cue(sm, slot);
    return demand;
}

ALWAYS_INLINE const Demand *step_observed(Sm *sm, WarpSlot *slot) {
    const Op *op = slot->next;
    const Demand *demand = step_recorded(sm, slot);
    NOTIFY_TIMING(sm->runner->observers, scheduled, slot, op, demand);
    return demand;
}

Halt SIMD_NAME(replay_sm)(Turn *turn) {
    Sm *sm = turn->context;
    sm->runner->shortcuts->l1 = &sm->memory.l1;
    const WarpSlot *slots[MOST_READY_WARPS];
    for (size_t i = fetch_ready_slots(turn, slots); i-- > 0;)
        touch(slots[i]->playhead.next_cue);
    return sm->runner->observers->count > 0 ? sm_run_with(sm, turn->until, NULL, step_observed)
                                            : sm_run_with(sm, turn->until, NULL, step_recorded);
}
