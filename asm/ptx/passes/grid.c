// A barrier across the grid ends only if every block is resident, so CUDA refuses to launch a
// larger grid. PTX does not say which kernels have one. Cooperative groups build it from a loop
// that spins on a counter whose address the driver gives, so this pass looks for those two things.
#include "asm/ptx/ir/flow.h"
#include "asm/ptx/passes/passes.h"

#include <string.h>

static bool names_counter(const Translation *translation, Op *op) {
    FOR_EACH_SOURCE (source, op)
        if (source->kind == OPERAND_VARIABLE &&
            strcmp(translation->data.items[source->index].name, GRID_COUNTER) == 0)
            return true;
    return false;
}

// With -G, this_grid() keeps the counter's address even if nothing uses it. So there the loop must
// look like the barrier's too, which watches the counter's top bit.
static bool spins_on_counter(const Routine *routine, bool is_debug) {
    bool spins = false, tests_top_bit = false;
    VEC_FOR_EACH (op, &routine->code) {
        spins |= op->opcode == OP_BRANCH && op->is_apart;
        tests_top_bit |= op->opcode == OP_AND && equals_number(op->b, 1U << 31);
    }
    return spins && (tests_top_bit || !is_debug);
}

void find_grid_barriers(Pool *scratch, Translation *translation) {
    Routine *routines = translation->routines.items;
    size_t count = translation->routines.count;
    bool *has_counter = NEW_ARRAY(scratch, bool, count), *spins = NEW_ARRAY(scratch, bool, count);
    for (size_t i = 0; i < count; i++) {
        spins[i] = spins_on_counter(&routines[i], translation->file->is_debug);
        VEC_FOR_EACH (op, &routines[i].code)
            has_counter[i] |= names_counter(translation, op);
    }
    mark_callers(scratch, translation, has_counter);
    mark_callers(scratch, translation, spins);
    for (size_t i = 0; i < count; i++)
        routines[i].is_cooperative = routines[i].function->is_kernel && has_counter[i] && spins[i];
}
