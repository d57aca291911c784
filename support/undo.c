#include "support/undo.h"

#include "support/arith.h"

#include <sched.h>
#include <stdatomic.h>
#include <string.h>

// Threads save this many chunks at a time, or they would spend their time waiting for the lock.
enum { CHUNKS_TOGETHER = 64 };
enum { FIRST_SLAB_BYTES = 1 << 14, LARGEST_SLAB_BYTES = 1 << 22 };

typedef struct {
    const UndoArea *area;
    size_t chunk;
    uint8_t bytes[UNDO_CHUNK_BYTES];
} Entry;

typedef struct Slab {
    struct Slab *next;
    size_t bytes, count, capacity;
    Entry entries[];
} Slab;

// Slabs are kept when the log is emptied, since new memory is slow to get from the host.
struct UndoLog {
    Pool *pool;
    Slab *first, *filling;
    bool among_threads, is_incomplete;
    atomic_bool is_locked;
};

UndoArea undo_area(Pool *pool, void *memory, size_t bytes) {
    return (UndoArea){memory, bytes, pool_alloc(pool, divide_up(bytes, UNDO_CHUNK_BYTES), 1)};
}

static Slab *slab_new(Pool *pool, size_t bytes) {
    Slab *slab = pool_alloc_dense(pool, bytes, 1);
    *slab = (Slab){.bytes = bytes, .capacity = (bytes - sizeof(Slab)) / sizeof(Entry)};
    return slab;
}

UndoLog *undo_new(Pool *parent) {
    Pool *pool = pool_new(parent);
    UndoLog *log = NEW(pool, UndoLog);
    log->pool = pool;
    log->first = log->filling = slab_new(pool, FIRST_SLAB_BYTES);
    return log;
}

static void move_to_next_slab(void *context) {
    UndoLog *log = context;
    Slab *full = log->filling;
    if (!full->next)
        full->next = slab_new(log->pool, min_u64(4 * full->bytes, LARGEST_SLAB_BYTES));
    log->filling = full->next;
}

// An area's last chunk may be short. The others get a copy of fixed size, which is much quicker.
static void copy_chunk(uint8_t *to, const uint8_t *from, const UndoArea *area, size_t chunk) {
    size_t left = area->bytes - chunk * UNDO_CHUNK_BYTES;
    if (left >= UNDO_CHUNK_BYTES)
        memcpy(to, from, UNDO_CHUNK_BYTES);
    else
        memcpy(to, from, left);
}

static void add_entry(UndoLog *log, const UndoArea *area, size_t chunk) {
    // This may be any thread, in the middle of a store, so it must not unwind.
    if (log->filling->count == log->filling->capacity && !log->is_incomplete)
        log->is_incomplete = !pool_guard(log->pool, move_to_next_slab, log);
    if (log->is_incomplete)
        return;
    Entry *entry = &log->filling->entries[log->filling->count++];
    entry->area = area;
    entry->chunk = chunk;
    copy_chunk(entry->bytes, area->memory + chunk * UNDO_CHUNK_BYTES, area, chunk);
    __atomic_store_n(&area->saved[chunk], 1, __ATOMIC_RELEASE);
}

void undo_save_chunk(UndoLog *log, const UndoArea *area, size_t chunk) {
    if (!log->among_threads) {
        add_entry(log, area, chunk);
        return;
    }
    size_t first = chunk - chunk % CHUNKS_TOGETHER;
    size_t end = min_u64(first + CHUNKS_TOGETHER, divide_up(area->bytes, UNDO_CHUNK_BYTES));
    while (atomic_exchange_explicit(&log->is_locked, true, memory_order_acquire))
        sched_yield();
    for (size_t each = first; each < end; each++)
        if (!area->saved[each])
            add_entry(log, area, each);
    atomic_store_explicit(&log->is_locked, false, memory_order_release);
}

bool undo_has_saved(const UndoArea *area) {
    return memchr(area->saved, 1, divide_up(area->bytes, UNDO_CHUNK_BYTES));
}

void undo_share(UndoLog *log, bool among_threads) {
    if (log)
        log->among_threads = among_threads;
}

void undo_begin(UndoLog *log) {
    for (Slab *slab = log->first; slab && slab->count > 0; slab = slab->next) {
        for (const Entry *entry = slab->entries; entry < slab->entries + slab->count; entry++)
            entry->area->saved[entry->chunk] = 0;
        slab->count = 0;
    }
    log->filling = log->first;
    log->among_threads = log->is_incomplete = false;
}

void undo_restore(UndoLog *log) {
    if (log->is_incomplete)
        pool_exhausted(log->pool);
    for (const Slab *slab = log->first; slab; slab = slab->next)
        for (const Entry *entry = slab->entries; entry < slab->entries + slab->count; entry++)
            copy_chunk(entry->area->memory + entry->chunk * UNDO_CHUNK_BYTES, entry->bytes,
                       entry->area, entry->chunk);
    undo_begin(log);
}

void undo_exchange(UndoLog *log) {
    if (log->is_incomplete)
        pool_exhausted(log->pool);
    for (Slab *slab = log->first; slab; slab = slab->next)
        for (Entry *entry = slab->entries; entry < slab->entries + slab->count; entry++) {
            uint8_t *memory = entry->area->memory + entry->chunk * UNDO_CHUNK_BYTES;
            uint8_t newer[UNDO_CHUNK_BYTES];
            copy_chunk(newer, memory, entry->area, entry->chunk);
            copy_chunk(memory, entry->bytes, entry->area, entry->chunk);
            copy_chunk(entry->bytes, newer, entry->area, entry->chunk);
            entry->area->saved[entry->chunk] = 0;
        }
}
