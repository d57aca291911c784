// C's operators on 64-bit integers, doubles and addresses.
#include "asm/core/evaluate.h"

#include "asm/core/report.h"

#include <inttypes.h>
#include <math.h>

double value_as_double(Value number) {
    if (number.kind == VALUE_FLOAT)
        return number.real;
    return number.is_unsigned ? (double)(uint64_t)number.integer : (double)number.integer;
}

Value value_as_number(Assembler *as, Value value, Location at) {
    if (value.kind == VALUE_BITS) {
        report_error(as, at, "a float that is written as its bits can only stand alone");
        return NO_VALUE;
    }
    if (value.kind != VALUE_ADDRESS)
        return value;
    const Symbol *symbol = value.symbol;
    const VariableSyntax *syntax =
        symbol->kind == SYMBOL_VARIABLE ? as->variables.items[symbol->index] : NULL;
    if (!syntax || syntax->space != SPACE_GLOBAL) {
        report_error(as, at, "'%s' is %s, whose address is not known as a number", symbol->name,
                     symbol_describe(as, symbol));
        report_hint(as, "a constant can be added to it; for more, mov it into a register");
        return NO_VALUE;
    }
    if (!as->reading)
        evaluate_placement(as, symbol->index);
    if (!syntax->has_address) {
        report_error(as, at, "the address of '%s' is not known yet", symbol->name);
        report_hint(as, "globals get their addresses once all their sizes are known");
        return NO_VALUE;
    }
    // The number is about to be built into the program, so the global may never move again.
    Variable *variable = &as->program->variables.items[symbol->index];
    variable->placed = true;
    return integer_value((int64_t)(variable->address + (uint64_t)value.integer));
}

static Value refuse_float(Assembler *as, Location at) {
    report_error(as, at, "this operator takes integers, not floats");
    return NO_VALUE;
}

Value value_unary(Assembler *as, int operation, Value operand, Location at) {
    if (operation == '+')
        return operand;
    operand = value_as_number(as, operand, at);
    if (operand.kind == VALUE_ERROR)
        return NO_VALUE;
    if (operation == '!')
        return integer_value(value_as_double(operand) == 0);
    if (operand.kind == VALUE_FLOAT)
        return operation == '-' ? float_value(-operand.real) : refuse_float(as, at);
    return integer_value(operation == '-' ? (int64_t) - (uint64_t)operand.integer
                                          : ~operand.integer);
}

// Hosts differ in the sign of the NaN that arithmetic makes, so it is dropped.
static Value float_result(double real) {
    return float_value(isnan(real) ? fabs(real) : real);
}

static Value float_binary(Assembler *as, int operation, double a, double b, Location at) {
    switch (operation) {
    case '+': return float_result(a + b);
    case '-': return float_result(a - b);
    case '*': return float_result(a * b);
    case '/': return float_result(a / b);
    case '<': return integer_value(a < b);
    case '>': return integer_value(a > b);
    case LESS_EQUAL: return integer_value(a <= b);
    case GREATER_EQUAL: return integer_value(a >= b);
    case EQUAL: return integer_value(a == b);
    case NOT_EQUAL: return integer_value(a != b);
    default: return refuse_float(as, at);
    }
}

static Value shift(Assembler *as, int operation, Value value, int64_t count, Location at) {
    if (count < 0 || count > 63) {
        report_error(as, at, "a shift count must be from 0 to 63, not %" PRId64, count);
        return NO_VALUE;
    }
    if (operation == SHIFT_LEFT)
        value.integer = (int64_t)((uint64_t)value.integer << count);
    else if (value.is_unsigned)
        value.integer = (int64_t)((uint64_t)value.integer >> count);
    else
        value.integer >>= count;
    return value;
}

static uint64_t divide(int operation, uint64_t a, uint64_t b, bool is_unsigned) {
    if (is_unsigned)
        return operation == '/' ? a / b : a % b;
    if ((int64_t)b == -1) // The host would trap on the lowest value.
        return operation == '/' ? -a : 0;
    return (uint64_t)(operation == '/' ? (int64_t)a / (int64_t)b : (int64_t)a % (int64_t)b);
}

static Value integer_binary(Assembler *as, int operation, Value left, Value right, Location at) {
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    uint64_t a = (uint64_t)left.integer, b = (uint64_t)right.integer, result;
    bool less = is_unsigned ? a < b : left.integer < right.integer;
    switch (operation) {
    case '<': return integer_value(less);
    case '>': return integer_value(!less && a != b);
    case LESS_EQUAL: return integer_value(less || a == b);
    case GREATER_EQUAL: return integer_value(!less);
    case EQUAL: return integer_value(a == b);
    case NOT_EQUAL: return integer_value(a != b);
    case SHIFT_LEFT:
    case SHIFT_RIGHT: return shift(as, operation, left, right.integer, at);
    case '+': result = a + b; break;
    case '-': result = a - b; break;
    case '*': result = a * b; break;
    case '&': result = a & b; break;
    case '|': result = a | b; break;
    case '^': result = a ^ b; break;
    default:
        if (b == 0) {
            report_error(as, at, "division by zero");
            return NO_VALUE;
        }
        result = divide(operation, a, b, is_unsigned);
    }
    return (Value){.kind = VALUE_INTEGER, .is_unsigned = is_unsigned, .integer = (int64_t)result};
}

static Value moved(Value address, uint64_t distance) {
    address.integer = (int64_t)((uint64_t)address.integer + distance);
    return address;
}

Value value_binary(Assembler *as, int operation, Value left, Value right, Location at) {
    if (left.kind == VALUE_ERROR || right.kind == VALUE_ERROR)
        return NO_VALUE;
    // These results do not depend on the symbol's final address.
    if (operation == '+' && left.kind == VALUE_INTEGER && right.kind == VALUE_ADDRESS)
        return moved(right, (uint64_t)left.integer);
    if (operation == '+' && left.kind == VALUE_ADDRESS && right.kind == VALUE_INTEGER)
        return moved(left, (uint64_t)right.integer);
    if (operation == '-' && left.kind == VALUE_ADDRESS && right.kind == VALUE_INTEGER)
        return moved(left, -(uint64_t)right.integer);
    if (operation == '-' && left.kind == VALUE_ADDRESS && left.symbol == right.symbol)
        return integer_value(moved(left, -(uint64_t)right.integer).integer);

    left = value_as_number(as, left, at);
    if (left.kind != VALUE_ERROR)
        right = value_as_number(as, right, at);
    if (left.kind == VALUE_ERROR || right.kind == VALUE_ERROR)
        return NO_VALUE;
    if (left.kind == VALUE_FLOAT || right.kind == VALUE_FLOAT)
        return float_binary(as, operation, value_as_double(left), value_as_double(right), at);
    return integer_binary(as, operation, left, right, at);
}
