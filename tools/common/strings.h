// Small things that the commands make from a string.
#ifndef TOOLS_COMMON_STRINGS_H
#define TOOLS_COMMON_STRINGS_H

#include "support/strings.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

// Whether it can be part of a symbol in assembly.
static inline bool is_symbol_character(char character) {
    return isalnum((unsigned char)character) || (character && strchr("_.$", character));
}

const char *string_replace(Pool *pool, const char *string, const char *old, const char *new);
// The word, in quotes if a shell would otherwise change it.
const char *shell_word(Pool *pool, const char *word);

#endif
