// A load from a fixed place in a variable cannot fault, so a compiler turns
// `threadIdx.x == 0 ? total : 0` into a load by every thread and a select. The other threads' loads
// may race, though the source has no race. So such a load is checked only for the lanes that use
// its value. That cannot wait past the warp's next synchronisation, which changes what the load is
// ordered with. There it is checked for all but the lanes that have been seen to pass the value by.
#include "analysis/checker/speculation.h"

#include "analysis/checker/race.h"
#include "support/arith.h"

static bool is_shared(const RunnerCheck *check, const HeldLoad *load) {
    return load->address - ADDRESS_SHARED < check->launch->state->shared_extent;
}

static void check_now(RunnerCheck *check, HeldLoad *load, LaneMask lanes) {
    lanes &= load->lanes;
    if (!lanes)
        return;
    load->lanes &= ~lanes;
    Access access = {.mask = lanes, .first = load->address, .bytes = load->bytes, .uniform = true};
    access.lanes[is_shared(check, load) ? SPACE_SHARED : SPACE_GLOBAL] = lanes;
    row_fill(&access.address, load->address);
    const Issue *present = check->issue;
    Issue past = *present;
    past.op = load->op;
    past.access = &access;
    check->issue = &past;
    race_check(check, &access, ACCESS_LOAD, NULL);
    check->issue = present;
    check->global_stamp = 0; // It must not stand for an access by the present instruction.
}

static void release(RunnerCheck *check, HeldLoad *load) {
    check_now(check, load, ~load->passed_by);
    load->lanes = 0;
}

// Rows that share a row_bit share a place, which therefore never loses a lane.
static void put(WarpCheck *warp, HeldLoad *load, unsigned row, LaneMask written, LaneMask holding) {
    LaneMask *place = &load->holders[__builtin_ctzll(row_bit(row))];
    *place = (row_bit(row) == row_bit(row + 1) ? *place : *place & ~written) | holding;
    warp->held_rows |= holding ? row_bit(row) : 0;
}

// Each element of a vector is held by itself. A warp holds only one load from a global, since each
// check of one takes room that was reserved for global events.
void speculation_hold(RunnerCheck *check) {
    const Issue *issue = check->issue;
    const Instruction *instruction = issuing(check);
    WarpCheck *warp = check->warp;
    if (!warp->held_loads)
        warp->held_loads = NEW_ARRAY(check->pool, HeldLoad, HELD_LOADS);
    for (unsigned i = 0; issue->access->lanes[SPACE_GLOBAL] && i < HELD_LOADS; i++)
        if (!is_shared(check, &warp->held_loads[i]))
            release(check, &warp->held_loads[i]);
    uint32_t bytes = (uint32_t)min_u64(4 * type_words(instruction->type), issue->access->bytes);
    uint64_t end = instruction->opcode == OP_LOAD_PARTIAL ? instruction->operands[SLOT_A].bits
                                                          : issue->access->bytes;
    for (uint32_t at = 0; at < end; at += bytes) {
        HeldLoad *load = &warp->held_loads[warp->held_count++ % HELD_LOADS];
        release(check, load);
        *load = (HeldLoad){issue->op, issue->access->first + at, bytes, .lanes = issue->acting};
        for (unsigned word = at / 4; 4 * word < at + bytes; word++)
            put(warp, load, check->facts[issue->op->index].written + word, 0, issue->acting);
    }
}

static LaneMask holders_of(const HeldLoad *load, const Operand *operand) {
    LaneMask lanes = 0;
    for (unsigned word = 0; operand->kind == OPERAND_REGISTER && word < operand->words; word++)
        lanes |= load->holders[__builtin_ctzll(row_bit(register_row(operand->index + word)))];
    return lanes;
}

// The lanes in which another operand makes the one in this slot irrelevant. `and` and `or` are how
// a comparison of the value is joined to the test that should have come first.
static LaneMask ignoring(const RunnerCheck *check, const HeldLoad *load, Slot slot) {
    const Op *op = check->issue->op;
    const Warp *warp = check->issue->warp;
    Opcode opcode = op->instruction->opcode;
    if (opcode == OP_SELECT && slot != SLOT_A) {
        LaneMask take_c = lanes_equal_to(warp_row(warp, op->a), 0);
        return slot == SLOT_B ? take_c : ~take_c;
    }
    if ((opcode != OP_AND && opcode != OP_OR) || type_words(op->instruction->type) != 1)
        return 0;
    const Row *own = warp_row(warp, slot == SLOT_A ? op->a : op->b);
    const Row *other = warp_row(warp, slot == SLOT_A ? op->b : op->a);
    return (lanes_equal_to(own, 0) | lanes_equal_to(own, 1)) &
           lanes_equal_to(other, opcode == OP_OR) &
           ~holders_of(load, &op->instruction->operands[slot == SLOT_A ? SLOT_B : SLOT_A]);
}

static void follow(RunnerCheck *check, const InstructionFacts *facts, HeldLoad *load) {
    const Issue *issue = check->issue;
    const Operand *operands = issuing(check)->operands;
    LaneMask seen = 0, using = 0;
    for (Slot slot = SLOT_A; slot < SLOT_COUNT; slot++) {
        LaneMask holders = holders_of(load, &operands[slot]) & issue->active;
        seen |= holders;
        using |= holders ? holders & issue->acting & ~ignoring(check, load, slot) : 0;
    }
    bool only_computes = issue->op->compute && !facts->crosses;
    LaneMask guarded = holders_of(load, &operands[SLOT_GUARD]) & issue->active;
    check_now(check, load, guarded | (only_computes ? 0 : using));
    for (unsigned word = 0; word < facts->written_count; word++)
        put(check->warp, load, facts->written + word, issue->acting, using);
    if (only_computes)
        load->passed_by |= seen & ~using & ~holders_of(load, &operands[SLOT_DEST]);
}

static bool may_synchronise(const RunnerCheck *check, const InstructionFacts *facts) {
    const Op *op = check->issue->op;
    if (check->issue->access)
        return facts->access_kind >= ACCESS_ATOMIC;
    return op->kind != KIND_BRANCH && !op->compute && !facts->crosses &&
           op->instruction->opcode != OP_EXIT && !op_touches_memory(op);
}

void speculation_follow(RunnerCheck *check, const InstructionFacts *facts) {
    WarpCheck *warp = check->warp;
    bool synchronises = may_synchronise(check, facts);
    LaneMask left = 0;
    for (HeldLoad *load = warp->held_loads; load < warp->held_loads + HELD_LOADS; load++) {
        if (load->lanes && (warp->held_rows & facts->rows))
            follow(check, facts, load);
        if (synchronises)
            release(check, load);
        left |= load->lanes;
    }
    if (!left)
        warp->held_rows = 0;
}
