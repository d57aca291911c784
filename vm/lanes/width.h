// Lets an operation be written once for both sizes of value. A file defines WIDTH as 32 or 64
// before it includes this, and gets vectors with lanes of that size and a loop over a warp.
#ifndef VM_LANES_WIDTH_H
#define VM_LANES_WIDTH_H

#include "vm/lanes/operands.h"
#include "vm/lanes/wide.h"

#if WIDTH == 32
typedef VectorU32 Unsigned;
typedef VectorI32 Signed;
typedef VectorF32 Float;
typedef uint32_t UnsignedLane;
typedef float FloatLane;
enum { FRACTION_BITS = 23, EXPONENT_BIAS = 127 };
#else
typedef VectorU64 Unsigned;
typedef VectorI64 Signed;
typedef VectorF64 Float;
typedef uint64_t UnsignedLane;
typedef double FloatLane;
enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1023 };
#endif

#define SIGN_BIT ((UnsignedLane)1 << (WIDTH - 1))

// The same value in every lane.
ALWAYS_INLINE Unsigned every(UnsignedLane value) {
    return (Unsigned){0} + value;
}

ALWAYS_INLINE Float every_float(FloatLane value) {
    return value - (Float){0};
}

// The rows that each operand takes. It matters only to 64-bit lanes, which extend a word by zeros.
typedef struct {
    unsigned d, a, b, c;
} OperandRows;

// Makes a LaneFunction from the body that follows it, which is for one warp.
#define LANE_FUNCTION(name)                                                                        \
    ALWAYS_INLINE void name##_in_warp(Row *d, const Row *a_row, const Row *b_row,                  \
                                      const Row *c_row, LaneMask mask);                            \
    static void name(const Operands *operands, const RowTable *tables, const LaneMask *masks,      \
                     size_t count) {                                                               \
        const RowRef d = operands->d, a = operands->a, b = operands->b, c = operands->c;           \
        const LaneMask *end = masks + count;                                                       \
        do                                                                                         \
            name##_in_warp(result_row(tables, d), row_at(tables, a), row_at(tables, b),            \
                           row_at(tables, c), *masks);                                             \
        while (tables++, ++masks != end);                                                          \
    }                                                                                              \
    ALWAYS_INLINE void name##_in_warp(Row *d, const Row *a_row, const Row *b_row,                  \
                                      const Row *c_row, LaneMask mask)

// DEFINE_LANE_FUNCTION makes a LaneFunction from an expression in a, b and c, which are vectors
// of type `Vector`. The loads of operands that it does not mention are optimised away.
#if WIDTH == 32

#define DEFINE_LANE_FUNCTION(name, Vector, operand_rows, expression)                               \
    LANE_FUNCTION(name) {                                                                          \
        VectorU32 results[ROW_VECTORS];                                                            \
        FOR_EACH_VECTOR (first) {                                                                  \
            __attribute__((unused)) Vector a = (Vector)vector_load(&a_row->lane[first]),           \
                                           b = (Vector)vector_load(&b_row->lane[first]),           \
                                           c = (Vector)vector_load(&c_row->lane[first]);           \
            results[first / VECTOR_LANES] = (VectorU32)(expression);                               \
        }                                                                                          \
        row_write(d, results, mask);                                                               \
    }

#else

ALWAYS_INLINE VectorU64 wide_load(const Row *rows, unsigned count, unsigned first, unsigned half) {
    VectorU32 high = count == 2 ? vector_load(&rows[1].lane[first]) : (VectorU32){0};
    return wide_join(vector_load(&rows[0].lane[first]), high, half);
}

// Four lanes at a time, a warp of these is too much code to be worth unrolling.
#if VECTOR_LANES > 4
#define WIDE_FOR UNROLLED_FOR
#else
#define WIDE_FOR for
#endif

#define DEFINE_LANE_FUNCTION(name, Vector, operand_rows, expression)                               \
    LANE_FUNCTION(name) {                                                                          \
        const OperandRows rows = operand_rows;                                                     \
        VectorU32 low[ROW_VECTORS], high[ROW_VECTORS];                                             \
        WIDE_FOR (unsigned first = 0; first < WARP_LANES; first += VECTOR_LANES) {                 \
            VectorU64 results[2];                                                                  \
            FOR_EACH_HALF (half) {                                                                 \
                __attribute__((unused)) Vector a = (Vector)wide_load(a_row, rows.a, first, half),  \
                                               b = (Vector)wide_load(b_row, rows.b, first, half),  \
                                               c = (Vector)wide_load(c_row, rows.c, first, half);  \
                results[half] = (VectorU64)(expression);                                           \
            }                                                                                      \
            low[first / VECTOR_LANES] = wide_low(results);                                         \
            high[first / VECTOR_LANES] = wide_high(results);                                       \
        }                                                                                          \
        row_write(&d[0], low, mask);                                                               \
        if (rows.d == 2)                                                                           \
            row_write(&d[1], high, mask);                                                          \
    }

#endif

#endif
