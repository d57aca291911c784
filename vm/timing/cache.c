// A set lists its lines from most to least recently used, in two rows of bytes: a mark made from
// each line's number, and the way that holds it. So a search reads a line only if its mark matches.
// A mark is never 0, which means that memory never touched is an empty cache, and a large one costs
// the host only what a program uses of it.
#include "vm/timing/cache.h"

#include "support/arith.h"

#include <string.h>

// The set that a line belongs to.
typedef struct {
    uint8_t *marks, *ways;
    CacheLine *first_way;
    uint8_t mark;
} Set;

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

static inline Set set_of(const Cache *cache, uint64_t line) {
    // Division is the slowest step of a look-up, and the two special cases are much faster.
    uint32_t sets = cache->sets;
    uint64_t tag = (sets & (sets - 1)) == 0 ? line >> __builtin_ctz(sets)
                   : line <= UINT32_MAX     ? (uint32_t)line / sets
                                            : line / sets;
    uint64_t set = line - tag * sets;
    uint8_t *marks = cache->order + 2 * set * cache->ways;
    uint8_t mark = (uint8_t)(tag * 0x9e3779b97f4a7c15U >> 56);
    return (Set){marks, marks + cache->ways, cache->lines + set, mark > 0 ? mark : 1};
}

// Lines are stored way by way, so that a program which streams makes the host stream too.
static inline CacheLine *line_at(const Cache *cache, const Set *set, uint32_t age) {
    return set->first_way + (size_t)set->ways[age] * cache->sets;
}

// The age of the first line from `age` on that has the mark; `ways` if none has.
static inline uint32_t next_marked(const Cache *cache, const Set *set, uint8_t mark, uint32_t age) {
    const uint8_t *found = memchr(set->marks + age, mark, cache->ways - age);
    return found ? (uint32_t)(found - set->marks) : cache->ways;
}

static inline uint32_t age_of(const Cache *cache, const Set *set, uint64_t line) {
    uint32_t age = next_marked(cache, set, set->mark, 0);
    while (age < cache->ways && line_at(cache, set, age)->number != line)
        age = next_marked(cache, set, set->mark, age + 1);
    return age;
}

CacheLine *cache_find(const Cache *cache, uint64_t line) {
    Set set = set_of(cache, line);
    uint32_t age = age_of(cache, &set, line);
    return age < cache->ways ? line_at(cache, &set, age) : NULL;
}

// The age of the line that a new one replaces. Ways that have never been used are taken in order,
// and get their numbers here, which changes nothing that a search can see.
static inline uint32_t age_to_replace(const Cache *cache, const Set *set) {
    if (set->marks[cache->ways - 1] != 0)
        return cache->ways - 1;
    uint32_t age = next_marked(cache, set, 0, 0);
    set->ways[age] = (uint8_t)age;
    return age;
}

CacheUse cache_use(Cache *cache, uint64_t line, SectorMask *lost) {
    Set set = set_of(cache, line);
    uint32_t found = age_of(cache, &set, line);
    uint32_t age = found < cache->ways ? found : age_to_replace(cache, &set);
    CacheLine *used = line_at(cache, &set, age);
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

void cache_prefetch_set(const Cache *cache, uint64_t line) {
    Set set = set_of(cache, line);
    __builtin_prefetch(set.marks);
    __builtin_prefetch(&set.ways[cache->ways - 1]);
}

void cache_prefetch_line(const Cache *cache, uint64_t line) {
    Set set = set_of(cache, line);
    uint32_t age = next_marked(cache, &set, set.mark, 0);
    const CacheLine *likely =
        line_at(cache, &set, age < cache->ways ? age : age_to_replace(cache, &set));
    __builtin_prefetch(likely);
    __builtin_prefetch(&likely->ready[LINE_SECTORS - 1]);
}
