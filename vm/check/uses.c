#include "vm/check/uses.h"

// With fewer than two, an access that leaves a shared array faults.
static bool has_several_shared(const Program *program) {
    size_t count = 0;
    VEC_FOR_EACH (variable, &program->variables)
        count += variable->space == SPACE_SHARED;
    return count > 1;
}

static AccessKind access_kind_of(const Op *op) {
    Opcode opcode = op->instruction->opcode;
    if (op->kind == KIND_LOAD)
        return opcode == OP_LOAD_RELAXED ? ACCESS_RELAXED_LOAD : ACCESS_LOAD;
    return op->kind == KIND_STORE && opcode != OP_STORE_RELAXED ? ACCESS_STORE : ACCESS_ATOMIC;
}

static bool may_spin(const Op *load) {
    enum { LONGEST_LOOP = 64 };
    for (const Op *op = load; op < load + LONGEST_LOOP && !op_is_end(op); op++) {
        if (op->instruction->opcode == OP_STORE_RELAXED)
            return false;
        if (op->kind == KIND_BRANCH && op->target <= op)
            return true;
    }
    return false;
}

static Uses uses_of(const Program *program, const Op *op, bool follows_shared) {
    bool used_names = program->functions.items[op->function].used_names;
    const Instruction *instruction = op->instruction;
    const Operand *dest = &instruction->operands[SLOT_DEST];
    Uses uses = {.crosses = instruction_has(instruction, FLAG_CROSSES)};
    uses.access_kind = (uint8_t)access_kind_of(op);
    uses.may_spin = instruction->opcode == OP_LOAD_RELAXED && may_spin(op);
    uses.is_simple = op->kind == KIND_BRANCH || (op->compute && !uses.crosses);
    if (dest->kind == OPERAND_REGISTER) {
        uses.written = (uint8_t)register_row(dest->index);
        uses.written_count = dest->words;
        uses.makes_frame =
            used_names && dest->index == REGISTER_SP && instruction->opcode == OP_SUB;
        uses.is_simple &= !uses.makes_frame;
    }
    for (Slot slot = 0; slot < SLOT_COUNT; slot++) {
        const Operand *operand = &instruction->operands[slot];
        uses.names_array |= follows_shared && operand->kind == OPERAND_VARIABLE &&
                            program->variables.items[operand->index].space == SPACE_SHARED;
        for (unsigned word = 0; operand->kind == OPERAND_REGISTER && word < operand->words;
             word++) {
            unsigned row = register_row(operand->index + word);
            uses.rows |= row_bit(row);
            if (slot != SLOT_DEST)
                uses.read[uses.read_count++] = (uint8_t)row;
        }
    }
    uses.divides_quietly =
        instruction->opcode == OP_DIV_QUIET || instruction->opcode == OP_REM_QUIET;
    uses.is_simple &= !uses.names_array && !uses.divides_quietly;
    return uses;
}

const Uses *uses_list(Pool *pool, const Code *code) {
    const Program *program = code->program;
    Uses *all = NEW_ARRAY(pool, Uses, program->code.count);
    bool follows_shared = has_several_shared(program);
    for (uint32_t i = 0; i < program->functions.count; i++) {
        const Function *function = &program->functions.items[i];
        for (uint32_t at = function->first; at < function->end; at++)
            all[at] = uses_of(program, code_op(code, i, at), follows_shared);
    }
    for (uint32_t i = 0; i < program->local_uses.count; i++) {
        Uses *uses = &all[program->local_uses.items[i].at];
        uses->is_simple = false;
        uses->names_array = true;
        uses->local_use = 1 + i;
    }
    VEC_FOR_EACH (at, &program->bare_returns)
        all[*at].lacks_result = true;
    for (uint32_t i = (uint32_t)program->unset_names.count; i-- > 0;) {
        Uses *uses = &all[program->unset_names.items[i].at];
        uses->is_simple = false;
        uses->has_unset_names = true;
        uses->first_unset_name = i;
    }
    return all;
}
