// The steps of giving out registers, for the pass that spills to use as well.
#ifndef ASM_REGALLOC_ASSIGN_H
#define ASM_REGALLOC_ASSIGN_H

#include "asm/regalloc/allocator.h"

// Nothing is live in this register at a guarded ret, so the guard can wait there.
enum { RET_GUARD_REGISTER = FIRST_KEPT_REGISTER - 1 };

// Frees every register but those that calls and rets need.
void start_assigning(Allocator *allocator);
// Gives a bundle registers below `limit`. False if there are none that it can have.
bool assign_bundle(Allocator *allocator, Bundle *bundle, unsigned limit);
// The bundles that are not spilled, lowest key first.
Ranking rank_bundles(Allocator *allocator, uint64_t (*key)(const Bundle *));
// The points in which a bundle is live, summed over its words.
uint64_t bundle_area(const Bundle *bundle);

#endif
