// Building JSON with Jansson, which allocates outside our pools and gives NULL when it cannot.
// Here a NULL anywhere makes the whole value NULL, so that only json_add_to_text need check.
#ifndef SUPPORT_JSON_H
#define SUPPORT_JSON_H

#include "support/text.h"

#include <jansson.h>
#include <stdint.h>

// A string of any bytes. Those that are not UTF-8 become U+FFFD.
json_t *json_bytes(const char *bytes, size_t length);
json_t *json_text(const char *string);
json_t *json_count(uint64_t count);

// These take over `value`. A key such as "shared.passes" reaches into an inner object.
void json_put(json_t **object, const char *key, json_t *value);
void json_push(json_t **array, json_t *value);
// Puts each member of `value`.
void json_merge(json_t **object, json_t *value);

// Adds the value, indented, and a newline. It takes over the value.
void json_add_to_text(Text *text, json_t *value);
// The same with no spaces and no newline.
void json_add_compactly(Text *text, json_t *value);

#endif
