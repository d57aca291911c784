#include "vm/simt/step.h"

#include "vm/simt/barriers.h"

LaneMask warp_acting_lanes(const Warp *warp) {
    const Op *op = warp->top.pc;
    return warp->top.lanes & (lanes_not_zero(warp_row(warp, op->guard)) ^ op->guard_flip);
}

void warp_step(Runner *runner, Warp *warp) {
    const Op *op = warp->top.pc;
    if (op->reads_clock)
        warp_set_clock(runner, warp);
    LaneMask acting = warp_acting_lanes(warp);
    // An instruction takes one issue however few lanes are active. That is the cost of divergence.
    count_issues(&runner->counts, 1, count_lanes(warp->top.lanes));
    runner->access.mask = 0;
    if (!acting || op->execute(runner, warp, op, acting))
        warp_jump(warp, op + 1);
}

bool warp_announce(Runner *runner, Warp *warp) {
    const Op *op = warp->top.pc;
    if (runner->observers->count == 0)
        return true;
    if (op->reads_clock)
        warp_set_clock(runner, warp);
    Issue issue = {runner->cycle,           warp,          op, warp->top.lanes,
                   warp_acting_lanes(warp), .access = NULL};
    if (op_touches_memory(op) && issue.acting &&
        warp_resolve_access(runner, warp, op, issue.acting) == WARP_LANES)
        issue.access = &runner->access;
    return observers_allow(runner->observers, &issue);
}

static bool do_divide(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    FOR_EACH_LANE (lane, type_table[op->instruction->type].is_float ? 0 : acting)
        if (row_value(warp_row(warp, op->b), op->result_words, lane) == 0)
            return warp_fault(warp, FAULT_DIVIDE, lane, 0);
    return do_compute(runner, warp, op, acting);
}

// A tensor core works on a tile that is spread over the registers of the whole warp.
static bool do_mma(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    if (acting != ALL_LANES)
        return warp_fault(warp, FAULT_MMA_LANES, lowest_lane(acting), acting);
    return do_compute(runner, warp, op, acting);
}

// A shuffle or a vote, in which lanes read each other's registers.
static bool do_exchange(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    return (op->syncs ? members_arrive : do_compute)(runner, warp, op, acting);
}

static bool do_shuffle(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    FOR_EACH_LANE (lane, lanes_to_look_at(op->c, acting)) {
        uint32_t width = warp_row(warp, op->c)->lane[lane];
        if (width == 0 || width > WARP_LANES || (width & (width - 1)))
            return warp_fault(warp, FAULT_SHUFFLE_WIDTH, lane, width);
    }
    return do_exchange(runner, warp, op, acting);
}

// A branch's guard predicate is its condition, so the lanes that act are those that take it.
static bool do_branch(UNUSED Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    bool yields = op->instruction->is_apart; // It is branch.yield.
    (yields ? progress_yield : warp_branch)(warp, op, acting);
    return false;
}

static bool do_return(UNUSED Runner *runner, Warp *warp, UNUSED const Op *op, LaneMask acting) {
    warp_return(warp, acting);
    return false;
}

static bool do_exit(UNUSED Runner *runner, Warp *warp, UNUSED const Op *op, LaneMask acting) {
    warp_exit(warp, acting);
    return false;
}

static bool do_barrier(UNUSED Runner *runner, Warp *warp, UNUSED const Op *op, LaneMask acting) {
    barriers_arrive(warp, acting, ALL_LANES);
    return false;
}

// Lanes may name different masks, as when each half of a warp waits for its own half.
static bool do_warp_barrier(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    if (op->syncs)
        return members_arrive(runner, warp, op, acting);
    LaneMask named = 0;
    FOR_EACH_LANE (lane, lanes_to_look_at(op->a, acting))
        named |= warp_row(warp, op->a)->lane[lane];
    barriers_arrive(warp, acting, named);
    return false;
}

static bool do_print(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    Printer printer = {warp, &warp->rows, lane_peek, runner->budget, 0};
    FOR_EACH_LANE (lane, acting) {
        FaultKind fault = log_print(&warp->log, &printer, op, lane);
        if (fault != FAULT_NONE)
            return warp_fault(warp, fault, lane, printer.bad_address);
    }
    return true;
}

static bool do_trap(UNUSED Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    return warp_fault(warp, op->kind == KIND_FUNCTION_END ? FAULT_FUNCTION_END : FAULT_TRAP,
                      lowest_lane(acting), 0);
}

static bool do_nothing(UNUSED Runner *runner, UNUSED Warp *warp, UNUSED const Op *op,
                       UNUSED LaneMask acting) {
    return true;
}

static Executor *const executors[OP_COUNT] = {
#define EXECUTOR(opcode, function) [OP_##opcode] = (function),
#include "vm/simt/executors.def"
#undef EXECUTOR
};

Executor *executor_of(const Op *op) {
    Executor *own = op->kind == KIND_FUNCTION_END ? do_trap : executors[op->instruction->opcode];
    return own ? own : do_compute;
}
