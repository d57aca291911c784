// Divergence analysis: which branches may send the lanes of a warp different ways.
#ifndef ASM_PTX_PASSES_DIVERGENCE_H
#define ASM_PTX_PASSES_DIVERGENCE_H

#include "asm/ptx/ir/routine.h"

// A region is a branch that may diverge, and the ops between it and its immediate post-dominator.
// This says of each op of a kernel whether it is in a region that holds an op marked `wanted`.
bool *find_divergent_regions(Pool *scratch, const Routine *kernel, const bool *wanted);

#endif
