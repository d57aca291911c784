// Where the lanes of one load, store or atomic go, and what that costs.
#ifndef VM_EXEC_ACCESS_H
#define VM_EXEC_ACCESS_H

#include "vm/exec/warp.h"

// The sectors touched in one 128-byte line, a bit each.
typedef struct {
    uint32_t line;
    uint8_t sectors;
} LineUse;

typedef struct {
    Row address;   // Lanes that do not act repeat `first`.
    LaneMask mask; // The lanes that act.
    LaneMask lanes[SPACE_COUNT];
    LaneMask overhanging; // Those in which a load.partial runs past the end of what is mapped.
    uint32_t first;       // The lowest acting lane's address.
    uint32_t bytes;       // For each lane.
    // Where `first` is on the host, if every lane is in shared memory or in one run of globals.
    uint8_t *memory;
    bool consecutive; // All 32 lanes act, each just after the one before.
    bool uniform;     // Every lane that acts has the same address.

    uint32_t shared_passes;
    uint32_t l1_bank_passes; // Of the global lanes, in a timed run on a machine whose L1 has banks.
    uint32_t global_sectors, local_sectors;
    uint32_t line_count;
    const LineUse *lines; // Of the global lanes, counted from `first_line`.
    uint32_t first_line;
} Access;

// The address that a lane asks for. Only under .a64 can it pass 32 bits, where nothing is mapped.
uint64_t lane_address(const Warp *warp, const Op *op, unsigned lane);

enum { MAX_LOCAL_LINES = 4 * WARP_LANES };

// The lines that the lanes touch, in order of first lane. Gives how many.
unsigned list_lines(const Row *address, LaneMask lanes, LineUse lines[WARP_LANES]);
// The same for the stack, where line n holds the nth word from the top of all 32 lanes.
unsigned list_local_lines(const Access *access, LineUse lines[MAX_LOCAL_LINES]);
unsigned count_sectors(const LineUse *lines, unsigned count);

// The most words asked of one bank. Lanes that ask for one word share it, unless they take turns.
unsigned count_bank_passes(const Row *address, LaneMask lanes, unsigned bytes, unsigned banks,
                           bool take_turns);
// The same for lanes in globals. It is 0 unless the run is timed and the machine's L1 has banks.
unsigned count_l1_bank_passes(const Core *core, const Row *address, LaneMask lanes, unsigned bytes);

#endif
