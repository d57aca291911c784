// The tags of a set-associative cache. A line's address picks its set, where it may be in any of
// the set's few ways, and a new line replaces the least recently used. The cache holds no data,
// since it is here only to say how long things take. cache_use, at the end, is all that the model
// needs.
#ifndef VM_TIMING_CACHE_H
#define VM_TIMING_CACHE_H

#include "support/arith.h"
#include "support/byte_rows.h"
#include "support/compiler.h"
#include "support/undo.h"
#include "vm/machines/machine.h"

// A bit for each sector of a line.
typedef uint8_t SectorMask;

#define FOR_EACH_SECTOR(sector, mask)                                                              \
    for (unsigned sector, sector##_rest = (mask);                                                  \
         sector##_rest && (sector = __builtin_ctz(sector##_rest), 1);                              \
         sector##_rest &= sector##_rest - 1)

// A line has one tag, but its sectors are fetched only as they are wanted.
typedef struct {
    uint64_t number;
    SectorMask present, dirty;
    SectorMask copied;            // In L2: those of which its other half has a copy.
    uint64_t ready[LINE_SECTORS]; // The cycle from which each present sector can be used.
} CacheLine;

typedef struct {
    uint32_t sets, ways, padded_ways;
    uint32_t hashed_sets; // `sets` if it is hashed, and otherwise 0.
    CacheLine *lines;     // Way by way.
    uint8_t *order;       // The marks and the recencies of each set in turn.
    UndoLog *undo;        // If not NULL, a use first saves what it changes of `area`.
    UndoArea area;
} Cache;

// Each way has a recency: `ways` for the most recently used, down to 1 for the least, and 0 if it
// has no line. It also has a mark, which is a partial tag: a byte made from its line's number.
typedef struct {
    uint8_t *marks, *recency;
    CacheLine *first_way;
    uint8_t mark; // Of the line that was asked for. It is never 0.
} CacheSet;

// Line n belongs to set n mod sets. A hashed cache turns each round of the sets by another amount,
// so that a stride of a power of two does not crowd into a few of them.
static inline CacheSet cache_set_of(const Cache *cache, uint64_t line) {
    uint64_t tag = divide_quickly(line, cache->sets), set = line - tag * cache->sets;
    uint64_t hash = tag * 0x9e3779b97f4a7c15U >> 32;
    set += hash * cache->hashed_sets >> 32;
    set -= set >= cache->sets ? cache->sets : 0;
    uint8_t *marks = cache->order + 2 * set * cache->padded_ways;
    uint8_t mark = (uint8_t)(hash >> 16);
    return (CacheSet){marks, marks + cache->padded_ways, cache->lines + set, mark + !mark};
}

static inline CacheLine *cache_line_in(const Cache *cache, const CacheSet *set, uint32_t way) {
    return set->first_way + (size_t)way * cache->sets;
}

// The first way that has the mark; `ways` or more if none has.
static inline uint32_t cache_marked_way(const Cache *cache, const CacheSet *set) {
    return byte_row_find(set->marks, cache->padded_ways, UINT8_MAX, set->mark);
}

// The way that a new line takes: one with a recency of 0 or, in a full set, of 1.
static inline uint32_t cache_way_to_replace(const Cache *cache, const CacheSet *set) {
    return byte_row_find(set->recency, cache->padded_ways, UINT8_MAX - 1, 0);
}

// The way that has the line; `ways` or more if none has.
static inline uint32_t cache_way_of(const Cache *cache, const CacheSet *set, uint64_t line) {
    uint32_t way = cache_marked_way(cache, set);
    while (way < cache->ways &&
           (set->marks[way] != set->mark || cache_line_in(cache, set, way)->number != line))
        way++;
    return way;
}

// A cache has at least one set, however few its bytes. `memory` is cache_host_bytes of zeros.
size_t cache_host_bytes(uint64_t bytes, uint64_t ways);
Cache cache_new(void *memory, uint64_t bytes, uint64_t ways);

// The line, or NULL. This does not count as a use.
static inline CacheLine *cache_find(const Cache *cache, uint64_t line) {
    CacheSet set = cache_set_of(cache, line);
    uint32_t way = cache_way_of(cache, &set, line);
    return way < cache->ways ? cache_line_in(cache, &set, way) : NULL;
}

typedef struct {
    CacheLine *line;
    uint32_t age; // How many others of its set had been used since it was; `ways` if it was absent.
    SectorMask lost; // The dirty sectors of the line that it replaced.
} CacheUse;

// Makes the line the most recently used. If it was absent, it takes the place of the least recently
// used, with no sector present.
ALWAYS_INLINE CacheUse cache_use(Cache *cache, uint64_t line) {
    CacheSet set = cache_set_of(cache, line);
    uint32_t ways = cache->ways, way = cache_way_of(cache, &set, line);
    bool is_absent = way >= ways;
    if (is_absent)
        way = cache_way_to_replace(cache, &set);
    uint32_t recency = set.recency[way];
    CacheUse use = {cache_line_in(cache, &set, way), is_absent ? ways : ways - recency, 0};
    if (cache->undo) {
        undo_save(cache->undo, &cache->area, set.marks, 2 * cache->padded_ways);
        undo_save(cache->undo, &cache->area, use.line, sizeof *use.line);
    }
    byte_row_lower(set.recency, cache->padded_ways, recency);
    set.recency[way] = (uint8_t)ways;
    if (is_absent) {
        use.lost = recency > 0 ? use.line->dirty : 0;
        *use.line = (CacheLine){.number = line};
        set.marks[way] = set.mark;
    }
    return use;
}

#endif
