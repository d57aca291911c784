// Vector clocks: for each key, the time before which its accesses are known to have happened.
//
// A lock passes one clock through every warp of a grid, each of which adds a little. So a clock is
// a tree whose unchanged branches are shared, and joining two costs only what differs in them.
#ifndef VM_CHECK_CLOCK_H
#define VM_CHECK_CLOCK_H

#include "support/pool.h"

#include <stdint.h>

// NULL is a clock whose times are all zero.
typedef struct Clock Clock;

typedef struct {
    Pool *pool;
    unsigned height; // Of each tree, above its leaves.
} Clocks;

Clocks clocks_for(Pool *pool, uint64_t key_count);

uint64_t clock_time(const Clocks *clocks, const Clock *clock, uint64_t key);
// These change only the clock that the variable holds, however many others share its branches.
void clock_advance(const Clocks *clocks, Clock **clock, uint64_t key, uint64_t time);
void clock_learn(const Clocks *clocks, Clock **clock, Clock *other);
void clock_forget(const Clocks *clocks, Clock **clock);

#endif
