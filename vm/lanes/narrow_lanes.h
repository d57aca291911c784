// The host's vectors as lanes of 16 or 8 bits, of which more fit in each.
#ifndef VM_LANES_NARROW_LANES_H
#define VM_LANES_NARROW_LANES_H

#include "vm/lanes/vector.h"

#if VECTOR_LANES > 8
#error "A row's bytes must fill a vector: define MOST_VECTOR_LANES as 8."
#endif

typedef uint16_t VectorU16 __attribute__((vector_size(4 * VECTOR_LANES)));
typedef uint8_t VectorU8 __attribute__((vector_size(4 * VECTOR_LANES)));

enum { VECTOR_BYTES = sizeof(VectorU32) };

// The vector that starts so many bytes into some. The host is slow to load what spans two of its
// latest stores, so where it can, it shifts in its registers.
ALWAYS_INLINE VectorU32 vector_at(const VectorU32 *vectors, unsigned bytes) {
#if VECTOR_LANES == 8
    const __m256i *pair = (const __m256i *)&vectors[bytes / 32];
    if (bytes % 32 == 0)
        return (VectorU32)pair[0];
    __m256i middle = _mm256_permute2x128_si256(pair[0], pair[1], 0x21);
    __m256i low = bytes % 32 < 16 ? pair[0] : middle, high = bytes % 32 < 16 ? middle : pair[1];
    // clang-format off
#define BY(n) case n: return (VectorU32)_mm256_alignr_epi8(high, low, n);
    switch (bytes % 16) {
    BY(1) BY(2) BY(3) BY(4) BY(5) BY(6) BY(7) BY(8) BY(9) BY(10) BY(11) BY(12) BY(13) BY(14) BY(15)
    default: return (VectorU32)low;
    }
#undef BY
    // clang-format on
#else
    return vector_load((const uint8_t *)vectors + bytes);
#endif
}

// The bits that are set in any lane.
ALWAYS_INLINE uint32_t vector_or(VectorU32 bits) {
#if VECTOR_LANES == 8
    __m128i half =
        _mm256_castsi256_si128((__m256i)bits) | _mm256_extracti128_si256((__m256i)bits, 1);
    half |= _mm_shuffle_epi32(half, 0x4e);
    return (uint32_t)_mm_cvtsi128_si32(half | _mm_shuffle_epi32(half, 0xb1));
#else
    uint32_t all = 0;
    for (unsigned i = 0; i < VECTOR_LANES; i++)
        all |= bits[i];
    return all;
#endif
}

ALWAYS_INLINE VectorU32 vector_max(VectorU32 a, VectorU32 b) {
#if VECTOR_LANES == 8
    return (VectorU32)_mm256_max_epu32((__m256i)a, (__m256i)b);
#else
    return vector_select((VectorU32)(a > b), a, b);
#endif
}

// The same for lanes of 16 bits.
ALWAYS_INLINE VectorU32 vector_max_halves(VectorU32 a, VectorU32 b) {
#if VECTOR_LANES == 8
    return (VectorU32)_mm256_max_epu16((__m256i)a, (__m256i)b);
#else
    return vector_select((VectorU32)((VectorU16)a > (VectorU16)b), a, b);
#endif
}

// The low 16 bits of each lane of `first`, and then of `second`.
ALWAYS_INLINE VectorU32 vector_low_halves(VectorU32 first, VectorU32 second) {
#if VECTOR_LANES == 8
    __m256i packed = _mm256_packus_epi32((__m256i)(first & 0xffff), (__m256i)(second & 0xffff));
    return (VectorU32)_mm256_permute4x64_epi64(packed, 0xd8);
#else
    typedef uint16_t Halves __attribute__((vector_size(2 * VECTOR_LANES)));
    const Halves both[] = {__builtin_convertvector(first, Halves),
                           __builtin_convertvector(second, Halves)};
    return vector_load(both);
#endif
}

// vector_to_mask for twice as many lanes, of 16 bits each.
ALWAYS_INLINE LaneMask vector_halves_to_mask(VectorU32 truth) {
#if VECTOR_LANES == 8
    return (LaneMask)_mm_movemask_epi8(_mm_packs_epi16(
        _mm256_castsi256_si128((__m256i)truth), _mm256_extracti128_si256((__m256i)truth, 1)));
#else
    VectorU32 even = 1U << 2 * vector_lane_numbers(0);
    return vector_or(((0 - (truth & 1)) & even) | ((0 - (truth >> 31)) & even << 1));
#endif
}

// Writes a byte for each lane of a row's worth of values, which are below 256.
ALWAYS_INLINE void row_low_bytes(void *bytes, const VectorU32 values[ROW_VECTORS]) {
#if VECTOR_LANES == 8
    __m256i packed =
        _mm256_packus_epi16(_mm256_packus_epi32((__m256i)values[0], (__m256i)values[1]),
                            _mm256_packus_epi32((__m256i)values[2], (__m256i)values[3]));
    vector_store(bytes, (VectorU32)_mm256_permutevar8x32_epi32(
                            packed, (__m256i)(VectorU32){0, 4, 1, 5, 2, 6, 3, 7}));
#else
    Row row;
    memcpy(&row, values, sizeof row);
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        ((uint8_t *)bytes)[lane] = (uint8_t)row.lane[lane];
#endif
}

#endif
