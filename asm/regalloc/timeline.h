// Which registers are taken at each point of a function.
#ifndef ASM_REGALLOC_TIMELINE_H
#define ASM_REGALLOC_TIMELINE_H

#include "asm/regalloc/ranges.h"

enum { SET_PARTS = 4, PART_BITS = 64 };

typedef struct {
    uint64_t parts[SET_PARTS];
} RegisterSet;

// `first` is a multiple of `count`, which is at most 32, so they all lie in one part.
static inline RegisterSet registers_from(uint32_t first, unsigned count) {
    RegisterSet set = {0};
    set.parts[first / PART_BITS] = ((UINT64_C(1) << count) - 1) << first % PART_BITS;
    return set;
}

static inline void registers_add(RegisterSet *set, RegisterSet more) {
    for (unsigned i = 0; i < SET_PARTS; i++)
        set->parts[i] |= more.parts[i];
}

static inline bool registers_have_any(const RegisterSet *set, uint32_t first, unsigned count) {
    return set->parts[first / PART_BITS] & registers_from(first, count).parts[first / PART_BITS];
}

typedef struct Timeline Timeline;

Timeline *timeline_new(Pool *pool, uint32_t points);
void timeline_clear(Timeline *timeline);
// These two take time in the logarithm of the function's length, however long the range is.
void timeline_take(Timeline *timeline, Range range, RegisterSet registers);
// The registers that are taken at some point of the range.
RegisterSet timeline_taken(const Timeline *timeline, Range range);

#endif
