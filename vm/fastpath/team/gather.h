// Loads and stores of one warp whose lanes are anywhere in one array, for moves.simd.c. `places`
// are the bytes from `memory` to each lane's value, and are less than 2 GiB. Each function is
// compiled for each size.
#ifndef VM_FASTPATH_TEAM_GATHER_H
#define VM_FASTPATH_TEAM_GATHER_H

#include "vm/fastpath/team/team_mask.h"

#include "vm/fastpath/warp/lane_moves.h"

ALWAYS_INLINE void gather_some(Row *d, const uint8_t *memory, const Row *places, LaneMask lanes,
                               unsigned bytes) {
    FOR_EACH_LANE (lane, lanes) {
        const uint8_t *from = memory + places->lane[lane];
        UNROLLED_FOR (unsigned n = 0; n < bytes; n += 4)
            d[n / 4].lane[lane] = read_piece(from + n, bytes);
    }
}

ALWAYS_INLINE void scatter_some(uint8_t *memory, const Row *places, const Row *a, LaneMask lanes,
                                unsigned bytes) {
    FOR_EACH_LANE (lane, lanes) {
        uint8_t *to = memory + places->lane[lane];
        UNROLLED_FOR (unsigned n = 0; n < bytes; n += 4)
            write_piece(to + n, bytes, a[n / 4].lane[lane]);
    }
}

#if VECTOR_LANES == 8
// In each half of the vectors, four words of four lanes become four lanes of four words, or the
// reverse.
ALWAYS_INLINE void transpose(VectorU32 vectors[4]) {
    const __m256i *v = (const __m256i *)vectors;
    const __m256i a = _mm256_unpacklo_epi32(v[0], v[1]), b = _mm256_unpackhi_epi32(v[0], v[1]);
    const __m256i c = _mm256_unpacklo_epi32(v[2], v[3]), d = _mm256_unpackhi_epi32(v[2], v[3]);
    vectors[0] = (VectorU32)_mm256_unpacklo_epi64(a, c);
    vectors[1] = (VectorU32)_mm256_unpackhi_epi64(a, c);
    vectors[2] = (VectorU32)_mm256_unpacklo_epi64(b, d);
    vectors[3] = (VectorU32)_mm256_unpackhi_epi64(b, d);
}

ALWAYS_INLINE __m128i load_half(const uint8_t *from, unsigned bytes) {
    return bytes == 8 ? _mm_loadl_epi64((const __m128i *)from)
                      : _mm_loadu_si128((const __m128i *)from);
}

ALWAYS_INLINE void store_half(uint8_t *to, __m128i words, unsigned bytes) {
    if (bytes == 8)
        _mm_storel_epi64((__m128i *)to, words);
    else
        _mm_storeu_si128((__m128i *)to, words);
}
#endif

// Each word of a vector's lanes. This is quicker than the gather instruction of many hosts.
ALWAYS_INLINE void gather_vector(VectorU32 words[4], const uint8_t *memory, const uint32_t *places,
                                 unsigned bytes) {
#if VECTOR_LANES == 8
    if (bytes > 4) {
        UNROLLED_FOR (unsigned i = 0; i < 4; i++)
            words[i] = (VectorU32)_mm256_set_m128i(load_half(memory + places[i + 4], bytes),
                                                   load_half(memory + places[i], bytes));
        transpose(words);
        return;
    }
#endif
#define PIECE(i) read_piece(memory + places[i] + n, bytes)
    UNROLLED_FOR (unsigned n = 0; n < bytes; n += 4)
#if VECTOR_LANES == 8
        words[n / 4] = (VectorU32){PIECE(0), PIECE(1), PIECE(2), PIECE(3),
                                   PIECE(4), PIECE(5), PIECE(6), PIECE(7)};
#else
        words[n / 4] = (VectorU32){PIECE(0), PIECE(1), PIECE(2), PIECE(3)};
#endif
#undef PIECE
}

// The word or less that each of a vector's lanes wants of the 64 bytes from `start` on.
ALWAYS_INLINE VectorU32 pick(const uint8_t *memory, UNUSED uint32_t start, const uint32_t *places,
                             unsigned bytes) {
#if VECTOR_LANES == 8
    const VectorU32 inside = vector_load(places) - start;
    const __m256i picks = (__m256i)(inside / 4);
    const VectorU32 low =
        (VectorU32)_mm256_permutevar8x32_epi32((__m256i)vector_load(memory + start), picks);
    const VectorU32 high =
        (VectorU32)_mm256_permutevar8x32_epi32((__m256i)vector_load(memory + start + 32), picks);
    const VectorU32 words = vector_select(inside << 26, high, low);
    return bytes == 4 ? words : words >> inside % 4 * 8 & ((1U << 8 * bytes % 32) - 1);
#else
    VectorU32 words[4];
    gather_vector(words, memory, places, bytes);
    return words[0];
#endif
}

ALWAYS_INLINE void write_vector(Row *d, unsigned first, VectorU32 words, LaneMask lanes) {
    vector_store(&d->lane[first], lanes == ALL_LANES ? words
                                                     : vector_merge(lanes, first, words,
                                                                    vector_load(&d->lane[first])));
}

// It reads at the places of the idle lanes too.
ALWAYS_INLINE void gather_all(Row *d, const uint8_t *memory, const Row *places, LaneMask lanes,
                              unsigned bytes) {
    FOR_EACH_VECTOR (at) {
        VectorU32 words[4];
        gather_vector(words, memory, &places->lane[at], bytes);
        UNROLLED_FOR (unsigned n = 0; n < bytes; n += 4)
            write_vector(&d[n / 4], at, words[n / 4], lanes);
    }
}

ALWAYS_INLINE void scatter_all(uint8_t *memory, const Row *places, const Row *a, unsigned bytes) {
#if VECTOR_LANES == 8
    if (bytes > 4) {
        FOR_EACH_VECTOR (at) {
            VectorU32 words[4];
            UNROLLED_FOR (unsigned i = 0; i < 4; i++)
                words[i] = vector_load(&a[i % (bytes / 4)].lane[at]);
            transpose(words);
            UNROLLED_FOR (unsigned i = 0; i < 4; i++)
                store_half(memory + places->lane[at + i], _mm256_castsi256_si128((__m256i)words[i]),
                           bytes);
            UNROLLED_FOR (unsigned i = 0; i < 4; i++)
                store_half(memory + places->lane[at + 4 + i],
                           _mm256_extracti128_si256((__m256i)words[i], 1), bytes);
        }
        return;
    }
#endif
    UNROLLED_FOR (unsigned lane = 0; lane < WARP_LANES; lane += 2) {
        const uint32_t to[] = {word_of_pair(places, lane), word_of_pair(places, lane + 1)};
        UNROLLED_FOR (unsigned n = 0; n < bytes; n += 4) {
            const uint32_t words[] = {word_of_pair(&a[n / 4], lane),
                                      word_of_pair(&a[n / 4], lane + 1)};
            write_piece(memory + to[0] + n, bytes, words[0]);
            write_piece(memory + to[1] + n, bytes, words[1]);
        }
    }
}

#endif
