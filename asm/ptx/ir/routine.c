// Small operations on routines and their ops.
#include "asm/ptx/ir/routine.h"

Operand operand_part(Operand operand, unsigned first, unsigned words) {
    if (operand.words == words)
        return operand;
    if (is_number(operand))
        return number(first == 0 ? operand.bits : operand.bits >> 32);
    if (is_symbol(operand) && first > 0)
        return number(0);
    operand.bits += first;
    operand.words = words;
    return operand;
}

Operand routine_new_name(Routine *routine, unsigned words) {
    VEC_PUSH(routine->pool, &routine->names, (RoutineName){.words = words});
    return (Operand){OPERAND_NAME, words, .index = routine->names.count - 1};
}

Operand routine_new_label(Routine *routine) {
    VEC_PUSH(routine->pool, &routine->labels, NULL);
    return (Operand){OPERAND_LABEL, .index = routine->labels.count - 1};
}

void routine_compact(Routine *routine) {
    size_t kept = 0;
    VEC_FOR_EACH (op, &routine->code)
        if (op->opcode != OP_NOP)
            routine->code.items[kept++] = *op;
    routine->code.count = kept;
}

Instruction op_suffixes(const Op *op) {
    return (Instruction){op->opcode,
                         op->type,
                         op->from,
                         op->rounding,
                         .flushes = op->flushes,
                         .is_apart = op->is_apart,
                         .vector_shift = op->vector_shift,
                         .a64 = op->a64};
}

Type op_slot_type(const Op *op, Slot slot) {
    Instruction instruction = op_suffixes(op);
    const Field *field = op->opcode < OP_COUNT ? instruction_field(&instruction, slot) : NULL;
    return field ? field_type(&instruction, field) : TYPE_U32;
}

unsigned op_slot_words(const Op *op, Slot slot) {
    Instruction instruction = op_suffixes(op);
    const Field *field = op->opcode < OP_COUNT ? instruction_field(&instruction, slot) : NULL;
    return field ? field_words(&instruction, field) : 0;
}

bool op_is_pure(const Op *op) {
    bool reads_clock = op->a.kind == OPERAND_SPECIAL && op->a.index == SPECIAL_CLOCK;
    return is_name(op->dest) && op->opcode != OP_PARAMETER && !reads_clock &&
           !op_has(op, FLAG_READS | FLAG_CROSSES | FLAG_PAUSES);
}

void op_become_copy(Op *op, Operand value) {
    Type type = op_slot_type(op, SLOT_DEST);
    if (type_bytes(type) != 4 * value.words || is_symbol(value))
        type = value.words == 2 ? TYPE_U64 : TYPE_U32;
    Op copy = {OP_MOV, type, .guard_negated = op->guard_negated, .position = op->position};
    copy.serial = op->serial;
    copy.dest = op->dest;
    copy.guard = op->guard;
    copy.a = value;
    *op = copy;
}
