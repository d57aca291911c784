// The flow graph of a function, and where lanes that a branch has split reconverge.
#ifndef ISA_FLOW_H
#define ISA_FLOW_H

#include "isa/program.h"

// For each `branch` and `switch` of the function, sets points[instruction] to its reconvergence
// point, or to NO_INDEX if its lanes meet only at the function's end.
// `points` has an element for each instruction of the program.
void flow_find_reconvergence(Pool *pool, const Program *program, const Function *function,
                             uint32_t *points);

#endif
