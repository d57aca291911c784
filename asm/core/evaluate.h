// Constant expressions: their values, and those values in the types of the machine.
#ifndef ASM_CORE_EVALUATE_H
#define ASM_CORE_EVALUATE_H

#include "asm/core/symbols.h"

static inline Value integer_value(int64_t integer) {
    return (Value){.kind = VALUE_INTEGER, .integer = integer};
}

static inline Value float_value(double real) {
    return (Value){.kind = VALUE_FLOAT, .real = real};
}

#define NO_VALUE ((Value){.kind = VALUE_ERROR})

// Everything here reports what is wrong, and then gives VALUE_ERROR or false.

Value evaluate(Assembler *as, const Expr *expr);
Value evaluate_definition(Assembler *as, const Symbol *constant, Definition *definition);
// Whether every symbol in it is a constant whose value is known already.
bool expr_is_settled(Assembler *as, const Expr *expr);
// An integer from `lowest` to `highest`. `what` names it in a message: "a block's size".
bool evaluate_integer(Assembler *as, const Expr *expr, const char *what, int64_t lowest,
                      int64_t highest, int64_t *result);

// Gives a global the address that its `at` says, unless that has been tried already.
void evaluate_placement(Assembler *as, uint32_t index);

Value value_unary(Assembler *as, int operation, Value operand, Location at);
Value value_binary(Assembler *as, int operation, Value left, Value right, Location at);
// Turns an address into a number, which fixes its global in place. Numbers stay as they are.
Value value_as_number(Assembler *as, Value value, Location at);
double value_as_double(Value number);

// Whether an integer fits in so many bits, as a signed or an unsigned number.
bool value_fits(Value integer, unsigned bits);
// Makes a constant or a symbol of the type. A narrow integer is extended to 32 bits.
bool value_to_operand(Assembler *as, Value value, Type type, Location at, Operand *operand);

#endif
