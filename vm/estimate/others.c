#include "vm/estimate/others.h"

#include "vm/estimate/slice.h"

// Lines from here on belong to no global and no stack.
#define ALWAYS_THERE (UINT64_C(1) << 48)
#define FIRST_SHRUNK (UINT64_C(1) << 49)
enum { GLOBAL_LINES = 1 << 25, PAGE_LINES = 32, HOT_SPOTS = 1024 };

// The survey cannot tell a little sharing from none.
#define NEARLY_PRIVATE 0.93

// The busiest of the places that have had this entry of the table, by Boyer and Moore's vote.
typedef struct {
    uint64_t place, time;
    uint64_t first_block, last_block;
} HotSpot;

struct Others {
    const LaunchState *launch;
    const Sharing *sharing;
    double share;
    const Cache *warm;
    HotSpot spots[HOT_SPOTS];
};

Others *others_new(Pool *pool, const LaunchState *launch, const Sharing *sharing, double share,
                   const Cache *warm) {
    Others *others = NEW(pool, Others);
    others->launch = launch;
    others->sharing = sharing;
    others->share = share;
    others->warm = warm;
    return others;
}

static uint64_t hash(uint64_t number) {
    return splitmix64(&number);
}

static void note_atomic(Others *others, const LineRequest *request, uint64_t block) {
    AtomicTurn turns[MAX_ATOMIC_TURNS];
    for (unsigned i = slice_atomic_turns(others->launch->machine, request, turns); i-- > 0;) {
        HotSpot *spot = &others->spots[hash(turns[i].place) % HOT_SPOTS];
        if (spot->place == turns[i].place)
            *spot = (HotSpot){spot->place, spot->time + turns[i].time,
                              min_u64(spot->first_block, block), max_u64(spot->last_block, block)};
        else if (spot->time > turns[i].time)
            spot->time -= turns[i].time;
        else
            *spot = (HotSpot){turns[i].place, turns[i].time, block, block};
    }
}

// Whole pages merge, so that a row of a table still has as many lines.
static uint64_t shrink(const Others *others, uint64_t line) {
    uint64_t page = line / PAGE_LINES;
    return FIRST_SHRUNK + (uint64_t)((double)page * others->share) * PAGE_LINES + line % PAGE_LINES;
}

static bool is_own(const Sharing *sharing, uint64_t line) {
    return sharing->own_share > NEARLY_PRIVATE ||
           (double)(hash(line) >> 32) < sharing->own_share * 0x1p32;
}

static uint64_t redirected(const Others *others, const Sharing *sharing,
                           const LineRequest *request) {
    uint64_t line = request->line;
    bool is_atomic = request->kind == REQUEST_ATOMIC; // On one line they would all take turns.
    if (!is_atomic && others->warm && cache_find(others->warm, line))
        return ALWAYS_THERE;
    if (sharing->is_shared_table)
        return shrink(others, line);
    return is_atomic || is_own(sharing, line) ? line : ALWAYS_THERE;
}

// Where DRAM charges for more of a line than is asked, other SMs would have used the rest.
static void count_rest_of_line(const Sharing *sharing, const LineRequest *request, Gpu *gpu) {
    if (sharing->own_share > NEARLY_PRIVATE || cache_find(&gpu->system->l2, request->line))
        return;
    unsigned rest =
        slice_dram_sectors(gpu->launch->machine, request->sectors) - sectors_in(request->sectors);
    LinkCounts *link = &gpu->counts.links[request->home];
    *(request->kind == REQUEST_LOAD ? &link->read_bytes : &link->write_bytes) +=
        rest * SECTOR_BYTES;
}

void others_redirect(void *context, Gpu *gpu) {
    Others *others = context;
    VEC_FOR_EACH (entry, &gpu->requests) {
        const MemoryRequest *request = *entry;
        const Sharing *sharing = &others->sharing[request->op->index];
        for (uint32_t i = request->first_l2; i < request->end_l2; i++) {
            LineRequest *part = &request->unit->to_l2.items[i].line;
            if (part->line >= GLOBAL_LINES)
                continue;
            if (part->kind == REQUEST_ATOMIC)
                note_atomic(others, part, request->warp->place->block_index);
            part->line = redirected(others, sharing, part);
            if (part->line < GLOBAL_LINES)
                count_rest_of_line(sharing, part, gpu);
        }
    }
}

double others_hottest_cycles(const Others *others) {
    uint64_t most = 0;
    for (const HotSpot *spot = others->spots; spot < others->spots + HOT_SPOTS; spot++)
        if (spot->last_block - spot->first_block > others->launch->block_count / 4)
            most = max_u64(most, spot->time);
    return (double)most / 1000;
}
