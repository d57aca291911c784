// Some lanes of each warp of a team. The files that include this work on eight lanes at a time at
// most, so that one of the host's vectors never holds more than one such mask.
#ifndef VM_FASTPATH_TEAM_TEAM_MASK_H
#define VM_FASTPATH_TEAM_TEAM_MASK_H

#define MOST_VECTOR_LANES 8
#include "vm/fastpath/team/team.h"
#include "vm/lanes/vector.h"

enum { MOST_TEAMS = WARP_LANES / TEAM_WARPS };

struct TeamMask {
    _Alignas(32) LaneMask warp[TEAM_WARPS];
};

#define FOR_EACH_PART(first)                                                                       \
    UNROLLED_FOR (unsigned first = 0; first < TEAM_WARPS; first += VECTOR_LANES)

ALWAYS_INLINE VectorU32 mask_part(const TeamMask *mask, unsigned first) {
    return vector_load(&mask->warp[first]);
}

// The same lanes in every warp.
ALWAYS_INLINE void mask_fill(TeamMask *mask, LaneMask lanes) {
    FOR_EACH_PART (at)
        vector_store(&mask->warp[at], (VectorU32){0} + lanes);
}

// The lanes of `one` that are in `other`, or with a `flip` of ALL_LANES those that are not.
ALWAYS_INLINE void mask_and(TeamMask *result, const TeamMask *one, const TeamMask *other,
                            LaneMask flip) {
    FOR_EACH_PART (at)
        vector_store(&result->warp[at], mask_part(one, at) & (mask_part(other, at) ^ flip));
}

ALWAYS_INLINE void mask_copy(TeamMask *to, const TeamMask *from) {
    mask_and(to, from, from, 0);
}

ALWAYS_INLINE void mask_add(TeamMask *mask, const TeamMask *lanes) {
    FOR_EACH_PART (at)
        vector_store(&mask->warp[at], mask_part(mask, at) | mask_part(lanes, at));
}

ALWAYS_INLINE void mask_remove(TeamMask *mask, const TeamMask *lanes) {
    mask_and(mask, mask, lanes, ALL_LANES);
}

ALWAYS_INLINE bool masks_meet(const TeamMask *one, const TeamMask *other) {
#if VECTOR_LANES == 8
    return !_mm256_testz_si256((__m256i)mask_part(one, 0), (__m256i)mask_part(other, 0));
#else
    VectorU32 both = {0};
    FOR_EACH_PART (at)
        both |= mask_part(one, at) & mask_part(other, at);
    return vector_any(both);
#endif
}

ALWAYS_INLINE bool mask_covers(const TeamMask *whole, const TeamMask *part) {
#if VECTOR_LANES == 8
    return _mm256_testc_si256((__m256i)mask_part(whole, 0), (__m256i)mask_part(part, 0));
#else
    VectorU32 outside = {0};
    FOR_EACH_PART (at)
        outside |= mask_part(part, at) & ~mask_part(whole, at);
    return !vector_any(outside);
#endif
}

ALWAYS_INLINE bool masks_equal(const TeamMask *one, const TeamMask *other) {
    VectorU32 differing = {0};
    FOR_EACH_PART (at)
        differing |= mask_part(one, at) ^ mask_part(other, at);
    return !vector_any(differing);
}

// The warps that have any lanes, numbered within the team.
ALWAYS_INLINE WarpMask mask_warps(const TeamMask *mask) {
    WarpMask empty = 0;
    FOR_EACH_PART (at)
        empty |= vector_to_mask((VectorU32)(mask_part(mask, at) == 0), at);
    return empty ^ ((1U << TEAM_WARPS) - 1);
}

// How many warps there are up to the last that has any lanes. There is one.
ALWAYS_INLINE unsigned mask_extent(const TeamMask *mask) {
    return 32 - (unsigned)__builtin_clz(mask_warps(mask));
}

// The lanes of two warps.
ALWAYS_INLINE uint64_t mask_pair(const TeamMask *mask, unsigned first) {
    uint64_t pair;
    memcpy(&pair, &mask->warp[first], sizeof pair);
    return pair;
}

ALWAYS_INLINE unsigned mask_count(const TeamMask *mask) {
    unsigned count = 0;
    UNROLLED_FOR (unsigned first = 0; first < TEAM_WARPS; first += 2)
        count += (unsigned)__builtin_popcountll(mask_pair(mask, first));
    return count;
}

#endif
