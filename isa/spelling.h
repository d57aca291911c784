// Symbols, text and numbers, written so that the assembler reads back exactly the same.
#ifndef ISA_SPELLING_H
#define ISA_SPELLING_H

#include "isa/program.h"

void spell_text(const char *bytes, size_t length, Text *text);
// In quotes, if it could be taken for something else.
void spell_symbol(const char *name, Text *text);
void spell_number(Type type, uint64_t bits, Text *text);
// " + 8" or " - 8" for a number that is added to an address, and nothing for zero.
void spell_addend(uint64_t bits, Text *text);
// The same for the offset in an address, which does not wrap under .a64.
void spell_offset(A64 a64, uint64_t bits, Text *text);
// What stands before and after a register that .a64 extends, as in i32(r1*2 + 1).
void spell_extension_start(A64 a64, Slot slot, Text *text);
void spell_extension_end(A64 a64, Slot slot, Text *text);
// A constant, or a symbol with its addend.
void spell_fixed(const Program *program, const Operand *operand, Type type, Text *text);
// With its suffixes: "mad.rz.f32".
void spell_mnemonic(const Instruction *instruction, Text *text);
// Adds a whole line of .argument.
void spell_host_argument(const HostArgument *argument, Text *text);
// As .var and .member have it: "f32 *64 rows[4]".
void spell_declaration(const Structures *structures, const SourceType *type, const char *name,
                       Text *text);
// Its .struct and .member lines.
void spell_structure(const Structures *structures, size_t index, Text *text);

#endif
