// Follows values that hold nothing in particular, bit by bit, through registers, shared memory and
// the stack. Making or moving one is harmless, so it is reported only where it comes to matter.
#ifndef VM_CHECK_UNSET_H
#define VM_CHECK_UNSET_H

#include "vm/check/state.h"

static inline Unset unset_get(const UnsetRow *row, unsigned lane) {
    if (!(row->lanes >> lane & 1))
        return (Unset){0, 0};
    return row->untouched >> lane & 1 ? (Unset){UINT32_MAX, 0}
                                      : (Unset){row->bits[lane], row->origins[lane]};
}

static inline void unset_put(UnsetRow *row, unsigned lane, Unset unset) {
    row->lanes = (row->lanes & ~(1U << lane)) | (LaneMask)(unset.bits != 0) << lane;
    row->untouched &= ~(1U << lane);
    row->bits[lane] = unset.bits;
    row->origins[lane] = unset.origin;
}

// Makes every bit unset in the lanes. `origin` is a stamp for lane 0.
static inline void unset_fill(UnsetRow *row, LaneMask lanes, Stamp origin) {
    row->lanes |= lanes;
    row->untouched &= ~lanes;
    FOR_EACH_LANE (lane, lanes) {
        row->bits[lane] = UINT32_MAX;
        row->origins[lane] = origin + lane;
    }
}

static inline void unset_fill_register(WarpCheck *warp, unsigned number, LaneMask lanes,
                                       Stamp origin) {
    unset_fill(&warp->registers[register_row(number)], lanes, origin);
    warp->doubtful |= row_bit(register_row(number));
}

// Something that is made from both.
static inline Unset unset_either(Unset one, Unset other) {
    return (Unset){one.bits | other.bits, one.bits ? one.origin : other.origin};
}

// The same origin, marked as that of a struct's padding or not.
static inline Stamp origin_as_padding(CoreCheck *check, Stamp origin, bool is_padding) {
    Event event = past_event(check, origin);
    if (event.is_padding == is_padding)
        return origin;
    event.is_padding = is_padding;
    return stamp_of(check, event) + stamp_lane(origin);
}

// The issuing instruction's result is set in the lanes that act.
static inline void unset_clear_result(const CoreCheck *check) {
    const Uses *uses = &check->uses[check->issue->op->index];
    for (unsigned word = 0; word < uses->written_count; word++)
        check->warp->registers[uses->written + word].lanes &= ~check->issue->acting;
}

// After the issuing instruction has written its result.
static inline void unset_review_result(const CoreCheck *check, const Uses *uses) {
    WarpCheck *warp = check->warp;
    for (unsigned row = uses->written; row < uses->written + uses->written_count; row++)
        if (warp->registers[row].lanes)
            warp->doubtful |= row_bit(row);
        else if (row_bit(row) != row_bit(row + 1))
            warp->doubtful &= ~row_bit(row);
}

// unset.c: registers.

// A word of one of the issuing instruction's operands. Saving a register on the stack does not
// count as reading it, so the origin that is shown is the first instruction to do more.
Unset unset_saved(CoreCheck *check, const Operand *operand, unsigned word, unsigned lane);
Unset unset_read(CoreCheck *check, const Operand *operand, unsigned word, unsigned lane);
// Reports what decides the guard, the address, the branch or the output in these lanes.
void unset_check_uses(CoreCheck *check, LaneMask lanes);
void unset_check_print(CoreCheck *check);
// Marks the names that have no value as the instruction starts, or as lanes leave it.
void unset_mark_names(CoreCheck *check, bool leaving);

// unset_compute.c: what an instruction that only computes makes of unset bits.
void unset_compute(CoreCheck *check);
// After that, makes the result of a quiet division unset in the lanes where C leaves it undefined.
void unset_mark_quotients(CoreCheck *check);

// unset_memory.c: shared memory and stacks. Globals are always set.

void unset_start_block(CoreCheck *check, BlockCheck *block);
void unset_keep_events(CoreCheck *check, const BlockCheck *block);
// The issuing load, store or atomic. Its operands may be unset only in the `suspect` lanes.
void unset_access(CoreCheck *check, LaneMask suspect);
// The word that holds a byte of any space. Bits that nothing has written have no origin yet.
Unset unset_peek(const CoreCheck *check, unsigned lane, uint32_t address);
void unset_poke(CoreCheck *check, unsigned lane, uint32_t address, Unset unset);
// The same as unset_peek, as the issuing instruction reads it.
Unset unset_in_memory(CoreCheck *check, unsigned lane, uint32_t address);
// NULL if the address is not on the stack.
UnsetRow *unset_stack_row(CoreCheck *check, uint32_t address);
// Makes the stack unset from `bottom` up to `top`. With no origin, it is as if never written.
void unset_forget_stack(CoreCheck *check, uint32_t bottom, uint32_t top, LaneMask lanes,
                        Stamp origin);
// The issuing instruction makes a frame, whose names hold nothing whatever an earlier call left.
void unset_new_frame(CoreCheck *check);

#endif
