// Cuts text into tokens, a line at a time.
#ifndef ASM_READ_LEXER_H
#define ASM_READ_LEXER_H

#include "asm/core/syntax.h"

#include <string.h>
#include <strings.h>

// A token's kind is one of the grammar's TOKEN_ names, a character, or one of these mistakes.
// They are reported only if the line is parsed, since a macro or an .if may yet mend or drop it.
enum {
    BAD_CHARACTER = -1,
    BAD_NOT_ASCII = -2,
    BAD_CURLY_QUOTE = -3,
    BAD_DASH = -4,
    BAD_NUMBER = -5,
    BAD_OPEN_TEXT = -6,
    BAD_OPEN_CHARACTER = -7,
    BAD_OPEN_COMMENT = -8,
    BAD_BACKSLASH = -9,
};

typedef struct Token {
    int kind;
    uint32_t length;
    const char *text;
} Token;

// Text to be read: a whole file, or one line of a macro or a repeat.
typedef struct {
    const char *text; // Followed by a zero byte.
    size_t length;
    const Source *source;
    // Where in the source each byte came from, and one more for the end. NULL for a whole file.
    const uint32_t *offsets;
} Stretch;

typedef struct TokenLine {
    Stretch stretch;
    VEC(Token) tokens; // The last is always TOKEN_END.
    size_t head;       // The first after the labels, each of which is a token and a colon.
    const LineReading *reading;
} TokenLine;

// Reads the line that starts at `position` in line->stretch, and gives the next one's position.
// The text of an option starts after the directive, so it has no labels and no mnemonic.
size_t lex_line(Pool *pool, TokenLine *line, size_t position, bool is_option);

// Ignores letter case.
static inline bool token_is(const Token *token, const char *word) {
    return token->length == strlen(word) && strncasecmp(token->text, word, token->length) == 0;
}

static inline uint32_t stretch_offset(const Stretch *stretch, const char *byte) {
    size_t position = (size_t)(byte - stretch->text);
    return stretch->offsets ? stretch->offsets[position] : (uint32_t)position;
}

static inline Location token_location(const TokenLine *line, const Token *token) {
    uint32_t start = stretch_offset(&line->stretch, token->text);
    uint32_t end = stretch_offset(&line->stretch, token->text + token->length);
    return (Location){line->reading, start, end > start ? end - start : 1};
}

#endif
