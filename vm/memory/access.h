// One load, store or atomic of a warp: where its lanes go, and what that costs.
//
// Each lane has its own address, but the hardware serves them together. Global memory moves whole
// sectors, so there the cost is how well the lanes coalesce (coalescing.h). Shared memory has banks
// that each give one word a cycle, so there it is the worst bank conflict (bank_conflicts.h).
#ifndef VM_MEMORY_ACCESS_H
#define VM_MEMORY_ACCESS_H

#include "vm/events/counts.h"
#include "vm/events/observer.h"
#include "vm/memory/spaces.h"

typedef enum {
    REQUEST_LOAD = KIND_LOAD,
    REQUEST_STORE = KIND_STORE,
    REQUEST_ATOMIC = KIND_ATOMIC,
} RequestKind;

// One 128-byte line, and a bit for each of its four 32-byte sectors that some lane touches.
typedef struct {
    uint32_t line : 32 - LINE_SECTORS, sectors : LINE_SECTORS;
} LineUse;

struct Access {
    Row address;                 // Lanes that do not act repeat `first`.
    LaneMask mask;               // The lanes that act,
    LaneMask lanes[SPACE_COUNT]; // and those of them in each space.
    LaneMask overhanging;        // Those in which a load.partial runs off its array, as it may.
    uint32_t first;              // The address of the lowest lane that acts.
    uint32_t bytes;              // For each lane.
    RequestKind kind;

    uint32_t global_sectors, local_sectors;
    uint32_t shared_passes;  // 1 if there is no bank conflict, n for an n-way conflict.
    uint32_t l1_bank_passes; // The same for global lanes, if the machine's L1 has banks.
    uint16_t line_count, local_line_count;
    LineUse *lines; // Those that the global lanes touch, and after them those of the stack.

    // No part of the model: vm/fastpath/ sets these when it knows them, and they are otherwise
    // zero.
    uint8_t *memory;  // Where `first` is kept, if every lane is in that one array.
    uint16_t span;    // Every lane is within so many bytes from `first` on.
    bool consecutive; // All 32 lanes act, each just after the one before.
    bool uniform;     // Every lane that acts has the same address.
};

enum { MAX_LINES = 4 * WARP_LANES }; // Each lane may touch four words of the stack.

// The lines of global memory that the lanes touch, in order of first lane. Gives how many.
unsigned coalesce_global(const Row *address, LaneMask lanes, LineUse *lines);
// The same for the lanes in the stack, where line n holds the nth word from the top of all 32.
unsigned coalesce_local(const Row *address, LaneMask lanes, unsigned bytes, LineUse *lines);
unsigned count_sectors(const LineUse *lines, unsigned count);

// Adds some requests in one space to the statistics. In shared memory their `sectors` are passes.
ALWAYS_INLINE void count_requests(Counts *counts, Space space, RequestKind kind, Traffic more) {
    if (space == SPACE_SHARED) {
        counts->shared.requests += more.requests;
        counts->shared.passes += more.sectors;
        counts->shared.bytes += more.bytes;
    } else if (space == SPACE_LOCAL) {
        traffic_add(kind == REQUEST_LOAD ? &counts->local_loads : &counts->local_stores, more);
    } else {
        traffic_add(kind == REQUEST_LOAD    ? &counts->global_loads
                    : kind == REQUEST_STORE ? &counts->global_stores
                                            : &counts->global_atomics,
                    more);
    }
}

static inline void access_count(const Access *access, RequestKind kind, Counts *counts) {
    const uint32_t costs[] = {[SPACE_GLOBAL] = access->global_sectors,
                              [SPACE_SHARED] = access->shared_passes,
                              [SPACE_LOCAL] = access->local_sectors};
    UNROLLED_FOR (Space space = 0; space < SPACE_COUNT; space++) {
        if (!access->lanes[space])
            continue;
        uint64_t lanes = count_lanes(access->lanes[space]);
        count_requests(counts, space, kind,
                       (Traffic){1, lanes, lanes * access->bytes, costs[space]});
    }
}

// Where byte n of a lane's value is kept.
static inline uint8_t *access_byte(const WarpMemory *memory, const Access *access, unsigned lane,
                                   unsigned n) {
    uint32_t address = access->address.lane[lane] + n;
    return access->memory ? access->memory + ((int64_t)address - access->first)
                          : lane_byte(memory, lane, address);
}

// Does the access for some of its lanes, one after another from the lowest. A store takes its value
// from `a`, an atomic its operands from `a` and `b`, and a load or an atomic writes `d`.
void access_perform(const WarpMemory *memory, const Access *access, const Instruction *instruction,
                    LaneMask lanes, Row *d, const Row *a, const Row *b);
// Extends the signs of the narrow values that a load has read, if its type is signed.
void access_extend(const Instruction *instruction, LaneMask lanes, Row *d);

#endif
