// The host's vectors, for files named *.simd.c, each of which is compiled once for each SimdLevel.
#ifndef VM_LANES_VECTOR_H
#define VM_LANES_VECTOR_H

#include "vm/lanes/row.h"

#include <string.h>

// A file may ask for vectors of fewer lanes than the host has, down to 8.
#ifndef MOST_VECTOR_LANES
#define MOST_VECTOR_LANES 16
#endif

// SIMD_NAME(f) keeps the builds of an exported function apart. Code that is for one instruction set
// asks for it by VECTOR_LANES: 16 is AVX-512, 8 is AVX2 and 4 is any host.
#if defined(SIMD_AVX512)
#define SIMD_NAME(name) name##_avx512
#define VECTOR_LANES MOST_VECTOR_LANES
#elif defined(SIMD_AVX2)
#define SIMD_NAME(name) name##_avx2
#define VECTOR_LANES 8
#else
#define SIMD_NAME(name) name##_generic
#define VECTOR_LANES 4
#endif

#if VECTOR_LANES > 4
#include <immintrin.h>
#endif

typedef uint32_t VectorU32 __attribute__((vector_size(4 * VECTOR_LANES)));
typedef int32_t VectorI32 __attribute__((vector_size(4 * VECTOR_LANES)));
typedef float VectorF32 __attribute__((vector_size(4 * VECTOR_LANES)));

// Declares `first` as the first lane of each vector of a row.
#define FOR_EACH_VECTOR(first)                                                                     \
    _Pragma("GCC unroll 8") for (unsigned first = 0; first < WARP_LANES; first += VECTOR_LANES)

ALWAYS_INLINE VectorU32 vector_load(const void *memory) {
    VectorU32 vector;
    memcpy(&vector, memory, sizeof vector);
    return vector;
}

ALWAYS_INLINE void vector_store(void *memory, VectorU32 vector) {
    memcpy(memory, &vector, sizeof vector);
}

// first, first + 1, ...
ALWAYS_INLINE VectorU32 vector_lane_numbers(unsigned first) {
    static const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vector_load(numbers) + first;
}

// All ones in each lane of the vector that is in the mask.
ALWAYS_INLINE VectorU32 vector_from_mask(LaneMask mask, unsigned first) {
    VectorU32 bits = 1U << vector_lane_numbers(first);
    return (VectorU32)((bits & mask) == bits);
}

// The reverse, for lanes that are all ones or all zeros.
ALWAYS_INLINE LaneMask vector_to_mask(VectorU32 truth, unsigned first) {
#if VECTOR_LANES == 16
    return (LaneMask)_mm512_movepi32_mask((__m512i)truth) << first;
#elif VECTOR_LANES == 8
    return (LaneMask)_mm256_movemask_ps((__m256)truth) << first;
#elif defined(__SSE__)
    return (LaneMask)__builtin_ia32_movmskps((VectorF32)truth) << first;
#elif defined(__wasm_simd128__)
    return (LaneMask)__builtin_wasm_bitmask_i32x4((VectorI32)truth) << first;
#else
    VectorU32 bits = truth & 1U << vector_lane_numbers(first);
    return bits[0] | bits[1] | bits[2] | bits[3];
#endif
}

ALWAYS_INLINE bool vector_any(VectorU32 bits) {
#if VECTOR_LANES == 16
    return _mm512_test_epi32_mask((__m512i)bits, (__m512i)bits);
#elif VECTOR_LANES == 8
    return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
#else
    typedef uint64_t Halves __attribute__((vector_size(16)));
    return ((Halves)bits)[0] | ((Halves)bits)[1];
#endif
}

// `yes` where `truth` is all ones, and `no` where it is all zeros.
ALWAYS_INLINE VectorU32 vector_select(VectorU32 truth, VectorU32 yes, VectorU32 no) {
#if VECTOR_LANES == 8
    return (VectorU32)_mm256_blendv_ps((__m256)no, (__m256)yes, (__m256)truth);
#else
    return (yes & truth) | (no & ~truth);
#endif
}

// The same, with `yes` in the lanes of a mask.
ALWAYS_INLINE VectorU32 vector_merge(LaneMask mask, unsigned first, VectorU32 yes, VectorU32 no) {
#if VECTOR_LANES == 16
    return (VectorU32)_mm512_mask_blend_epi32((__mmask16)(mask >> first), (__m512i)no,
                                              (__m512i)yes);
#elif VECTOR_LANES == 8 // The host looks only at the top bit of each lane.
    return vector_select(mask << (31 - vector_lane_numbers(first)), yes, no);
#else
    return vector_select(vector_from_mask(mask, first), yes, no);
#endif
}

ALWAYS_INLINE LaneMask row_nonzero(const Row *row) {
#if VECTOR_LANES == 16
    __m512i low = (__m512i)vector_load(row->lane), high = (__m512i)vector_load(row->lane + 16);
    return _mm512_kunpackw(_mm512_test_epi32_mask(high, high), _mm512_test_epi32_mask(low, low));
#else
    LaneMask zero = 0;
    FOR_EACH_VECTOR (first)
        zero |= vector_to_mask((VectorU32)(vector_load(&row->lane[first]) == 0), first);
    return ~zero;
#endif
}

enum { ROW_VECTORS = WARP_LANES / VECTOR_LANES };

// The lanes that are zero, of a row's worth of values.
ALWAYS_INLINE LaneMask vectors_zero(const VectorU32 values[ROW_VECTORS]) {
#if VECTOR_LANES == 8 // Narrowing saturates, so it turns nothing else into zero.
    const __m256i *words = (const __m256i *)values;
    __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(words[0], words[1]),
                                       _mm256_packs_epi32(words[2], words[3]));
    bytes = _mm256_permutevar8x32_epi32(bytes, (__m256i)(VectorU32){0, 4, 1, 5, 2, 6, 3, 7});
    return (LaneMask)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_setzero_si256()));
#else
    LaneMask zero = 0;
    FOR_EACH_VECTOR (first)
        zero |= vector_to_mask((VectorU32)(values[first / VECTOR_LANES] == 0), first);
    return zero;
#endif
}

// Writes the lanes of the mask from a row's worth of results, which can stay in the host's
// registers.
ALWAYS_INLINE void row_write(Row *row, VectorU32 results[ROW_VECTORS], LaneMask mask) {
    if (__builtin_expect(mask != ALL_LANES, 0)) {
        FOR_EACH_VECTOR (first)
            results[first / VECTOR_LANES] = vector_merge(mask, first, results[first / VECTOR_LANES],
                                                         vector_load(&row->lane[first]));
    }
    FOR_EACH_VECTOR (first)
        vector_store(&row->lane[first], results[first / VECTOR_LANES]);
}

// The same from 32 adjacent words.
ALWAYS_INLINE void row_merge(Row *row, const void *words, LaneMask mask) {
    VectorU32 vectors[ROW_VECTORS];
    FOR_EACH_VECTOR (first)
        vectors[first / VECTOR_LANES] = vector_load((const uint8_t *)words + 4 * first);
    row_write(row, vectors, mask);
}

#endif
