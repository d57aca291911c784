#include "analysis/checker/clock.h"

#include "support/arith.h"

#include <string.h>

enum { FAN_BITS = 4, FAN = 1 << FAN_BITS };

struct Clock {
    size_t owners;
    union {
        Clock *branches[FAN];
        uint64_t times[FAN]; // In a leaf.
    };
};

Clocks clocks_for(Pool *pool, uint64_t key_count) {
    Clocks clocks = {pool, 0};
    for (uint64_t last = key_count - 1; last >= FAN; last /= FAN)
        clocks.height++;
    return clocks;
}

static unsigned digit(uint64_t key, unsigned height) {
    return (key >> height * FAN_BITS) % FAN;
}

static Clock *share(Clock *node) {
    if (node)
        node->owners++;
    return node;
}

static void drop(Clock *node, unsigned height) {
    if (!node || --node->owners > 0)
        return;
    for (unsigned i = 0; height > 0 && i < FAN; i++)
        drop(node->branches[i], height - 1);
    pool_free(node);
}

// A new node with the same contents as `model`, which may be NULL.
static Clock *copy(Pool *pool, const Clock *model, unsigned height) {
    Clock *node = NEW(pool, Clock);
    if (model)
        *node = *model;
    node->owners = 1;
    for (unsigned i = 0; height > 0 && i < FAN; i++)
        share(node->branches[i]);
    return node;
}

uint64_t clock_time(const Clocks *clocks, const Clock *clock, uint64_t key) {
    for (unsigned height = clocks->height; clock && height > 0; height--)
        clock = clock->branches[digit(key, height)];
    return clock ? clock->times[digit(key, 0)] : 0;
}

void clock_advance(const Clocks *clocks, Clock **clock, uint64_t key, uint64_t time) {
    if (time <= clock_time(clocks, *clock, key))
        return;
    for (unsigned height = clocks->height;; height--) {
        Clock *node = *clock;
        if (!node || node->owners > 1) {
            *clock = copy(clocks->pool, node, height);
            drop(node, height);
        }
        if (height == 0)
            break;
        clock = &(*clock)->branches[digit(key, height)];
    }
    (*clock)->times[digit(key, 0)] = time;
}

// The greater time for each key. If that equals one of the two trees, it is shared and not copied.
static Clock *join(Pool *pool, Clock *one, Clock *other, unsigned height) {
    if (!one || !other || one == other)
        return share(one ? one : other);
    Clock both = {0};
    for (unsigned i = 0; i < FAN; i++) {
        if (height > 0)
            both.branches[i] = join(pool, one->branches[i], other->branches[i], height - 1);
        else
            both.times[i] = max_u64(one->times[i], other->times[i]);
    }
    Clock *result = memcmp(both.times, other->times, sizeof both.times) == 0 ? share(other)
                    : memcmp(both.times, one->times, sizeof both.times) == 0
                        ? share(one)
                        : copy(pool, &both, height);
    for (unsigned i = 0; height > 0 && i < FAN; i++)
        drop(both.branches[i], height - 1);
    return result;
}

void clock_learn(const Clocks *clocks, Clock **clock, Clock *other) {
    Clock *joined = join(clocks->pool, *clock, other, clocks->height);
    drop(*clock, clocks->height);
    *clock = joined;
}

void clock_forget(const Clocks *clocks, Clock **clock) {
    drop(*clock, clocks->height);
    *clock = NULL;
}
