// Making instructions, and asking what they read and write.
#include "ir.h"

#include <stdlib.h>
#include <string.h>

Operand register_operand(int number) {
    return (Operand){.kind = OPERAND_REGISTER, .number = number};
}

Operand integer_operand(int32_t value) {
    return (Operand){.kind = OPERAND_INTEGER, .number = value};
}

Operand new_register(Routine *routine, const char *name) {
    APPEND(routine->register_names, name);
    return register_operand(register_count(routine) - 1);
}

const char *register_name(const Routine *routine, int number) {
    return routine->register_names.items[number - FIRST_VIRTUAL];
}

int register_count(const Routine *routine) {
    return FIRST_VIRTUAL + routine->register_names.count;
}

bool is_register(Operand operand) {
    return operand.kind == OPERAND_REGISTER;
}

// Floats are compared by their bits, through the union, so that 0.0 and -0.0 differ.
bool same_operand(Operand a, Operand b) {
    return a.kind == b.kind && a.number == b.number && (!a.name || strcmp(a.name, b.name) == 0);
}

Origin entry_of(const Routine *routine) {
    return (Origin){.line = routine->function->at.line};
}

Scope *new_scope(const Variable *variable, Operand place, Scope *outer) {
    Scope *scope = NEW(Scope);
    *scope = (Scope){variable, place, outer};
    return scope;
}

Instruction make_instruction(Opcode opcode, Operand dest, Operand a, Operand b, Origin origin) {
    int count = (a.kind != OPERAND_NONE) + (b.kind != OPERAND_NONE);
    return (Instruction){
        .opcode = opcode, .dest = dest, .sources = {a, b}, .source_count = count, .origin = origin};
}

Instruction make_label(int label) {
    return (Instruction){.opcode = I_LABEL, .label = label};
}

Instruction make_branch(int label, Operand guard, bool negated, Origin origin) {
    return (Instruction){.opcode = I_BRANCH,
                         .label = label,
                         .guard = guard,
                         .guard_negated = negated,
                         .origin = origin};
}

Instruction make_stack_access(Opcode opcode, Operand value, OperandKind frame, int word,
                              Origin origin) {
    Instruction access =
        make_instruction(opcode, NO_OPERAND, (Operand){.kind = frame}, integer_operand(0), origin);
    access.offset = word;
    if (opcode == I_LOAD)
        access.dest = value;
    else
        access.sources[access.source_count++] = value;
    return access;
}

void replace_code(Routine *routine, Code code) {
    free(routine->code.items);
    routine->code = code;
}

bool is_guarded(const Instruction *instruction) {
    return instruction->guard.kind != OPERAND_NONE;
}

bool is_control(const Instruction *instruction) {
    return instruction->opcode >= I_BARRIER;
}

bool is_plain_move(const Instruction *instruction) {
    return instruction->opcode == I_MOV && !is_guarded(instruction);
}

bool only_computes(const Instruction *instruction) {
    return instruction->opcode <= I_LOAD;
}

bool is_harmless(const Instruction *instruction) {
    if (instruction->opcode != I_DIV && instruction->opcode != I_REM)
        return instruction->opcode < I_LOAD;
    Operand divisor = instruction->sources[1];
    return instruction->on_floats || (divisor.kind == OPERAND_INTEGER && divisor.number != 0);
}

bool writes(const Instruction *instruction, Operand operand) {
    return is_register(operand) && same_operand(instruction->dest, operand);
}

int registers_read(const Instruction *instruction, int numbers[MAX_READS]) {
    int count = 0;
    for (int i = 0; i < instruction->source_count; i++)
        if (is_register(instruction->sources[i]))
            numbers[count++] = instruction->sources[i].number;
    if (is_guarded(instruction)) {
        numbers[count++] = instruction->guard.number;
        if (is_register(instruction->dest))
            numbers[count++] = instruction->dest.number;
    }
    return count;
}

bool reads(const Instruction *instruction, Operand operand) {
    int numbers[MAX_READS];
    int count = is_register(operand) ? registers_read(instruction, numbers) : 0;
    for (int i = 0; i < count; i++)
        if (numbers[i] == operand.number)
            return true;
    return false;
}

void replace_reads(Instruction *instruction, Operand from, Operand to) {
    if (same_operand(instruction->guard, from))
        instruction->guard = to;
    for (int i = 0; i < instruction->source_count; i++)
        if (same_operand(instruction->sources[i], from))
            instruction->sources[i] = to;
}

bool may_change(const Instruction *instruction, const Instruction *access) {
    // After a barrier, this thread must see what the others stored.
    if (instruction->opcode == I_CALL || instruction->opcode == I_BARRIER)
        return true;
    if (instruction->opcode != I_STORE && instruction->opcode != I_ATOMIC_ADD)
        return false;
    // Kelp promises that a kernel's arrays do not overlap. One in a register could be any of them.
    Operand a = instruction->sources[BASE], b = access->sources[BASE];
    return is_register(a) || is_register(b) || same_operand(a, b);
}
