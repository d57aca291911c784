// The format strings of the print instruction.
#ifndef ISA_PRINT_FORMAT_H
#define ISA_PRINT_FORMAT_H

#include "isa/types.h"
#include "support/text.h"

// A run of plain text, or one conversion.
typedef struct {
    const char *start;
    size_t length;
    char conversion; // One of "duoxcspfega", or 0 for plain text. "%%" is the plain text "%".
    Type type;       // Of its argument.
    bool upper;      // It was written %X, %F, %E, %G or %A.
    bool left, plus, space, alternate, zero;
    int width, precision;            // -1 if not given.
    bool star_width, star_precision; // An i32 before its argument gives it.
    const char *error;               // Why it is not a conversion, or NULL.
} FormatPiece;

// Reads the piece at *cursor and moves past it. False at the end of the format.
bool format_next_piece(const char **cursor, const char *end, FormatPiece *piece);

// How many of a print's values the piece takes, and the type of each. Its own comes last.
static inline unsigned format_value_count(const FormatPiece *piece) {
    return piece->conversion ? 1U + piece->star_width + piece->star_precision : 0;
}

static inline Type format_value_type(const FormatPiece *piece, unsigned index) {
    return index + 1 < format_value_count(piece) ? TYPE_I32 : piece->type;
}

// Settles the piece's first remaining `*`.
void format_fill_star(FormatPiece *piece, int32_t value);

// These add what C's printf would, and the same on every host.
void format_number(const FormatPiece *piece, uint64_t bits, Text *text);
void format_string(const FormatPiece *piece, const char *bytes, size_t length, Text *text);

#endif
