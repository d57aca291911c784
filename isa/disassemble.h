// Programs and instructions as source text.
#ifndef ISA_DISASSEMBLE_H
#define ISA_DISASSEMBLE_H

#include "isa/program.h"

// Adds one instruction, with no indent and no newline. It searches all the program's labels.
void disassemble_instruction(const Program *program, uint32_t instruction, Text *text);

// The same for many instructions, with the labels looked up once.
typedef struct {
    const Program *program;
    const char **labels; // For each slot of the code's addresses, or NULL.
} Disassembler;

Disassembler *disassembler_new(Pool *pool, const Program *program);
void disassembler_add(const Disassembler *disassembler, uint32_t instruction, Text *text);

// The operand or the address of a .var in that function. It must have no names left in it.
void disassembler_add_place(const Disassembler *disassembler, uint32_t function,
                            const VariablePlace *place, Type type, Text *text);

// Adds source that assembles to the same stripped binary.
void disassemble_program(const Program *program, Text *text);

#endif
