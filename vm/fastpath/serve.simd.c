// Serves the SMs' requests in the model's order, while the host fetches the tags of those to come.
#include "vm/fastpath/fastpath.h"
#include "vm/fastpath/tags.h"
#include "vm/fastpath/warp/narrow_moves.h"

// Each stage of fetching reads what the one before has fetched, so many requests or lines earlier.
enum { REQUESTS_APART = 6, LINES_APART = 12, RING = 256 };
_Static_assert(RING >= 2 * LINES_APART + MAX_LINES, "the ring holds any request's lines");

typedef struct {
    const Cache *l2;
    MemoryRequest **next, **end;        // The requests whose sets have yet to be fetched.
    size_t sets_fetched, lines_fetched; // These count the requests' lines.
    CacheSet sets[RING];
} Lookahead;

ALWAYS_INLINE void prefetch_parts(const MemoryRequest *request) {
    __builtin_prefetch(&request->unit->to_l2.items[request->first_l2]);
    if (request->write == NO_INDEX)
        return;
    const PendingWrite *write = &request->unit->pending.list.items[request->write];
    for (size_t at = 0; at < offsetof(PendingWrite, data[1]); at += HOST_LINE_BYTES)
        __builtin_prefetch((const char *)write + at);
}

ALWAYS_INLINE void prefetch_sets(Lookahead *ahead, const MemoryRequest *request) {
    const L2Request *parts = request->unit->to_l2.items;
    const Access *write = request->write != NO_INDEX
                              ? &request->unit->pending.list.items[request->write].access
                              : NULL;
    for (uint32_t i = request->first_l2; i < request->end_l2; i++) {
        uint64_t line = parts[i].line.line;
        CacheSet *set = &ahead->sets[ahead->sets_fetched++ % RING];
        *set = cache_set_of(ahead->l2, line);
        __builtin_prefetch(set->marks);
        unsigned sector = __builtin_ctz(parts[i].line.sectors);
        if (write && write->memory)
            __builtin_prefetch(write->memory + ((int64_t)(line * LINE_BYTES) - write->first) +
                                   sector * SECTOR_BYTES,
                               1);
        else if (parts[i].fills)
            __builtin_prefetch(&parts[i].fills->ready[sector], 1);
    }
}

// So many lines will have been served when the next request has.
ALWAYS_INLINE void look_ahead(Lookahead *ahead, size_t served) {
    for (; ahead->sets_fetched < served + 2 * LINES_APART && ahead->next < ahead->end;
         ahead->next++) {
        if (ahead->end - ahead->next > 2 * REQUESTS_APART) {
            __builtin_prefetch(ahead->next[2 * REQUESTS_APART]);
            prefetch_parts(ahead->next[REQUESTS_APART]);
        }
        prefetch_sets(ahead, *ahead->next);
    }
    while (ahead->lines_fetched < min_u64(served + LINES_APART, ahead->sets_fetched))
        prefetch_line_in(ahead->l2, &ahead->sets[ahead->lines_fetched++ % RING]);
}

static void finish_write(const MemoryRequest *request) {
    const PendingWrite *write = &request->unit->pending.list.items[request->write];
    const Access *access = &write->access;
    if (access->kind == REQUEST_STORE && access->memory && access->bytes <= 4)
        store_in_one_array(request->unit->runner->launch->memory, access, write->data);
    else if (access->kind == REQUEST_ATOMIC && access->memory && access->bytes == 4)
        update_in_one_array(write->warp, write->op, access, write->data, write->data + 2, false);
    else
        warp_finish_write(write);
}

void SIMD_NAME(serve_requests_quickly)(Gpu *gpu) {
    enum { WORTHWHILE_LINES = 1 << 13 };
    Lookahead ahead;
    ahead.l2 = gpu->system ? &gpu->system->l2 : NULL;
    ahead.next = gpu->requests.items;
    ahead.sets_fetched = ahead.lines_fetched = 0;
    bool prefetches =
        ahead.next && ahead.l2 && (uint64_t)ahead.l2->sets * ahead.l2->ways >= WORTHWHILE_LINES;
    ahead.end = prefetches ? ahead.next + gpu->requests.count : NULL;
    size_t served = 0;
    VEC_FOR_EACH (entry, &gpu->requests) {
        MemoryRequest *request = *entry;
        served += request->end_l2 - request->first_l2;
        if (prefetches)
            look_ahead(&ahead, served);
        if (request->write != NO_INDEX)
            finish_write(request);
        request_visit_l2(request, gpu->system, &gpu->counts);
    }
}
