// Which types a row of behaviours.def is for.
#ifndef VM_LANES_SERVES_H
#define VM_LANES_SERVES_H

#include "isa/instruction.h"

typedef enum { SERVES_BITS, SERVES_SIGNED, SERVES_FLOAT, SERVES_COUNT } Serves;

#define VECTOR_FOR_BITS Unsigned
#define VECTOR_FOR_SIGNED Unsigned
#define VECTOR_FOR_FLOAT Float

// If the instruction has no row for that, the one for SERVES_BITS does.
static inline Serves serves_of(const Instruction *instruction) {
    const TypeInfo *type = &type_table[instruction->type];
    return type->is_float ? SERVES_FLOAT : type->is_signed ? SERVES_SIGNED : SERVES_BITS;
}

#endif
