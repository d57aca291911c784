// Every tensor instruction was given a barrier.warp, in case its lanes were apart. This drops those
// that no lane could come to late: the only way there is from a place where the whole warp met.
#include "asm/ptx/passes/passes.h"

typedef struct {
    unsigned ways_in;
    bool together; // On the last of them so far.
} Entrance;

static Entrance *count_ways_in(Pool *scratch, Routine *routine) {
    Entrance *labels = NEW_ARRAY(scratch, Entrance, routine->labels.count);
    VEC_FOR_EACH (op, &routine->code) {
        bool is_jumped_over = op > routine->code.items && op_ends_path(op - 1);
        FOR_EACH_SOURCE (source, op)
            if (source->kind == OPERAND_LABEL)
                labels[source->index].ways_in += op->opcode != OP_LABEL || !is_jumped_over;
    }
    return labels;
}

static bool waits_for_whole_warp(const Op *op) {
    if (op_has_members(op))
        return equals_number(op->slots[SLOT_MASK], UINT32_MAX);
    return op->opcode == OP_BARRIER ||
           (op->opcode == OP_BARRIER_WARP && equals_number(op->a, UINT32_MAX));
}

void drop_needless_gathers(Pool *scratch, Routine *routine) {
    Entrance *labels = count_ways_in(scratch, routine);
    bool together = routine->function->is_kernel;
    VEC_FOR_EACH (op, &routine->code) {
        if (op->opcode == OP_BARRIER_WARP && !op->is_apart && together)
            op->opcode = OP_NOP;
        else if (waits_for_whole_warp(op))
            together = true;
        else if (op->opcode == OP_BRANCH)
            labels[op->a.index].together = together;
        else if (op->opcode == OP_LABEL)
            together = labels[op->a.index].ways_in == 1 && labels[op->a.index].together;
        else if (op->opcode == OP_CALL)
            together = false;
    }
}
