// For the files that define links.
#ifndef VM_FASTPATH_TEAM_LINK_H
#define VM_FASTPATH_TEAM_LINK_H

#include "vm/fastpath/team/chain.h"

typedef struct {
    ptrdiff_t warps[2];
    size_t offsets[2];
    VectorU32 vectors[HELD_VECTORS];
} Held;

#define FOR_EACH_HELD(i) UNROLLED_FOR (unsigned i = 0; i < HELD_VECTORS; i++)

ALWAYS_INLINE unsigned first_lane_of(unsigned vector) {
    return vector % ROW_VECTORS * VECTOR_LANES;
}

// Where the part of an operand that goes with a held vector starts.
ALWAYS_INLINE uint8_t *beside(const Held *held, unsigned vector, LinkOperand operand,
                              OperandForm form) {
    enum { HALF = WARP_LANES / 2 };
    const unsigned warp = vector / ROW_VECTORS, lane = first_lane_of(vector);
    uint8_t *first = (uint8_t *)operand.first;
    if (form == FORM_REGISTER || form == FORM_SCALAR)
        return form == FORM_SCALAR ? first : first + held->offsets[warp] + lane * sizeof(uint32_t);
    first += held->warps[warp] * operand.warp_step + (ptrdiff_t)(lane / HALF) * operand.half_step;
    return form == FORM_SCALARS ? first : first + lane % HALF * sizeof(uint32_t);
}

ALWAYS_INLINE VectorU32 operand_vector(const Held *held, unsigned vector, LinkOperand operand,
                                       OperandForm form) {
    const uint8_t *start = beside(held, vector, operand, form);
    return form == FORM_SCALAR || form == FORM_SCALARS ? (VectorU32){0} + read_piece(start, 4)
                                                       : vector_load(start);
}

ALWAYS_INLINE void fetch_held(Held *held, LinkOperand operand, OperandForm form) {
    FOR_EACH_HELD (i)
        held->vectors[i] = operand_vector(held, i, operand, form);
}

ALWAYS_INLINE void keep_held(const Held *held, LinkOperand operand, OperandForm form) {
    FOR_EACH_HELD (i)
        vector_store(beside(held, i, operand, form), held->vectors[i]);
}

// Makes a LinkFunction from statements about `link` and `held`.
#define DEFINE_LINK(name, ...)                                                                     \
    UNUSED static inline void name(LINK_PARAMETERS) {                                              \
        Held held = {{one, other}, {one_offset, other_offset}, {v0, v1, v2, v3, v4, v5, v6, v7}};  \
        const VectorU32 *v = held.vectors;                                                         \
        if (link->fetched)                                                                         \
            fetch_held(&held, (LinkOperand){.first = link->fetched}, FORM_REGISTER);               \
        __VA_ARGS__;                                                                               \
        if (link->kept)                                                                            \
            keep_held(&held, (LinkOperand){.first = link->kept}, FORM_REGISTER);                   \
        link[1].run(link + 1, one, other, one_offset, other_offset, v[0], v[1], v[2], v[3], v[4],  \
                    v[5], v[6], v[7]);                                                             \
    }

#endif
