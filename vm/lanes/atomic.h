// The arithmetic of atomics. Lanes take turns at memory, so this works on one value at a time.
#ifndef VM_LANES_ATOMIC_H
#define VM_LANES_ATOMIC_H

#include "isa/floats.h"
#include "vm/lanes/row.h"

#include <string.h>

static inline uint32_t flushed_if(bool flushes, uint32_t bits) {
    return flushes && !(bits & 0x7f800000) ? bits & 0x80000000 : bits;
}

static inline uint32_t add_f32(uint32_t a, uint32_t b) {
    float x, y;
    memcpy(&x, &a, sizeof x);
    memcpy(&y, &b, sizeof y);
    x += y;
    memcpy(&a, &x, sizeof a);
    return __builtin_isnan(x) ? INT32_MAX : a;
}

static inline uint64_t add_f64(uint64_t a, uint64_t b) {
    double x, y;
    memcpy(&x, &a, sizeof x);
    memcpy(&y, &b, sizeof y);
    x += y;
    memcpy(&a, &x, sizeof a);
    return __builtin_isnan(x) ? INT64_MAX : a;
}

// A double has over twice their digits, so rounding the sum twice does no harm.
static inline uint64_t add_halves(Type type, uint16_t a, uint16_t b) {
    return float_encode(type, float_decode(type, a) + float_decode(type, b), ROUND_NEAREST);
}

// What an atomic leaves in memory that held `old`.
ALWAYS_INLINE uint64_t atomic_result(const Instruction *instruction, bool is_global, uint64_t old,
                                     uint64_t a, uint64_t b) {
    if (instruction->type == TYPE_F32) {
        bool flushes = instruction->flushes && is_global; // As on a GPU, .ftz acts only there.
        return flushed_if(flushes, add_f32(flushed_if(flushes, old), flushed_if(flushes, a)));
    }
    if (instruction->type == TYPE_F64)
        return add_f64(old, a);

    static const TypeInfo word = {.bits = 32}; // The compiler can see into this one.
    const TypeInfo *type = instruction->type == TYPE_U32 ? &word : &type_table[instruction->type];
    if (type->is_float)
        return add_halves(instruction->type, old, a);
    uint64_t all = UINT64_MAX >> (64 - type->bits);
    // With their sign bits flipped, signed integers are in unsigned order.
    uint64_t flip = type->is_signed ? all / 2 + 1 : 0;
    old &= all;
    a &= all;
    switch (instruction->opcode) {
    case OP_ATOM_ADD: return (old + a) & all;
    case OP_ATOM_MIN: return (a ^ flip) < (old ^ flip) ? a : old;
    case OP_ATOM_MAX: return (a ^ flip) > (old ^ flip) ? a : old;
    case OP_ATOM_AND: return old & a;
    case OP_ATOM_OR: return old | a;
    case OP_ATOM_XOR: return old ^ a;
    case OP_ATOM_CAS: return old == a ? b & all : old;
    default: return a;
    }
}

#endif
