#include "support/words.h"

#include "support/source.h"
#include "support/unicode.h"

#include <inttypes.h>
#include <string.h>

enum { TAB_COLUMNS = 8 };

const char *words_count(Pool *pool, uint64_t count) {
    return pool_printf(pool, "%" PRIu64, count);
}

const char *words_plural(Pool *pool, uint64_t count, const char *noun) {
    return pool_printf(pool, "%" PRIu64 " %s%s", count, noun, plural(count));
}

const char *words_figure(Pool *pool, double value) {
    return pool_printf(pool, value < 999 ? "%.3g" : "%.0f", value);
}

const char *words_share(Pool *pool, double share) {
    double percent = 100 * share;
    if (percent > 0 && percent < 1)
        return "<1%";
    return pool_printf(pool, "%.0f%%", percent > 99 && percent < 100 ? 99 : percent);
}

size_t words_width(const char *string) {
    size_t width = 0;
    for (const char *end = string + strlen(string); string < end;) {
        Character character = utf8_decode(string, end);
        width += character_width(character.code);
        string += character.length;
    }
    return width;
}

const char *words_fit(Pool *pool, const char *bytes, size_t length, size_t columns) {
    Text printable = {.pool = pool}, text = {.pool = pool};
    text_add_printable(&printable, bytes, length);
    size_t width = 0, length_if_cut = 0;
    for (size_t at = 0; at < printable.length && width <= columns;) {
        Character character = utf8_decode(printable.bytes + at, printable.bytes + printable.length);
        if (width + strlen("...") <= columns)
            length_if_cut = text.length;
        if (character.code == '\t' || character.code == '\n') {
            size_t spaces = TAB_COLUMNS - width % TAB_COLUMNS;
            text_printf(&text, "%*s", (int)spaces, "");
            width += spaces;
        } else {
            text_append(&text, printable.bytes + at, character.length);
            width += character_width(character.code);
        }
        at += character.length;
    }
    pool_free(printable.bytes);
    if (width > columns) {
        text_truncate(&text, length_if_cut);
        text_add(&text, "...");
    }
    return text_string(&text);
}

const char *words_printable(Pool *pool, const char *string) {
    return words_fit(pool, string, strlen(string), SIZE_MAX);
}

void words_wrap(Text *text, const char *words, size_t indent, size_t columns) {
    for (size_t column = indent; *words; words += strspn(words, " \n")) {
        size_t length = strcspn(words, " \n");
        if (column > indent && column + 1 + length > columns) {
            text_printf(text, "\n%*s", (int)indent, "");
            column = indent;
        }
        text_printf(text, "%s%.*s", column > indent ? " " : "", (int)length, words);
        column += length + (column > indent);
        words += length;
        if (words[0] == '\n' && words[1]) {
            text_printf(text, "\n\n%*s", (int)indent, "");
            column = indent;
        }
    }
    text_add_char(text, '\n');
}
