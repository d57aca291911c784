// The table of behaviours, compiled into links.
#define WIDTH 32
#include "vm/fastpath/link.h"

#ifndef SIMD_AVX512
#include "vm/lanes/families.h"
#include "vm/lanes/float_math.h"
#include "vm/lanes/integer_math.h"
#include "vm/lanes/serves.h"
#include "vm/lanes/special.h"

// Most results go on to more arithmetic, to which one NaN is as good as another.
#define ONE_NAN(value) (value)

// One vector of source 0, 1 or 2, in a link that holds the one numbered `holding`. `scalars` has a
// bit for each of the link's rows that is a scalar.
ALWAYS_INLINE VectorU32 source_vector(const Held *held, const ChainLink *link, unsigned vector,
                                      unsigned holding, unsigned scalars, unsigned source) {
    if (source == holding)
        return held->vectors[vector];
    const unsigned other = source - (source > holding);
    const SourceRows rows = link->rows[other];
    return scalars >> other & 1 ? every(rows.first->lane[0])
                                : vector_load(beside(held, vector, rows));
}

// clang-format off
#define DEFINE_BEHAVIOUR_LINK(name, holding, scalars, Vector, expression)                          \
    DEFINE_LINK(name##_##holding##_##scalars, FOR_EACH_HELD (i) {                                  \
        UNUSED Vector a = (Vector)source_vector(&held, link, i, holding, scalars, 0),              \
                      b = (Vector)source_vector(&held, link, i, holding, scalars, 1),              \
                      c = (Vector)source_vector(&held, link, i, holding, scalars, 2);              \
        held.vectors[i] = (VectorU32)(expression);                                                 \
    })
#define NAME_LINK(name, holding, scalars, Vector, expression)                                      \
    [holding][scalars] = name##_##holding##_##scalars,

// These apply a macro to each link of a shape.
#define WITH_ONE_OTHER(DO, name, holding, ...)                                                     \
    DO(name, holding, 0, __VA_ARGS__) DO(name, holding, 1, __VA_ARGS__)
#define WITH_TWO_OTHERS(DO, name, holding, ...)                                                    \
    WITH_ONE_OTHER(DO, name, holding, __VA_ARGS__)                                                 \
    DO(name, holding, 2, __VA_ARGS__) DO(name, holding, 3, __VA_ARGS__)
#define EACH_OF_UNARY(DO, name, ...) DO(name, 0, 0, __VA_ARGS__)
#define EACH_OF_BINARY(DO, name, ...)                                                              \
    WITH_ONE_OTHER(DO, name, 0, __VA_ARGS__) WITH_ONE_OTHER(DO, name, 1, __VA_ARGS__)
#define EACH_OF_TERNARY(DO, name, ...)                                                             \
    WITH_TWO_OTHERS(DO, name, 0, __VA_ARGS__) WITH_TWO_OTHERS(DO, name, 1, __VA_ARGS__)            \
    WITH_TWO_OTHERS(DO, name, 2, __VA_ARGS__)
#define EACH_OF_COUNT_BITS EACH_OF_UNARY
#define EACH_OF_SHIFT EACH_OF_BINARY
#define EACH_OF_COMPARE EACH_OF_BINARY
#define EACH_OF_SELECT EACH_OF_TERNARY

#define BEHAVIOUR(opcode, shape, serves, expression)                                               \
    EACH_OF_##shape(DEFINE_BEHAVIOUR_LINK, link_##opcode##_##serves, VECTOR_FOR_##serves, expression)
#include "vm/lanes/behaviours.def"
#undef BEHAVIOUR

static const struct {
    LinkTable functions;
    const char *text;
} behaviours[OP_COUNT][SERVES_COUNT] = {
#define BEHAVIOUR(opcode, shape, serves, expression)                                               \
    [OP_##opcode][SERVES_##serves] = {                                                             \
        {EACH_OF_##shape(NAME_LINK, link_##opcode##_##serves, , )}, #expression},
#include "vm/lanes/behaviours.def"
#undef BEHAVIOUR
};
// clang-format on

Links CHAIN_NAME(find_links)(const Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    Serves serves = serves_of(instruction);
    serves = behaviours[opcode][serves].text ? serves : SERVES_BITS;
    const char *text = behaviours[opcode][serves].text;
    if (!text || instruction->flushes || !has_behaviour(instruction) ||
        instruction_is_wide(instruction))
        return (Links){0};
    return (Links){&behaviours[opcode][serves].functions, strstr(text, "ONE_NAN") != NULL};
}
#endif
