#include "vm/timing/cache.h"

static uint64_t set_count(uint64_t bytes, uint64_t ways) {
    return max_u64(bytes / LINE_BYTES / ways, 1);
}

size_t cache_host_bytes(uint64_t bytes, uint64_t ways) {
    return set_count(bytes, ways) * ways * (sizeof(CacheLine) + 2) + sizeof(CacheLine);
}

Cache cache_new(void *memory, uint64_t bytes, uint64_t ways) {
    uint64_t sets = set_count(bytes, ways);
    CacheLine *lines = (CacheLine *)memory + divide_up(2 * sets * ways, sizeof(CacheLine));
    return (Cache){(uint32_t)sets, (uint32_t)ways, lines, .order = memory};
}

static inline uint32_t age_of(const Cache *cache, const CacheSet *set, uint64_t line) {
    uint32_t age = cache_next_marked(cache, set, set->mark, 0);
    while (age < cache->ways && cache_line_at(cache, set, age)->number != line)
        age = cache_next_marked(cache, set, set->mark, age + 1);
    return age;
}

CacheLine *cache_find(const Cache *cache, uint64_t line) {
    CacheSet set = cache_set_of(cache, line);
    uint32_t age = age_of(cache, &set, line);
    return age < cache->ways ? cache_line_at(cache, &set, age) : NULL;
}

CacheUse cache_use(Cache *cache, uint64_t line, SectorMask *lost) {
    CacheSet set = cache_set_of(cache, line);
    uint32_t found = age_of(cache, &set, line);
    uint32_t age = found < cache->ways ? found : cache_age_to_replace(cache, &set);
    CacheLine *used = cache_line_at(cache, &set, age);
    if (cache->undo) {
        undo_save(cache->undo, &cache->area, set.marks, 2 * cache->ways);
        undo_save(cache->undo, &cache->area, used, sizeof *used);
    }
    if (found == cache->ways) {
        if (lost)
            *lost = used->dirty;
        *used = (CacheLine){.number = line};
    }
    uint8_t way = set.ways[age];
    if (age > 0) {
        memmove(set.marks + 1, set.marks, age);
        memmove(set.ways + 1, set.ways, age);
    }
    set.marks[0] = set.mark;
    set.ways[0] = way;
    return (CacheUse){used, found};
}
