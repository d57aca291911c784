// The thread hierarchy. A launch is a grid of blocks, a block is some warps, and a warp is 32
// threads, its lanes, that share one program counter. Each instruction is issued once for the whole
// warp, and takes effect in the lanes of the active mask.
#ifndef VM_SIMT_WARP_H
#define VM_SIMT_WARP_H

#include "vm/decode/launch.h"
#include "vm/events/timing_observer.h"
#include "vm/events/warp_log.h"
#include "vm/memory/pending.h"

typedef enum {
    ENTRY_READY,   // It can run once no entry above it holds any of its lanes.
    ENTRY_CALLING, // The same, and its lanes are inside a call: its pc is the return address.
    ENTRY_BLOCKED, // Its pc is a barrier, shuffle or vote at which it waits for other lanes.
    ENTRY_YIELDED, // It was spinning, and has let the warp's other lanes have a turn.
} EntryState;

// An entry of the SIMT stack: some lanes of a warp, and where they go next. See simt_stack.h.
typedef struct {
    const Op *pc;
    const Op *reconverge_at; // The entry ends here. NULL if it runs to the end of its function.
    LaneMask lanes;          // Except in the top entry, this may include lanes that have exited.
    LaneMask awaited;        // If it is blocked, the lanes that must come before it goes on.
    uint32_t depth;          // How many calls its lanes are in.
    uint8_t state;           // An EntryState.
    uint16_t patience;       // How many more yields it lets pass before its lanes overtake.
} StackEntry;

typedef enum { WARP_RUNNING, WARP_AT_BARRIER, WARP_EXITED, WARP_FAULTED } WarpState;

struct Warp {
    // The top of the SIMT stack. Its pc is the program counter, and its lanes are the active mask.
    _Alignas(64) StackEntry top;
    RowTable rows; // Where its registers are.
    Block *block;
    WarpState state;
    LaneMask live;         // The lanes whose threads have not exited.
    LaneMask suspended;    // Those of them whose entry is blocked or has yielded.
    uint32_t index;        // In its block.
    VEC(StackEntry) stack; // The entries under `top`, from the bottom up.
    uint32_t spins;        // Yielding branches taken since the warp last took one undivided.
    WarpSlot *slot;        // What vm/timing/ knows of it. NULL in a run that keeps no time.
    WarpMemory memory;
    WarpLog log; // What it has printed, and what it has used of the memory limit.
};

struct Block {
    const LaunchState *launch;
    Runner *runner;
    uint64_t index; // In the grid, x fastest.
    Dim3 position;
    uint32_t sm;
    uint32_t place; // Among the blocks of its SM. A later block reuses the place, and this struct.
    bool resident;  // False between one block's end and the next one's start.
    Warp *warps;
    uint32_t live_warps, running_warps; // A warp at the barrier is live but not running.
    uint64_t barriers_passed;
    uint8_t *shared;
    Text output; // Printed before the last barrier.
};

// What runs some of a launch's blocks. Each SM has one, and so does a run that keeps no time.
struct Runner {
    Access access; // The latest load, store or atomic.
    const LaunchState *launch;
    const Observers *observers;
    struct Shortcuts *shortcuts; // For vm/fastpath/ alone.
    uint64_t cycle;
    uint64_t allowance;     // How many more instructions it may issue before it pauses.
    bool halts_after_issue; // It pauses as soon as that is 0, and not when it next would issue.
    Counts counts;
    PendingWrites *pending; // NULL if no time is kept, and so every write takes effect at once.
    uint32_t index;         // Among the launch's runners.
    Pool *pool;
    Budget *budget;
    Fault fault;
    VEC(Block *) places;
    VEC(BlockOutput) finished_output;
    LineUse lines[MAX_LINES]; // Those of `access`.
};

// An operand, in all 32 lanes.
static inline Row *warp_row(const Warp *warp, RowRef operand) {
    return row_at(&warp->rows, operand);
}

// The lanes that have threads, exited or not. A block's last warp may have fewer than 32.
static inline LaneMask warp_lanes(const Warp *warp) {
    uint64_t threads = dim3_count(warp->block->launch->launch->block) - warp->index * WARP_LANES;
    return threads >= WARP_LANES ? ALL_LANES : (1U << threads) - 1;
}

// Records a fault of the instruction that the warp is at. Gives false, for the caller to return.
static inline bool warp_fault(Warp *warp, FaultKind kind, unsigned lane, uint64_t value) {
    warp->block->runner->fault = (Fault){kind, warp, warp->top.pc, NULL, lane, value};
    warp->state = WARP_FAULTED;
    return false;
}

// Takes bytes from the memory limit until the warp's block ends. False if there are too few.
static inline bool warp_charge(Warp *warp, uint64_t bytes, unsigned lane) {
    return log_charge(&warp->log, warp->block->runner->budget, bytes) ||
           warp_fault(warp, LIMIT_MEMORY, lane, 0);
}

#endif
