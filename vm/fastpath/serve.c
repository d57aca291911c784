// Serves the SMs' requests in the model's order, while the host fetches the tags of those to come.
#include "vm/fastpath/fastpath.h"
#include "vm/fastpath/narrow_moves.h"
#include "vm/simt/step.h"

static void prefetch_sets(const MemoryRequest *request, const Cache *l2) {
    for (uint32_t i = request->first_l2; i < request->end_l2; i++) {
        CacheSet set = cache_set_of(l2, request->unit->to_l2.items[i].line.line);
        __builtin_prefetch(set.marks);
        __builtin_prefetch(&set.ways[l2->ways - 1]);
    }
}

// This reads what prefetch_sets has fetched.
static void prefetch_lines(const MemoryRequest *request, const Cache *l2) {
    for (uint32_t i = request->first_l2; i < request->end_l2; i++) {
        CacheSet set = cache_set_of(l2, request->unit->to_l2.items[i].line.line);
        uint32_t age = cache_next_marked(l2, &set, set.mark, 0);
        const CacheLine *likely =
            cache_line_at(l2, &set, age < l2->ways ? age : cache_age_to_replace(l2, &set));
        __builtin_prefetch(likely);
        __builtin_prefetch(&likely->ready[LINE_SECTORS - 1]);
    }
}

static void finish_write(const MemoryRequest *request) {
    const PendingWrite *write = &request->unit->pending.list.items[request->write];
    const Access *access = &write->access;
    if (access->kind == REQUEST_STORE && access->memory && access->bytes <= 4)
        store_in_one_array(request->unit->runner->launch->memory, access, write->data);
    else
        warp_finish_write(write);
}

void serve_requests_quickly(Gpu *gpu) {
    enum { STAGE = 4, WORTHWHILE_LINES = 1 << 13 };
    const Cache *l2 = gpu->system ? &gpu->system->l2 : NULL;
    bool prefetches = l2 && (uint64_t)l2->sets * l2->ways >= WORTHWHILE_LINES;
    MemoryRequest **requests = gpu->requests.items;
    for (size_t i = 0, count = gpu->requests.count; i < count; i++) {
        if (prefetches && i + 2 * STAGE < count)
            prefetch_sets(requests[i + 2 * STAGE], l2);
        if (prefetches && i + STAGE < count)
            prefetch_lines(requests[i + STAGE], l2);
        if (requests[i]->write != NO_INDEX)
            finish_write(requests[i]);
        request_visit_l2(requests[i], gpu->system, &gpu->counts);
    }
}
