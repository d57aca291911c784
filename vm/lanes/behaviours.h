// Turns each row of behaviours.def into a LaneFunction for lanes of one WIDTH.
#ifndef VM_LANES_BEHAVIOURS_H
#define VM_LANES_BEHAVIOURS_H

#include "vm/lanes/families.h"
#include "vm/lanes/float_math.h"
#include "vm/lanes/integer_math.h"
#include "vm/lanes/special.h"

typedef enum { SERVES_BITS, SERVES_SIGNED, SERVES_FLOAT, SERVES_COUNT } Serves;

#define VECTOR_FOR_BITS Unsigned
#define VECTOR_FOR_SIGNED Unsigned
#define VECTOR_FOR_FLOAT Float

#define ROWS_OF_UNARY ((OperandRows){2, 2, 1, 1})
#define ROWS_OF_BINARY ((OperandRows){2, 2, 2, 1})
#define ROWS_OF_TERNARY ((OperandRows){2, 2, 2, 2})
#define ROWS_OF_SELECT ((OperandRows){2, 1, 2, 2})
#define ROWS_OF_WIDE ((OperandRows){2, 1, 1, 1})
#define ROWS_OF_SHIFT ((OperandRows){2, 2, 1, 1})
#define ROWS_OF_COUNT_BITS ((OperandRows){1, 2, 1, 1})
#define ROWS_OF_COMPARE ((OperandRows){1, 2, 2, 1})

#define BEHAVIOUR(opcode, shape, serves, expression)                                               \
    DEFINE_LANE_FUNCTION(lanes_##opcode##_##serves, VECTOR_FOR_##serves, ROWS_OF_##shape,          \
                         expression)
#include "vm/lanes/behaviours.def"
#undef BEHAVIOUR

static LaneFunction *const behaviours[OP_COUNT][SERVES_COUNT] = {
#define BEHAVIOUR(opcode, shape, serves, expression)                                               \
    [OP_##opcode][SERVES_##serves] = lanes_##opcode##_##serves,
#include "vm/lanes/behaviours.def"
#undef BEHAVIOUR
};

#if WIDTH == 32
// Each row for floats has a twin for .ftz. A comparison's result is no float, and is left alone.
#define FLUSHED_UNARY flush
#define FLUSHED_BINARY flush
#define FLUSHED_TERNARY flush
#define FLUSHED_COMPARE
#define IF_BITS(...)
#define IF_SIGNED(...)
#define IF_FLOAT(...) __VA_ARGS__

#define BEHAVIOUR(opcode, shape, serves, expression)                                               \
    IF_##serves(DEFINE_LANE_FUNCTION(                                                              \
        lanes_##opcode##_FTZ, Float, ROWS_OF_##shape,                                              \
        (a = flush(a), b = flush(b), c = flush(c), FLUSHED_##shape(expression))))
#include "vm/lanes/behaviours.def"
#undef BEHAVIOUR

static LaneFunction *const flushing_behaviours[OP_COUNT] = {
#define BEHAVIOUR(opcode, shape, serves, expression)                                               \
    IF_##serves([OP_##opcode] = lanes_##opcode##_FTZ, )
#include "vm/lanes/behaviours.def"
#undef BEHAVIOUR
};
#endif

static LaneFunction *find_behaviour(const Instruction *instruction) {
    const TypeInfo *type = &type_table[instruction->type];
    LaneFunction *const *rows = behaviours[instruction->opcode];
    Serves serves = type->is_float ? SERVES_FLOAT : type->is_signed ? SERVES_SIGNED : SERVES_BITS;
    return rows[serves] ? rows[serves] : rows[SERVES_BITS];
}

#endif
