// The instructions again, a lane at a time in plain C, sharing no code with vm/lanes or isa/floats.
#ifndef TEST_LANES_REFERENCE_H
#define TEST_LANES_REFERENCE_H

#include "vm/lanes/row.h"

// Each of these ends the program if it is given an instruction that it does not know.
uint64_t reference_lane(const Instruction *instruction, uint64_t a, uint64_t b, uint64_t c);
uint64_t reference_atomic(const Instruction *instruction, uint64_t old, uint64_t a, uint64_t b);
uint32_t reference_exchange(Opcode opcode, const Row *a, uint32_t b, uint32_t width, unsigned lane,
                            LaneMask mask);
void reference_mma(Type type, Row *d, const Row *a, const Row *b, const Row *c);

double reference_decode(Type type, uint64_t bits);
uint64_t reference_encode(Type type, double value, Rounding rounding);
// These set the host's rounding mode, which the product never does.
uint64_t reference_from_integer(Type to, __int128 value, Rounding rounding);
uint64_t reference_mad(Type type, double a, double b, double c, Rounding rounding);

// A value of the type that is likelier than chance to be on an edge.
uint64_t interesting_value(Type type, uint64_t *seed);

#endif
