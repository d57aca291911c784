#include "asm/core/assembler.h"

#include "support/arith.h"

#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

void *assembler_alloc(Assembler *as, size_t bytes) {
    bytes = round_up(max_u64(bytes, 1), sizeof(uint64_t));
    if (bytes > CHUNK_BYTES / 4)
        return pool_alloc(as->pool, bytes, 1);
    if (bytes > as->chunk_bytes) {
        as->chunk = pool_alloc(as->pool, CHUNK_BYTES, 1);
        as->chunk_bytes = CHUNK_BYTES;
    }
    as->chunk_bytes -= bytes;
    return as->chunk + as->chunk_bytes;
}

char *assembler_string(Assembler *as, const char *text, size_t length) {
    return memcpy(assembler_alloc(as, length + 1), text, length);
}

Text *assembler_scratch(Assembler *as) {
    text_truncate(&as->scratch, 0);
    return &as->scratch;
}

uint32_t assembler_file_number(Assembler *as, const Source *source) {
    const uint64_t *known = map_find(&as->file_numbers, &source, sizeof source);
    if (known)
        return (uint32_t)*known;
    // The program owns all that it points to, so it gets a copy.
    Program *program = as->program;
    Source *copy = source->text
                       ? source_new(program->pool, source->name, source->text, source->length)
                       : NEW(program->pool, Source);
    copy->name = pool_string(program->pool, source->name);
    copy->is_translated = source->is_translated;
    VEC_PUSH(program->pool, &program->files, copy);
    map_put(&as->file_numbers, &source, sizeof source, program->files.count);
    return (uint32_t)program->files.count;
}

static bool is_further_along_line(Span place, Span earlier, uint32_t line) {
    if (place.source != earlier.source || place.offset < earlier.offset)
        return false;
    Span whole = source_line(place.source, line);
    return place.offset <= whole.offset + whole.length;
}

// Columns are counted on from the last position, so a long line is not rescanned for each item.
Position assembler_position(Assembler *as, Location at) {
    Span place = location_span(at);
    if (!place.source)
        return (Position){0};
    Position *position = &as->last_position;
    if (is_further_along_line(place, as->last_place, position->line)) {
        position->column += source_characters(place.source, as->last_place.offset, place.offset);
    } else {
        position->file = assembler_file_number(as, place.source);
        source_position(place.source, place.offset, &position->line, &position->column);
    }
    as->last_place = place;
    return *position;
}

uint32_t assembler_expansion_number(Assembler *as, const Expansion *expansion) {
    if (!expansion)
        return 0;
    as->expansion_numbers.pool = as->pool;
    const uint64_t *known = map_find(&as->expansion_numbers, &expansion, sizeof expansion);
    if (known)
        return (uint32_t)*known;
    Program *program = as->program;
    uint32_t outer = assembler_expansion_number(as, expansion->at.line->expansion);
    Position at = assembler_position(as, expansion->at);
    const char *what =
        pool_copy(program->pool, expansion->note, strlen(expansion->note) - strlen(" here"));
    VEC_PUSH(program->pool, &program->expansions,
             (ExpansionSite){what, at.file, at.line, at.column, outer});
    map_put(&as->expansion_numbers, &expansion, sizeof expansion, program->expansions.count);
    return (uint32_t)program->expansions.count;
}
