// Numbers on their way between a file and an element.
#ifndef FORMATS_CONVERT_H
#define FORMATS_CONVERT_H

#include "isa/types.h"
#include "support/numeral.h"

Numeral number_from_bits(Type type, uint64_t bits);

// Floats are rounded to nearest, but no other change is made. Gives NULL, or words such as
// "does not fit in" to stand between the number and the type's name.
const char *number_convert(Numeral number, Type type, uint64_t *bits);

#endif
