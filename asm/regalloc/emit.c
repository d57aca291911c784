#include "asm/regalloc/emit.h"

Storage in_registers(uint32_t first, unsigned words) {
    return (Storage){.operand = numbered_operand(first, words)};
}

Storage in_frame(uint32_t offset, unsigned words) {
    return (Storage){.in_frame = true, .offset = offset, .operand.words = words};
}

Storage storage_part(Storage whole, unsigned first_word, unsigned words) {
    return whole.in_frame ? in_frame(whole.offset + first_word * WORD_BYTES, words)
                          : in_registers(whole.operand.index + first_word, words);
}

Storage locate(const Allocator *allocator, const Operand *operand) {
    if (operand->kind != OPERAND_NAME)
        return (Storage){.operand = *operand};
    const Bundle *bundle = bundle_of(allocator, operand);
    Storage whole = bundle->spilled ? in_frame(bundle->location, bundle->words)
                                    : in_registers(bundle->location, bundle->words);
    return storage_part(whole, word_in_bundle(allocator, operand), operand->words);
}

bool is_in_registers(Storage storage) {
    return storage.operand.kind == OPERAND_REGISTER && storage.operand.index != REGISTER_SP;
}

bool same_storage(Storage a, Storage b) {
    if (a.in_frame && b.in_frame)
        return a.offset == b.offset;
    return is_in_registers(a) && is_in_registers(b) && a.operand.index == b.operand.index;
}

void emit(Emitter *emitter, Instruction instruction) {
    Allocator *allocator = emitter->allocator;
    // Every ret may restore hundreds of registers, so a short text could fill the host's memory.
    if (allocator->function->first + allocator->result.code.count == MAX_INSTRUCTIONS) {
        allocator->result.is_too_long = true;
        return;
    }
    instruction.operands[SLOT_GUARD] = emitter->guard;
    instruction.guard_negated = emitter->guard_negated;
    VEC_PUSH(allocator->function->pool, &allocator->result.code, instruction);
    VEC_PUSH(allocator->function->pool, &allocator->result.written_as, emitter->written_as);
}

void emit_binary(Emitter *emitter, Opcode opcode, uint32_t dest, uint32_t a, uint32_t constant) {
    emit(emitter, (Instruction){.opcode = opcode,
                                .operands = {[SLOT_DEST] = numbered_operand(dest, 1),
                                             [SLOT_A] = numbered_operand(a, 1),
                                             [SLOT_B] = constant_operand(constant)}});
}

static Instruction memory_access(Opcode opcode, Operand value, uint32_t base, uint32_t offset) {
    Instruction instruction = {.opcode = opcode,
                               .type = value.words == 2 ? TYPE_I64 : TYPE_I32,
                               .vector_shift = value.words == 4 ? 2 : 0};
    instruction.operands[opcode == OP_LOAD ? SLOT_DEST : SLOT_A] = value;
    instruction.operands[SLOT_BASE] = numbered_operand(base, 1);
    if (offset != 0)
        instruction.operands[SLOT_OFFSET] = constant_operand(offset);
    return instruction;
}

void emit_load(Emitter *emitter, uint32_t dest, uint32_t base, uint32_t offset) {
    emit(emitter, memory_access(OP_LOAD, numbered_operand(dest, 1), base, offset));
}

static void emit_one_copy(Emitter *emitter, Storage to, Storage from) {
    if (to.in_frame)
        emit(emitter, memory_access(OP_STORE, from.operand, REGISTER_SP, to.offset));
    else if (from.in_frame)
        emit(emitter, memory_access(OP_LOAD, to.operand, REGISTER_SP, from.offset));
    else
        emit(emitter,
             (Instruction){.opcode = OP_MOV,
                           .type = to.operand.words == 2 ? TYPE_I64 : TYPE_I32,
                           .operands = {[SLOT_DEST] = to.operand, [SLOT_A] = from.operand}});
}

void emit_copy(Emitter *emitter, Storage to, Storage from) {
    if (same_storage(to, from))
        return;
    const Allocator *allocator = emitter->allocator;
    bool sp_is_aligned = allocator->function->is_kernel || allocator->frame.realigns;
    unsigned widest = !to.in_frame && !from.in_frame ? 2 : sp_is_aligned ? MAX_NAME_WORDS : 1;
    if (to.operand.words <= widest) {
        emit_one_copy(emitter, to, from);
        return;
    }
    for (unsigned word = 0; word < to.operand.words; word += widest)
        emit_one_copy(emitter, storage_part(to, word, widest), storage_part(from, word, widest));
}
