#include "vm/exec/control.h"

#include "vm/exec/barriers.h"
#include "vm/exec/core.h"
#include "vm/exec/members.h"
#include "vm/exec/output.h"
#include "vm/exec/paths.h"
#include "vm/exec/progress.h"

#define UNUSED __attribute__((unused))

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

static const Op *switch_target(const Warp *warp, uint32_t index) {
    const Op *op = warp->path.pc;
    return code_op(warp->block->launch->code, op->function, op->instruction->list[index].index);
}

// Orders the arms from `first` on as the switch first lists their labels.
static void order_as_listed(const Warp *warp, Arms *arms, unsigned first) {
    for (uint32_t index = 0; first + 1 < arms->count; index++)
        for (unsigned i = first; i < arms->count; i++)
            if (arms->arms[i].pc == switch_target(warp, index)) {
                Arm arm = arms->arms[i];
                arms->arms[i] = arms->arms[first];
                arms->arms[first++] = arm;
                break;
            }
}

static bool do_switch(UNUSED Core *core, Warp *warp, const Op *op, LaneMask acting) {
    Arms arms = {.count = 0};
    if (acting != warp->path.lanes)
        add_to_arm(&arms, op + 1, warp->path.lanes & ~acting);
    unsigned falling = arms.count;
    const Row *indexes = warp_row(warp, op->a);
    FOR_EACH_LANE (lane, acting) {
        if (indexes->lane[lane] >= op->instruction->list_count)
            return warp_fault(warp, FAULT_SWITCH, lane, indexes->lane[lane]);
        add_to_arm(&arms, switch_target(warp, indexes->lane[lane]), 1U << lane);
    }
    order_as_listed(warp, &arms, falling);
    if (arms.count == 1)
        paths_go(warp, arms.arms[0].pc);
    else
        paths_split(warp, arms.arms, arms.count);
    return false;
}

// NULL unless a function that the kernel can reach starts at the address.
static const Op *function_at(const LaunchState *launch, uint32_t address) {
    const Code *code = launch->code;
    uint32_t place = (address - ADDRESS_CODE) / INSTRUCTION_BYTES;
    if (address % INSTRUCTION_BYTES != 0 || address < ADDRESS_CODE || place >= code_op_count(code))
        return NULL;
    const Op *op = &code->ops[place];
    bool callable = op == code_entry(code, op->function) && launch->needs.reaches[op->function] &&
                    !code->program->functions.items[op->function].is_kernel;
    return callable ? op : NULL;
}

static bool do_yield(UNUSED Core *core, Warp *warp, const Op *op, LaneMask acting) {
    progress_yield(warp, op, acting);
    return false;
}

static bool do_call(UNUSED Core *core, Warp *warp, const Op *op, LaneMask acting) {
    paths_call(warp, &(Arm){op->target, acting}, 1);
    return false;
}

static bool do_indirect_call(Core *core, Warp *warp, const Op *op, LaneMask acting) {
    Arms arms = {.count = 0};
    const Row *addresses = warp_row(warp, op->a);
    FOR_EACH_LANE (lane, acting) {
        const Op *entry = function_at(core->launch, addresses->lane[lane]);
        if (!entry)
            return warp_fault(warp, FAULT_CALL_TARGET, lane, addresses->lane[lane]);
        add_to_arm(&arms, entry, 1U << lane);
    }
    paths_call(warp, arms.arms, arms.count);
    return false;
}

static bool do_return(UNUSED Core *core, Warp *warp, UNUSED const Op *op, LaneMask acting) {
    paths_return(warp, acting);
    return false;
}

static bool do_exit(UNUSED Core *core, Warp *warp, UNUSED const Op *op, LaneMask acting) {
    paths_exit(warp, acting);
    return false;
}

static bool do_barrier(UNUSED Core *core, Warp *warp, UNUSED const Op *op, LaneMask acting) {
    barriers_arrive(warp, acting, ALL_LANES);
    return false;
}

// Lanes may name different masks, as when each half of a warp waits for its own half.
static bool do_warp_barrier(UNUSED Core *core, Warp *warp, const Op *op, LaneMask acting) {
    LaneMask named = 0;
    FOR_EACH_LANE (lane, lanes_to_look_at(op->a, acting))
        named |= warp_row(warp, op->a)->lane[lane];
    barriers_arrive(warp, acting, named);
    return false;
}

static bool do_print(UNUSED Core *core, Warp *warp, const Op *op, LaneMask acting) {
    return output_print(warp, op, acting);
}

static bool do_trap(UNUSED Core *core, Warp *warp, const Op *op, LaneMask acting) {
    return warp_fault(warp, op->kind == KIND_FUNCTION_END ? FAULT_FUNCTION_END : FAULT_TRAP,
                      lowest_lane(acting), 0);
}

static bool do_nothing(UNUSED Core *core, UNUSED Warp *warp, const Op *op, UNUSED LaneMask acting) {
    if (op->instruction->opcode == OP_FENCE) // For --fast on host threads.
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return true;
}

Executor *control_executor(const Op *op) {
    if (op->kind == KIND_FUNCTION_END)
        return do_trap;
    switch (op->instruction->opcode) {
    case OP_BRANCH: return do_yield;
    case OP_SWITCH: return do_switch;
    case OP_CALL: return op->target ? do_call : do_indirect_call;
    case OP_RET: return do_return;
    case OP_EXIT: return do_exit;
    case OP_TRAP: return do_trap;
    case OP_BARRIER: return do_barrier;
    case OP_BARRIER_WARP: return op->syncs ? members_arrive : do_warp_barrier;
    case OP_PRINT: return do_print;
    default: return do_nothing;
    }
}
