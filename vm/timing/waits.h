// Works out beforehand which registers an instruction cannot have to wait for, as NVIDIA's
// assembler does. The scoreboard then has few to look at.
#ifndef VM_TIMING_WAITS_H
#define VM_TIMING_WAITS_H

#include "vm/decode/op.h"

// Fills in each op's `awaited`. Call it after costs_assign.
void waits_assign(Pool *pool, Code *code);

#endif
