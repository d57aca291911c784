// The C library does the exact arithmetic. A locale changes only the decimal point, so strtod is
// never shown one, and the one that printf writes is replaced.
#include "support/decimal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXACT_DIGITS = 15 }; // So many always fit a double's 53 bits.

double decimal_to_double(const char *digits, size_t count, int64_t exponent) {
    static const double exact_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                          1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                          1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    for (; count > 0 && digits[0] == '0'; count--)
        digits++;
    for (; count > 0 && digits[count - 1] == '0'; count--)
        exponent++;
    if (count == 0)
        return 0;
    // When both factors are exact, one operation rounds once and so gives the nearest double.
    if (count <= EXACT_DIGITS && (size_t)llabs(exponent) < COUNT_OF(exact_powers)) {
        double whole = 0;
        for (size_t i = 0; i < count; i++)
            whole = whole * 10 + (digits[i] - '0');
        return exponent < 0 ? whole / exact_powers[-exponent] : whole * exact_powers[exponent];
    }
    char text[DECIDING_DIGITS + 32];
    snprintf(text, sizeof text, "%.*se%lld", (int)count, digits, (long long)exponent);
    return strtod(text, NULL);
}

void decimal_add(Text *text, char style, int precision, double value) {
    size_t start = text->length;
    text_printf(text, style == 'e' ? "%.*e" : "%.*f", precision, value);
    if (precision == 0)
        return;
    char *point = text->bytes + start + strspn(text->bytes + start, "-0123456789");
    size_t point_length = strcspn(point, "0123456789");
    *point = '.';
    memmove(point + 1, point + point_length, strlen(point + point_length));
    text_truncate(text, text->length - (point_length - 1));
}
