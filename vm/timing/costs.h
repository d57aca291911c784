// Each instruction's unit, how long it keeps that busy, and its latency.
#ifndef VM_TIMING_COSTS_H
#define VM_TIMING_COSTS_H

#include "vm/decode/op.h"
#include "vm/machines/machine.h"

// Fills them in. Those of a load, store or atomic depend on its addresses: see memory_unit.h.
void costs_assign(Code *code, const Machine *machine);

#endif
