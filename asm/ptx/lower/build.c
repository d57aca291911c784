// Adds ops to the routine being lowered.
#include "asm/ptx/lower/lower.h"

Op *add_op(Lowering *lowering, Op op) {
    op.position = lowering->position;
    VEC_PUSH(lowering->pool, &lowering->routine->code, op);
    return VEC_LAST(&lowering->routine->code);
}

Operand add_value(Lowering *lowering, Op op, unsigned words) {
    bool was_copy = op.opcode == OP_MOV;
    op.dest = routine_new_name(lowering->routine, words);
    op_fold(&op);
    if (op.opcode == OP_MOV && (!was_copy || is_number(op.a)))
        return op.a;
    return add_op(lowering, op)->dest;
}

void add_copy(Lowering *lowering, Operand dest, Operand value) {
    Op copy = {.dest = dest};
    op_become_copy(&copy, value);
    add_op(lowering, copy);
}

void add_label(Lowering *lowering, Operand label) {
    add_op(lowering, (Op){OP_LABEL, .a = label});
}

void add_branch(Lowering *lowering, Operand guard, bool negated, Operand label) {
    Op *branch = add_op(lowering, (Op){OP_BRANCH, .guard_negated = negated});
    branch->guard = guard;
    branch->a = label;
}

Operand add_load(Lowering *lowering, PtxSpace space, Type type, Operand address) {
    return add_value(lowering, (Op){OP_LOAD, type, .space = space, .base = address},
                     type_words(type));
}

void add_store(Lowering *lowering, PtxSpace space, Type type, Operand address, Operand value) {
    add_op(lowering, (Op){OP_STORE, type, .space = space, .a = value, .base = address});
}

Operand add_to_counter(Lowering *lowering, Operand counter, Operand amount, Operand guard) {
    Op add = {OP_ATOM_ADD, .is_ordered = true, .guard = guard, .a = amount, .base = counter};
    return add_value(lowering, add, 1);
}

void add_trap_if(Lowering *lowering, Operand condition, const char *message) {
    add_op(lowering, (Op){OP_TRAP, .guard = condition, .text = message});
}

Operand in_register(Lowering *lowering, Operand value) {
    if (is_name(value))
        return value;
    Operand name = routine_new_name(lowering->routine, value.words);
    add_copy(lowering, name, value);
    return name;
}

Operand pack_words(Lowering *lowering, const Operand *words, unsigned count) {
    if (count == 1)
        return words[0];
    Operand *list = pool_copy(lowering->pool, words, count * sizeof *words);
    return add_value(lowering, (Op){OP_PACK, .list = list, .list_count = count}, count);
}

Type integer_type(unsigned bits, bool is_signed) {
    Type type = bits == 8 ? TYPE_I8 : bits == 16 ? TYPE_I16 : bits == 32 ? TYPE_I32 : TYPE_I64;
    return type + !is_signed; // Each unsigned type follows its signed twin.
}

Type working_type(Type type) {
    if (type_table[type].bits >= 32)
        return type;
    return type_table[type].is_float ? TYPE_F32 : type_table[type].is_signed ? TYPE_I32 : TYPE_U32;
}
