// Makes the claims of one access in a rehearsal, for files named *.simd.c.
#ifndef VM_FASTPATH_REHEARSAL_PERMITS_H
#define VM_FASTPATH_REHEARSAL_PERMITS_H

#include "vm/fastpath/rehearsal/stage.h"
#include "vm/lanes/vector.h"

// When an access may be done, as far as its claims go.
typedef enum { ANY_TIME = 1, ON_TIME = 2, FAILED = 4 } Permit;

static inline Permit failed(const Take *take, Cautions caution) {
    take_fail(take, caution);
    return FAILED;
}

// In these two, the stripes are counted from the word at `origin`.
ALWAYS_INLINE Permit permit_shared(const Take *take, const Op *op, OpKind kind, uint32_t origin,
                                   const Stripe *stripes, unsigned count) {
    if (take->rehearsal->cautions & CAUTION_SHARED_ON_TIME)
        return ON_TIME;
    bool holds = kind != KIND_ATOMIC || claim_family(&take->claims->family, atomic_family(op));
    for (unsigned i = 0; i < count; i++)
        holds &= claim_shared(take->claims, take->warp->index, (origin - ADDRESS_SHARED) / 4,
                              stripes[i], kind);
    return !holds                                 ? failed(take, CAUTION_SHARED_ON_TIME)
           : kind == KIND_ATOMIC && !op->commutes ? ON_TIME
                                                  : ANY_TIME;
}

static inline Permit claim_array(const Take *take, OpKind kind, size_t region, uint32_t origin,
                                 const Stripe *stripes, unsigned count) {
    const Rehearsal *rehearsal = take->rehearsal;
    ArrayClaims *array = &rehearsal->arrays[region];
    uint32_t warp = (uint32_t)take->warp->block->index * WARP_LANES + take->warp->index;
    if (!array_claim(array, &rehearsal->launch->memory->regions.items[region], take->runner->pool,
                     warp, origin, stripes, count, kind))
        return failed(take, CAUTION_GLOBALS_ON_TIME);
    if (array_use(array) == USE_READ && !(rehearsal->cautions & CAUTION_CLAIM_READS))
        array_note_reads(array, count);
    return ANY_TIME;
}

// 0 if that depends on claim_array.
ALWAYS_INLINE Permit permit_array(const Take *take, const Op *op, OpKind kind, size_t region) {
    ArrayClaims *array = &take->rehearsal->arrays[region];
    if (kind == KIND_LOAD && array_use(array) == USE_READ_ONLY)
        return ANY_TIME;
    if (kind != KIND_LOAD &&
        take->runner->launch->memory->regions.items[region].contents->is_kept_by_host)
        return failed(take, CAUTION_NEVER); // Going back could undo what the host writes meanwhile.
    if (take->rehearsal->cautions & CAUTION_GLOBALS_ON_TIME)
        return ON_TIME;
    ArrayUse use = array_use(array);
    if (use != USE_WRITTEN)
        use = array_begin_access(array, kind);
    uint32_t family = kind == KIND_ATOMIC ? atomic_family(op) : FAMILY_ON_TIME;
    if (use == USE_ATOMIC && claim_family(&array->family, family))
        return family == FAMILY_ON_TIME ? ON_TIME : ANY_TIME;
    if (use == USE_ATOMIC || kind == KIND_ATOMIC)
        return failed(take, CAUTION_GLOBALS_ON_TIME);
    if (use == USE_READ_ONLY)
        return kind == KIND_LOAD ? ANY_TIME : failed(take, CAUTION_CLAIM_READS);
    return 0;
}

// Atomics are often scattered over a small table, and have it all to themselves. So it is quicker
// to claim all that lies between their lanes.
static inline void find_pattern_stripes(Pattern *pattern, uint32_t first) {
    const Access *access = &pattern->access;
    int32_t low = (int32_t)(first % 4 + (uint32_t)pattern->low) >> 2;
    uint32_t words = (uint32_t)(((int32_t)(first % 4 + (uint32_t)pattern->high) >> 2) - low) +
                     (access->bytes + 3) / 4;
    if (access->kind == REQUEST_ATOMIC && words <= WARP_LANES * CLAIM_WORDS) {
        for (uint32_t done = 0; done < words; done += CLAIM_WORDS)
            pattern->stripes[pattern->stripe_count++] =
                (Stripe){low + (int32_t)done,
                         ALL_LANES >> (CLAIM_WORDS - min_u64(words - done, CLAIM_WORDS))};
        return;
    }
    Row addresses;
    FOR_EACH_VECTOR (at)
        vector_store(&addresses.lane[at], vector_load(&access->address.lane[at]) + first);
    pattern->stripe_count =
        (uint8_t)find_stripes(&addresses, access->mask, access->bytes, first, pattern->stripes);
}

ALWAYS_INLINE Permit permit_pattern(const Take *take, const Op *op, OpKind kind,
                                    const Pattern *pattern, uint32_t first) {
    if (pattern->space == SPACE_LOCAL)
        return ANY_TIME;
    Permit permit =
        pattern->space == SPACE_GLOBAL ? permit_array(take, op, kind, pattern->region) : 0;
    if (permit)
        return permit;
    if (pattern->stripe_count == 0)
        find_pattern_stripes((Pattern *)pattern, first);
    return pattern->space == SPACE_SHARED
               ? permit_shared(take, op, kind, first, pattern->stripes, pattern->stripe_count)
               : claim_array(take, kind, pattern->region, first, pattern->stripes,
                             pattern->stripe_count);
}

// For the runner's access, whose lanes may be anywhere.
static inline Permit permit_lanes(const Take *take, const Op *op, OpKind kind) {
    const Access *access = &take->runner->access;
    const GlobalMemory *memory = take->runner->launch->memory;
    Stripe stripes[WARP_LANES];
    unsigned permits = 0;
    if (access->lanes[SPACE_SHARED]) {
        unsigned count = find_stripes(&access->address, access->lanes[SPACE_SHARED], access->bytes,
                                      ADDRESS_SHARED, stripes);
        permits = permit_shared(take, op, kind, ADDRESS_SHARED, stripes, count);
    }
    unsigned global_permits = 0;
    FOR_EACH_LANE (lane, access->lanes[SPACE_GLOBAL]) {
        uint32_t address = access->address.lane[lane];
        size_t region = (size_t)(region_before(memory, address) - memory->regions.items);
        Permit permit = permit_array(take, op, kind, region);
        find_stripes(&access->address, 1U << lane, access->bytes, address, stripes);
        global_permits |= permit ? permit : claim_array(take, kind, region, address, stripes, 1);
    }
    permits |= global_permits;
    // A store that is done on time is pending for a while, when a rehearsal would not see it.
    if (permits & FAILED || (global_permits & ANY_TIME && permits & ON_TIME))
        return failed(take, CAUTION_GLOBALS_ON_TIME);
    return permits & ON_TIME ? ON_TIME : ANY_TIME;
}

#endif
