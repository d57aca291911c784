// A segment tree. Node n has the children 2n and 2n + 1, and point p is the leaf `points + p`.
// Any range is made of at most two nodes from each level.
#include "asm/regalloc/timeline.h"

#include <string.h>

struct Timeline {
    uint32_t points;
    RegisterSet *somewhere;  // For each node: taken at some point under it.
    RegisterSet *throughout; // For each node but the leaves: taken at every point under it.
};

Timeline *timeline_new(Pool *pool, uint32_t points) {
    Timeline *timeline = NEW(pool, Timeline);
    timeline->points = points;
    timeline->somewhere = NEW_ARRAY(pool, RegisterSet, 2 * (size_t)points);
    timeline->throughout = NEW_ARRAY(pool, RegisterSet, points);
    return timeline;
}

void timeline_clear(Timeline *timeline) {
    memset(timeline->somewhere, 0, 2 * sizeof(RegisterSet) * timeline->points);
    memset(timeline->throughout, 0, sizeof(RegisterSet) * timeline->points);
}

static void take_node(Timeline *timeline, uint32_t node, RegisterSet registers) {
    registers_add(&timeline->somewhere[node], registers);
    if (node < timeline->points)
        registers_add(&timeline->throughout[node], registers);
}

void timeline_take(Timeline *timeline, Range range, RegisterSet registers) {
    uint32_t low = timeline->points + range.start, high = timeline->points + range.end;
    for (uint32_t a = low / 2, b = (high - 1) / 2; b > 0; a /= 2, b /= 2) {
        registers_add(&timeline->somewhere[b], registers);
        if (a != b)
            registers_add(&timeline->somewhere[a], registers);
    }
    for (; low < high; low /= 2, high /= 2) {
        if (low % 2)
            take_node(timeline, low++, registers);
        if (high % 2)
            take_node(timeline, --high, registers);
    }
}

RegisterSet timeline_taken(const Timeline *timeline, Range range) {
    RegisterSet taken = {0};
    uint32_t low = timeline->points + range.start, high = timeline->points + range.end;
    for (uint32_t a = low / 2, b = (high - 1) / 2; b > 0; a /= 2, b /= 2) {
        registers_add(&taken, timeline->throughout[b]);
        if (a != b)
            registers_add(&taken, timeline->throughout[a]);
    }
    for (; low < high; low /= 2, high /= 2) {
        if (low % 2)
            registers_add(&taken, timeline->somewhere[low++]);
        if (high % 2)
            registers_add(&taken, timeline->somewhere[--high]);
    }
    return taken;
}
