// An undo log: the old contents of some memory, copied a chunk at a time just before each chunk is
// first written. So going back costs what was changed, however large the memory is.
#ifndef SUPPORT_UNDO_H
#define SUPPORT_UNDO_H

#include "support/pool.h"

#include <stdint.h>

enum { UNDO_CHUNK_BYTES = 256 };

typedef struct UndoLog UndoLog;

typedef struct {
    uint8_t *memory;
    size_t bytes;
    uint8_t *saved; // For each chunk, whether the log has it.
} UndoArea;

UndoArea undo_area(Pool *pool, void *memory, size_t bytes);

UndoLog *undo_new(Pool *parent);

// Empties the log.
void undo_begin(UndoLog *log);
// Says whether several threads may save to it at once, until it is next emptied. It takes NULL.
void undo_share(UndoLog *log, bool among_threads);
// Puts back all that was saved, and empties the log. If the host had too little memory to save
// something, it is only here that this unwinds.
void undo_restore(UndoLog *log);

// Goes back too, but keeps the newer contents, so that undo_restore then goes forwards. Until then,
// another log must take the writes, and must be restored first.
void undo_exchange(UndoLog *log);

// Whether a log has any of the area.
bool undo_has_saved(const UndoArea *area);

void undo_save_chunk(UndoLog *log, const UndoArea *area, size_t chunk);

// Call this before writing so many bytes at `at`, which are in the area.
static inline void undo_save(UndoLog *log, const UndoArea *area, const void *at, size_t bytes) {
    size_t offset = (size_t)((const uint8_t *)at - area->memory);
    for (size_t chunk = offset / UNDO_CHUNK_BYTES; chunk * UNDO_CHUNK_BYTES < offset + bytes;
         chunk++)
        if (!__atomic_load_n(&area->saved[chunk], __ATOMIC_ACQUIRE))
            undo_save_chunk(log, area, chunk);
}

#endif
