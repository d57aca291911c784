// Builds the tree from libyaml's events. The checked values are in yaml_values.c.
#include "support/yaml.h"

#include "support/map.h"
#include "support/unicode.h"

#include <string.h>
#include <yaml.h>

enum { MAX_DEPTH = 64, MAX_WEIGHT = 1000000 };
enum { NO_BREAK_SPACE = 0xa0, REPLACEMENT = 0xfffd };

typedef struct {
    Pool *pool;
    const Source *source;
    Diagnostics *diagnostics;
    yaml_parser_t parser;
    yaml_event_t event; // The one in hand.
    Map anchors;        // From a name to its index in `anchored`.
    VEC(const YamlNode *) anchored;
    struct {
        size_t line, column;
        uint32_t offset;
    } cursor; // The last place looked up, so that a long line is walked once.
    const YamlNode *root;
} Reader;

// The source without what editors leave and YAML forbids. A no-break space becomes a space, a
// byte that is not UTF-8 is read as Latin-1, and, given a width, tabs that indent become spaces.
static const Source *tidy(Pool *pool, const Source *source, unsigned tab_width) {
    const char *end = source->text + source->length;
    Text text = {.pool = pool};
    size_t line_start = 0;
    bool indenting = true;
    for (const char *at = source->text; at < end;) {
        Character character = utf8_decode(at, end);
        uint32_t code = character.code;
        if (code == NOT_A_CHARACTER)
            code = (unsigned char)*at >= NO_BREAK_SPACE ? (unsigned char)*at : REPLACEMENT;
        if (code == '\t' && indenting && tab_width > 0)
            text_append(&text, "        ", tab_width - (text.length - line_start) % tab_width);
        else
            utf8_add(&text, code == NO_BREAK_SPACE ? ' ' : code);
        at += character.length;
        indenting = code == '\n' || (indenting && text.bytes[text.length - 1] == ' ');
        if (code == '\n')
            line_start = text.length;
    }
    return source_new(pool, source->name, text_string(&text), text.length);
}

static uint32_t offset_of(Reader *reader, yaml_mark_t mark) {
    const Source *source = reader->source;
    if (mark.line >= source->line_count)
        return (uint32_t)source->length;
    if (mark.line != reader->cursor.line || mark.column < reader->cursor.column) {
        reader->cursor.line = mark.line;
        reader->cursor.column = 0;
        reader->cursor.offset = source->line_starts[mark.line];
    }
    while (reader->cursor.column < mark.column && reader->cursor.offset < source->length) {
        do
            reader->cursor.offset++;
        while ((source->text[reader->cursor.offset] & 0xc0) == 0x80);
        reader->cursor.column++;
    }
    return reader->cursor.offset;
}

static Span event_span(Reader *reader) {
    yaml_mark_t start = reader->event.start_mark, end = reader->event.end_mark;
    uint32_t offset = offset_of(reader, start);
    bool on_one_line = end.line == start.line && end.column > start.column;
    return (Span){reader->source, offset, on_one_line ? offset_of(reader, end) - offset : 0};
}

static void report_syntax(Reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        pool_exhausted(reader->pool);
    uint32_t offset = parser->error == YAML_READER_ERROR ? (uint32_t)parser->problem_offset
                                                         : offset_of(reader, parser->problem_mark);
    diag_error(reader->diagnostics, (Span){reader->source, offset, 0}, "this is not YAML: %s",
               parser->problem);
    if (memchr(reader->source->text, '\0', reader->source->length))
        diag_hint(reader->diagnostics, ENCODING_HINT);
    if (parser->context)
        diag_note(reader->diagnostics,
                  (Span){reader->source, offset_of(reader, parser->context_mark), 0}, "%s",
                  parser->context);
}

static bool next_event(Reader *reader) {
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return true;
    report_syntax(reader);
    return false;
}

static const YamlNode *read_alias(Reader *reader) {
    const char *name = (const char *)reader->event.data.alias.anchor;
    const uint64_t *index = map_find(&reader->anchors, name, strlen(name));
    if (!index) {
        diag_error(reader->diagnostics, event_span(reader), "no anchor '&%s' comes before this",
                   name);
        diag_hint(reader->diagnostics, "put text that begins with '*' in quotes");
        return NULL;
    }
    const YamlNode *node = reader->anchored.items[*index];
    if (node->weight > 0) // Only a finished node has a weight.
        return node;
    diag_error(reader->diagnostics, event_span(reader), "alias '*%s' is inside its own anchor",
               name);
    return NULL;
}

// NULL if the node has a tag, which could ask for a meaning that this reader does not give it.
static YamlNode *new_node(Reader *reader, YamlKind kind, const yaml_char_t *anchor,
                          const yaml_char_t *tag) {
    YamlNode *node = NEW(reader->pool, YamlNode);
    *node = (YamlNode){.kind = kind, .span = event_span(reader), .text = ""};
    if (tag && strcmp((const char *)tag, YAML_STR_TAG) != 0) {
        diag_error(reader->diagnostics, node->span, "YAML tags are not supported");
        diag_hint(reader->diagnostics, "put text that begins with '!' in quotes");
        return NULL;
    }
    if (anchor) {
        map_put(&reader->anchors, anchor, strlen((const char *)anchor), reader->anchored.count);
        VEC_PUSH(reader->pool, &reader->anchored, node);
    }
    return node;
}

static const YamlNode *read_scalar(Reader *reader) {
    const yaml_event_t *event = &reader->event;
    YamlNode *node = new_node(reader, YAML_TEXT, event->data.scalar.anchor, event->data.scalar.tag);
    if (!node)
        return NULL;
    node->length = event->data.scalar.length;
    node->text = pool_copy(reader->pool, event->data.scalar.value, node->length);
    node->weight = 1;
    if (event->data.scalar.plain_implicit &&
        (node->length == 0 || strcmp(node->text, "~") == 0 || strcmp(node->text, "null") == 0))
        node->kind = YAML_NOTHING;
    return node;
}

// `keys` holds those that the map has so far, with their offsets in the source.
static bool add_key(Reader *reader, Map *keys, const YamlNode *key) {
    if (key->kind == YAML_LIST || key->kind == YAML_MAP || strlen(key->text) != key->length) {
        diag_error(reader->diagnostics, key->span, "a key must be plain text");
        diag_hint(reader->diagnostics, "put text that begins with '{' or '[' in quotes");
        return false;
    }
    const uint64_t *earlier = map_find(keys, key->text, key->length);
    if (earlier) {
        diag_error(reader->diagnostics, key->span, "key '%s' is given twice", key->text);
        diag_note(reader->diagnostics, (Span){reader->source, (uint32_t)*earlier, 0},
                  "first given here");
        return false;
    }
    map_put(keys, key->text, key->length, key->span.offset);
    return true;
}

// `<<: *other` gives a map those keys of the other that it lacks.
static bool merge(Reader *reader, YamlNode *map, Map *keys, const YamlNode *other) {
    if (!yaml_expect(other, "<<", YAML_MAP, reader->diagnostics))
        return false;
    VEC_FOR_EACH (entry, &other->entries) {
        if (map_find(keys, entry->key->text, entry->key->length))
            continue;
        map_put(keys, entry->key->text, entry->key->length, entry->key->span.offset);
        VEC_PUSH(reader->pool, &map->entries, *entry);
    }
    return true;
}

static bool apply_merges(Reader *reader, YamlNode *map, Map *keys, const YamlNode *others) {
    if (others->kind != YAML_LIST)
        return merge(reader, map, keys, others);
    VEC_FOR_EACH (other, &others->entries)
        if (!merge(reader, map, keys, other->value))
            return false;
    return true;
}

static const YamlNode *read_node(Reader *reader, unsigned depth);

static const YamlNode *read_entries(Reader *reader, YamlNode *node, unsigned depth) {
    Map keys = {.pool = reader->pool};
    const YamlNode *to_merge = NULL;
    size_t weight = 1;
    while (node && next_event(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT ||
            reader->event.type == YAML_SEQUENCE_END_EVENT) {
            node->weight = weight;
            return !to_merge || apply_merges(reader, node, &keys, to_merge) ? node : NULL;
        }
        YamlEntry entry = {0};
        if (node->kind == YAML_MAP) {
            entry.key = read_node(reader, depth + 1);
            if (!entry.key || !add_key(reader, &keys, entry.key) || !next_event(reader))
                return NULL;
        }
        entry.value = read_node(reader, depth + 1);
        if (!entry.value)
            return NULL;
        weight += entry.value->weight;
        if (weight > MAX_WEIGHT) {
            diag_error(reader->diagnostics, event_span(reader),
                       "with its aliases written out, this holds more than %d values", MAX_WEIGHT);
            return NULL;
        }
        if (entry.key && strcmp(entry.key->text, "<<") == 0)
            to_merge = entry.value;
        else
            VEC_PUSH(reader->pool, &node->entries, entry);
    }
    return NULL;
}

// Reads the node that begins with the event in hand.
static const YamlNode *read_node(Reader *reader, unsigned depth) {
    const yaml_event_t *event = &reader->event;
    if (depth > MAX_DEPTH) {
        diag_error(reader->diagnostics, event_span(reader), "this is nested more than %d deep",
                   MAX_DEPTH);
        return NULL;
    }
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader);
    if (event->type == YAML_SCALAR_EVENT)
        return read_scalar(reader);
    YamlNode *node = event->type == YAML_MAPPING_START_EVENT
                         ? new_node(reader, YAML_MAP, event->data.mapping_start.anchor,
                                    event->data.mapping_start.tag)
                         : new_node(reader, YAML_LIST, event->data.sequence_start.anchor,
                                    event->data.sequence_start.tag);
    return read_entries(reader, node, depth);
}

// Empty documents, which a stray `---` makes, are passed over.
static void read_stream(void *context) {
    Reader *reader = context;
    YamlNode *nothing = NEW(reader->pool, YamlNode);
    *nothing = (YamlNode){.span.source = reader->source, .text = ""};
    const YamlNode *root = nothing;
    while (next_event(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT) {
            reader->root = root;
            return;
        }
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const YamlNode *node = next_event(reader) ? read_node(reader, 0) : NULL;
        if (!node)
            return;
        if (node->kind == YAML_NOTHING)
            continue;
        if (root != nothing) {
            diag_error(reader->diagnostics, node->span, "a second YAML document begins here");
            return;
        }
        root = node;
    }
}

static const YamlNode *parse_tidy(Pool *pool, const Source *source, Diagnostics *diagnostics) {
    Reader reader = {
        .pool = pool, .source = source, .diagnostics = diagnostics, .anchors.pool = pool};
    if (!yaml_parser_initialize(&reader.parser))
        pool_exhausted(pool);
    yaml_parser_set_encoding(&reader.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)source->text,
                                 source->length);
    // libyaml's own memory is in no pool, so it is freed here before unwinding any further.
    bool had_memory = pool_guard(pool, read_stream, &reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    if (!had_memory)
        pool_exhausted(pool);
    return reader.root;
}

const YamlNode *yaml_parse(Pool *pool, const Source *source, Diagnostics *diagnostics) {
    // Tabs may be part of a text, so they stay if the file can be read with them. If it cannot,
    // they were meant to indent, by whichever of the usual widths makes sense of the file.
    static const unsigned tab_widths[] = {0, 2, 4};
    bool has_tabs = memchr(source->text, '\t', source->length);
    for (size_t i = 0; has_tabs && i < COUNT_OF(tab_widths); i++) {
        Diagnostics ignored = {.text.pool = pool};
        const YamlNode *root = parse_tidy(pool, tidy(pool, source, tab_widths[i]), &ignored);
        if (root)
            return root;
    }
    return parse_tidy(pool, tidy(pool, source, 8), diagnostics);
}
