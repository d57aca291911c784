// A switch, or a call through a register, can send every lane to a different place. Lanes with the
// same target run together.
#include "vm/simt/step.h"

typedef struct {
    Arm arms[WARP_LANES];
    unsigned count;
} Arms;

static void add_to_arm(Arms *arms, const Op *pc, LaneMask lanes) {
    unsigned i = 0;
    while (i < arms->count && arms->arms[i].pc != pc)
        i++;
    if (i == arms->count)
        arms->arms[arms->count++] = (Arm){pc, 0};
    arms->arms[i].lanes |= lanes;
}

static const Op *switch_target(const Runner *runner, const Op *op, uint32_t index) {
    return code_op(runner->launch->code, op->function, op->instruction->list[index].index);
}

bool do_switch(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    Arms arms = {.count = 0};
    if (acting != warp->top.lanes)
        add_to_arm(&arms, op + 1, warp->top.lanes & ~acting);
    unsigned ordered = arms.count;
    const Row *indexes = warp_row(warp, op->a);
    FOR_EACH_LANE (lane, acting) {
        if (indexes->lane[lane] >= op->instruction->list_count)
            return warp_fault(warp, FAULT_SWITCH, lane, indexes->lane[lane]);
        add_to_arm(&arms, switch_target(runner, op, indexes->lane[lane]), 1U << lane);
    }
    // After the lanes that fall through, the arms run in the order in which the switch lists them.
    for (uint32_t index = 0; ordered + 1 < arms.count; index++)
        for (unsigned i = ordered; i < arms.count; i++)
            if (arms.arms[i].pc == switch_target(runner, op, index)) {
                Arm arm = arms.arms[i];
                arms.arms[i] = arms.arms[ordered];
                arms.arms[ordered++] = arm;
            }
    if (arms.count == 1)
        warp_jump(warp, arms.arms[0].pc);
    else
        warp_diverge(warp, arms.arms, arms.count);
    return false;
}

bool do_call(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    if (op->target) {
        warp_call(warp, &(Arm){op->target, acting}, 1);
        return false;
    }
    Arms arms = {.count = 0};
    const Row *addresses = warp_row(warp, op->a);
    FOR_EACH_LANE (lane, acting) {
        const Op *entry = launch_function_at(runner->launch, addresses->lane[lane]);
        if (!entry)
            return warp_fault(warp, FAULT_CALL_TARGET, lane, addresses->lane[lane]);
        add_to_arm(&arms, entry, 1U << lane);
    }
    warp_call(warp, arms.arms, arms.count);
    return false;
}
