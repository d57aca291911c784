// Decides which line an instruction is blamed on: one that the user wrote, if at all possible.
#include "asm/ptx/lower/lower.h"

#include "support/arith.h"

// The PTX itself is file 1, and its own .file directives follow in order.
enum { FILE_OF_PTX = 1 };

void lower_paths(Lowering *lowering) {
    WordList *paths = &lowering->translation->paths;
    VEC_PUSH(lowering->pool, paths, lowering->file->source->name);
    VEC_FOR_EACH (file, &lowering->file->files)
        VEC_PUSH(lowering->pool, paths, file->path);
}

Position position_in_ptx(const Lowering *lowering, Span span) {
    Position position = {.file = FILE_OF_PTX};
    source_position(lowering->file->source, span.offset, &position.line, &position.column);
    return position;
}

// Zero if the location names no line of any file.
static Position position_of(const Lowering *lowering, PtxLocation location) {
    for (size_t i = 0; i < lowering->file->files.count && location.line > 0; i++)
        if (lowering->file->files.items[i].number == location.file)
            return (Position){FILE_OF_PTX + 1 + i, min_u64(location.line, INT32_MAX),
                              min_u64(location.column, INT32_MAX)};
    return (Position){0};
}

bool is_in_library(const Lowering *lowering, Position position) {
    return ptx_is_library_path(lowering->translation->paths.items[position.file - 1]);
}

// Code from a library's header belongs to the line that called it. That may be in a header too, in
// which case an earlier .loc has said who called it in turn.
static Position caller_of(Lowering *lowering, Position position, Position inlined_at) {
    const uint64_t *outer = map_find(&lowering->inlined_origins, &inlined_at, sizeof inlined_at);
    Position caller = outer ? lowering->callers.items[*outer] : inlined_at;
    map_put(&lowering->inlined_origins, &position, sizeof position, lowering->callers.count);
    VEC_PUSH(lowering->pool, &lowering->callers, caller);
    return caller;
}

void follow_location(Lowering *lowering, const PtxStatement *location) {
    Position position = position_of(lowering, location->location);
    Position inlined_at = position_of(lowering, location->inlined_at);
    if (position.file == 0)
        return;
    if (inlined_at.file != 0 && is_in_library(lowering, position))
        position = caller_of(lowering, position, inlined_at);
    bool leaves_user = lowering->origin.file != 0 && !is_in_library(lowering, lowering->origin) &&
                       is_in_library(lowering, position);
    if (!leaves_user)
        lowering->origin = position;
}
