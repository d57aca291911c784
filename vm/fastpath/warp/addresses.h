// Forming a warp's addresses on the host's vectors, for files named *.simd.c.
#ifndef VM_FASTPATH_WARP_ADDRESSES_H
#define VM_FASTPATH_WARP_ADDRESSES_H

#include "vm/fastpath/warp/pattern.h"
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

ALWAYS_INLINE uint32_t first_address(const RowTable *tables, AddressForm form, LaneMask acting) {
    unsigned lane = lowest_lane(acting);
    return row_at(tables, form.base)->lane[lane] +
           (row_at(tables, form.scaled)->lane[lane] << form.shift) + form.offset;
}

ALWAYS_INLINE Addresses form_addresses(const RowTable *tables, AddressForm form, LaneMask acting) {
    const Row *base = row_at(tables, form.base), *scaled = row_at(tables, form.scaled);
    Addresses addresses = {.first = first_address(tables, form, acting)};
    uint32_t start = addresses.first - form.offset, shift = form.shift;
    FOR_EACH_VECTOR (at) {
        VectorU32 offsets =
            vector_load(&base->lane[at]) + (vector_load(&scaled->lane[at]) << shift) - start;
        addresses.offsets[at / VECTOR_LANES] =
            acting == ALL_LANES ? offsets : vector_merge(acting, at, offsets, (VectorU32){0});
    }
    return addresses;
}

// The bits that are set in (value << shift) + addend, for one word of an operand in any of those
// lanes. As a number, that is no less than any of them.
ALWAYS_INLINE VectorU32 bits_in(const RowTable *rows, LaneMask lanes, RowRef operand, unsigned word,
                                unsigned shift, uint32_t addend) {
    const Row *row = row_at(rows, operand) + word;
    VectorU32 bits = {0};
    if (same_in_all_lanes(operand))
        return bits + ((row->lane[0] << shift) + addend);
    FOR_EACH_VECTOR (at)
        bits |= ((vector_load(&row->lane[at]) << shift) + addend) & vector_from_mask(lanes, at);
    return bits;
}

// A quick test that no address of an access with .a64 passes 32 bits, in any of those lanes.
// It bounds each part of the sum from above, so it fails on a negative base or index.
ALWAYS_INLINE bool surely_within_32_bits(const RowTable *rows, LaneMask lanes, const Op *op) {
    const Instruction *instruction = op->instruction;
    const A64 a64 = instruction->a64;
    VectorU32 base = bits_in(rows, lanes, op->base, 0, 0, 0);
    VectorU32 index = a64.index_shift || a64.index_addend
                          ? bits_in(rows, lanes, op->scaled, 0, a64.index_shift, a64.index_addend)
                          : bits_in(rows, lanes, op->scaled, 0, 0, 0);
    VectorU32 doubts = index >> (31 - instruction->scale_shift);
    if (instruction->operands[SLOT_BASE].words == 2)
        doubts |= bits_in(rows, lanes, op->base, 1, 0, 0);
    if (instruction->operands[SLOT_INDEX].words == 2)
        doubts |= bits_in(rows, lanes, op->scaled, 1, 0, 0);
    if (a64_is_signed(a64, SLOT_BASE))
        doubts |= base >> 31;
    uint64_t offset = op->a64_offset;
    if ((int64_t)offset < 0) { // It must not take the base below zero.
        doubts |= bits_in(rows, lanes, op->base, 0, 0, (uint32_t)offset) >> 31;
        offset = 0;
    }
    // A quarter of the sum, rounded up, cannot overflow.
    VectorU32 quarter =
        (base >> 2) + (index << instruction->scale_shift >> 2) + (uint32_t)(offset / 4 + 3);
    return !vector_any(doubts | quarter >> 30);
}

ALWAYS_INLINE bool same_offsets(const Pattern *pattern, const Addresses *addresses) {
    VectorU32 changed = {0};
    FOR_EACH_VECTOR (at)
        changed |=
            addresses->offsets[at / VECTOR_LANES] ^ vector_load(&pattern->access.address.lane[at]);
    return !vector_any(changed);
}

#endif
