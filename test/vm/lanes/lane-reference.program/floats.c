// Float formats for the reference: the host's own arithmetic, or a search among all the values.
#include "test/vm/lanes/lane-reference.program/reference.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

static const int host_modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

typedef struct {
    int fraction_bits, bias;
    uint32_t largest;
    bool has_infinity;
} Narrow;

// From IEEE 754, and the Open Compute Project's 8-bit and microscaling formats.
static const Narrow narrows[TYPE_COUNT] = {
    [TYPE_F16] = {10, 15, 0x7bff, true}, [TYPE_BF16] = {7, 127, 0x7f7f, true},
    [TYPE_E4M3] = {3, 7, 0x7e, false},   [TYPE_E5M2] = {2, 15, 0x7b, true},
    [TYPE_E2M1] = {1, 1, 0x7, false},
};

static double narrow_value(const Narrow *narrow, uint32_t pattern) {
    int exponent = (int)(pattern >> narrow->fraction_bits), steps = 1 << narrow->fraction_bits;
    double fraction = (double)(pattern % steps) / steps;
    return exponent ? ldexp(1 + fraction, exponent - narrow->bias)
                    : ldexp(fraction, 1 - narrow->bias);
}

double reference_decode(Type type, uint64_t bits) {
    if (type == TYPE_F64) {
        double value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (type == TYPE_F32) {
        float value;
        memcpy(&value, &(uint32_t){(uint32_t)bits}, sizeof value);
        return value;
    }
    const Narrow *narrow = &narrows[type];
    uint32_t sign = 1U << (type_table[type].bits - 1), pattern = bits % sign;
    double value = narrow_value(narrow, pattern);
    if (pattern > narrow->largest)
        value = narrow->has_infinity && pattern == narrow->largest + 1 ? INFINITY : NAN;
    return bits & sign ? -value : value;
}

static uint32_t encode_narrow(Type type, double value, Rounding rounding) {
    const Narrow *narrow = &narrows[type];
    double size = fabs(value);
    uint32_t below = 0;
    for (uint32_t step = 1 << 14; step; step /= 2)
        if (below + step <= narrow->largest && narrow_value(narrow, below + step) <= size)
            below += step;
    double low = narrow_value(narrow, below), middle = (low + narrow_value(narrow, below + 1)) / 2;
    bool up = rounding == ROUND_NEAREST
                  ? size > middle || (size == middle && below % 2)
                  : size > low && rounding == (value < 0 ? ROUND_DOWN : ROUND_UP);
    uint32_t pattern = below + (up || isinf(size));
    if (type_table[type].bits <= 8 && pattern > narrow->largest)
        pattern = narrow->largest;
    return signbit(value) ? pattern | 1U << (type_table[type].bits - 1) : pattern;
}

// The volatile values keep each operation between the two changes of mode.
uint64_t reference_encode(Type type, double value, Rounding rounding) {
    if (isnan(value))
        return UINT64_MAX >> (65 - type_table[type].bits);
    if (type == TYPE_F64) {
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        return bits;
    }
    if (type != TYPE_F32)
        return encode_narrow(type, value, rounding);
    volatile double wide = value;
    fesetround(host_modes[rounding]);
    volatile float narrowed = (float)wide;
    fesetround(FE_TONEAREST);
    uint32_t bits;
    memcpy(&bits, &(float){narrowed}, sizeof bits);
    return bits;
}

uint64_t reference_from_integer(Type to, __int128 value, Rounding rounding) {
    volatile int64_t as_signed = (int64_t)value;
    volatile uint64_t as_unsigned = (uint64_t)value;
    volatile double result;
    fesetround(host_modes[rounding]);
    // Compilers convert an unsigned zero in ways that give -0 when rounding down.
    if (value <= INT64_MAX)
        result = to == TYPE_F32 ? (float)as_signed : (double)as_signed;
    else
        result = to == TYPE_F32 ? (float)as_unsigned : (double)as_unsigned;
    fesetround(FE_TONEAREST);
    return reference_encode(to, result, ROUND_NEAREST);
}

uint64_t reference_mad(Type type, double a, double b, double c, Rounding rounding) {
    volatile double x = a, y = b, z = c;
    fesetround(host_modes[rounding]);
    volatile double result = type == TYPE_F32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
    fesetround(FE_TONEAREST);
    return reference_encode(type, result, ROUND_NEAREST);
}
