// Fetches a cache's tags into the host's cache, some time before the model uses them.
//
// gcc takes a function that only prefetches to do nothing, and drops its calls unless it is
// inlined.
#ifndef VM_FASTPATH_TAGS_H
#define VM_FASTPATH_TAGS_H

#include "vm/timing/memory_unit.h"

// This reads the set's marks.
ALWAYS_INLINE void prefetch_line_in(const Cache *cache, const CacheSet *set) {
    uint32_t way = cache_marked_way(cache, set);
    const CacheLine *likely =
        cache_line_in(cache, set, way < cache->ways ? way : cache_way_to_replace(cache, set));
    __builtin_prefetch(likely);
    __builtin_prefetch(&likely->ready[LINE_SECTORS - 1]);
}

// The tags of so many lines of L1 can be fetched long before their access issues, and still be
// there.
enum { FEW_LINES = 4 };

ALWAYS_INLINE void prefetch_demand(const Cache *l1, const Op *op, const Demand *demand) {
    CacheSet sets[WARP_LANES];
    unsigned count = op->kind == KIND_STORE ? 0 : demand->size.global_lines;
    for (unsigned i = 0; i < count; i++) {
        sets[i] = cache_set_of(l1, demand->lines[i].line);
        __builtin_prefetch(sets[i].marks);
    }
    for (unsigned i = 0; op->kind == KIND_LOAD && i < count; i++)
        prefetch_line_in(l1, &sets[i]);
}

#endif
