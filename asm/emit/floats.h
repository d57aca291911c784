// Registers have no types, so forgetting a .f32 or a cvt assembles and computes nonsense. floats.c
// follows the types that can be seen, and float_warnings.c warns where a use surely disagrees.
#ifndef ASM_EMIT_FLOATS_H
#define ASM_EMIT_FLOATS_H

#include "asm/emit/body.h"

typedef enum {
    CONTENT_BITS, // It is not known, or the program has shown that it means to work on bits.
    CONTENT_ZERO, // This is the same as an integer and as a float.
    CONTENT_INTEGER,
    CONTENT_FLOAT,
} Content;

// What a register holds.
typedef struct {
    Content content;
    Type type, points_to; // TYPE_COUNT stands for "not known".
} Held;

typedef struct Tracker Tracker;

Content content_of_type(Type type);
Held held_by(const Tracker *tracker, const Operand *operand);
// What a mov, select, store or shuffle copies from a slot, where a constant may be of either type.
Held held_by_source(const Tracker *tracker, const Statement *statement,
                    const Instruction *instruction, Slot slot);
// As content_of_type, but variables of u32 and u64 are also used as raw memory.
Content content_in_variable(Type element);
// The type of the elements that an access is aimed at, or TYPE_COUNT.
Type type_in_memory(const Tracker *tracker, const Instruction *instruction);

// float_warnings.c
void warn_of_wrong_types(const Tracker *tracker, const Body *body, const Statement *statement,
                         const Instruction *instruction);

#endif
