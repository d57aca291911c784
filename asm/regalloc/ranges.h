// Live ranges, and sorted lists of them.
#ifndef ASM_ALLOC_RANGES_H
#define ASM_ALLOC_RANGES_H

#include "support/vec.h"

#include <stdint.h>

// The points from `start` up to `end`. It is empty if `end` is 0.
typedef struct {
    uint32_t start, end;
} Range;

typedef VEC(Range) Ranges;

// The smallest range that covers both.
Range range_cover(Range a, Range b);

// These take lists that are in rising order.
bool ranges_overlap(const Ranges *a, const Ranges *b);
void ranges_merge(Pool *pool, Ranges *into, const Ranges *from);
uint32_t ranges_length(const Ranges *ranges);

#endif
