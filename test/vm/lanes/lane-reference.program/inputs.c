// Seeded operands. Plain random bits would almost never be a tie, a limit or a subnormal.
#include "support/arith.h"
#include "test/vm/lanes/lane-reference.program/reference.h"

#include <math.h>

static uint64_t below(uint64_t limit, uint64_t *seed) {
    return splitmix64(seed) % limit;
}

// A few leading digits, then zeros, perhaps nudged by one: ties and limits at every size.
static uint64_t sparse_integer(uint64_t *seed) {
    uint64_t value = 0;
    for (uint64_t ones = below(4, seed); ones > 0; ones--)
        value |= 1ULL << below(64, seed);
    value >>= 32 * below(2, seed);
    value += below(3, seed) - 1;
    return below(2, seed) ? -value : value;
}

static uint64_t interesting_float(Type type, uint64_t *seed) {
    static const double edges[] = {0,         1,         0.5,
                                   1.5,       2.5,       INFINITY,
                                   NAN,       6,         448,
                                   57344,     65504,     65520,
                                   0x1p-149,  0x1p-126,  0x1.fffffep127,
                                   0x1p-1074, 0x1p-1022, 0x1.fffffffffffffp1023};
    static const int spreads[] = {4, 20, 70, 160, 1100};
    uint64_t sign = below(2, seed) << (type_table[type].bits - 1);
    if (below(4, seed) == 0)
        return reference_encode(type, edges[below(sizeof edges / sizeof *edges, seed)],
                                ROUND_NEAREST) |
               sign;
    uint64_t fraction = below(2, seed) ? splitmix64(seed) : sparse_integer(seed);
    int spread = spreads[below(5, seed)], exponent = (int)below(2 * spread, seed) - spread;
    double value = ldexp(1 + ldexp((double)(fraction >> 12), -52), exponent);
    uint64_t bits = reference_encode(type, value, ROUND_NEAREST);
    return (below(4, seed) ? bits : bits + below(3, seed) - 1) ^ sign;
}

uint64_t interesting_value(Type type, uint64_t *seed) {
    uint64_t kind = below(8, seed), bits = splitmix64(seed);
    if (kind == 0)
        return bits;
    if (type_table[type].is_float)
        return interesting_float(type, seed);
    if (kind < 3)
        return bits >> below(64, seed);
    return kind < 5 ? bits % 74 - 4 : sparse_integer(seed);
}
