// Short rows of bytes, taken sixteen at a time with no branch that depends on their values. A row
// is aligned to 16 bytes, and padded to a multiple of that.
#ifndef SUPPORT_BYTE_ROWS_H
#define SUPPORT_BYTE_ROWS_H

#include <stdint.h>

enum { BYTE_ROW_STEP = 16 };

typedef uint8_t SixteenBytes __attribute__((vector_size(BYTE_ROW_STEP), may_alias));

// The first place in the result of a comparison that is true, or 16 or more.
static inline uint32_t first_true_byte(SixteenBytes truths) {
#ifdef __SSE2__
    typedef char Chars __attribute__((vector_size(BYTE_ROW_STEP)));
    return (uint32_t)__builtin_ctz((unsigned)__builtin_ia32_pmovmskb128((Chars)truths) | 1U << 16);
#else
    typedef uint64_t Halves __attribute__((vector_size(BYTE_ROW_STEP)));
    uint64_t low = ((Halves)truths)[0], high = ((Halves)truths)[1];
    return low    ? (uint32_t)__builtin_ctzll(low) / 8
           : high ? 8 + (uint32_t)__builtin_ctzll(high) / 8
                  : 16;
#endif
}

// The first place whose byte has that value in the bits of `mask`, or `length`.
static inline uint32_t byte_row_find(const uint8_t *row, uint32_t length, uint8_t mask,
                                     uint8_t value) {
    uint32_t found = length, at = length;
    do {
        at -= BYTE_ROW_STEP;
        uint32_t place =
            first_true_byte((SixteenBytes)((*(const SixteenBytes *)(row + at) & mask) == value));
        found = place < BYTE_ROW_STEP ? at + place : found;
    } while (at > 0);
    return found;
}

// Takes 1 from each byte that is above the limit.
static inline void byte_row_lower(uint8_t *row, uint32_t length, uint32_t limit) {
    typedef uint32_t Words __attribute__((vector_size(BYTE_ROW_STEP)));
    SixteenBytes limits = (SixteenBytes)((Words){0} + limit * 0x01010101);
    SixteenBytes *bytes = (SixteenBytes *)row, *end = (SixteenBytes *)(row + length);
    do
        *bytes += (SixteenBytes)(*bytes > limits);
    while (++bytes < end);
}

#endif
