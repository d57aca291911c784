// The one reader of numbers: for assembly, PTX, data files, YAML, options and the debugger. It is
// exact, and the same in every locale. Each caller's grammar decides which forms get this far.
#ifndef SUPPORT_NUMERAL_H
#define SUPPORT_NUMERAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    // This describes the value and not its spelling, so 2.5e1 is whole. A whole number past 64 bits
    // is huge. Only `inf` and `nan` are not finite: 1e999 is huge.
    enum { NUMERAL_WHOLE, NUMERAL_FRACTION, NUMERAL_HUGE, NUMERAL_NOT_FINITE } kind;
    double real;        // The nearest double, with the sign.
    uint64_t magnitude; // Of a whole number, exactly, which a double cannot always hold.
    size_t length;      // The bytes that were read. It is 0 if the text starts with no number.
} Numeral;

// Reads the longest number that the text starts with, in either letter case and with any sign: 42,
// 042 (also decimal), 0x2a, 0b101010, 1.5, 2., .5, 1e-3, 0x1.8p3, inf, infinity or nan.
Numeral numeral_read(const char *text, size_t length);
// Reads only digits, of a base from 2 to 16.
Numeral numeral_read_digits(const char *text, size_t length, unsigned base);

Numeral numeral_of_double(double value);

#endif
