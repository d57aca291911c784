// A number as a table writes it: 12, -1.5e3, 0x1f, inf, 1,5 or 1'234.5.
#ifndef FORMATS_CELL_NUMBER_H
#define FORMATS_CELL_NUMBER_H

#include "support/numeral.h"
#include "support/source.h"

// False if the text is not a number when `mark`, '.' or ',', is the decimal mark.
bool cell_read_number(Span text, char mark, Numeral *number);

// Whether the text is a number with one decimal mark or the other.
bool cell_is_number(Span text);
// Whether it looks like an attempt at one, or a note that one is missing: 12kg, $5, N/A.
bool cell_resembles_number(Span text);

#endif
