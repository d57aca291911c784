// Instructions that move values, repack them or change their type.
#include "asm/ptx/instructions/instructions.h"

#include "isa/floats.h"

// The type in which a register holds a whole value of a PTX type.
static Type held_as(const PtxType *type) {
    return type->count == 2 ? integer_type(type->bits, false) : type->element;
}

// How many bits each part of `{a, b}` has, or 0 if the type does not split that way.
static unsigned part_bits(Lowering *lowering, const Term *vector) {
    size_t count = vector->items.count;
    if ((count == 1 || count == 2 || count == 4) && lowering->types[0]->bits / count >= 8)
        return lowering->types[0]->bits / count;
    lower_error(lowering, vector->span, ".%s does not split into %zu parts",
                lowering->types[0]->name, count);
    return 0;
}

static Operand read_packed(Lowering *lowering, const Term *vector, unsigned bits) {
    Operand parts[4], words[2];
    for (size_t i = 0; i < vector->items.count; i++)
        parts[i] = read_part(lowering, &vector->items.items[i], integer_type(bits, false));
    join_elements(lowering, parts, vector->items.count, bits, words);
    return pack_words(lowering, words, type_words(lowering->types[0]->element));
}

static void write_unpacked(Lowering *lowering, const Term *vector, unsigned bits, Operand whole) {
    Operand words[2] = {operand_part(whole, 0, 1), operand_part(whole, 1, 1)}, parts[4];
    for (size_t i = 0; i < vector->items.count; i++)
        parts[i] = element_of(lowering, words, i, bits);
    write_terms(lowering, vector->items.items, vector->items.count, integer_type(bits, false),
                parts);
}

void lower_mov(Lowering *lowering) {
    if (!expect_shape(lowering, 1, 2) || take_choice(lowering, "v2 v4") >= 0) {
        lower_refuse(lowering, NULL);
        return;
    }
    const Term *to = term_at(lowering, 0), *from = term_at(lowering, 1);
    const Term *vector = to->kind == TERM_VECTOR ? to : from->kind == TERM_VECTOR ? from : NULL;
    Type type = held_as(lowering->types[0]);
    unsigned bits = vector ? part_bits(lowering, vector) : 0;
    if (vector && bits == 0)
        return;
    Operand value = vector == from ? read_packed(lowering, from, bits)
                    : lowering->types[0]->family == PTX_PREDICATE ? read_predicate(lowering, from)
                                                                  : read_term(lowering, from, type);
    if (vector == to)
        write_unpacked(lowering, to, bits, value);
    else
        write_term(lowering, to, type, value);
}

void lower_cvta(Lowering *lowering) {
    bool makes_generic = !take_modifier(lowering, "to");
    PtxSpace space = take_space(lowering);
    if (space == PTX_GENERIC || !expect_shape(lowering, 1, 2)) {
        lower_refuse(lowering, NULL);
        return;
    }
    Type type = lowering->types[0]->element;
    Operand address = read_term(lowering, term_at(lowering, 1), type);
    if (is_name(address))
        lowering->routine->names.items[address.index].is_pointer = true;
    // Only the low word of such an address counts, and here it would look negative to a cvt.s64.
    if (space == PTX_SHARED || space == PTX_LOCAL) {
        Operand low =
            makes_generic ? operand_part(address, 0, 1) : narrow_pointer(lowering, address);
        address = FORMULA(lowering, type, "cvt.T.u32(a)", low);
    }
    write_term(lowering, term_at(lowering, 0), type, address);
}

typedef struct {
    Type to, from;
    const char *to_whole; // The formula that rounds a float to a whole number, or NULL.
    bool stays_finite, drops_negatives;
} Conversion;

static Operand machine_cvt(Lowering *lowering, Type to, Type from, Rounding rounding,
                           Operand value) {
    if (to == from)
        return value;
    return add_value(lowering, (Op){OP_CVT, to, from, rounding, .a = value}, type_words(to));
}

static uint64_t highest_of(Type type) {
    return UINT64_MAX >> (64 - type_table[type].bits + type_table[type].is_signed);
}

Operand clamp_integer(Lowering *lowering, Type to, Type from, Operand value) {
    Type type = working_type(from);
    uint64_t highest = highest_of(to), lowest = type_table[to].is_signed ? ~highest : 0;
    value = extend_narrow(lowering, from, value);
    if (type_table[from].is_signed && (lowest == 0 || highest < highest_of(from)))
        value = FORMULA(lowering, type, "max(a, b)", value, number_of(value.words, lowest));
    if (highest < highest_of(from))
        value = FORMULA(lowering, type, "min(a, b)", value, number_of(value.words, highest));
    return value;
}

// The machine makes narrow floats only from f32. Where getting there is not exact, it rounds to
// odd, so that rounding twice does no harm.
static Operand to_f32_for(Lowering *lowering, Type to, Type from, Operand value) {
    bool is_harmless = from == TYPE_F32 || type_table[from].bits <= 16 ||
                       (to == TYPE_F16 && !type_table[from].is_float);
    if (is_harmless)
        return machine_cvt(lowering, TYPE_F32, from, ROUND_NEAREST, value);
    return FORMULA(lowering, from, "odd.f32(cvt.rm.f32.T(a), cvt.rp.f32.T(a))", value);
}

static Operand to_float(Lowering *lowering, Conversion conversion, Operand value) {
    Type to = conversion.to, from = conversion.from, type = working_type(to);
    value = type != to ? to_f32_for(lowering, to, from, value)
                       : machine_cvt(lowering, to, from, lowering->rounding, value);
    if (to == TYPE_F32 && from == TYPE_F64)
        value = flush_subnormal(lowering, to, value);
    if (lowering->saturates)
        value = FORMULA(lowering, type, "saturate(a)", value);
    if (conversion.drops_negatives)
        value = FORMULA(lowering, type, "relu(a)", value);
    if (conversion.stays_finite && type_table[to].bits == 16) { // Narrower ones always saturate.
        double largest = float_decode(to, to == TYPE_F16 ? 0x7bff : 0x7f7f);
        value = FORMULA(lowering, TYPE_F32, "select(gt(abs(a), b), copysign(b, a), a)", value,
                        number(float_encode(TYPE_F32, largest, ROUND_NEAREST)));
    }
    return machine_cvt(lowering, to, type, lowering->rounding, value);
}

// The machine makes 0 of a NaN. So does PTX, unless either type has 64 bits: then it sets the top
// bit alone.
static Operand to_integer(Lowering *lowering, Conversion conversion, Operand value) {
    Type to = conversion.to;
    Operand whole = machine_cvt(lowering, to, conversion.from, ROUND_NEAREST, value);
    if (type_words(to) == 1 && type_words(conversion.from) == 1)
        return whole;
    uint64_t top_bit = type_table[to].is_signed ? ~highest_of(to) : highest_of(to) / 2 + 1;
    return FORMULA(lowering, working_type(to), "select(a, b, c)",
                   FORMULA(lowering, conversion.from, "nan(a)", value),
                   number_of(whole.words, top_bit), whole);
}

// Whether the value, once it is an f32, may be a subnormal that the result would show. No f16
// becomes one, and saturating is arithmetic, which flushes by itself.
static bool shows_subnormals(const Lowering *lowering, Conversion conversion) {
    return (conversion.from == TYPE_F32 || conversion.from == TYPE_BF16) &&
           type_table[conversion.to].is_float &&
           !(lowering->saturates && conversion.to == TYPE_F32);
}

static Operand convert(Lowering *lowering, Conversion conversion, Operand value) {
    if (type_table[conversion.from].is_float) {
        Type type = working_type(conversion.from);
        value = machine_cvt(lowering, type, conversion.from, ROUND_NEAREST, value);
        if (conversion.to_whole)
            value = FORMULA(lowering, type, conversion.to_whole, value);
        else if (shows_subnormals(lowering, conversion))
            value = flush_subnormal(lowering, type, value);
        conversion.from = type;
    }
    if (type_table[conversion.to].is_float)
        return to_float(lowering, conversion, value);
    if (type_table[conversion.from].is_float)
        return to_integer(lowering, conversion, value);
    if (lowering->saturates)
        value = clamp_integer(lowering, conversion.to, conversion.from, value);
    if (conversion.to == conversion.from)
        return extend_narrow(lowering, conversion.to, value);
    return machine_cvt(lowering, conversion.to, conversion.from, ROUND_NEAREST, value);
}

// tf32 is an f32 whose 13 lowest bits are not used.
static void convert_to_tf32(Lowering *lowering) {
    static const char *const carries[] = {"0x1000", "add(0xfff, and(shr(a, 13), 1))", "0"};
    int mode = take_choice(lowering, "rna rn rz");
    if (!expect_shape(lowering, 2, 2) || mode < 0) {
        lower_refuse(lowering, NULL);
        return;
    }
    Operand value = read_term(lowering, term_at(lowering, 1), TYPE_F32);
    Operand carry = FORMULA(lowering, TYPE_U32, carries[mode], value);
    write_term(lowering, term_at(lowering, 0), TYPE_U32,
               FORMULA(lowering, TYPE_U32, "and(select(nan.f32(a), 0x7fffffff, add(a, b)), -8192)",
                       value, carry));
}

static Conversion take_conversion(Lowering *lowering) {
    static const char *const to_whole[] = {"round(a)", "trunc(a)", "floor(a)", "ceil(a)"};
    Conversion conversion = {lowering->types[0]->element, .from = lowering->types[1]->element};
    int whole = take_choice(lowering, "rni rzi rmi rpi");
    // The machine's conversion to an integer truncates by itself.
    if (whole >= 0 && (whole != ROUND_TO_ZERO || type_table[conversion.to].is_float))
        conversion.to_whole = to_whole[whole];
    if (type_table[conversion.to].is_float) {
        take_rounding(lowering);
        conversion.stays_finite = take_modifier(lowering, "satfinite");
        conversion.drops_negatives = take_modifier(lowering, "relu");
    }
    lowering->saturates = take_modifier(lowering, "sat");
    return conversion;
}

// Into a register no wider than the result, cutting an integer short takes no instruction.
static bool only_drops_bits(Lowering *lowering) {
    const PtxType *to = lowering->types[0], *from = lowering->types[1];
    const PtxRegister *dest =
        find_register(lowering, lowering->statement->scope, term_at(lowering, 0));
    return to->family & PTX_INTEGER && from->family & PTX_INTEGER && !lowering->saturates &&
           to->bits <= from->bits && dest && dest->bits == to->bits;
}

// Two clamped integers go in at the low end, the first above the second. If they are bytes, a third
// operand fills the rest.
static void convert_and_pack(Lowering *lowering) {
    const PtxType *to = lowering->types[0];
    bool has_rest = to->bits == 8;
    if (!take_modifier(lowering, "sat") || !(to->family & PTX_INTEGER) || to->bits > 16 ||
        !expect_shape(lowering, 2 + has_rest, 3 + has_rest)) {
        lower_refuse(lowering, NULL);
        return;
    }
    Operand parts[3], word;
    for (size_t i = 0; i < 2; i++)
        parts[i] = clamp_integer(lowering, to->element, TYPE_I32,
                                 read_term(lowering, term_at(lowering, 2 - i), TYPE_I32));
    if (has_rest)
        parts[2] = read_part(lowering, term_at(lowering, 3), TYPE_U32);
    join_elements(lowering, parts, 2 + has_rest, to->bits, &word);
    write_term(lowering, term_at(lowering, 0), TYPE_U32, word);
}

void lower_cvt(Lowering *lowering) {
    if (lowering->type_count > 0 && take_modifier(lowering, "pack")) {
        convert_and_pack(lowering);
        return;
    }
    if (lowering->type_count != 2 || lowering->types[0]->count < lowering->types[1]->count) {
        lower_refuse(lowering, NULL);
        return;
    }
    const PtxType *to = lowering->types[0], *from = lowering->types[1];
    if (to == ptx_type_named("tf32")) {
        convert_to_tf32(lowering);
        return;
    }
    // A pair is made from another pair, or from two operands, of which the first is the high half.
    bool takes_two = to->count > from->count;
    if (!expect_shape(lowering, 2, takes_two ? 3 : 2))
        return;
    Conversion conversion = take_conversion(lowering);
    Operand results[2] = {0};
    for (unsigned i = 0; i < to->count; i++) {
        Operand value =
            read_term(lowering, term_at(lowering, takes_two ? 2 - i : 1), held_as(from));
        if (from->count == 2)
            value = element_of(lowering, &value, i, from->bits / 2);
        results[i] = only_drops_bits(lowering) ? operand_part(value, 0, type_words(conversion.to))
                                               : convert(lowering, conversion, value);
    }
    if (to->count == 2)
        join_elements(lowering, results, 2, to->bits / 2, results);
    write_term(lowering, term_at(lowering, 0), held_as(to), results[0]);
}
