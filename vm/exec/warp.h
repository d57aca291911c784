// A launch, its blocks and their warps, as they are while they run.
#ifndef VM_EXEC_WARP_H
#define VM_EXEC_WARP_H

#include "isa/layout.h"
#include "vm/exec/op.h"
#include "vm/machine/machine.h"

typedef struct Block Block;
typedef struct GlobalMemory GlobalMemory;

typedef struct {
    const Launch *launch;
    const Code *code;
    const Machine *machine;
    const GlobalMemory *memory;
    Row *thread_rows; // BANK_THREADS, for each warp of a block in turn.
    KernelNeeds needs;
    Occupancy occupancy;
    uint64_t block_count;
    uint32_t warps_per_block;
    uint32_t shared_extent; // The bytes from ADDRESS_SHARED that a block may touch.
    // With --shuffle, the nth block to start is (n * order_step + order_first) mod block_count.
    bool shuffled;
    uint64_t seed, order_step, order_first;
} LaunchState;

typedef enum {
    PATH_READY,   // It runs when no path above it on the stack holds any of its lanes.
    PATH_CALLING, // The same, and the instruction before its pc is the call that they are in.
    PATH_PARKED,  // Its pc is a barrier, shuffle or vote at which it waits for other lanes.
    PATH_YIELDED, // It was spinning, and has let the warp's other lanes have a turn.
} PathState;

// Some lanes of a warp, and where they go next.
typedef struct {
    const Op *pc;
    const Op *rejoin;  // The path ends here, where one below it waits for its lanes. May be NULL.
    LaneMask lanes;    // Of a waiting path, only those that are also live count.
    LaneMask wanted;   // Of a parked path: the lanes that must come before it goes on.
    uint32_t depth;    // In calls.
    uint8_t state;     // A PathState.
    uint16_t patience; // How many more yields it lets pass before its lanes overtake.
} Path;

// An instruction that sent `part` of `whole` its own way; kept to explain a fault.
typedef struct {
    uint32_t instruction;
    LaneMask whole, part;
} Split;

typedef enum { WARP_RUNNING, WARP_AT_BARRIER, WARP_EXITED, WARP_FAULTED } WarpState;

// What the timing model knows of a warp. A fast run leaves it zero.
typedef struct {
    uint64_t *scoreboard;   // See vm/timing/scoreboard.h.
    uint64_t resume;        // The first cycle that the instruction before lets it issue in.
    uint64_t last_complete; // Of the instructions that its block waits for.
    uint64_t last_load;     // The latest result from memory whose cycle is known.
    uint64_t visible;       // The cycle from which every SM sees its stores.
    uint16_t slot;          // Among the warps of its SM.
    uint8_t scheduler;
    bool blocked;            // Its next instruction needs a load whose time is not yet known.
    uint16_t values_to_come; // Atomics and the like, whose results are not yet in its registers.
    uint8_t computed_early;  // Instructions from its pc on that have their results already.
} WarpTiming;

struct Warp {
    _Alignas(64) Path path; // The one that is running: its lanes are the active mask.
    Banks banks;
    WarpTiming timing;
    Block *block;
    WarpState state;
    LaneMask live;   // Threads that have not exited.
    LaneMask parked; // Those of them whose path is parked or has yielded.
    uint32_t index;  // In its block.
    VEC(Path) waiting;
    VEC(Row *) stack_pages; // From the top of the stack down; NULL where none was touched.
    uint64_t charged_bytes; // Its part of the memory limit.
    uint32_t charged_depth;
    uint32_t spins; // How often branch.yield has been taken since all its lanes took one.
    Text output;    // Printed since the last barrier.
    VEC(Split) splits;
};

struct Block {
    const LaunchState *launch;
    Core *core;
    uint64_t index; // In the grid, x fastest.
    Dim3 position;
    uint32_t sm;
    uint32_t place; // Among its core's blocks. A later one reuses the place, and this struct.
    bool resident;  // False between one block's end and the next one's start.
    Warp *warps;
    uint32_t live_warps, running_warps;
    uint64_t barriers_passed;
    uint8_t *shared;
    Text output; // Printed before the last barrier.
    // For the timing model.
    uint64_t end_cycle;
    uint32_t loads_in_flight;
};

static inline Row *warp_row(const Warp *warp, RowRef ref) {
    return row_at(&warp->banks, ref);
}

static inline Row *warp_sp(const Warp *warp) {
    return warp_row(warp, warp->block->launch->code->sp_row);
}

// NULL if the kernel has no such register.
static inline Row *warp_register(const Warp *warp, unsigned number) {
    if (number != REGISTER_SP && number >= warp->block->launch->needs.registers)
        return NULL;
    return warp_row(warp, code_register_row(warp->block->launch->code, number));
}

// The lanes that have threads, exited or not.
static inline LaneMask warp_lanes(const Warp *warp) {
    uint64_t threads = dim3_count(warp->block->launch->launch->block) - warp->index * WARP_LANES;
    return threads >= WARP_LANES ? ALL_LANES : (1U << threads) - 1;
}

// The position of the nth thread of a block, or the nth block of a grid.
static inline Dim3 dim3_position(Dim3 shape, uint64_t n) {
    if (n < shape.x)
        return (Dim3){(uint32_t)n, 0, 0};
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): no launch has a dimension of 0.
    return (Dim3){(uint32_t)(n % shape.x), (uint32_t)(n / shape.x % shape.y),
                  (uint32_t)(n / shape.x / shape.y)};
}

#endif
