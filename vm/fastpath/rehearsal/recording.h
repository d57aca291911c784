// What a rehearsal records of a warp, for the timing model to issue from.
//
// Most instructions need no record: the warp goes on to the next, and an access takes one pass of
// shared memory. Any other has a cue, of these words:
//
//     the instruction
//     the one that follows it, plus the warp's state, plus CUE_HAS_DEMAND if the rest is there
//     its Demand, which takes a word and another for each line
//
// Instructions go by their offset in bytes among the ops. The passing of a barrier has a cue too.
// The last cue is CUE_END, at the first instruction that has yet to be rehearsed.
#ifndef VM_FASTPATH_REHEARSAL_RECORDING_H
#define VM_FASTPATH_REHEARSAL_RECORDING_H

#include "vm/timing/memory_unit.h"

enum {
    CUE_STATE = 3,
    CUE_HAS_DEMAND = 4,
    CUE_END = WARP_FAULTED, // A rehearsal that faults is never timed.
    // A warp's rehearsal stops at this many words. Its last cues may take it a little further.
    RECORDING_WORDS = 512,
    RECORDING_ROOM = RECORDING_WORDS + MAX_LINES + 16,
};
_Static_assert(sizeof(Op) % 8 == 0 && sizeof(Demand) == 4 && sizeof(LineUse) == 4,
               "cues rely on these");

static inline uint32_t cue_offset(const Op *ops, const Op *op) {
    return (uint32_t)((const char *)op - (const char *)ops);
}

static inline const Op *cue_op(const Op *ops, uint32_t offset) {
    return (const Op *)((const char *)ops + offset);
}

// The warp has just done `op`. Each of these writes at `end`, and gives the new end.
static inline uint32_t *cue_move(uint32_t *end, const Op *ops, const Op *op, const Warp *warp) {
    end[0] = cue_offset(ops, op);
    end[1] = cue_offset(ops, warp->top.pc) | warp->state;
    return end + 2;
}

// Where the Demand of the next cue goes.
static inline Demand *cue_demand(const uint32_t *cue) {
    return (Demand *)(cue + 2);
}

// For an access whose Demand has been put there.
static inline uint32_t *cue_access(uint32_t *end, const Op *ops, const Op *op, const Warp *warp) {
    cue_move(end, ops, op, warp);
    end[1] |= CUE_HAS_DEMAND;
    return end + 3 + demand_lines(cue_demand(end)->size);
}

static inline uint32_t *cue_end(uint32_t *end, const Op *ops, const Warp *warp) {
    end[0] = cue_offset(ops, warp->top.pc);
    end[1] = CUE_END;
    return end + 2;
}

// That of an access with no cue.
static const Demand usual_demand = {{1, .has_shared_lanes = true}};

static inline bool is_usual(DemandSize size) {
    return memcmp(&size, &usual_demand.size, sizeof size) == 0;
}

static inline void playhead_move(Playhead *playhead, const Op *ops, const uint32_t *cue) {
    *playhead = (Playhead){cue_op(ops, cue[0]), cue};
}

static inline bool playhead_is_at_end(const Playhead *playhead) {
    return playhead->next_cue[1] == CUE_END;
}

// Moves the slot as its next cue says.
ALWAYS_INLINE const Demand *play_cue(WarpSlot *slot, const Op *ops) {
    const uint32_t *cue = slot->playhead.next_cue;
    uint32_t move = cue[1];
    slot->next = cue_op(ops, move & ~(CUE_STATE | CUE_HAS_DEMAND));
    slot->state = move & CUE_STATE;
    const Demand *demand = move & CUE_HAS_DEMAND ? cue_demand(cue) : &usual_demand;
    playhead_move(&slot->playhead, ops,
                  cue + 2 + (move & CUE_HAS_DEMAND ? 1 + demand_lines(demand->size) : 0));
    return demand;
}

#endif
