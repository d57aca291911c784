// Forming a warp's addresses on the host's vectors, for files named *.simd.c.
#ifndef VM_EXEC_ADDRESSES_H
#define VM_EXEC_ADDRESSES_H

#include "vm/exec/pattern.h"
#include "vm/lanes/vector.h"

// Each lane's address, as the first of them and offsets from that.
typedef struct {
    uint32_t first;
    VectorU32 offsets[ROW_VECTORS];
} Addresses;

// How an instruction forms its addresses. A copy of it can stay in the host's registers.
typedef struct {
    RowRef base, scaled;
    uint32_t shift, offset;
} AddressForm;

ALWAYS_INLINE AddressForm address_form(const Op *op) {
    return (AddressForm){op->base, op->scaled, op->scale_shift, op->offset};
}

ALWAYS_INLINE uint32_t first_address(const Banks *banks, AddressForm form, LaneMask acting) {
    unsigned lane = lowest_lane(acting);
    return row_at(banks, form.base)->lane[lane] +
           (row_at(banks, form.scaled)->lane[lane] << form.shift) + form.offset;
}

ALWAYS_INLINE Addresses form_addresses(const Banks *banks, AddressForm form, LaneMask acting) {
    const Row *base = row_at(banks, form.base), *scaled = row_at(banks, form.scaled);
    Addresses addresses = {.first = first_address(banks, form, acting)};
    uint32_t start = addresses.first - form.offset, shift = form.shift;
    FOR_EACH_VECTOR (at) {
        VectorU32 offsets =
            vector_load(&base->lane[at]) + (vector_load(&scaled->lane[at]) << shift) - start;
        addresses.offsets[at / VECTOR_LANES] =
            acting == ALL_LANES ? offsets : vector_merge(acting, at, offsets, (VectorU32){0});
    }
    return addresses;
}

// A quick test that no lane's address under .a64 passes 32 bits. It passes the usual case, in which
// the base, the base with the offset and the scaled index each lie between 0 and 2^31.
ALWAYS_INLINE bool surely_within_32_bits(const Banks *banks, const Op *op) {
    const Instruction *instruction = op->instruction;
    const Row *base = row_at(banks, op->base), *index = row_at(banks, op->scaled);
    uint32_t offset = (uint32_t)op->a64_offset;
    VectorU32 starts = {0}, indexes = {0}, high_words = {0};
    if (same_in_all_lanes(op->base))
        starts |= base->lane[0] | (base->lane[0] + offset);
    else
        FOR_EACH_VECTOR (at)
            starts |= vector_load(&base->lane[at]) | (vector_load(&base->lane[at]) + offset);
    FOR_EACH_VECTOR (at)
        indexes |= (vector_load(&index->lane[at]) << instruction->a64.index_shift) +
                   instruction->a64.index_addend;
    if (instruction->operands[SLOT_BASE].words == 2)
        FOR_EACH_VECTOR (at)
            high_words |= vector_load(&base[1].lane[at]);
    if (instruction->operands[SLOT_INDEX].words == 2)
        FOR_EACH_VECTOR (at)
            high_words |= vector_load(&index[1].lane[at]);
    return op->a64_offset == (uint64_t)(int32_t)offset &&
           !vector_any(starts >> 31 | indexes >> (31 - instruction->scale_shift) | high_words);
}

ALWAYS_INLINE bool same_offsets(const Pattern *pattern, const Addresses *addresses) {
    VectorU32 changed = {0};
    FOR_EACH_VECTOR (at)
        changed |= addresses->offsets[at / VECTOR_LANES] ^ vector_load(&pattern->offsets.lane[at]);
    return !vector_any(changed);
}

#endif
