// Reading a print's format, and laying out its values as C's printf does.
#include "isa/print_format.h"

#include "isa/floats.h"
#include "support/decimal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FIELD = 4096, DEFAULT_PRECISION = 6 };

static bool take(const char **at, const char *end, char wanted) {
    bool found = *at < end && **at == wanted;
    *at += found;
    return found;
}

static void read_flags(const char **at, const char *end, FormatPiece *piece) {
    for (; *at < end; ++*at) {
        switch (**at) {
        case '-': piece->left = true; break;
        case '+': piece->plus = true; break;
        case ' ': piece->space = true; break;
        case '#': piece->alternate = true; break;
        case '0': piece->zero = true; break;
        default: return;
        }
    }
}

// Gives `missing` if there are no digits, and something over MAX_FIELD if the number is.
static int read_count(const char **at, const char *end, int missing) {
    const char *start = *at;
    int count = 0;
    for (; *at < end && **at >= '0' && **at <= '9'; ++*at)
        if (count <= MAX_FIELD)
            count = count * 10 + (**at - '0');
    return *at > start ? count : missing;
}

// Sets the piece's conversion and type, or gives the reason why `letter` names none.
static const char *set_conversion(FormatPiece *piece, char letter, bool is_wide) {
    piece->upper = letter != 0 && strchr("XFEGA", letter);
    if (piece->upper)
        letter += 'a' - 'A';
    switch (letter) {
    case 'd':
    case 'i': piece->type = is_wide ? TYPE_I64 : TYPE_I32; break;
    case 'u':
    case 'o':
    case 'p':
    case 'x': piece->type = is_wide ? TYPE_U64 : TYPE_U32; break;
    case 'f':
    case 'e':
    case 'a':
    case 'g': piece->type = is_wide ? TYPE_F64 : TYPE_F32; break;
    case 'c':
    case 's':
        if (is_wide)
            return "'l' does not go with %c or %s";
        piece->type = TYPE_U32;
        break;
    default:
        return "unknown conversion; there are %d %u %o %x %c %s %p %f %e %g %a, and %% for a "
               "percent sign";
    }
    if (piece->width > MAX_FIELD || piece->precision > MAX_FIELD)
        return "a width or precision may be at most 4096";
    piece->conversion = letter == 'i' ? 'd' : letter;
    return NULL;
}

// Reads what follows a percent sign.
static void read_conversion(const char **at, const char *end, FormatPiece *piece) {
    read_flags(at, end, piece);
    piece->star_width = take(at, end, '*');
    if (!piece->star_width)
        piece->width = read_count(at, end, -1);
    if (take(at, end, '.')) {
        piece->star_precision = take(at, end, '*');
        if (!piece->star_precision)
            piece->precision = read_count(at, end, 0);
    }
    bool is_wide = take(at, end, 'l');
    take(at, end, 'l');
    if (*at == end)
        piece->error = "the format ends inside a conversion; write %% for a percent sign";
    else
        piece->error = set_conversion(piece, *(*at)++, is_wide);
}

bool format_next_piece(const char **cursor, const char *end, FormatPiece *piece) {
    if (*cursor == end)
        return false;
    *piece = (FormatPiece){.start = *cursor, .width = -1, .precision = -1};
    if (!take(cursor, end, '%')) {
        const char *percent = memchr(*cursor, '%', (size_t)(end - *cursor));
        *cursor = percent ? percent : end;
    } else if (take(cursor, end, '%')) {
        piece->start++;
    } else {
        read_conversion(cursor, end, piece);
    }
    piece->length = (size_t)(*cursor - piece->start);
    return true;
}

void format_fill_star(FormatPiece *piece, int32_t value) {
    if (piece->star_width) {
        piece->star_width = false;
        piece->left |= value < 0;
        piece->width = value == INT32_MIN ? INT32_MAX : abs(value);
    } else {
        piece->star_precision = false;
        piece->precision = value < 0 ? -1 : value;
    }
}

static void insert_repeated(Text *text, size_t position, char character, size_t count) {
    if (count == 0)
        return;
    size_t moved = text->length - position;
    for (size_t i = 0; i < count; i++)
        text_add_char(text, character);
    memmove(text->bytes + position + count, text->bytes + position, moved);
    memset(text->bytes + position, character, count);
}

// Widens the field that runs from `start` to the end of the text. Zeros, if they are allowed, go
// in at `digits`, which is after any sign.
static void pad(const FormatPiece *piece, Text *text, size_t start, size_t digits,
                bool allows_zeros) {
    size_t length = text->length - start;
    if (piece->width < 0 || (size_t)piece->width <= length)
        return;
    size_t missing = (size_t)piece->width - length;
    if (piece->left)
        insert_repeated(text, text->length, ' ', missing);
    else if (piece->zero && allows_zeros)
        insert_repeated(text, digits, '0', missing);
    else
        insert_repeated(text, start, ' ', missing);
}

static void add_sign(const FormatPiece *piece, bool is_negative, Text *text) {
    text_add(text, is_negative ? "-" : piece->plus ? "+" : piece->space ? " " : "");
}

static void format_integer(const FormatPiece *piece, uint64_t bits, Text *text) {
    size_t start = text->length;
    if (type_words(piece->type) == 1)
        bits = piece->conversion == 'd' ? (uint64_t)(int32_t)bits : (uint32_t)bits;
    if (piece->conversion == 'd') {
        bool is_negative = (int64_t)bits < 0;
        add_sign(piece, is_negative, text);
        bits = is_negative ? -bits : bits;
    } else if (piece->conversion == 'x' && piece->alternate && bits != 0) {
        text_add(text, "0x");
    }
    size_t digits = text->length;
    text_printf(text,
                piece->conversion == 'x'   ? "%.*llx"
                : piece->conversion == 'o' ? "%.*llo"
                                           : "%.*llu",
                piece->precision < 0 ? 1 : piece->precision, (unsigned long long)bits);
    if (piece->conversion == 'o' && piece->alternate && text_string(text)[digits] != '0')
        insert_repeated(text, digits, '0', 1);
    pad(piece, text, start, digits, piece->precision < 0);
}

// Where the number that starts at `start` has its exponent, or else its end.
static size_t find_exponent(const Text *text, size_t start) {
    return start + strcspn(text->bytes + start, "e");
}

static void drop_trailing_zeros(Text *text, size_t start) {
    if (!strchr(text->bytes + start, '.'))
        return;
    size_t exponent = find_exponent(text, start), kept = exponent;
    while (text->bytes[kept - 1] == '0')
        kept--;
    kept -= text->bytes[kept - 1] == '.';
    memmove(text->bytes + kept, text->bytes + exponent, text->length - exponent);
    text_truncate(text, text->length - (exponent - kept));
}

// C libraries disagree about the corners of %g, so it is built here from %e and %f.
static void add_general(int precision, double magnitude, Text *text) {
    size_t start = text->length;
    int decimals = precision > 0 ? precision - 1 : 0;
    decimal_add(text, 'e', decimals, magnitude);
    long exponent = strtol(text->bytes + find_exponent(text, start) + 1, NULL, 10);
    if (exponent >= -4 && exponent <= decimals) {
        text_truncate(text, start);
        decimal_add(text, 'f', decimals - (int)exponent, magnitude);
    }
}

// C leaves the first digit to the library. As in glibc, it is 1, or 0 for a subnormal, and rounding
// may carry into it.
static void add_hexadecimal(const FormatPiece *piece, double magnitude, Text *text) {
    enum { DIGITS = 13, LOWEST_EXPONENT = -1022 };
    int exponent = magnitude == 0 ? 0 : ilogb(magnitude), digits = DIGITS;
    exponent = exponent < LOWEST_EXPONENT ? LOWEST_EXPONENT : exponent;
    if (piece->precision >= 0 && piece->precision < DIGITS)
        digits = piece->precision;
    unsigned long long bits = (unsigned long long)rint(ldexp(magnitude, 4 * digits - exponent));
    for (; piece->precision < 0 && digits > 0 && bits % 16 == 0; digits--)
        bits /= 16;
    size_t start = text->length;
    text_printf(text, "%.*llx", 1 + digits, bits);
    insert_repeated(text, start + 1, '.', digits > 0 || piece->alternate);
    if (piece->precision > DIGITS)
        insert_repeated(text, text->length, '0', (size_t)(piece->precision - DIGITS));
    text_printf(text, "p%+d", exponent);
}

static void add_magnitude(const FormatPiece *piece, double magnitude, Text *text) {
    size_t start = text->length;
    int precision = piece->precision < 0 ? DEFAULT_PRECISION : piece->precision;
    if (piece->conversion == 'g')
        add_general(precision, magnitude, text);
    else
        decimal_add(text, piece->conversion, precision, magnitude);
    if (piece->conversion == 'g' && !piece->alternate)
        drop_trailing_zeros(text, start);
    if (piece->alternate && !strchr(text->bytes + start, '.'))
        insert_repeated(text, find_exponent(text, start), '.', 1);
}

static void format_float(const FormatPiece *piece, uint64_t bits, Text *text) {
    double value = float_decode(piece->type, piece->type == TYPE_F32 ? (uint32_t)bits : bits);
    size_t start = text->length;
    // Hosts disagree about showing the sign of a NaN, so it is never shown.
    add_sign(piece, signbit(value) && !isnan(value), text);
    bool is_hexadecimal = piece->conversion == 'a' && isfinite(value);
    text_add(text, is_hexadecimal ? "0x" : "");
    size_t digits = text->length;
    if (is_hexadecimal)
        add_hexadecimal(piece, fabs(value), text);
    else if (isfinite(value))
        add_magnitude(piece, fabs(value), text);
    else
        text_add(text, isnan(value) ? "nan" : "inf");
    pad(piece, text, start, digits, isfinite(value));
}

void format_number(const FormatPiece *piece, uint64_t bits, Text *text) {
    size_t start = text->length;
    if (piece->conversion == 'c') {
        text_add_char(text, (char)bits);
        pad(piece, text, start, start, false);
    } else if (piece->conversion == 'p') { // As glibc shows a pointer.
        text_printf(text, bits == 0 ? "(nil)" : "0x%llx", (unsigned long long)bits);
        pad(piece, text, start, start, false);
    } else if (type_table[piece->type].is_float) {
        format_float(piece, bits, text);
    } else {
        format_integer(piece, bits, text);
    }
    for (size_t i = start; piece->upper && i < text->length; i++)
        if (text->bytes[i] >= 'a' && text->bytes[i] <= 'z')
            text->bytes[i] -= 'a' - 'A';
}

void format_string(const FormatPiece *piece, const char *bytes, size_t length, Text *text) {
    size_t start = text->length;
    if (piece->precision >= 0 && (size_t)piece->precision < length)
        length = (size_t)piece->precision;
    text_append(text, bytes, length);
    pad(piece, text, start, start, false);
}
