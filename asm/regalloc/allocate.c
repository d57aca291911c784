// The passes of the register allocator, in order. Each has a file of its own.
#include "asm/regalloc/allocator.h"

static void run_passes(Allocator *allocator) {
    place_locals(allocator);
    if (allocator->result.error)
        return;
    make_statements(allocator);
    find_blocks(allocator);
    find_liveness(allocator);
    coalesce(allocator);
    allocator->timeline = timeline_new(allocator->pool, point_count(allocator));
    if (!assign_without_spills(allocator))
        assign_with_spills(allocator);
    finish_frame(allocator);
    rewrite(allocator);
}

Allocation allocate_registers(const NamedFunction *function) {
    Allocator allocator = {.pool = pool_new(function->pool), .function = function};
    allocator.result.starts = NEW_ARRAY(function->pool, uint32_t, function->code.count + 1);
    allocator.result.home_of_name = NEW_ARRAY(function->pool, uint32_t, function->names.count);
    for (size_t i = 0; i < function->names.count; i++)
        allocator.result.home_of_name[i] = NO_INDEX;
    if (function->code.count > 0)
        run_passes(&allocator);
    pool_destroy(allocator.pool);
    return allocator.result;
}
