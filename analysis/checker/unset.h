// Follows values that hold nothing in particular, bit by bit, through registers, shared memory and
// the stack. Making or moving one is harmless, so it is reported only where it comes to matter.
#ifndef ANALYSIS_CHECKER_UNSET_H
#define ANALYSIS_CHECKER_UNSET_H

#include "analysis/checker/state.h"

static inline Unset unset_get(const ShadowRow *row, unsigned lane) {
    if (!(row->lanes >> lane & 1))
        return (Unset){0, 0};
    return row->untouched >> lane & 1 ? (Unset){UINT32_MAX, 0}
                                      : (Unset){row->bits[lane], row->origins[lane]};
}

static inline void unset_put(ShadowRow *row, unsigned lane, Unset unset) {
    row->lanes = (row->lanes & ~(1U << lane)) | (LaneMask)(unset.bits != 0) << lane;
    row->untouched &= ~(1U << lane);
    row->bits[lane] = unset.bits;
    row->origins[lane] = unset.origin;
}

// Makes every bit unset in the lanes. `origin` is a stamp for lane 0.
static inline void unset_fill(ShadowRow *row, LaneMask lanes, Stamp origin) {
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
    warp->maybe_unset |= row_bit(register_row(number));
}

// Something that is made from both.
static inline Unset unset_either(Unset one, Unset other) {
    return (Unset){one.bits | other.bits, one.bits ? one.origin : other.origin};
}

// The same origin, marked as that of a struct's padding or not.
static inline Stamp origin_as_padding(RunnerCheck *check, Stamp origin, bool is_padding) {
    Event event = past_event(check, origin);
    if (event.is_padding == is_padding)
        return origin;
    event.is_padding = is_padding;
    return stamp_of(check, event) + stamp_lane(origin);
}

// An instruction's result is set in these lanes.
static inline void unset_clear_rows(WarpCheck *warp, const InstructionFacts *facts,
                                    LaneMask lanes) {
    for (unsigned word = 0; word < facts->written_count; word++)
        warp->registers[facts->written + word].lanes &= ~lanes;
}

// The issuing instruction's is, in the lanes that act.
static inline void unset_clear_result(const RunnerCheck *check) {
    unset_clear_rows(check->warp, &check->facts[check->issue->op->index], check->issue->acting);
}

// After an instruction has written its result.
static inline void unset_review_result(WarpCheck *warp, const InstructionFacts *facts) {
    for (unsigned row = facts->written; row < facts->written + facts->written_count; row++)
        if (warp->registers[row].lanes)
            warp->maybe_unset |= row_bit(row);
        else if (row_bit(row) != row_bit(row + 1))
            warp->maybe_unset &= ~row_bit(row);
}

// unset.c: registers.

// A word of one of the issuing instruction's operands. Saving a register on the stack does not
// count as reading it, so the origin that is shown is the first instruction to do more.
Unset unset_saved(RunnerCheck *check, const Operand *operand, unsigned word, unsigned lane);
Unset unset_read(RunnerCheck *check, const Operand *operand, unsigned word, unsigned lane);
// Reports what decides the guard, the address, the branch or the output in these lanes.
void unset_check_uses(RunnerCheck *check, LaneMask lanes);
void unset_check_print(RunnerCheck *check);
// Marks the names that have no value as the instruction starts, or as lanes leave it.
void unset_mark_names(RunnerCheck *check, bool leaving);

// unset_compute.c: what an instruction that only computes makes of unset bits.
void unset_compute(RunnerCheck *check);
// After that, makes the result of a quiet division unset in the lanes where C leaves it undefined.
void unset_mark_quotients(RunnerCheck *check);

// unset_memory.c: shared memory and stacks. Globals are always set.

void unset_start_block(RunnerCheck *check, BlockCheck *block);
void unset_keep_events(RunnerCheck *check, const BlockCheck *block);
// The issuing load, store or atomic. Its operands may be unset only in the `suspect` lanes.
void unset_access(RunnerCheck *check, LaneMask suspect);
// Whole words of shared memory, stored from registers that are set or loaded while they are set.
// Gives the lanes that are not so simple.
LaneMask unset_access_shared_words(BlockCheck *block, const Access *access, LaneMask lanes,
                                   bool stores);
// The word that holds a byte of any space. Bits that nothing has written have no origin yet.
Unset unset_peek(const RunnerCheck *check, unsigned lane, uint32_t address);
void unset_poke(RunnerCheck *check, unsigned lane, uint32_t address, Unset unset);
// The same as unset_peek, as the issuing instruction reads it.
Unset unset_in_memory(RunnerCheck *check, unsigned lane, uint32_t address);
// NULL if the address is not on the stack.
ShadowRow *unset_stack_row(RunnerCheck *check, uint32_t address);
// Makes the stack unset from `bottom` up to `top`. With no origin, it is as if never written.
void unset_forget_stack(RunnerCheck *check, uint32_t bottom, uint32_t top, LaneMask lanes,
                        Stamp origin);
// The issuing instruction makes a frame, whose names hold nothing whatever an earlier call left.
void unset_new_frame(RunnerCheck *check);

#endif
