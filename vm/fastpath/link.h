// For the files that define links.
#ifndef VM_FASTPATH_LINK_H
#define VM_FASTPATH_LINK_H

#include "vm/fastpath/chain.h"

typedef struct {
    size_t warps[2];
    VectorU32 vectors[HELD_VECTORS];
} Held;

#define FOR_EACH_HELD(i) UNROLLED_FOR (unsigned i = 0; i < HELD_VECTORS; i++)

ALWAYS_INLINE unsigned first_lane_of(unsigned vector) {
    return vector % ROW_VECTORS * VECTOR_LANES;
}

// The part of an operand that goes with a held vector.
ALWAYS_INLINE uint8_t *beside(const Held *held, unsigned vector, SourceRows rows) {
    return (uint8_t *)in_warp(rows, held->warps[vector / ROW_VECTORS]) +
           first_lane_of(vector) * sizeof(uint32_t);
}

ALWAYS_INLINE void fetch_held(Held *held, SourceRows rows) {
    if (rows.first) {
        FOR_EACH_HELD (i)
            held->vectors[i] = vector_load(beside(held, i, rows));
    }
}

ALWAYS_INLINE void keep_held(const Held *held, SourceRows rows) {
    if (rows.first) {
        FOR_EACH_HELD (i)
            vector_store(beside(held, i, rows), held->vectors[i]);
    }
}

// Makes a LinkFunction from statements about `link` and `held`.
#define DEFINE_LINK(name, ...)                                                                     \
    static void name(const ChainLink *link, size_t one, size_t other, VectorU32 v0, VectorU32 v1,  \
                     VectorU32 v2, VectorU32 v3, VectorU32 v4, VectorU32 v5, VectorU32 v6,         \
                     VectorU32 v7) {                                                               \
        Held held = {{one, other}, {v0, v1, v2, v3, v4, v5, v6, v7}};                              \
        const VectorU32 *v = held.vectors;                                                         \
        fetch_held(&held, link->fetched);                                                          \
        __VA_ARGS__;                                                                               \
        keep_held(&held, link->kept);                                                              \
        link[1].run(link + 1, one, other, v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]);         \
    }

#endif
