// The .var and .endvar lines of a disassembly.
#ifndef ISA_DISASSEMBLE_SOURCE_VARIABLES_H
#define ISA_DISASSEMBLE_SOURCE_VARIABLES_H

#include "isa/disassemble.h"

// The lines that go before each instruction of a function, and before its end.
Text *disassemble_source_variables(Pool *pool, const Disassembler *disassembler, uint32_t index);

#endif
