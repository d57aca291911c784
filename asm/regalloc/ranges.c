#include "asm/regalloc/ranges.h"

#include "support/arith.h"

Range range_cover(Range a, Range b) {
    if (a.end == 0 || b.end == 0)
        return a.end == 0 ? b : a;
    return (Range){min_u64(a.start, b.start), max_u64(a.end, b.end)};
}

bool ranges_overlap(const Ranges *a, const Ranges *b) {
    size_t i = 0, j = 0;
    while (i < a->count && j < b->count) {
        if (a->items[i].end <= b->items[j].start)
            i++;
        else if (b->items[j].end <= a->items[i].start)
            j++;
        else
            return true;
    }
    return false;
}

void ranges_merge(Pool *pool, Ranges *into, const Ranges *from) {
    Ranges merged = {0};
    size_t i = 0, j = 0;
    while (i < into->count || j < from->count) {
        bool mine =
            j == from->count || (i < into->count && into->items[i].start < from->items[j].start);
        Range next = mine ? into->items[i++] : from->items[j++];
        if (merged.count > 0 && VEC_LAST(&merged)->end >= next.start)
            *VEC_LAST(&merged) = range_cover(*VEC_LAST(&merged), next);
        else
            VEC_PUSH(pool, &merged, next);
    }
    pool_free(into->items);
    *into = merged;
}

uint32_t ranges_length(const Ranges *ranges) {
    uint32_t length = 0;
    VEC_FOR_EACH (range, ranges)
        length += range->end - range->start;
    return length;
}
