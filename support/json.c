#include "support/json.h"

#include "support/unicode.h"

#include <stdlib.h>
#include <string.h>

json_t *json_bytes(const char *bytes, size_t length) {
    static const char replacement[] = "\xef\xbf\xbd";
    char *clean = malloc(3 * length + 1);
    if (!clean)
        return NULL;
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        Character character = utf8_decode(bytes + at, bytes + length);
        bool is_bad = character.code == NOT_A_CHARACTER;
        size_t size = is_bad ? sizeof replacement - 1 : character.length;
        memcpy(clean + used, is_bad ? replacement : bytes + at, size);
        used += size;
        at += character.length;
    }
    json_t *string = json_stringn(clean, used);
    free(clean);
    return string;
}

json_t *json_text(const char *string) {
    return json_bytes(string, strlen(string));
}

json_t *json_count(uint64_t count) {
    return json_integer(count > INT64_MAX ? INT64_MAX : (json_int_t)count);
}

static void spoil(json_t **value) {
    json_decref(*value);
    *value = NULL;
}

void json_put(json_t **object, const char *key, json_t *value) {
    json_t *inner = *object;
    for (const char *dot; inner && (dot = strchr(key, '.')); key = dot + 1) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)(dot - key), key);
        if (!json_object_get(inner, name))
            json_object_set_new(inner, name, json_object());
        inner = json_object_get(inner, name);
    }
    if (json_object_set_new(inner, key, value) != 0)
        spoil(object);
}

void json_push(json_t **array, json_t *value) {
    if (json_array_append_new(*array, value) != 0)
        spoil(array);
}

void json_merge(json_t **object, json_t *value) {
    if (json_object_update_new(*object, value) != 0)
        spoil(object);
}

typedef struct {
    Text *text;
    const char *bytes; // The piece in hand.
    size_t length;
    bool failed; // Jansson overlooks a failure while it is writing a key.
} Dump;

static void append_piece(void *context) {
    const Dump *dump = context;
    text_append(dump->text, dump->bytes, dump->length);
}

// Running out of memory must not unwind through Jansson, which would leak what it holds.
static int take_piece(const char *bytes, size_t length, void *context) {
    Dump *dump = context;
    dump->bytes = bytes;
    dump->length = length;
    dump->failed |= !pool_guard(dump->text->pool, append_piece, dump);
    return dump->failed ? -1 : 0;
}

static void add_dump(Text *text, json_t *value, size_t flags) {
    Dump dump = {.text = text};
    bool written = value && json_dump_callback(value, take_piece, &dump, flags) == 0;
    json_decref(value);
    if (!written)
        pool_exhausted(text->pool);
}

void json_add_to_text(Text *text, json_t *value) {
    add_dump(text, value, JSON_INDENT(2));
    text_add_char(text, '\n');
}

void json_add_compactly(Text *text, json_t *value) {
    add_dump(text, value, JSON_COMPACT);
}
