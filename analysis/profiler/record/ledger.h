// One SM's accounts of what each instruction did. Those of time are in waits.h.
#ifndef ANALYSIS_PROFILER_RECORD_LEDGER_H
#define ANALYSIS_PROFILER_RECORD_LEDGER_H

#include "analysis/profiler/record/idle_lanes.h"
#include "analysis/profiler/record/waits.h"
#include "vm/simt/view.h"

// All of it is in the pool of the SM's core, so SMs can be watched on different host threads.
typedef struct {
    Runner *core;
    Cost *costs;                 // Of each instruction.
    VEC(const Op *) ran;         // Those that have issued.
    Sampler *sampler;            // It may be NULL.
    Cost *last;                  // Of the last to issue.
    uint64_t divergent_branches; // The core's count, before that one.
    Cost tallied;                // The core's traffic, as it was at the last tally.
    VEC(IdleLanes) idle;         // For each warp slot.
    Waits *waits;                // NULL without the timing model.
} Ledger;

// `first_block` is the first to come to the SM.
// `costs` has an element for each instruction, which is zero if the launch can reach it.
Ledger *ledger_new(const Block *first_block, Cost *costs, Sampler *sampler);
void ledger_block_begins(Ledger *ledger, const Block *block);
// The block has ended, or the run has stopped while it was on the SM.
void ledger_block_ends(Ledger *ledger, const Block *block);
// Call this when tallies follow issues.
void ledger_turn_to_tallies(Ledger *ledger);
void ledger_add_tally(Ledger *ledger, const Tally *tally);
// The warp has done so many instructions that only compute.
void ledger_add_computed(Ledger *ledger, const Warp *warp, const Op *first, unsigned count);
// Completes `costs`. Nothing may be added after it.
void ledger_close(Ledger *ledger);

// The rest runs for every instruction, so the simplest cases are inline.
void ledger_add_details(Ledger *ledger, const Issue *issue, Cost *cost);

// Not every host has an instruction for this, and the compiler's stand-in is a call.
static inline unsigned count_lanes_quickly(LaneMask mask) {
    mask -= mask >> 1 & 0x55555555;
    mask = (mask & 0x33333333) + (mask >> 2 & 0x33333333);
    return ((mask + (mask >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
}

// We hear of an instruction before it runs, so we learn that it split its warp only afterwards.
static inline void ledger_note_divergence(Ledger *ledger) {
    if (ledger->divergent_branches != ledger->core->counts.divergent_branches) {
        ledger->divergent_branches++;
        ledger->last->divergent_branches++;
    }
}

static inline void ledger_add_issue(Ledger *ledger, const Issue *issue) {
    ledger_note_divergence(ledger);
    Cost *cost = ledger->last = &ledger->costs[issue->op->index];
    unsigned active = count_lanes_quickly(issue->active);
    cost->thread_instructions += active;
    cost->acting_lanes += issue->op->needs_setup ? count_lanes_quickly(issue->acting) : active;
    if (issue->active != ALL_LANES || op_may_idle_lanes(issue->op))
        idle_lanes_add(&ledger->idle.items[warp_slot(issue->warp)], issue->op, issue->active,
                       ledger->costs);
    if (cost->warp_instructions++ == 0 || issue->access || ledger->sampler)
        ledger_add_details(ledger, issue, cost);
}

#endif
