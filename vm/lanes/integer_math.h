// The integer operations that take more than one of C's operators, for lanes of either WIDTH.
#ifndef VM_LANES_INTEGER_MATH_H
#define VM_LANES_INTEGER_MATH_H

#include "vm/lanes/width.h"

// All ones in the negative lanes.
ALWAYS_INLINE Unsigned sign_of(Unsigned a) {
    return (Unsigned)((Signed)a < 0);
}

ALWAYS_INLINE Unsigned negate_where(Unsigned truth, Unsigned a) {
    return (a ^ truth) - truth;
}

ALWAYS_INLINE Unsigned absolute(Unsigned a) {
    return negate_where(sign_of(a), a);
}

// The low `bits` bits, as an integer of that size.
ALWAYS_INLINE Unsigned extend(Unsigned a, unsigned bits, bool is_signed) {
    if (bits >= WIDTH)
        return a;
    UnsignedLane top = (UnsignedLane)1 << (bits - 1);
    a &= 2 * top - 1;
    return is_signed ? (a ^ top) - top : a;
}

// C leaves a shift by the width or more undefined. Here it shifts everything out, as AVX2 does.
ALWAYS_INLINE Unsigned shift_left(Unsigned a, Unsigned count) {
#if VECTOR_LANES == 8 && WIDTH == 32
    return (Unsigned)_mm256_sllv_epi32((__m256i)a, (__m256i)count);
#else
    return (a << count % WIDTH) & (Unsigned)(count / WIDTH == 0);
#endif
}

ALWAYS_INLINE Unsigned shift_right(Unsigned a, Unsigned count) {
#if VECTOR_LANES == 8 && WIDTH == 32
    return (Unsigned)_mm256_srlv_epi32((__m256i)a, (__m256i)count);
#else
    return (a >> count % WIDTH) & (Unsigned)(count / WIDTH == 0);
#endif
}

ALWAYS_INLINE Unsigned shift_right_signed(Unsigned a, Unsigned count) {
#if VECTOR_LANES == 8 && WIDTH == 32
    return (Unsigned)_mm256_srav_epi32((__m256i)a, (__m256i)count);
#else
    return shift_right(a ^ sign_of(a), count) ^ sign_of(a);
#endif
}

// Adds neighbouring fields of 1 bit, then of 2 and 4, and lastly all the bytes.
ALWAYS_INLINE Unsigned count_ones(Unsigned a) {
    a -= a >> 1 & (UnsignedLane)0x5555555555555555;
    a = (a & (UnsignedLane)0x3333333333333333) + (a >> 2 & (UnsignedLane)0x3333333333333333);
    a = (a + (a >> 4)) & (UnsignedLane)0x0f0f0f0f0f0f0f0f;
    UNROLLED_FOR (unsigned size = 8; size < WIDTH; size *= 2)
        a += a >> size;
    return a & 0xff;
}

// Copies the highest one into every bit below it, so that only the leading zeros are left.
static inline Unsigned count_leading_zeros(Unsigned a) {
    UNROLLED_FOR (unsigned size = 1; size < WIDTH; size *= 2)
        a |= a >> size;
    return count_ones(~a);
}

// Swaps the halves, then the halves of each half, and so on.
static inline Unsigned reverse_bits(Unsigned a) {
    UnsignedLane lower = ~(UnsignedLane)0;
    UNROLLED_FOR (unsigned size = WIDTH / 2; size > 0; size /= 2) {
        lower ^= lower << size;
        a = (a >> size & lower) | (a & lower) << size;
    }
    return a;
}

#if WIDTH == 32

ALWAYS_INLINE Unsigned multiply_high(Unsigned a, Unsigned b) {
    VectorU64 even = wide_product((VectorU64)a, (VectorU64)b);
    VectorU64 odd = wide_product((VectorU64)a >> 32, (VectorU64)b >> 32);
    return (Unsigned)(even >> 32 | odd >> 32 << 32);
}

// Vector units do not divide integers, but a quotient of doubles is close enough never to cross a
// whole number, and does not trap on zero. Doubles from 2^52 up count in ones in their low bits.
static inline Unsigned divide(Unsigned a, Unsigned b) {
    const VectorU32 high_word = (VectorU32){0} + 0x43300000; // Of 2^52.
    VectorU64 results[2];
    FOR_EACH_HALF (half) {
        VectorF64 quotient = ((VectorF64)wide_join(a, high_word, half) - 0x1p52) /
                             ((VectorF64)wide_join(b, high_word, half) - 0x1p52);
        VectorF64 rounded = quotient + 0x1p52;
        results[half] = (VectorU64)rounded + (VectorU64)(rounded - 0x1p52 > quotient);
    }
    return wide_low(results);
}

#else

// Long multiplication, with digits of 32 bits.
ALWAYS_INLINE Unsigned multiply_high(Unsigned a, Unsigned b) {
    Unsigned first = wide_product(a >> 32, b) + (wide_product(a, b) >> 32);
    Unsigned second = wide_product(a, b >> 32) + (first & UINT32_MAX);
    return wide_product(a >> 32, b >> 32) + (first >> 32) + (second >> 32);
}

// A lane that does not act may hold a zero, which must not trap on the host.
static inline Unsigned divide(Unsigned a, Unsigned b) {
    return a / CHOOSE(b == 0, every(1), b);
}

#endif

// Read as unsigned, a negative factor is 2^WIDTH too large.
ALWAYS_INLINE Unsigned multiply_high_signed(Unsigned a, Unsigned b) {
    return multiply_high(a, b) - (sign_of(a) & b) - (sign_of(b) & a);
}

ALWAYS_INLINE Unsigned divide_signed(Unsigned a, Unsigned b) {
    return negate_where(sign_of(a ^ b), divide(absolute(a), absolute(b)));
}

#endif
