// Follows a source variable's value from PTX's registers to what is left of them after the passes.
#ifndef ASM_PTX_DWARF_TRACKING_H
#define ASM_PTX_DWARF_TRACKING_H

#include "asm/ptx/ir/routine.h"

typedef struct {
    uint32_t writes, writer; // In the routine as it was lowered. The writer is the last.
    uint32_t kept_writes;    // Those that the passes have left.
    uint32_t inlined_at;     // For a name of an inlined function: the serial number of the call.
    IndexList reads;         // The ops that the final code's readers came from, in order.
} NameHistory;

typedef struct {
    bool is_target;
    uint32_t first_source, last_source; // The branches to it lie between these.
} LabelSources;

typedef struct {
    const Routine *routine;
    NameHistory *names;
    LabelSources *labels;
} Tracker;

// From the op `first` up to `end`, DWARF says that the variable is this. It may be nothing.
typedef struct {
    uint32_t first, end;
    Operand value;
} Stay;

typedef struct {
    VEC(Stay) stays;     // In order, and apart.
    bool never_moves;    // Its one stay is in a register that is the variable itself.
    unsigned words;      // That it needs.
    uint32_t first, end; // The ops at which it is wanted.
} TrackedVariable;

static inline bool same_position(const Op *a, const Op *b) {
    return memcmp(&a->position, &b->position, sizeof a->position) == 0;
}

// All places here are indexes in the routine's `as_lowered`.
Tracker tracker_new(Pool *pool, const Routine *routine);
// For each op at which the variable is wanted, an operand of the final code that certainly has its
// value just before that op, or nothing.
const Operand *track_variable(Pool *pool, const Tracker *tracker, const TrackedVariable *variable);

#endif
