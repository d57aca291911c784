#include "vm/fastpath/rehearsal/claims.h"

#include <sched.h>

enum { PAGE_CLAIMS = 256, READS_TO_TRUST = 4096 };

// A claim has this for its warp while a host thread is changing it.
#define BEING_CHANGED UINT32_MAX

unsigned find_stripes(const Row *addresses, LaneMask lanes, unsigned bytes, uint32_t origin,
                      Stripe *stripes) {
    unsigned count = 0, words = (bytes + 3) / 4;
    FOR_EACH_LANE (lane, lanes) {
        int32_t offset = (int32_t)(addresses->lane[lane] - origin / 4 * 4) >> 2;
        if (count == 0 || (uint32_t)(offset - stripes[count - 1].offset) > CLAIM_WORDS - words)
            stripes[count++] = (Stripe){offset, 0};
        stripes[count - 1].words |= ((1U << words) - 1) << (offset - stripes[count - 1].offset);
    }
    return count;
}

bool claim_family(uint32_t *family, uint32_t wanted) {
    uint32_t found = __atomic_load_n(family, __ATOMIC_RELAXED);
    if (found == 0 && __atomic_compare_exchange_n(family, &found, wanted, false, __ATOMIC_RELAXED,
                                                  __ATOMIC_RELAXED))
        return true;
    return found == wanted;
}

static ArrayUse use_after(ArrayUse use, OpKind kind) {
    if (use == USE_NONE)
        return kind == KIND_LOAD ? USE_READ : kind == KIND_STORE ? USE_WRITTEN : USE_ATOMIC;
    return use == USE_READ && kind == KIND_STORE ? USE_WRITTEN : use;
}

static bool change_use(ArrayClaims *array, uint32_t from, ArrayUse to) {
    return __atomic_compare_exchange_n(&array->use, &from, to, false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED);
}

ArrayUse array_begin_access(ArrayClaims *array, OpKind kind) {
    for (;;) {
        ArrayUse use = array_use(array), next = use_after(use, kind);
        if (next == use || change_use(array, use, next))
            return next;
    }
}

void array_note_reads(ArrayClaims *array, unsigned stripes) {
    if (__atomic_add_fetch(&array->reads, stripes, __ATOMIC_RELAXED) > READS_TO_TRUST)
        change_use(array, USE_READ, USE_READ_ONLY);
}

// What the pointer is to, which the first thread to ask makes, of so many zeros.
static inline void *made_once(void *pointer, Pool *pool, size_t bytes) {
    void *made = __atomic_load_n((void **)pointer, __ATOMIC_ACQUIRE);
    if (made)
        return made;
    void *own = pool_alloc(pool, bytes, 1);
    if (__atomic_compare_exchange_n((void **)pointer, &made, own, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return own;
    pool_free(own);
    return made;
}

static inline bool claim_among_threads(Claim *claim, uint32_t warp, uint32_t words, OpKind kind) {
    uint32_t last;
    while ((last = __atomic_exchange_n(&claim->warp, BEING_CHANGED, __ATOMIC_ACQUIRE)) ==
           BEING_CHANGED)
        sched_yield();
    bool holds = claim_words(claim, last == warp, words, kind);
    __atomic_store_n(&claim->warp, warp, __ATOMIC_RELEASE);
    return holds;
}

bool array_claim(ArrayClaims *array, const Region *region, Pool *pool, uint32_t warp,
                 uint32_t origin, const Stripe *stripes, unsigned count, OpKind kind) {
    size_t page_count = region->bytes / 4 / CLAIM_WORDS / PAGE_CLAIMS + 2;
    Claim **pages = made_once(&array->pages, pool, page_count * sizeof *pages);
    for (const Stripe *stripe = stripes; stripe < stripes + count; stripe++) {
        uint32_t word = origin / 4 - region->address / 4 + (uint32_t)stripe->offset;
        uint32_t index = word / CLAIM_WORDS;
        for (uint64_t words = (uint64_t)stripe->words << word % CLAIM_WORDS; words;
             words >>= CLAIM_WORDS, index++) {
            Claim *page = made_once(&pages[index / PAGE_CLAIMS], pool, PAGE_CLAIMS * sizeof(Claim));
            if (!claim_among_threads(&page[index % PAGE_CLAIMS], warp, (uint32_t)words, kind))
                return false;
        }
    }
    return true;
}
