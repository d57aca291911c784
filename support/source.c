// A file's bytes as text, and finding lines and columns in it.
#include "support/source.h"

#include "support/arith.h"
#include "support/unicode.h"
#include "support/vec.h"

#include <string.h>

// iconv is no use here: glibc loads its UTF-16 converter from a shared library, which a static
// build must do without. Half of a surrogate pair becomes the replacement character.
static void add_utf16(Text *text, const uint8_t *bytes, size_t length) {
    enum { HIGH_HALF = 0xd800, LOW_HALF = 0xdc00, HALVES = 0x400, REPLACEMENT = 0xfffd };
    bool low = bytes[0] == 0xfe; // Where a unit has its low byte.
    for (size_t at = 2; at < length; at += 2) {
        uint32_t code = at + 2 <= length ? bytes[at + low] | bytes[at + !low] << 8 : REPLACEMENT;
        uint32_t next = at + 4 <= length ? bytes[at + 2 + low] | bytes[at + 2 + !low] << 8 : 0;
        if (code - HIGH_HALF < HALVES && next - LOW_HALF < HALVES) {
            code = 0x10000 + (code - HIGH_HALF) * HALVES + next - LOW_HALF;
            at += 2;
        }
        utf8_add(text, unicode_is_character(code) ? code : REPLACEMENT);
    }
}

// A comment or a string may hold any byte, so a CR alone ends a line only in a file that would
// otherwise have just one.
static void unify_line_ends(Text *text) {
    if (!memchr(text_string(text), '\r', text->length))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < text->length; i++) {
        while (text->bytes[i] == '\n' && kept > 0 && text->bytes[kept - 1] == '\r')
            kept--;
        text->bytes[kept++] = text->bytes[i];
    }
    text_truncate(text, kept);
    if (!memchr(text->bytes, '\n', text->length - 1))
        for (char *at = text->bytes; (at = memchr(at, '\r', text->bytes + kept - at));)
            *at = '\n';
}

static Text decode(Pool *pool, const char *bytes, size_t length) {
    Text text = {.pool = pool};
    size_t mark = length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    if (length >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0))
        add_utf16(&text, (const uint8_t *)bytes, length);
    else if (length > 0)
        text_append(&text, bytes + mark, length - mark);
    unify_line_ends(&text);
    return text;
}

Source *source_new(Pool *pool, const char *name, const void *bytes, size_t length) {
    Text text = decode(pool, bytes, length);
    if (text.length >= UINT32_MAX)
        pool_exhausted(pool); // Offsets have 32 bits. Every caller has a far lower limit.

    Source *source = NEW(pool, Source);
    source->name = pool_string(pool, name);
    source->text = text_string(&text);
    source->length = text.length;
    IndexList starts = {0};
    VEC_PUSH(pool, &starts, 0);
    // The newline at the end of a file does not start another line.
    const char *end = source->text + text.length - (text.length > 0);
    for (const char *at = source->text; (at = memchr(at, '\n', (size_t)(end - at)));)
        VEC_PUSH(pool, &starts, (uint32_t)(++at - source->text));
    source->line_starts = starts.items;
    source->line_count = starts.count;
    return source;
}

Span source_line(const Source *source, uint32_t line) {
    if (line == 0 || line > source->line_count)
        return (Span){source, (uint32_t)source->length, 0};
    uint32_t start = source->line_starts[line - 1];
    uint32_t end = line < source->line_count ? source->line_starts[line] : (uint32_t)source->length;
    if (end > start && source->text[end - 1] == '\n')
        end--;
    return (Span){source, start, end - start};
}

static uint32_t character_length(const Source *source, uint32_t offset) {
    return utf8_decode(source->text + offset, source->text + source->length).length;
}

uint32_t source_characters(const Source *source, uint32_t from, uint32_t to) {
    uint32_t count = 0;
    for (uint32_t at = from; at < to; at += character_length(source, at))
        count++;
    return count;
}

void source_position(const Source *source, uint32_t offset, uint32_t *line, uint32_t *column) {
    uint32_t low = 0, high = source->line_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (source->line_starts[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    *line = low + 1;
    Span whole = source_line(source, *line);
    uint32_t end = (uint32_t)min_u64(offset, whole.offset + whole.length);
    *column = 1 + source_characters(source, whole.offset, end);
}

Span source_span_at(const Source *source, uint32_t line, uint32_t column) {
    Span whole = source_line(source, (uint32_t)min_u64(max_u64(line, 1), source->line_count));
    uint32_t at = whole.offset, end = whole.offset + whole.length;
    for (; column > 1 && at < end; column--)
        at += character_length(source, at);
    return (Span){source, at, at < end ? character_length(source, at) : 0};
}

uint32_t source_lines_at_hand(const Source *source) {
    if (!source || !source->text || source->line_count == 0)
        return 0;
    return source->line_count - (source_line(source, source->line_count).length == 0);
}
