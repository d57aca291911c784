// What one host thread needs to run warps: an SM has one of these, and so does a fast run.
#ifndef VM_EXEC_CORE_H
#define VM_EXEC_CORE_H

#include "vm/exec/pattern.h"
#include "vm/exec/pending.h"
#include "vm/observer.h"

typedef enum {
    FAULT_NONE,
    FAULT_UNMAPPED,   // value: the address.
    FAULT_MISALIGNED, // value: the address.
    FAULT_STRING,     // value: the address of a byte that %s could not read.
    FAULT_DIVIDE,
    FAULT_TRAP,
    FAULT_SWITCH,      // value: the index.
    FAULT_CALL_TARGET, // value: the address.
    FAULT_CALL_DEPTH,
    FAULT_FUNCTION_END,
    FAULT_BARRIERS,      // value: a lane at `other`.
    FAULT_MMA_LANES,     // value: the acting lanes.
    FAULT_SHUFFLE_WIDTH, // value: the width.
    LIMIT_MEMORY,
    LIMIT_OUTPUT,
    LIMIT_CYCLES, // These last three belong to no warp.
    LIMIT_INSTRUCTIONS,
    LIMIT_EMPTY_WARPS,
} FaultKind;

typedef struct {
    FaultKind kind;
    const Warp *warp;
    const Op *op, *other;
    unsigned lane;
    uint64_t value;
} Fault;

// What is left of the limits that warps use up between them.
typedef struct {
    uint64_t memory, output;
} Budget;

typedef struct {
    const Observer *list[MAX_OBSERVERS];
    unsigned count;
    const uint8_t *only_at; // As in an observer that is the only one.
    bool replaying;         // Nothing may stop a stretch that is only being run again.
} Observers;

#define NOTIFY(observers, event, ...)                                                              \
    for (unsigned each = 0; each < (observers)->count; each++)                                     \
        if ((observers)->list[each]->event)                                                        \
    (observers)->list[each]->event((observers)->list[each]->context, __VA_ARGS__)

// The output of a block that has ended, waiting for the blocks before it.
typedef struct {
    uint64_t block;
    Text text;
} BlockOutput;

struct Core {
    // The last load, store or atomic. For one in shared memory that nobody watches, only its lanes
    // and passes are filled in.
    Access access;
    const LaunchState *launch;
    const Observers *observers;
    Patterns *patterns; // Those of the host thread that is running it.
    uint64_t cycle;
    Counts counts;
    PendingWrites *pending; // NULL in a fast run, where every write takes effect at once.
    bool among_threads;     // Other host threads are writing global memory at once too.
    uint32_t index;         // Among the grid's cores.
    Pool *pool;
    Budget *budget; // The run's, or `share` while the core runs ahead alone.
    Budget share;
    Fault fault;
    VEC(Block *) places;
    VEC(BlockOutput) finished_output;
    LineUse lines[WARP_LANES]; // For an access that fits no pattern.
};

// Records a fault of the instruction that the warp is at. Gives false, for the caller to return.
static inline bool warp_fault(Warp *warp, FaultKind kind, unsigned lane, uint64_t value) {
    warp->block->core->fault = (Fault){kind, warp, warp->path.pc, NULL, lane, value};
    warp->state = WARP_FAULTED;
    return false;
}

// Takes bytes from the memory limit until the warp's block ends. False if there are too few.
static inline bool warp_charge(Warp *warp, uint64_t bytes, unsigned lane) {
    Budget *budget = warp->block->core->budget;
    if (bytes > budget->memory)
        return warp_fault(warp, LIMIT_MEMORY, lane, 0);
    budget->memory -= bytes;
    warp->charged_bytes += bytes;
    return true;
}

// Why some cores have stopped running.
typedef enum {
    HALT_NONE,      // They did all that was asked.
    HALT_ALLOWANCE, // They may issue no more instructions, and one is about to.
    HALT_OBSERVER,
    HALT_FAULT,
} Halt;

#endif
