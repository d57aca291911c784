#include "support/unicode.h"

#include <utf8proc.h>

enum { ZERO_WIDTH_NON_JOINER = 0x200c, ZERO_WIDTH_JOINER = 0x200d };

bool unicode_is_character(uint32_t code) {
    return utf8proc_codepoint_valid((int32_t)code);
}

Character utf8_decode(const char *at, const char *end) {
    int32_t code;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)at, end - at, &code);
    return length > 0 ? (Character){(uint32_t)code, (unsigned)length}
                      : (Character){NOT_A_CHARACTER, 1};
}

void utf8_add(Text *text, uint32_t code) {
    uint8_t bytes[4];
    text_append(text, bytes, (size_t)utf8proc_encode_char((int32_t)code, bytes));
}

bool character_is_printable(uint32_t code) {
    switch (utf8proc_category((int32_t)code)) {
    case UTF8PROC_CATEGORY_CC: return code == '\t' || code == '\n';
    // Format characters are invisible, but some scripts and emoji cannot be spelt without these.
    case UTF8PROC_CATEGORY_CF: return code == ZERO_WIDTH_NON_JOINER || code == ZERO_WIDTH_JOINER;
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP: return false;
    default: return code != NOT_A_CHARACTER;
    }
}

unsigned character_width(uint32_t code) {
    return character_is_printable(code) && code >= ' ' ? (unsigned)utf8proc_charwidth((int32_t)code)
                                                       : 1;
}
