#include "vm/exec/step.h"

#include "vm/exec/control.h"
#include "vm/exec/load_store.h"
#include "vm/exec/members.h"

static bool compute(Core *core, Warp *warp, const Op *op, LaneMask acting) {
    op->compute(&op->operands, &warp->banks, &acting, 1);
    core->counts.flops += op->flops * count_lanes(acting);
    return true;
}

static bool checked_divide(Core *core, Warp *warp, const Op *op, LaneMask acting) {
    const Row *divisors = warp_row(warp, op->b);
    LaneMask nonzero =
        row_nonzero(divisors) | (op->result_words > 1 ? row_nonzero(divisors + 1) : 0);
    if (acting & ~nonzero)
        return warp_fault(warp, FAULT_DIVIDE, lowest_lane(acting & ~nonzero), 0);
    return compute(core, warp, op, acting);
}

static bool checked_shuffle(Core *core, Warp *warp, const Op *op, LaneMask acting) {
    FOR_EACH_LANE (lane, lanes_to_look_at(op->c, acting)) {
        uint32_t width = warp_row(warp, op->c)->lane[lane];
        if (width == 0 || width > WARP_LANES || (width & (width - 1)))
            return warp_fault(warp, FAULT_SHUFFLE_WIDTH, lane, width);
    }
    return op->syncs ? members_arrive(core, warp, op, acting) : compute(core, warp, op, acting);
}

static bool checked_mma(Core *core, Warp *warp, const Op *op, LaneMask acting) {
    if (acting != ALL_LANES)
        return warp_fault(warp, FAULT_MMA_LANES, lowest_lane(acting), acting);
    return compute(core, warp, op, acting);
}

// Arithmetic with .a64 works on a copy of its sources, in which each has 64 bits.
static bool extend_and_compute(Core *core, Warp *warp, const Op *op, LaneMask acting) {
    (void)core;
    Row copies[3][2];
    Operands operands = op->operands;
    RowRef *const sources[] = {&operands.a, &operands.b, &operands.c};
    for (unsigned i = 0; i < COUNT_OF(sources); i++) {
        const Row *rows = warp_row(warp, *sources[i]);
        uint32_t sign = a64_is_signed(op->instruction->a64, SLOT_A + i) ? UINT32_MAX : 0;
        bool is_pair = op->instruction->operands[SLOT_A + i].words == 2;
        FOR_EACH_VECTOR (at) {
            VectorU32 low = vector_load(&rows[0].lane[at]);
            vector_store(&copies[i][0].lane[at], low);
            vector_store(&copies[i][1].lane[at], is_pair
                                                     ? vector_load(&rows[1].lane[at])
                                                     : (VectorU32)((VectorI32)low >> 31) & sign);
        }
        *sources[i] = row_ref(BANK_THREADS, 2 * i);
    }
    Banks banks = warp->banks;
    banks.rows[BANK_THREADS] = (Row *)copies;
    op->compute(&operands, &banks, &acting, 1);
    return true;
}

static Executor *checked_executor(const Instruction *instruction) {
    if (instruction->a64.is_on)
        return extend_and_compute;
    if (instruction->opcode == OP_MMA)
        return checked_mma;
    if (instruction_has(instruction, FLAG_DIVIDES))
        return checked_divide;
    return instruction_has(instruction, FLAG_COPIES) ? checked_shuffle : members_arrive;
}

void SIMD_NAME(op_bind)(Op *op) {
    if (op_touches_memory(op))
        SIMD_NAME(access_bind)(op);
    else if (op->kind == KIND_CHECKED_COMPUTE)
        op->execute = checked_executor(op->instruction);
    else
        op->execute = op->kind == KIND_COMPUTE ? compute : control_executor(op);
}

bool SIMD_NAME(announce)(Core *core, Warp *warp) {
    const Observers *observers = core->observers;
    const Op *op = warp->path.pc;
    if (op->kind == KIND_FUNCTION_END)
        return true;
    Issue issue = {
        core->cycle, warp, op, warp->path.lanes, acting_lanes(core, warp, op, warp->path.lanes),
        NULL};
    if (op_touches_memory(op) && issue.acting &&
        SIMD_NAME(foresee_access)(core, warp, op, issue.acting))
        issue.access = &core->access;
    for (unsigned i = 0; i < observers->count && !observers->replaying; i++)
        if (observers->list[i]->stops &&
            observers->list[i]->stops(observers->list[i]->context, &issue))
            return false;
    NOTIFY(observers, issue, &issue);
    return true;
}
