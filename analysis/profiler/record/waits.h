// One SM's accounts of time: whose fault each cycle of waiting was. docs/profiler.md gives the
// rules in words.
#ifndef ANALYSIS_PROFILER_RECORD_WAITS_H
#define ANALYSIS_PROFILER_RECORD_WAITS_H

#include "analysis/profiler/record/sampler.h"

typedef struct Waits Waits;

// It is in the pool of the SM's runner. `costs` has an element for each instruction, and the
// sampler may be NULL.
Waits *waits_new(const Sm *sm, Cost *costs, Sampler *sampler);
void waits_block_begins(Waits *waits, const BlockPlace *place, uint64_t cycle);
// The block has ended, or the run has stopped while it was on the SM.
void waits_block_ends(Waits *waits, const BlockPlace *place, uint64_t cycle);
void waits_add_issue(Waits *waits, const WarpSlot *slot, const Op *op, const Demand *demand);
// Completes `costs`. Nothing may be added after it.
void waits_close(Waits *waits);

#endif
