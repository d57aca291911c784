// Lays out the bottom of the frame, and turns each mention of a .local into arithmetic on sp.
#include "asm/regalloc/statements.h"

#include "support/arith.h"

// The most bytes of arguments that any call passes on the stack.
static uint32_t outgoing_bytes(const NamedFunction *function, bool *any_wide) {
    uint32_t most = ARGUMENT_REGISTERS;
    VEC_FOR_EACH (instruction, &function->code) {
        if (instruction->opcode != OP_CALL)
            continue;
        uint32_t words = 0;
        for (uint32_t i = 0; i < instruction->list_count; i++) {
            unsigned width = instruction->list[i].words;
            if (place_argument(&words, width) >= ARGUMENT_REGISTERS && width > 1)
                *any_wide = true;
        }
        most = max_u64(most, words);
    }
    return (most - ARGUMENT_REGISTERS) * WORD_BYTES;
}

// Enough for the widest access that fits inside it.
static uint32_t local_alignment(const Local *local) {
    return local->bytes >= 16 ? 16 : local->bytes >= 8 ? 8 : WORD_BYTES;
}

void place_locals(Allocator *allocator) {
    const NamedFunction *function = allocator->function;
    StackFrame *frame = &allocator->frame;
    bool any_wide = false;
    uint64_t bytes = outgoing_bytes(function, &any_wide);
    frame->local_offsets = NEW_ARRAY(function->pool, uint32_t, function->locals.count);
    allocator->result.local_offsets = frame->local_offsets;
    for (size_t i = 0; i < function->locals.count; i++) {
        const Local *local = &function->locals.items[i];
        if (local->whole) {
            frame->local_offsets[i] = frame->local_offsets[local->whole - 1] + local->offset;
            continue;
        }
        any_wide |= local_alignment(local) > WORD_BYTES;
        bytes = round_up(bytes, local_alignment(local));
        frame->local_offsets[i] = (uint32_t)bytes;
        bytes += local->bytes;
    }
    if (bytes > MAX_STACK_BYTES)
        allocator->result.error =
            pool_printf(function->pool, "the frame needs %llu bytes, and no stack is over %d",
                        (unsigned long long)bytes, MAX_STACK_BYTES);
    frame->bytes = round_up(bytes, WORD_BYTES);
    // A kernel's sp starts aligned, but a caller with numbered registers may push a single word.
    frame->realigns = any_wide && !function->is_kernel;
}

static Operand sp_for(const Operand *local) {
    return (Operand){OPERAND_REGISTER, 1, REGISTER_SP, 1 + local->index};
}

static Instruction add_to_sp(Operand sum, Operand sp, Operand addend) {
    return (Instruction){.opcode = OP_ADD,
                         .operands = {[SLOT_DEST] = sum, [SLOT_A] = sp, [SLOT_B] = addend}};
}

static Operand offset_of(const Allocator *allocator, const Operand *local) {
    return constant_operand(allocator->frame.local_offsets[local->index] + (uint32_t)local->bits);
}

// An address has room for two registers, and sp has to be one of them.
static void lower_address(Allocator *allocator, uint32_t written_as, Instruction *instruction) {
    Operand *base = &instruction->operands[SLOT_BASE], *index = &instruction->operands[SLOT_INDEX];
    Operand *offset = &instruction->operands[SLOT_OFFSET];
    A64 *a64 = &instruction->a64;
    unsigned is_signed = a64_is_signed(*a64, SLOT_BASE);
    a64->signed_slots &= ~(1U << SLOT_BASE);
    Operand sp = sp_for(offset);
    *offset = offset_of(allocator, offset);
    if (base->kind != OPERAND_NONE && index->kind != OPERAND_NONE) {
        Operand sum = new_name(allocator, a64->is_on ? 2 : 1);
        Instruction add = add_to_sp(sum, sp, *base);
        add.type = a64->is_on ? TYPE_I64 : TYPE_I32;
        add.a64 = (A64){a64->is_on, .signed_slots = is_signed << SLOT_B};
        add_statement(allocator, written_as, add);
        *base = sum;
        return;
    }
    if (base->kind != OPERAND_NONE) {
        *index = *base;
        instruction->scale_shift = 0;
        a64->signed_slots = is_signed << SLOT_INDEX;
    }
    *base = sp;
}

// A 64-bit address has a high word of zero, and a vector repeats its element.
static Operand lower_source(Allocator *allocator, uint32_t written_as, const Operand *local,
                            unsigned vector_shift) {
    Operand name = new_name(allocator, local->words);
    unsigned element_words = max_u64(local->words >> vector_shift, 1);
    for (unsigned i = 0; i < local->words; i++) {
        Operand word = {.kind = OPERAND_NAME, .words = 1, .index = name.index, .bits = i};
        Instruction clear = {.opcode = OP_MOV,
                             .operands = {[SLOT_DEST] = word, [SLOT_A] = constant_operand(0)}};
        add_statement(allocator, written_as,
                      i % element_words
                          ? clear
                          : add_to_sp(word, sp_for(local), offset_of(allocator, local)));
    }
    return name;
}

Instruction lower_locals(Allocator *allocator, uint32_t written_as, Instruction instruction) {
    Operand *operands = instruction.operands;
    if (instruction.opcode == OP_MOV && operands[SLOT_A].kind == OPERAND_LOCAL &&
        operands[SLOT_A].words == 1) {
        instruction.opcode = OP_ADD;
        instruction.type = TYPE_I32;
        operands[SLOT_B] = offset_of(allocator, &operands[SLOT_A]);
        operands[SLOT_A] = sp_for(&operands[SLOT_A]);
    }
    if (operands[SLOT_OFFSET].kind == OPERAND_LOCAL)
        lower_address(allocator, written_as, &instruction);
    for (size_t i = 0; i < instruction_operand_count(&instruction); i++) {
        Operand *operand = operand_to_change(&instruction, i);
        if (operand->kind == OPERAND_LOCAL)
            *operand = lower_source(allocator, written_as, operand, instruction.vector_shift);
    }
    return instruction;
}
