// The table of behaviours, compiled into links.
#define WIDTH 32
#include "vm/fastpath/team/link.h"

#ifndef SIMD_AVX512
#include "vm/lanes/families.h"
#include "vm/lanes/float_math.h"
#include "vm/lanes/integer_math.h"
#include "vm/lanes/serves.h"
#include "vm/lanes/special.h"

// Most results go on to more arithmetic, to which one NaN is as good as another.
#define ONE_NAN(value) (value)

// One vector of source 0, 1 or 2, in a link that holds the one numbered `holding`, and whose
// operands have those forms.
ALWAYS_INLINE VectorU32 source_vector(const Held *held, const ChainLink *link, unsigned vector,
                                      unsigned holding, OperandForm first, OperandForm second,
                                      unsigned source) {
    const unsigned other = source - (source > holding);
    return source == holding
               ? held->vectors[vector]
               : operand_vector(held, vector, link->operands[other], other == 0 ? first : second);
}

// Loaded values mostly go into sums and products. The other rows' links for them are never
// compiled, nor are those of products on hosts where each would be much code.
#define TAKES_ANY_FORM(opcode)                                                                     \
    ((opcode) == OP_ADD ||                                                                         \
     (VECTOR_LANES == 8 && ((opcode) == OP_SUB || (opcode) == OP_MUL || (opcode) == OP_MAD)))

// clang-format off
#define DEFINE_BEHAVIOUR_LINK(holding, x, y, name, opcode, Vector, expression)                     \
    DEFINE_LINK(name##_##holding##x##y, FOR_EACH_HELD (i) {                                        \
        UNUSED Vector a = (Vector)source_vector(&held, link, i, holding, x, y, 0),                 \
                      b = (Vector)source_vector(&held, link, i, holding, x, y, 1),                 \
                      c = (Vector)source_vector(&held, link, i, holding, x, y, 2);                 \
        held.vectors[i] = (VectorU32)(expression);                                                 \
    })
#define NAME_LINK(holding, x, y, name, opcode, Vector, expression)                                 \
    [holding][x][y] =                                                                              \
        TAKES_ANY_FORM(opcode) || ((x) | (y)) < FORM_RUNS ? name##_##holding##x##y : NULL,

// These apply a macro to each link of a shape: to what it holds, and the forms of its operands.
#define WITH_ONE_OTHER(DO, holding, y, ...)                                                        \
    DO(holding, 0, y, __VA_ARGS__) DO(holding, 1, y, __VA_ARGS__)                                  \
    DO(holding, 2, y, __VA_ARGS__) DO(holding, 3, y, __VA_ARGS__)
#define WITH_TWO_OTHERS(DO, holding, ...)                                                          \
    WITH_ONE_OTHER(DO, holding, 0, __VA_ARGS__) WITH_ONE_OTHER(DO, holding, 1, __VA_ARGS__)        \
    WITH_ONE_OTHER(DO, holding, 2, __VA_ARGS__) WITH_ONE_OTHER(DO, holding, 3, __VA_ARGS__)
#define EACH_OF_UNARY(DO, ...) DO(0, 0, 0, __VA_ARGS__)
#define EACH_OF_BINARY(DO, ...)                                                                    \
    WITH_ONE_OTHER(DO, 0, 0, __VA_ARGS__) WITH_ONE_OTHER(DO, 1, 0, __VA_ARGS__)
#define EACH_OF_TERNARY(DO, ...)                                                                   \
    WITH_TWO_OTHERS(DO, 0, __VA_ARGS__) WITH_TWO_OTHERS(DO, 1, __VA_ARGS__)                        \
    WITH_TWO_OTHERS(DO, 2, __VA_ARGS__)
#define EACH_OF_COUNT_BITS EACH_OF_UNARY
#define EACH_OF_SHIFT EACH_OF_BINARY
#define EACH_OF_COMPARE EACH_OF_BINARY
#define EACH_OF_SELECT EACH_OF_TERNARY

#define BEHAVIOUR(opcode, shape, serves, expression)                                               \
    EACH_OF_##shape(DEFINE_BEHAVIOUR_LINK, link_##opcode##_##serves, OP_##opcode,                  \
                    VECTOR_FOR_##serves, expression)                                               \
    static const LinkTable links_##opcode##_##serves = {                                           \
        EACH_OF_##shape(NAME_LINK, link_##opcode##_##serves, OP_##opcode, , )};
#include "vm/lanes/behaviours.def"
#undef BEHAVIOUR

static const struct {
    const LinkTable *functions;
    const char *text;
} behaviours[OP_COUNT][SERVES_COUNT] = {
#define BEHAVIOUR(opcode, shape, serves, expression)                                               \
    [OP_##opcode][SERVES_##serves] = {&links_##opcode##_##serves, #expression},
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
    return (Links){behaviours[opcode][serves].functions, TAKES_ANY_FORM(opcode),
                   strstr(text, "ONE_NAN") != NULL};
}
#endif
