// What an SM keeps in order to schedule: a place for each resident block, and a slot for each of
// its warps. Their registers and SIMT stacks are no concern of timing, and are in vm/simt/warp.h.
#ifndef VM_TIMING_SLOTS_H
#define VM_TIMING_SLOTS_H

#include "vm/simt/block.h"

struct BlockPlace {
    Block *block; // NULL if vm/fastpath/ has already finished with it.
    uint64_t block_index, barriers_passed;
    uint32_t sm, number, first_slot;
    bool is_taken;
    WarpMask running, at_barrier; // Its other warps have exited.
    uint32_t loads_in_flight;     // Its block cannot end while L2 has yet to answer any of these,
    uint64_t end_cycle;           // nor before this.
    uint64_t last_counted;        // When the SM counts the latest of its warps to reach a barrier.
};

// Where a warp is in a recording. It is for vm/fastpath/ alone; see rehearsal/recording.h there.
typedef struct {
    const Op *mark;
    const uint32_t *next_cue;
} Playhead;

struct WarpSlot {
    const Op *next;         // The instruction that it issues next, if it is running.
    uint64_t resume;        // Its previous instruction lets it issue from this cycle.
    uint64_t last_complete; // When the instructions that its block waits for are all complete.
    uint64_t last_load;     // When its latest load arrives, of those whose time is known.
    uint16_t number;        // Among the slots of its SM.
    uint8_t scheduler;
    uint8_t state;  // A WarpState.
    bool awaits_l2; // Its next instruction needs a load whose time is not yet known.
    uint8_t index;  // Of its warp, in the block.
    BlockPlace *place;
    Playhead playhead;
    uint64_t visible;      // From when every SM sees its stores since its last fence; or 0.
    uint64_t scoreboard[]; // When each register has its value. See scoreboard.h.
};

static inline Warp *slot_warp(const WarpSlot *slot) {
    return &slot->place->block->warps[slot->index];
}

// Call this when the warp has moved.
static inline void slot_follow(WarpSlot *slot, const Warp *warp) {
    slot->next = warp->top.pc;
    slot->state = (uint8_t)warp->state;
}

#endif
