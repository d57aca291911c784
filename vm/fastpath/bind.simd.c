// Chooses quicker executors, once for each instruction of a module.
#include "vm/fastpath/fastpath.h"
#include "vm/fastpath/team/values.h"

#include "vm/fastpath/warp/step.h"

static bool divide(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    const Row *divisors = warp_row(warp, op->b);
    LaneMask nonzero = row_nonzero(divisors) | row_nonzero(divisors + (op->result_words > 1));
    return (acting & ~nonzero ? executor_of(op) : do_compute)(runner, warp, op, acting);
}

// Whether it is a shuffle or a vote whose member mask is always all lanes, over the whole warp.
static bool names_whole_warp(const Op *op) {
    const Operand *mask = &op->instruction->operands[SLOT_MASK];
    const Operand *width = &op->instruction->operands[SLOT_C];
    return op->syncs && op->compute && mask->kind == OPERAND_CONSTANT &&
           (uint32_t)mask->bits == ALL_LANES &&
           (width->kind == OPERAND_NONE ||
            (width->kind == OPERAND_CONSTANT && width->bits == WARP_LANES));
}

static bool exchange(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    bool has_met = acting == warp->live && runner->observers->count == 0;
    return (has_met ? do_compute : executor_of(op))(runner, warp, op, acting);
}

// With --fast on several host threads, stores take effect at once, in the host's own order.
static bool fence(UNUSED Runner *runner, UNUSED Warp *warp, UNUSED const Op *op,
                  UNUSED LaneMask acting) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return true;
}

static uint64_t rows_named(const Op *op) {
    const RowRef refs[] = {op->d, op->guard, op->a, op->b, op->c, op->base, op->scaled};
    uint64_t rows = 0;
    for (size_t i = 0; i < COUNT_OF(refs); i++)
        if (refs[i].kind == ROWS_WARP && refs[i].offset / sizeof(Row) < 64)
            rows |= UINT64_C(1) << refs[i].offset / sizeof(Row);
    return rows;
}

static bool names_registers(const Instruction *instruction) {
    for (size_t i = 0; i < instruction_operand_count(instruction); i++)
        if (i != SLOT_GUARD && instruction_operand(instruction, i)->kind == OPERAND_REGISTER)
            return true;
    return false;
}

static Route route_of(const Op *op) {
    const Instruction *instruction = op->instruction;
    if (op_touches_memory(op))
        return ROUTE_ACCESS;
    if (op->kind == KIND_BRANCH)
        return ROUTE_BRANCH;
    if (instruction->opcode == OP_BARRIER)
        return ROUTE_BARRIER;
    if (names_whole_warp(op))
        return ROUTE_EXCHANGE;
    if (op->kind == KIND_COMPUTE || op->extend)
        return ROUTE_COMPUTE;
    if (instruction_has(instruction, FLAG_DIVIDES))
        return ROUTE_DIVIDE;
    return names_registers(instruction) ? ROUTE_OTHER : ROUTE_CONTROL;
}

static void bind_for_teams(const Code *code, Op *op) {
    op->team.route = route_of(op);
    op->team.begins_batch = op->kind == KIND_KERNEL_END || op->reads_clock || op->polls;
    if (op->team.route < ROUTE_ACCESS)
        SIMD_NAME(bind_computation)(op, code->level);
    for (unsigned i = 0; op->team.route == ROUTE_ACCESS && i < 2; i++)
        op->team.words[i] = op->instruction->operands[SLOT_BASE + i].words;
}

void SIMD_NAME(fastpath_bind)(Code *code) {
    enum { SOON = 6 };
    for (size_t i = code_op_count(code); i-- > 0;) // Each may depend on those after it.
        bind_for_teams(code, &code->ops[i]);
    for (Op *op = code->ops; op < code->ops + code_op_count(code); op++) {
        if (names_whole_warp(op))
            op->execute = exchange;
        else if (op_touches_memory(op))
            SIMD_NAME(bind_access)(op);
        else if (op->kind == KIND_COMPUTE)
            op->execute = do_compute; // This build's copy of it.
        else if (instruction_has(op->instruction, FLAG_DIVIDES))
            op->execute = divide;
        else if (op->instruction->opcode == OP_FENCE)
            op->execute = fence;
        for (const Op *later = op; !op_is_end(later) && later - op < SOON; later++)
            op->rows_soon |= rows_named(later);
    }
}
