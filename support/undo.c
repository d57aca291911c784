#include "support/undo.h"

#include "support/arith.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// Threads save this many chunks at a time, or they would spend their time waiting for the lock.
enum { CHUNKS_TOGETHER = 64 };

typedef struct {
    const UndoArea *area;
    size_t chunk;
    uint8_t bytes[UNDO_CHUNK_BYTES];
} Entry;

struct UndoLog {
    Pool *pool;
    Entry *entries; // From realloc, because any thread may grow them and none may unwind here.
    size_t count, capacity;
    bool among_threads, is_incomplete;
    pthread_mutex_t lock;
};

UndoArea undo_area(Pool *pool, void *memory, size_t bytes) {
    return (UndoArea){memory, bytes, pool_alloc(pool, divide_up(bytes, UNDO_CHUNK_BYTES), 1)};
}

UndoLog *undo_new(Pool *pool) {
    UndoLog *log = NEW(pool, UndoLog);
    log->pool = pool;
    pthread_mutex_init(&log->lock, NULL);
    return log;
}

void undo_free(UndoLog *log) {
    pthread_mutex_destroy(&log->lock);
    free(log->entries);
}

static size_t chunk_bytes(const UndoArea *area, size_t chunk) {
    return min_u64(UNDO_CHUNK_BYTES, area->bytes - chunk * UNDO_CHUNK_BYTES);
}

static bool grow(UndoLog *log) {
    size_t capacity = log->capacity + log->capacity / 2 + CHUNKS_TOGETHER;
    Entry *entries = log->is_incomplete ? NULL : realloc(log->entries, capacity * sizeof(Entry));
    log->is_incomplete = !entries;
    if (entries) {
        log->entries = entries;
        log->capacity = capacity;
    }
    return entries != NULL;
}

static void add_entry(UndoLog *log, const UndoArea *area, size_t chunk) {
    if (log->count == log->capacity && !grow(log))
        return;
    Entry *entry = &log->entries[log->count++];
    entry->area = area;
    entry->chunk = chunk;
    memcpy(entry->bytes, area->memory + chunk * UNDO_CHUNK_BYTES, chunk_bytes(area, chunk));
    __atomic_store_n(&area->saved[chunk], 1, __ATOMIC_RELEASE);
}

void undo_save_chunk(UndoLog *log, const UndoArea *area, size_t chunk) {
    if (!log->among_threads) {
        add_entry(log, area, chunk);
        return;
    }
    size_t first = chunk - chunk % CHUNKS_TOGETHER;
    size_t end = min_u64(first + CHUNKS_TOGETHER, divide_up(area->bytes, UNDO_CHUNK_BYTES));
    pthread_mutex_lock(&log->lock);
    for (size_t each = first; each < end; each++)
        if (!area->saved[each])
            add_entry(log, area, each);
    pthread_mutex_unlock(&log->lock);
}

void undo_begin(UndoLog *log, bool among_threads) {
    for (size_t i = 0; i < log->count; i++)
        log->entries[i].area->saved[log->entries[i].chunk] = 0;
    log->count = 0;
    log->among_threads = among_threads;
    log->is_incomplete = false;
}

void undo_restore(UndoLog *log) {
    if (log->is_incomplete)
        pool_exhausted(log->pool);
    for (size_t i = 0; i < log->count; i++) {
        const Entry *entry = &log->entries[i];
        memcpy(entry->area->memory + entry->chunk * UNDO_CHUNK_BYTES, entry->bytes,
               chunk_bytes(entry->area, entry->chunk));
    }
    undo_begin(log, false);
}
