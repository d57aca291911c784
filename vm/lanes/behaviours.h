// Turns each row of behaviours.def into its Forms, for lanes of one WIDTH.
#ifndef VM_LANES_BEHAVIOURS_H
#define VM_LANES_BEHAVIOURS_H

#include "vm/lanes/families.h"
#include "vm/lanes/float_math.h"
#include "vm/lanes/integer_math.h"
#include "vm/lanes/serves.h"
#include "vm/lanes/special.h"

#define ROWS_OF_UNARY ((OperandRows){2, 2, 1, 1})
#define ROWS_OF_BINARY ((OperandRows){2, 2, 2, 1})
#define ROWS_OF_TERNARY ((OperandRows){2, 2, 2, 2})
#define ROWS_OF_SELECT ((OperandRows){2, 1, 2, 2})
#define ROWS_OF_WIDE ((OperandRows){2, 1, 1, 1})
#define ROWS_OF_SHIFT ((OperandRows){2, 2, 1, 1})
#define ROWS_OF_COUNT_BITS ((OperandRows){1, 2, 1, 1})
#define ROWS_OF_COMPARE ((OperandRows){1, 2, 2, 1})

// NaNs are rare, so with 32 bits the lane function looks for them once it has the whole row.
#if WIDTH == 32
#define ONE_NAN(value) (merges_nans = true, (value))
#else
#define ONE_NAN one_nan
#endif

// These keep their arguments only in the rows for floats, or only in those for integers.
#define IF_FLOAT_BITS(...)
#define IF_FLOAT_SIGNED(...)
#define IF_FLOAT_FLOAT(...) __VA_ARGS__
#define IF_INTEGER_BITS(...) __VA_ARGS__
#define IF_INTEGER_SIGNED(...) __VA_ARGS__
#define IF_INTEGER_FLOAT(...)

// And these only in the rows that have a TestFunction.
#define IF_TEST_UNARY(...)
#define IF_TEST_BINARY(...)
#define IF_TEST_TERNARY(...)
#define IF_TEST_SELECT(...)
#define IF_TEST_WIDE(...)
#define IF_TEST_SHIFT(...)
#define IF_TEST_COUNT_BITS(...)
#if WIDTH == 32
#define IF_TEST_COMPARE(...) __VA_ARGS__
#else
#define IF_TEST_COMPARE(...)
#endif

#define DEFINE_SCALAR_FUNCTION(name, expression)                                                   \
    static uint64_t name(uint64_t x, uint64_t y, uint64_t z) {                                     \
        UNUSED Unsigned a = every((UnsignedLane)x), b = every((UnsignedLane)y),                    \
                        c = every((UnsignedLane)z);                                                \
        return ((Unsigned)(expression))[0];                                                        \
    }

#define DEFINE_TEST_FUNCTION(name, Vector, expression)                                             \
    static void name(LaneMask *truths, const Row *a_row, const Row *b_row, const LaneMask *masks,  \
                     const Strides *strides) {                                                     \
        const Strides by = *strides;                                                               \
        for (size_t i = 0; i < by.warps; i++) {                                                    \
            if (!masks[i])                                                                         \
                continue;                                                                          \
            LaneMask truth = 0;                                                                    \
            FOR_EACH_VECTOR (first) {                                                              \
                Vector a = (Vector)vector_load(&row_after(a_row, i * by.a)->lane[first]),          \
                       b = (Vector)vector_load(&row_after(b_row, i * by.b)->lane[first]);          \
                truth |= vector_to_mask((VectorU32)(0 - (expression)), first);                     \
            }                                                                                      \
            truths[i] = truth;                                                                     \
        }                                                                                          \
    }

// clang-format off
#define BEHAVIOUR(opcode, shape, serves, expression)                                               \
    DEFINE_LANE_FUNCTION(lanes_##opcode##_##serves, VECTOR_FOR_##serves, ROWS_OF_##shape,          \
                         expression)                                                               \
    IF_INTEGER_##serves(DEFINE_SCALAR_FUNCTION(scalar_##opcode##_##serves, expression))            \
    IF_TEST_##shape(DEFINE_TEST_FUNCTION(test_##opcode##_##serves, VECTOR_FOR_##serves, expression))
#include "vm/lanes/behaviours.def"
#undef BEHAVIOUR

static const Forms behaviours[OP_COUNT][SERVES_COUNT] = {
#define BEHAVIOUR(opcode, shape, serves, expression)                                               \
    [OP_##opcode][SERVES_##serves] = {.lanes = lanes_##opcode##_##serves,                          \
                                      IF_INTEGER_##serves(.scalar = scalar_##opcode##_##serves,)   \
                                      IF_TEST_##shape(.test = test_##opcode##_##serves)},
#include "vm/lanes/behaviours.def"
#undef BEHAVIOUR
};
// clang-format on

#if WIDTH == 32
// Each row for floats has a twin for .ftz. A comparison's result is no float, and is left alone.
#define FLUSHED_UNARY flush
#define FLUSHED_BINARY flush
#define FLUSHED_TERNARY flush
#define FLUSHED_COMPARE

#define BEHAVIOUR(opcode, shape, serves, expression)                                               \
    IF_FLOAT_##serves(DEFINE_LANE_FUNCTION(                                                        \
        lanes_##opcode##_FTZ, Float, ROWS_OF_##shape,                                              \
        (a = flush(a), b = flush(b), c = flush(c), FLUSHED_##shape(expression))))
#include "vm/lanes/behaviours.def"
#undef BEHAVIOUR

static LaneFunction *const flushing_behaviours[OP_COUNT] = {
#define BEHAVIOUR(opcode, shape, serves, expression)                                               \
    IF_FLOAT_##serves([OP_##opcode] = lanes_##opcode##_FTZ, )
#include "vm/lanes/behaviours.def"
#undef BEHAVIOUR
};
#endif

static Forms find_behaviour(const Instruction *instruction) {
    const Forms *rows = behaviours[instruction->opcode];
    Serves serves = serves_of(instruction);
    return rows[serves].lanes ? rows[serves] : rows[SERVES_BITS];
}

#endif
