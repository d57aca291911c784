// Recognises the pattern of one warp's access, for files named *.simd.c.
#ifndef VM_FASTPATH_WARP_FIND_PATTERN_H
#define VM_FASTPATH_WARP_FIND_PATTERN_H

#include "vm/fastpath/warp/addresses.h"
#include "vm/simt/step.h"

ALWAYS_INLINE bool repeats(const Pattern *pattern, uint64_t shape, const Addresses *addresses) {
    return same_offsets(pattern, addresses) && pattern->shape == shape &&
           is_in_range(pattern->range, addresses->first);
}

// Patterns know only the low words of addresses, so they serve only if that is all there is.
ALWAYS_INLINE bool passes_32_bits(const Warp *warp, const Op *op, LaneMask acting) {
    if (!op->instruction->a64.is_on || surely_within_32_bits(&warp->rows, acting, op))
        return false;
    uint64_t bits = 0;
    FOR_EACH_LANE (lane, acting)
        bits |= lane_address(warp, op, lane);
    return bits > UINT32_MAX;
}

// NULL if the lanes must be taken one at a time. Otherwise it sets the first address too.
ALWAYS_INLINE const Pattern *find_pattern(Runner *runner, const Warp *warp, const Op *op,
                                          LaneMask acting, uint32_t *first_address) {
    Addresses addresses = form_addresses(&warp->rows, address_form(op), acting);
    uint32_t first = *first_address = addresses.first;
    const Pattern *pattern = pattern_guess(runner->shortcuts, op, acting, first);
    if (!repeats(pattern, pattern_shape(op->access_bytes, acting, op->kind == KIND_ATOMIC),
                 &addresses)) {
        Row offsets;
        FOR_EACH_VECTOR (at)
            vector_store(&offsets.lane[at], addresses.offsets[at / VECTOR_LANES]);
        pattern = SIMD_NAME(pattern_find)(runner, op, &offsets, acting, first);
    } else {
        runner->shortcuts->misses[op->index % PATTERN_HINTS] = 0;
    }
    return pattern->space == SPACE_COUNT || passes_32_bits(warp, op, acting) ? NULL : pattern;
}

#endif
