// UTF-8, and how characters look on a terminal. utf8proc has the tables, so no locale matters.
#ifndef SUPPORT_UNICODE_H
#define SUPPORT_UNICODE_H

#include "support/text.h"

#include <stdint.h>

// The code of a byte that is not part of any well-formed character.
#define NOT_A_CHARACTER UINT32_MAX

typedef struct {
    uint32_t code;
    unsigned length; // In bytes; 1 for NOT_A_CHARACTER.
} Character;

// Whether the number is in Unicode's range, and is not half of a UTF-16 pair.
bool unicode_is_character(uint32_t code);

// The character that starts at `at`, which must be before `end`.
Character utf8_decode(const char *at, const char *end);
void utf8_add(Text *text, uint32_t code);

// False for a character that would command a terminal, reorder its text or show as nothing.
bool character_is_printable(uint32_t code);
// The columns that a printable character other than tab and newline takes: 0, 1 or 2.
unsigned character_width(uint32_t code);

#endif
