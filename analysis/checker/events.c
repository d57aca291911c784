#include "analysis/checker/events.h"

#include "support/arith.h"

enum { FEWEST_TO_COLLECT = 4096, MAX_EVENTS = 1 << 27 };

// Number 0 is never given_out, so that no event has the stamp 0.
void events_start(Events *events, Pool *pool) {
    *events = (Events){pool, NEW(pool, Event), .capacity = 1, .collect_at = FEWEST_TO_COLLECT,
                       .given_out = 1};
}

static void make_room(Events *events, uint64_t end) {
    if (end <= events->capacity)
        return;
    if (end > MAX_EVENTS)
        pool_exhausted(events->pool);
    uint32_t capacity = (uint32_t)min_u64(max_u64(end, 2 * events->capacity), MAX_EVENTS);
    events->table = pool_resize(events->pool, events->table, capacity, sizeof(Event));
    events->capacity = capacity;
}

void events_reserve(Events *events, uint64_t count) {
    make_room(events, max_u64(events->given_out, events->known) + count);
}

EventNumbers events_take_batch(Events *events) {
    uint32_t first =
        atomic_fetch_add_explicit(&events->given_out, EVENT_BATCH, memory_order_relaxed);
    make_room(events, first + EVENT_BATCH);
    return (EventNumbers){first, first + EVENT_BATCH};
}

void events_begin_collecting(Events *events) {
    uint32_t known = (uint32_t)max_u64(events->given_out, events->known);
    uint8_t *kept = NEW_ARRAY(events->pool, uint8_t, known);
    pool_free(events->kept);
    events->kept = kept;
    events->known = known;
    events->looked_at = 0;
}

void events_keep(Events *events, const Stamp *stamps, size_t count) {
    uint8_t *kept = events->kept;
    for (size_t i = 0; i < count; i++)
        kept[stamps[i] / WARP_LANES] = true;
    events->looked_at += count;
}

void events_end_collecting(Events *events) {
    uint64_t live = 0;
    for (uint32_t number = 0; number < events->known; number++)
        live += events->kept[number];
    events->given_out = 1;
    // Enough events come before the next time to pay for looking at every stamp again.
    events->collect_at = (uint32_t)(FEWEST_TO_COLLECT + 2 * live + events->looked_at / 16);
}
