// Turns the value of a constant expression into the bits of one of the machine's types.
#include "asm/core/evaluate.h"

#include "asm/core/report.h"
#include "isa/floats.h"

#include <inttypes.h>
#include <math.h>

bool value_fits(Value integer, unsigned bits) {
    if (bits == 64)
        return true;
    if (integer.integer < 0)
        return !integer.is_unsigned && integer.integer >= -(INT64_C(1) << (bits - 1));
    return integer.integer < INT64_C(1) << bits;
}

static bool address_operand(Assembler *as, Value value, Type type, Location at, Operand *operand) {
    const Symbol *symbol = value.symbol;
    if (type_table[type].is_float || type_table[type].bits < 32) {
        report_error(as, at, "'%s' stands for an address, which is not %s %s", symbol->name,
                     type_table[type].name[0] == 'u' || type == TYPE_BF16 ? "a" : "an",
                     type_table[type].name);
        report_hint(as, "for what is stored there, use load");
        return false;
    }
    if (symbol->kind == SYMBOL_FUNCTION)
        as->functions.items[symbol->index]->address_taken = true;
    operand->kind = symbol->kind == SYMBOL_VARIABLE   ? OPERAND_VARIABLE
                    : symbol->kind == SYMBOL_FUNCTION ? OPERAND_FUNCTION
                                                      : OPERAND_LOCAL;
    operand->index = symbol->index;
    operand->bits = (uint64_t)(int32_t)value.integer; // Addresses wrap at 32 bits.
    return true;
}

static uint64_t float_bits(Assembler *as, Value number, Type type, Location at) {
    double real = value_as_double(number);
    // Going through a double would round a large integer twice.
    if (type == TYPE_F32 && number.kind == VALUE_INTEGER)
        real = number.is_unsigned ? (float)(uint64_t)number.integer : (float)number.integer;
    uint64_t bits = float_encode(type, real, ROUND_NEAREST);
    if (isnan(real) && signbit(real))
        bits |= UINT64_C(1) << (type_table[type].bits - 1);
    if (isfinite(real) && isinf(float_decode(type, bits)))
        report_warning(as, at, "this is too large for %s, and becomes infinity",
                       type_table[type].name);
    return bits;
}

static bool integer_bits(Assembler *as, Value value, Type type, Location at, uint64_t *bits) {
    unsigned width = type_table[type].bits;
    if (value.kind != VALUE_INTEGER) {
        report_error(as, at, "expected an integer, found a float");
        return false;
    }
    if (!value_fits(value, width)) {
        if (value.is_unsigned)
            report_error(as, at, "%" PRIu64 " does not fit in %u bits", (uint64_t)value.integer,
                         width);
        else
            report_error(as, at, "%" PRId64 " does not fit in %u bits", value.integer, width);
        report_hint(
            as, "they hold -%" PRIu64 " to %" PRIu64 "; '& 0x%" PRIx64 "' keeps the low ones",
            UINT64_C(1) << (width - 1), (UINT64_C(1) << width) - 1, (UINT64_C(1) << width) - 1);
        return false;
    }
    uint64_t high = (uint64_t)value.integer << (64 - width);
    *bits = type_table[type].is_signed ? (uint64_t)((int64_t)high >> (64 - width))
                                       : high >> (64 - width);
    if (width < 64)
        *bits &= UINT32_MAX;
    return true;
}

bool value_to_operand(Assembler *as, Value value, Type type, Location at, Operand *operand) {
    *operand = (Operand){.kind = OPERAND_CONSTANT, .words = type_words(type)};
    if (value.kind == VALUE_ERROR)
        return false;
    // An operand keeps only 32 bits of what is added to a symbol, so a wider sum is made now.
    if (value.kind == VALUE_ADDRESS && type_table[type].bits == 64 && !type_table[type].is_float &&
        value.integer != (int32_t)value.integer)
        return value_to_operand(as, value_as_number(as, value, at), type, at, operand);
    if (value.kind == VALUE_ADDRESS)
        return address_operand(as, value, type, at, operand);
    if (!type_table[type].is_float)
        return integer_bits(as, value, type, at, &operand->bits);
    operand->bits =
        value.kind == VALUE_BITS ? (uint64_t)value.integer : float_bits(as, value, type, at);
    if (type_table[type].bits < 64 && operand->bits >> type_table[type].bits) {
        report_error(as, at, "%s has only %u bits", type_table[type].name, type_table[type].bits);
        return false;
    }
    return true;
}
