// A Bloom filter of 32-bit keys, with one hash: it may claim to have a key that was never added. A
// zeroed one is empty.
#ifndef SUPPORT_KEY_FILTER_H
#define SUPPORT_KEY_FILTER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t bits[64];
} KeyFilter;

static inline unsigned key_filter_bit(uint32_t key) {
    return key * 0x9e3779b1U >> 20;
}

static inline void key_filter_add(KeyFilter *filter, uint32_t key) {
    filter->bits[key_filter_bit(key) / 64] |= UINT64_C(1) << key_filter_bit(key) % 64;
}

static inline bool key_filter_may_have(const KeyFilter *filter, uint32_t key) {
    return filter->bits[key_filter_bit(key) / 64] >> key_filter_bit(key) % 64 & 1;
}

#endif
