// How values are laid out: literals, addresses, narrow elements in words, and locals in the frame.
#include "asm/ptx/lower/lower.h"

#include "isa/floats.h"

uint64_t literal_bits(const Term *literal, Type type) {
    bool is_integer = literal->kind == TERM_INTEGER;
    Type written = literal->kind == TERM_F32 ? TYPE_F32 : TYPE_F64;
    if (is_integer && (type != TYPE_F32 && type != TYPE_F64))
        return literal->bits;
    if (!type_table[type].is_float)
        type = type_words(type) == 2 ? TYPE_F64 : TYPE_F32;
    if (!is_integer && type == written)
        return literal->bits;
    double value =
        is_integer ? (double)(int64_t)literal->bits : float_decode(written, literal->bits);
    return float_encode(type, value, ROUND_NEAREST);
}

Operand move_address(Lowering *lowering, Operand address, Operand offset) {
    Type type = address.words == 2 ? TYPE_I64 : TYPE_I32;
    return FORMULA(lowering, type, "add(a, cvt.T.i32(b))", address, offset);
}

Operand offset_address(Lowering *lowering, Operand address, uint64_t offset) {
    return move_address(lowering, address, number(offset));
}

void join_elements(Lowering *lowering, const Operand *elements, unsigned count, unsigned bits,
                   Operand *words) {
    for (unsigned i = 0; i < count; i++) {
        Operand *word = &words[i * bits / 32];
        unsigned shift = i * bits % 32;
        if (bits == 64)
            word[1] = operand_part(elements[i], 1, 1);
        if (shift == 0)
            *word = operand_part(elements[i], 0, 1);
        else
            *word = FORMULA(lowering, TYPE_U32, "or(and(a, ones(c)), shl(b, c))", *word,
                            elements[i], number(shift));
    }
}

Operand element_of(Lowering *lowering, const Operand *words, unsigned index, unsigned bits) {
    const Operand *word = &words[index * bits / 32];
    if (bits == 64)
        return pack_words(lowering, word, 2);
    return FORMULA(lowering, TYPE_U32, "shr(a, b)", *word, number(index * bits % 32));
}

Operand extend_narrow(Lowering *lowering, Type type, Operand value) {
    if (type_table[type].bits >= 32 || type_table[type].is_float)
        return value;
    if (type_table[type].is_signed)
        return add_value(lowering, (Op){OP_CVT, TYPE_I32, type, .a = value}, 1);
    return FORMULA(lowering, TYPE_U32, "and(a, ones(b))", value, number(type_table[type].bits));
}

Operand new_local(Lowering *lowering, const char *name, uint64_t bytes) {
    Routine *routine = lowering->routine;
    VEC_PUSH(lowering->pool, &routine->locals, (RoutineLocal){name, .bytes = bytes});
    return (Operand){OPERAND_LOCAL, 1, .index = routine->locals.count - 1};
}

Operand align_local(Lowering *lowering, Operand local, const PtxDeclaration *declared) {
    uint64_t slack = declared->alignment > FRAME_ALIGNMENT ? declared->alignment - 1 : 0;
    lowering->routine->locals.items[local.index].bytes += slack;
    lowering->routine->locals.items[local.index].is_padded = slack > 0;
    return FORMULA(lowering, TYPE_U32, "and(add(a, b), not(b))", local, number(slack));
}
