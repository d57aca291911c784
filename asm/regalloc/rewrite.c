// Writes the function out with registers in place of names, and loads and stores around spills.
#include "asm/regalloc/emit.h"
#include "asm/regalloc/spill.h"

// A mov to or from the frame is the load or store itself. False if this is not such a mov.
static bool emit_frame_move(Emitter *emitter, const Instruction *instruction, Storage to,
                            Storage from) {
    if (instruction->opcode != OP_MOV || to.in_frame == from.in_frame)
        return false;
    if (to.in_frame && !is_in_registers(from) && from.operand.words > 1)
        return false; // It may have to go a word at a time, which a constant cannot.
    if (from.in_frame && from.operand.words > 1 && instruction_is_guarded(instruction))
        return false; // The first of two loads might overwrite the guard.
    emit_copy(emitter, to, from);
    return true;
}

// Replaces a source with its registers, loading them first if it was spilled.
static void fetch(Emitter *emitter, Operand *operand, uint32_t scratch, RegisterSet *loaded) {
    Storage home = locate(emitter->allocator, operand);
    if (!home.in_frame) {
        *operand = home.operand;
        return;
    }
    *operand = numbered_operand(scratch, operand->words);
    if (!registers_have_any(loaded, scratch, 1))
        emit_copy(emitter, in_registers(scratch, operand->words), home);
    registers_add(loaded, registers_from(scratch, 1));
}

static void emit_plain(Emitter *emitter, Instruction instruction) {
    Operand *operands = instruction.operands;
    Storage dest = locate(emitter->allocator, &operands[SLOT_DEST]);
    Storage source = locate(emitter->allocator, &operands[SLOT_A]);
    if (instruction.opcode == OP_MOV && same_storage(dest, source))
        return;
    Scratch scratch = plan_scratch(emitter->allocator, &instruction);
    RegisterSet loaded = {0};
    fetch(emitter, &operands[SLOT_GUARD], scratch.first[SLOT_GUARD], &loaded);
    emitter->guard = operands[SLOT_GUARD];
    emitter->guard_negated = instruction.guard_negated;
    if (emit_frame_move(emitter, &instruction, dest, source))
        return;
    for (size_t i = SLOT_A; i < instruction_operand_count(&instruction); i++) {
        Operand *operand = operand_to_change(&instruction, i);
        if (operand->kind == OPERAND_NAME)
            fetch(emitter, operand, scratch.first[i], &loaded);
    }
    Storage result =
        dest.in_frame ? in_registers(scratch.first[SLOT_DEST], dest.operand.words) : dest;
    operands[SLOT_DEST] = result.operand;
    if (instruction.opcode != OP_MOV ||
        !same_storage(result, (Storage){.operand = operands[SLOT_A]}))
        emit(emitter, instruction);
    if (dest.in_frame)
        emit_copy(emitter, dest, result);
}

static void emit_statement(Allocator *allocator, uint32_t index) {
    const Statement *statement = &allocator->statements.items[index];
    Emitter emitter = {.allocator = allocator, .written_as = statement->written_as};
    emit_epilogue_before_branch(&emitter, index);
    switch (statement->instruction.opcode) {
    case OP_CALL: emit_call(&emitter, &statement->instruction); break;
    case OP_RET: emit_ret(&emitter, index); break;
    default: emit_plain(&emitter, statement->instruction);
    }
}

static void move_labels(Allocator *allocator, const uint32_t *code_starts) {
    for (uint32_t jump = 0; jump < allocator->statements.count; jump++) {
        if (!instruction_has(&allocator->statements.items[jump].instruction, FLAG_LEAVES))
            continue;
        Instruction *instruction = &allocator->result.code.items[code_starts[jump + 1] - 1];
        for (size_t i = 0; i < instruction_operand_count(instruction); i++) {
            Operand *label = operand_to_change(instruction, i);
            if (label->kind == OPERAND_LABEL)
                label->index = landing_of(allocator, jump, label->index, code_starts);
        }
    }
}

void rewrite(Allocator *allocator) {
    Allocation *result = &allocator->result;
    uint32_t *code_starts = NEW_ARRAY(allocator->pool, uint32_t, allocator->statements.count + 1);
    allocator->landings.pool = allocator->pool;
    emit_prologue(&(Emitter){.allocator = allocator});
    code_starts[0] = result->code.count;
    for (size_t i = 0; i < allocator->statements.count; i++) {
        emit_statement(allocator, (uint32_t)i);
        if (result->is_too_long)
            return;
        code_starts[i + 1] = result->code.count;
    }
    for (size_t i = 0; i <= allocator->function->code.count; i++)
        result->starts[i] = code_starts[allocator->first_statement[i]];
    move_labels(allocator, code_starts);
    list_homes(allocator, code_starts);
    list_unset_names(allocator, code_starts);
}
