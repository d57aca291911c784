// The links that move values and find masks.
#define WIDTH 32
#include "vm/fastpath/team/link.h"

#ifndef SIMD_AVX512
#include "vm/fastpath/team/gather.h"
#include "vm/lanes/width.h"

ALWAYS_INLINE void merge_held_nans(Held *held) {
    Float sums[2] = {(Float)held->vectors[0], (Float)held->vectors[1]}; // A NaN in any term stays.
    UNROLLED_FOR (unsigned i = 2; i < HELD_VECTORS; i++)
        sums[i % 2] += (Float)held->vectors[i];
    if (__builtin_expect(vector_to_mask((VectorU32)is_nan(sums[0] + sums[1]), 0) != 0, 0)) {
        FOR_EACH_HELD (i)
            held->vectors[i] = (VectorU32)one_nan((Float)held->vectors[i]);
    }
}

ALWAYS_INLINE void fetch_bytes(Held *held, LinkOperand operand) {
    FOR_EACH_HELD (i) {
        const uint8_t *bytes =
            beside(held, i, operand, FORM_SCALARS) + first_lane_of(i) % (WARP_LANES / 2);
#if VECTOR_LANES == 8
        held->vectors[i] = (VectorU32)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes));
#else
        held->vectors[i] = (VectorU32){bytes[0], bytes[1], bytes[2], bytes[3]};
#endif
    }
}

ALWAYS_INLINE void prefetch(const Held *held, LinkOperand operand) {
    UNROLLED_FOR (unsigned i = 0; i < HELD_VECTORS; i += ROW_VECTORS / 2)
        __builtin_prefetch(beside(held, i, operand, FORM_SCALARS), 0, 2);
}

ALWAYS_INLINE void merge(Held *held, const ChainLink *link, LaneMask flip) {
    FOR_EACH_HELD (i)
        held->vectors[i] =
            vector_merge(link->mask->warp[held->warps[i / ROW_VECTORS]] ^ flip, first_lane_of(i),
                         held->vectors[i], operand_vector(held, i, link->operands[0], FORM_RUNS));
}

ALWAYS_INLINE void keep_lanes(const Held *held, const ChainLink *link) {
    const LinkOperand operand = link->operands[0];
    const LaneMask masks[] = {link->mask->warp[held->warps[0]], link->mask->warp[held->warps[1]]};
    FOR_EACH_HELD (i) {
        uint8_t *to = beside(held, i, operand, FORM_RUNS);
        vector_store(to, vector_merge(masks[i / ROW_VECTORS], first_lane_of(i), held->vectors[i],
                                      vector_load(to)));
    }
}

ALWAYS_INLINE void test(const Held *held, const ChainLink *link) {
    LaneMask zeros[HELD_WARPS];
    UNROLLED_FOR (unsigned i = 0; i < HELD_WARPS; i++)
        zeros[i] = vectors_zero(&held->vectors[i * ROW_VECTORS]);
    TeamMask *nonzero = link->nonzero, *zero = link->zero;
    const TeamMask *all = link->mask;
    UNROLLED_FOR (unsigned i = 0; i < HELD_WARPS; i++) {
        const ptrdiff_t warp = held->warps[i];
        const LaneMask lanes = all->warp[warp];
        nonzero->warp[warp] = lanes & ~zeros[i];
        zero->warp[warp] = lanes & zeros[i];
    }
}

// Where a held vector's words start in memory.
ALWAYS_INLINE uint8_t *start_of(const Held *held, unsigned vector, const uint8_t *memory,
                                const Plan *plan) {
    const int32_t *starts = &plan->starts[held->warps[vector / ROW_VECTORS] * ROW_VECTORS];
    return (uint8_t *)memory + starts[vector % ROW_VECTORS];
}

ALWAYS_INLINE void load_runs(Held *held, const ChainLink *link) {
    FOR_EACH_HELD (i)
        held->vectors[i] = vector_load(start_of(held, i, link->operands[0].first, link->plan));
}

ALWAYS_INLINE void load_broadcasts(Held *held, const ChainLink *link) {
    FOR_EACH_HELD (i)
        held->vectors[i] =
            every(read_piece(start_of(held, i, link->operands[0].first, link->plan), 4));
}

ALWAYS_INLINE const uint32_t *places_of(const Held *held, unsigned vector, const Plan *plan) {
    return &plan->places[held->warps[vector / ROW_VECTORS]].lane[first_lane_of(vector)];
}

// Whether a held vector has any of the plan's lanes, and is not the copy of another.
ALWAYS_INLINE bool is_planned(const Held *held, unsigned vector, const Plan *plan) {
    const LaneMask lanes = vector >= ROW_VECTORS && held->warps[0] == held->warps[1]
                               ? 0
                               : plan->acting.warp[held->warps[vector / ROW_VECTORS]];
    return lanes >> first_lane_of(vector) & ((1U << VECTOR_LANES) - 1);
}

ALWAYS_INLINE void load_windows(Held *held, const ChainLink *link) {
    const uint8_t *memory = link->operands[0].first;
    FOR_EACH_HELD (i)
        held->vectors[i] = pick(
            memory, (uint32_t)(start_of(held, i, link->operands[0].first, link->plan) - memory),
            places_of(held, i, link->plan), 4);
}

ALWAYS_INLINE void gather(Held *held, const ChainLink *link) {
    FOR_EACH_HELD (i) {
        VectorU32 words[4] = {held->vectors[i % ROW_VECTORS]};
        if (is_planned(held, i, link->plan))
            gather_vector(words, link->operands[0].first, places_of(held, i, link->plan), 4);
        held->vectors[i] = words[0];
    }
}

ALWAYS_INLINE void scatter(const Held *held, const ChainLink *link) {
    uint8_t *memory = (uint8_t *)link->operands[0].first;
    _Alignas(VectorU32) Row rows[HELD_WARPS];
    FOR_EACH_HELD (i)
        vector_store(&rows[i / ROW_VECTORS].lane[first_lane_of(i)], held->vectors[i]);
    for (unsigned i = 0; i < (held->warps[0] == held->warps[1] ? 1 : HELD_WARPS); i++) {
        const ptrdiff_t warp = i ? held->warps[1] : held->warps[0];
        const LaneMask lanes = link->mask->warp[warp];
        if (lanes == ALL_LANES)
            scatter_all(memory, &link->plan->places[warp], &rows[i], 4);
        else
            scatter_some(memory, &link->plan->places[warp], &rows[i], lanes, 4);
    }
}

ALWAYS_INLINE void store_runs(const Held *held, const uint8_t *memory, const Plan *plan) {
    FOR_EACH_HELD (i)
        vector_store(start_of(held, i, memory, plan), held->vectors[i]);
}

ALWAYS_INLINE void store_lanes(const Held *held, const uint8_t *memory, const Plan *plan,
                               const TeamMask *mask) {
    const ptrdiff_t *warps = held->warps;
    const LaneMask masks[] = {mask->warp[warps[0]], mask->warp[warps[1]]};
    FOR_EACH_HELD (i) {
        if (!is_planned(held, i, plan))
            continue;
        uint8_t *to = start_of(held, i, memory, plan);
        vector_store(to, vector_merge(masks[i / ROW_VECTORS], first_lane_of(i), held->vectors[i],
                                      vector_load(to)));
    }
}

static void link_end(LINK_PARAMETERS) {
}

DEFINE_LINK(link_nothing, (void)0)
DEFINE_LINK(link_merge_nans, merge_held_nans(&held))
DEFINE_LINK(link_fetch, fetch_held(&held, link->operands[0], FORM_RUNS))
DEFINE_LINK(link_fetch_scalars, fetch_held(&held, link->operands[0], FORM_SCALARS))
DEFINE_LINK(link_fetch_bytes, fetch_bytes(&held, link->operands[0]))
DEFINE_LINK(link_prefetch, prefetch(&held, link->operands[0]))
DEFINE_LINK(link_keep, keep_held(&held, link->operands[0], FORM_RUNS))
DEFINE_LINK(link_merge, merge(&held, link, 0))
DEFINE_LINK(link_merge_under, merge(&held, link, ALL_LANES))
DEFINE_LINK(link_keep_lanes, keep_lanes(&held, link))
DEFINE_LINK(link_test, test(&held, link))
DEFINE_LINK(link_load_runs, load_runs(&held, link))
DEFINE_LINK(link_load_broadcasts, load_broadcasts(&held, link))
DEFINE_LINK(link_load_windows, load_windows(&held, link))
DEFINE_LINK(link_gather, gather(&held, link))
DEFINE_LINK(link_scatter, scatter(&held, link))
DEFINE_LINK(link_store_runs, store_runs(&held, link->operands[0].first, link->plan))
DEFINE_LINK(link_store_lanes, store_lanes(&held, link->operands[0].first, link->plan, link->mask))

LinkFunction *const CHAIN_NAME(link_functions)[LINK_KINDS] = {
    [LINK_END] = link_end,
    [LINK_NOTHING] = link_nothing,
    [LINK_MERGE_NANS] = link_merge_nans,
    [LINK_FETCH] = link_fetch,
    [LINK_FETCH_SCALARS] = link_fetch_scalars,
    [LINK_FETCH_BYTES] = link_fetch_bytes,
    [LINK_PREFETCH] = link_prefetch,
    [LINK_KEEP] = link_keep,
    [LINK_MERGE] = link_merge,
    [LINK_MERGE_UNDER] = link_merge_under,
    [LINK_KEEP_LANES] = link_keep_lanes,
    [LINK_TEST] = link_test,
    [LINK_LOAD_RUNS] = link_load_runs,
    [LINK_LOAD_BROADCASTS] = link_load_broadcasts,
    [LINK_LOAD_WINDOWS] = link_load_windows,
    [LINK_GATHER] = link_gather,
    [LINK_SCATTER] = link_scatter,
    [LINK_STORE_RUNS] = link_store_runs,
    [LINK_STORE_LANES] = link_store_lanes,
};
#endif
