// Where one host thread keeps its traces. trace.h says what they are.
#ifndef VM_FASTPATH_TEAM_TRACES_H
#define VM_FASTPATH_TEAM_TRACES_H

#include "vm/fastpath/team/team_mask.h"

typedef struct Trace Trace;

// What a team has found out about one instruction.
typedef struct {
    const Op *op;
    Trace *versions; // The traces that start there.
    uint32_t epoch;
    uint16_t wait;         // It builds another version once so many visits have found none to suit.
    uint8_t built;         // How many versions.
    uint8_t mask_blame;    // How many of them were built for another active mask.
    uint8_t blame;         // How many, from any start, were built because it met other values.
    bool is_erratic : 1;   // That was too many, so traces assume as little about it as they can.
    bool is_barred : 1;    // Its access has failed in a trace, so they end before it.
    bool is_fruitless : 1; // The last try at a trace from there came to nothing.
} Site;

enum { SITES = 4096, TEMPORARIES = 64, TRACE_BYTES = 1 << 21, BUILDER_BYTES = 3 << 20 };

// One host thread's. They hold for one launch, and for blocks in one place of it.
typedef struct {
    uint32_t epoch; // Changes when they are all forgotten.
    size_t used;
    Trace *latest[MOST_TEAMS];
    Site sites[MOST_TEAMS][SITES];
    // They are laid out as sets of the team's registers are, so that links find both in the same
    // way.
    _Alignas(64) Row temporaries[TEAM_WARPS * (TEMPORARIES + MAX_REGISTERS + 1)];
    _Alignas(64) uint8_t memory[TRACE_BYTES], builder_memory[BUILDER_BYTES];
} Traces;

static inline void traces_forget(Traces *traces) {
    traces->epoch++;
    traces->used = 0;
    memset(traces->latest, 0, sizeof traces->latest);
}

#endif
