// Respells a table's number as support/numeral.h reads it.
#include "formats/cell_number.h"

#include "support/unicode.h"

#include <string.h>
#include <strings.h>

enum { GROUP_DIGITS = 3, MAX_LENGTH = 1200 }; // That is enough to write any double out in full.

typedef struct {
    const char *at, *end;
} Cursor;

static Cursor cursor_over(Span text) {
    const char *start = text.source->text + text.offset;
    return (Cursor){start, start + text.length};
}

static bool take(Cursor *cursor, const char *word) {
    size_t length = strlen(word);
    // Setting this bit folds the case of a letter, which saves a call for most words.
    bool found = (size_t)(cursor->end - cursor->at) >= length &&
                 (*cursor->at | 0x20) == (*word | 0x20) &&
                 strncasecmp(cursor->at, word, length) == 0;
    cursor->at += found ? length : 0;
    return found;
}

static bool take_one_of(Cursor *cursor, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (take(cursor, words[i]))
            return true;
    return false;
}

static bool is_at_digit(const Cursor *cursor) {
    return cursor->at < cursor->end && *cursor->at >= '0' && *cursor->at <= '9';
}

// Word processors put a true minus or a dash for a minus sign.
static bool take_minus(Cursor *cursor) {
    static const char *const minuses[] = {"-", "\u2212", "\u2013"};
    return take_one_of(cursor, minuses, COUNT_OF(minuses));
}

static size_t copy_digits(Cursor *cursor, char **plain) {
    const char *start = cursor->at;
    while (is_at_digit(cursor))
        *(*plain)++ = *cursor->at++;
    return (size_t)(cursor->at - start);
}

// The digits before the decimal mark, which may be in groups of three.
static bool copy_whole_part(Cursor *cursor, char mark, char **plain) {
    static const char *const gaps[] = {",", ".", "'", "\u2019", " ", "\u00a0", "\u2009", "\u202f"};
    size_t leading = copy_digits(cursor, plain);
    if (leading == 0 || leading > GROUP_DIGITS || *(*plain - leading) == '0')
        return true;
    while (cursor->at < cursor->end && *cursor->at != mark &&
           take_one_of(cursor, gaps, COUNT_OF(gaps)))
        if (copy_digits(cursor, plain) != GROUP_DIGITS)
            return false;
    return true;
}

bool cell_read_number(Span text, char mark, Numeral *number) {
    char plain[MAX_LENGTH], *end = plain;
    Cursor cursor = cursor_over(text);
    if (text.length == 0 || text.length >= MAX_LENGTH)
        return false;
    *end++ = !take(&cursor, "+") && take_minus(&cursor) ? '-' : '+';
    if (!copy_whole_part(&cursor, mark, &end))
        return false;
    while (cursor.at < cursor.end) {
        if (*cursor.at == '.' && mark != '.')
            return false;
        if (*cursor.at & 0x80 && take_minus(&cursor))
            *end++ = '-';
        else
            *end++ = *cursor.at++;
        if (end[-1] == mark)
            end[-1] = '.';
    }
    *number = numeral_read(plain, (size_t)(end - plain));
    return number->length == (size_t)(end - plain);
}

bool cell_is_number(Span text) {
    Numeral number;
    return cell_read_number(text, '.', &number) || cell_read_number(text, ',', &number);
}

bool cell_resembles_number(Span text) {
    static const char *const missing[] = {"n/a",    "na",      "null",    "none",  "-",
                                          "?",      "#n/a",    "#div/0!", "#num!", "#ref!",
                                          "#name?", "#value!", "missing", "true",  "false"};
    static const char *const prefixes[] = {"$", "\u20ac", "\u00a3", "(", "[", "{", "<", ">",
                                           "~", "=",      "\"",     "'", "+", "-", "."};
    for (size_t i = 0; i < COUNT_OF(missing); i++) {
        Cursor cursor = cursor_over(text);
        if (take(&cursor, missing[i]) && cursor.at == cursor.end)
            return true;
    }
    Cursor cursor = cursor_over(text);
    take_minus(&cursor);
    while (take_one_of(&cursor, prefixes, COUNT_OF(prefixes)))
        continue;
    // The digits of an East Asian keyboard.
    bool is_at_wide_digit =
        cursor.at < cursor.end && utf8_decode(cursor.at, cursor.end).code - 0xff10 < 10;
    return is_at_digit(&cursor) || is_at_wide_digit || cell_is_number(text);
}
