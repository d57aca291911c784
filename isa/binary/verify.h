// Checks a program that the assembler did not just make. The machine trusts what it is given, so
// everything that it relies on is tested here.
#ifndef ISA_BINARY_VERIFY_H
#define ISA_BINARY_VERIFY_H

#include "isa/program.h"

// These give NULL, or else what is wrong, as text from the program's pool.
const char *program_verify(const Program *program);
// The program's functions and their parameters must have been checked.
const char *instruction_verify(const Program *program, const Function *function,
                               const Instruction *instruction);

// After program_verify.
const char *debug_info_verify(const Program *program);

// Whether it is a constant, or the address of something that the program has.
bool operand_is_fixed(const Program *program, const Operand *operand);

#endif
