// The contents of variables: making their initial values, and showing them as text.
#ifndef ISA_VALUES_H
#define ISA_VALUES_H

#include "isa/program.h"

// Writes a global's initial value into its `bytes` bytes, which start as zero.
void variable_initialize(const Program *program, const Variable *variable, uint8_t *memory);

// One element of an array, as a register would hold it: narrow integers are extended.
uint64_t element_read(Type type, const uint8_t *memory, size_t element);
void element_write(Type type, uint8_t *memory, size_t element, uint64_t bits);

// Adds a value in decimal. A float takes the fewest digits that read back exactly.
void value_format(Type type, uint64_t bits, Text *text);
// Adds the line that a .print shows, "y[0:4] = [1, 3, 5, 7]\n". `memory` is the whole variable.
void slice_format(const Program *program, const Slice *slice, const uint8_t *memory, Text *text);

#endif
