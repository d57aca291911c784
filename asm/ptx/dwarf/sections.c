// A section is written as labels and lists of data:
//
//     .section .debug_info { .b8 2, 0  .b32 .debug_loc+180  .b64 $L__tmp9  end: }
#include "asm/ptx/dwarf/sections.h"

#include "support/numeral.h"

#include <string.h>

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$%."

typedef struct {
    Pool *pool;
    DwarfSections *sections;
    Map labels; // Those that the sections define, to their offsets. A section's name is one.
    const char *next;
} SectionReader;

static void skip_blanks(SectionReader *reader) {
    for (;;) {
        const char *next = reader->next += strspn(reader->next, " \t\n\v\f");
        const char *end = strncmp(next, "//", 2) == 0   ? strchr(next, '\n')
                          : strncmp(next, "/*", 2) == 0 ? strstr(next + 2, "*/")
                                                        : NULL;
        if (!end)
            return;
        reader->next = end + (*end == '*' ? 2 : 1);
    }
}

static bool accept(SectionReader *reader, char character) {
    skip_blanks(reader);
    bool found = *reader->next == character;
    reader->next += found;
    return found;
}

typedef struct {
    const char *start;
    size_t length;
} Word;

static Word read_word(SectionReader *reader) {
    skip_blanks(reader);
    Word word = {reader->next, strspn(reader->next, WORD_CHARACTERS)};
    reader->next += word.length;
    return word;
}

static bool word_is(Word word, const char *text) {
    return strlen(text) == word.length && memcmp(word.start, text, word.length) == 0;
}

// One sum, of numbers, labels in the sections, and at most one other symbol.
static bool read_value(SectionReader *reader, DwarfSection *section, unsigned bytes) {
    uint64_t sum = 0, offset = section->bytes.length;
    bool subtracts = accept(reader, '-');
    do {
        Word word = read_word(reader);
        Numeral numeral = numeral_read(word.start, word.length);
        const uint64_t *value = *word.start >= '0' && *word.start <= '9'
                                    ? &numeral.magnitude
                                    : map_find(&reader->labels, word.start, word.length);
        if (word.length == 0)
            return false;
        if (value) {
            sum += subtracts ? -*value : *value;
        } else {
            // The distance between two places in the code is nothing that we can use.
            bool is_alone = !subtracts && !map_find(&section->symbols, &offset, sizeof offset);
            map_put(&section->symbols, &offset, sizeof offset, section->names.count);
            VEC_PUSH(reader->pool, &section->names,
                     is_alone ? pool_copy(reader->pool, word.start, word.length) : "");
        }
    } while ((subtracts = accept(reader, '-')) || accept(reader, '+'));
    for (unsigned i = 0; i < bytes; i++)
        text_add_char(&section->bytes, (char)(sum >> 8 * i));
    return true;
}

static bool read_contents(SectionReader *reader, DwarfSection *section) {
    while (!accept(reader, '}')) {
        Word word = read_word(reader);
        unsigned bytes = word_is(word, ".b8")    ? 1
                         : word_is(word, ".b16") ? 2
                         : word_is(word, ".b32") ? 4
                         : word_is(word, ".b64") ? 8
                                                 : 0;
        if (bytes == 0 && !accept(reader, ':'))
            return false;
        if (bytes == 0)
            map_put(&reader->labels, word.start, word.length, section->bytes.length);
        for (bool more = bytes > 0; more; more = accept(reader, ','))
            if (!read_value(reader, section, bytes))
                return false;
    }
    return true;
}

static bool read_sections(SectionReader *reader, const PtxFile *file) {
    DwarfSections *all = reader->sections;
    const struct {
        const char *name;
        DwarfSection *section;
    } known[] = {{".debug_info", &all->info},
                 {".debug_abbrev", &all->abbreviations},
                 {".debug_str", &all->strings},
                 {".debug_loc", &all->locations},
                 {".debug_ranges", &all->ranges}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        *known[i].section =
            (DwarfSection){.bytes.pool = reader->pool, .symbols.pool = reader->pool};
        map_put(&reader->labels, known[i].name, strlen(known[i].name), 0);
        VEC_FOR_EACH (span, &file->sections) {
            reader->next = file->source->text + span->offset + strlen(".section");
            if (word_is(read_word(reader), known[i].name) &&
                !(accept(reader, '{') && read_contents(reader, known[i].section)))
                return false;
        }
    }
    return true;
}

const DwarfSections *dwarf_assemble_sections(Pool *pool, const PtxFile *file) {
    SectionReader reader = {pool, NEW(pool, DwarfSections), .labels.pool = pool};
    // As in any assembler, the first pass is only to learn where the labels are.
    for (int pass = 0; pass < 2; pass++)
        if (!read_sections(&reader, file))
            return NULL;
    return reader.sections;
}

DwarfCursor dwarf_cursor(const DwarfSection *section, uint64_t at) {
    return (DwarfCursor){section, at, section->bytes.length, at > section->bytes.length};
}

bool dwarf_has_more(const DwarfCursor *cursor) {
    return !cursor->failed && cursor->at < cursor->end;
}

DwarfCursor dwarf_read_block(DwarfCursor *cursor, uint64_t bytes) {
    cursor->failed = cursor->failed || bytes > cursor->end - cursor->at;
    DwarfCursor block = *cursor;
    block.end = cursor->at += cursor->failed ? 0 : bytes;
    return block;
}

uint64_t dwarf_read_fixed(DwarfCursor *cursor, unsigned bytes) {
    DwarfCursor block = dwarf_read_block(cursor, bytes);
    uint64_t value = 0;
    while (block.end > block.at)
        value = value << 8 | (uint8_t)block.section->bytes.bytes[--block.end];
    return value;
}

uint64_t dwarf_read_leb128(DwarfCursor *cursor, bool is_signed) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint64_t byte = dwarf_read_fixed(cursor, 1);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80)
            return is_signed && byte & 0x40 ? value | ~UINT64_C(0x7f) << shift : value;
    }
    cursor->failed = true;
    return 0;
}

DwarfAddress dwarf_read_address(DwarfCursor *cursor, unsigned bytes) {
    const uint64_t *index = map_find(&cursor->section->symbols, &cursor->at, sizeof cursor->at);
    return (DwarfAddress){index ? cursor->section->names.items[*index] : NULL,
                          dwarf_read_fixed(cursor, bytes)};
}

const char *dwarf_read_string(DwarfCursor *cursor) {
    uint64_t start = cursor->at;
    while (dwarf_read_fixed(cursor, 1) != 0)
        continue;
    return cursor->failed ? "" : cursor->section->bytes.bytes + start;
}
