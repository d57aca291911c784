// The tags of a set-associative cache with LRU replacement. It holds no data.
#ifndef VM_TIMING_CACHE_H
#define VM_TIMING_CACHE_H

#include "support/undo.h"
#include "vm/machine/machine.h"

// A bit for each sector of a line.
typedef uint8_t SectorMask;

#define FOR_EACH_SECTOR(sector, mask)                                                              \
    _Pragma("GCC unroll 4") for (unsigned sector = 0, sector##_mask = (mask);                      \
                                 sector < LINE_SECTORS; sector++) if (sector##_mask >> sector & 1)

typedef struct {
    uint64_t number;
    SectorMask present, dirty;
    uint64_t ready[LINE_SECTORS]; // The cycle from which each present sector can be used.
} CacheLine;

typedef struct {
    uint32_t sets, ways;
    CacheLine *lines;
    uint8_t *order; // Of use, within each set.
    UndoLog *undo;  // If not NULL, a use first saves what it changes of `area`, which is the tags.
    UndoArea area;
} Cache;

// A cache has at least one set, however few its bytes. Line n belongs to set n mod sets.
size_t cache_host_bytes(uint64_t bytes, uint64_t ways);
// `memory` is that many zeros.
Cache cache_new(void *memory, uint64_t bytes, uint64_t ways);

// The line, or NULL. This does not count as a use.
CacheLine *cache_find(const Cache *cache, uint64_t line);

typedef struct {
    CacheLine *line;
    uint32_t age; // How many others of its set had been used since it was; `ways` if it was absent.
} CacheUse;

// Makes the line the most recently used. If it was absent, it takes the place of the least recently
// used, with no sector present; and `lost`, unless it is NULL, gets that one's dirty sectors.
CacheUse cache_use(Cache *cache, uint64_t line, SectorMask *lost);

// These ask the host to fetch what a use of the line will touch. The second reads what the first
// fetches.
void cache_prefetch_set(const Cache *cache, uint64_t line);
void cache_prefetch_line(const Cache *cache, uint64_t line);

#endif
