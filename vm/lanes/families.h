// The families of lane functions. Each is a *.simd.c file with one way in for each SimdLevel.
#ifndef VM_LANES_FAMILIES_H
#define VM_LANES_FAMILIES_H

#include "vm/lanes/lanes.h"

typedef LaneFunction *Family(const Instruction *instruction);
typedef Forms BehaviourFinder(const Instruction *instruction);

DECLARE_BUILDS(BehaviourFinder, find_behaviour_32);
DECLARE_BUILDS(BehaviourFinder, find_behaviour_64);
DECLARE_BUILDS(Family, find_conversion_32);
DECLARE_BUILDS(Family, find_conversion_64);
DECLARE_BUILDS(Family, find_narrow_conversion);
DECLARE_BUILDS(Family, find_directed_mad);
DECLARE_BUILDS(Family, find_exchange);
DECLARE_BUILDS(Family, find_mma);

// Whether it is a row of behaviours.def, and so in none of the other families.
bool has_behaviour(const Instruction *instruction);

enum { ROUNDING_COUNT = ROUND_UP + 1 };

#endif
