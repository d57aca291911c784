// What several subcommands ask about a program.
#ifndef TOOLS_COMMON_PROGRAM_FACTS_H
#define TOOLS_COMMON_PROGRAM_FACTS_H

#include "isa/program.h"

// One more than the highest register that the instruction uses.
uint64_t instruction_registers(const Instruction *instruction);

#endif
