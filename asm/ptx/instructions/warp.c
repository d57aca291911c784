// The instructions in which a warp's lanes work together.
//
// PTX lets lanes run apart, and a `.sync` instruction waits for those in its member mask. The
// machine's shuffles and votes take such a mask too. An instruction that becomes several of them
// always becomes the same ones, so that two arms of a branch pair up step by step.
#include "asm/ptx/instructions/instructions.h"

void gather_lanes(Lowering *lowering) {
    add_op(lowering, (Op){OP_BARRIER_WARP, .a = number(UINT32_MAX)});
}

// Checks the instruction's shape and gives its member mask, which is the last operand. The forms
// from before `.sync` have none, and work on whichever lanes are there.
static bool take_members(Lowering *lowering, size_t operands, Operand *mask) {
    bool syncs = take_modifier(lowering, "sync");
    if (!expect_shape(lowering, 1, operands + syncs))
        return false;
    *mask = syncs ? read_term(lowering, term_at(lowering, operands), TYPE_U32) : NO_OPERAND;
    return true;
}

static Operand add_among(Lowering *lowering, Op op, Operand mask) {
    op.slots[SLOT_MASK] = mask;
    op.is_ordered = op.is_apart = mask.kind != OPERAND_NONE;
    return add_value(lowering, op, 1);
}

Operand add_ballot(Lowering *lowering, Operand condition, Operand mask) {
    return add_among(lowering, (Op){OP_VOTE_BALLOT, .a = condition}, mask);
}

static Operand read_lane(Lowering *lowering, Operand value, Operand lane, Operand mask) {
    return add_among(lowering, (Op){OP_SHUFFLE_IDX, .a = value, .b = lane, .c = number(WARP_LANES)},
                     mask);
}

// In the formulas, a is the distance or lane, b has a bit for each part of a lane's number that
// picks its group, and c is the last lane of the group that may be read (for `up`, the first).
static const struct {
    Opcode opcode;
    const char *source, *in_range;
} shuffles[] = {
    {OP_SHUFFLE_UP, "sub(laneIdx, a)", "ge(a, b)"},
    {OP_SHUFFLE_DOWN, "add(laneIdx, a)", "le(a, b)"},
    {OP_SHUFFLE_XOR, "xor(laneIdx, a)", "le(a, b)"},
    {OP_SHUFFLE_IDX, "blend(b, laneIdx, a)", "le(a, b)"},
};

// The `width` with which the machine's shuffle does what this control word asks, or 0.
static unsigned plain_width(Opcode opcode, Operand distance, Operand control) {
    for (unsigned width = WARP_LANES; width > 0; width /= 2) {
        unsigned groups = (WARP_LANES - width) << 8;
        // Only PTX's butterfly can read from an earlier group.
        bool stays_in_group = opcode != OP_SHUFFLE_XOR || width == WARP_LANES ||
                              (is_number(distance) && distance.bits < width);
        if (equals_number(control, groups | (opcode == OP_SHUFFLE_UP ? 0 : 31)) && stays_in_group)
            return width;
    }
    return 0;
}

void lower_shfl(Lowering *lowering) {
    int mode = take_choice(lowering, "up down bfly idx");
    Operand mask;
    if (mode < 0 || !take_members(lowering, 4, &mask)) {
        lower_refuse(lowering, NULL);
        return;
    }
    Operand value = read_term(lowering, term_at(lowering, 1), TYPE_U32);
    Operand distance = FORMULA(lowering, TYPE_I32, "and(a, 31)",
                               read_term(lowering, term_at(lowering, 2), TYPE_U32));
    Operand control = read_term(lowering, term_at(lowering, 3), TYPE_U32);
    Operand group = FORMULA(lowering, TYPE_I32, "and(shr(a, 8), 31)", control);
    Operand limit = FORMULA(lowering, TYPE_I32, "blend(a, laneIdx, and(b, 31))", group, control);
    Operand source = FORMULA(lowering, TYPE_I32, shuffles[mode].source, distance, group);
    Operand in_range = FORMULA(lowering, TYPE_I32, shuffles[mode].in_range, source, limit);

    unsigned width = plain_width(shuffles[mode].opcode, distance, control);
    Op shuffle = {shuffles[mode].opcode, .a = value, .b = distance,
                  .c = number(width ? width : WARP_LANES)};
    if (width == 0 && shuffle.opcode == OP_SHUFFLE_IDX)
        shuffle.b = FORMULA(lowering, TYPE_I32, "select(a, b, laneIdx)", in_range, source);
    else if (width == 0)
        shuffle.b = FORMULA(lowering, TYPE_I32, "select(a, b, 0)", in_range, distance);
    write_pair(lowering, term_at(lowering, 0), TYPE_U32, add_among(lowering, shuffle, mask),
               in_range);
}

void lower_vote(Lowering *lowering) {
    enum { UNIFORM = 3 };
    static const Opcode opcodes[] = {OP_VOTE_ANY, OP_VOTE_ALL, OP_VOTE_BALLOT, OP_VOTE_ANY};
    int mode = take_choice(lowering, "any all ballot uni");
    Operand mask;
    if (mode < 0 || !take_members(lowering, 2, &mask)) {
        lower_refuse(lowering, NULL);
        return;
    }
    Operand vote = read_predicate(lowering, term_at(lowering, 1));
    Operand result = add_among(lowering, (Op){opcodes[mode], .a = vote}, mask);
    if (mode == UNIFORM)
        result = FORMULA(lowering, TYPE_U32, "eq(a, b)", result,
                         add_among(lowering, (Op){OP_VOTE_ALL, .a = vote}, mask));
    write_term(lowering, term_at(lowering, 0), TYPE_U32, result);
}

void lower_activemask(Lowering *lowering) {
    if (expect_shape(lowering, 1, 1))
        write_term(lowering, term_at(lowering, 0), TYPE_U32,
                   FORMULA(lowering, TYPE_U32, "vote.ballot(1)", NO_OPERAND));
}

// The lowest member is chosen.
void lower_elect(Lowering *lowering) {
    if (!take_modifier(lowering, "sync") || !expect_shape(lowering, 0, 2)) {
        lower_refuse(lowering, NULL);
        return;
    }
    Operand mask = read_term(lowering, term_at(lowering, 1), TYPE_U32);
    Operand leader =
        FORMULA(lowering, TYPE_U32, "clz(brev(a))", add_ballot(lowering, number(1), mask));
    write_pair(lowering, term_at(lowering, 0), TYPE_U32, leader,
               FORMULA(lowering, TYPE_U32, "eq(a, laneIdx)", leader));
}

// A ballot on each bit strikes out the lanes that differ from this one in it.
void lower_match(Lowering *lowering) {
    int wants_all = take_choice(lowering, "any all");
    Operand mask;
    if (wants_all < 0 || !take_members(lowering, 2, &mask)) {
        lower_refuse(lowering, NULL);
        return;
    }
    Operand value = read_term(lowering, term_at(lowering, 1), lowering->types[0]->element);
    Operand members = add_ballot(lowering, number(1), mask), alike = members;
    for (unsigned bit = 0; bit < 32U * value.words; bit++) {
        Operand mine = FORMULA(lowering, TYPE_I32, "shr(shl(a, b), 31)",
                               operand_part(value, bit / 32, 1), number(bit % 32));
        alike = FORMULA(lowering, TYPE_I32, "and(a, not(xor(b, c)))", alike,
                        add_ballot(lowering, mine, mask), mine);
    }
    Operand all = FORMULA(lowering, TYPE_U32, "eq(a, b)", alike, members);
    if (wants_all)
        alike = FORMULA(lowering, TYPE_U32, "select(a, b, 0)", all, members);
    write_pair(lowering, term_at(lowering, 0), TYPE_U32, alike, all);
}

// The mask may have gaps, so the members form a list, and each round every member takes in the one
// that it points to and then points twice as far. The lowest ends up with them all.
void lower_redux(Lowering *lowering) {
    static const char *const operations[] = {"add(a, b)", "min(a, b)", "max(a, b)",
                                             "and(a, b)", "or(a, b)",  "xor(a, b)"};
    int operation = take_choice(lowering, "add min max and or xor");
    Operand mask;
    if (operation < 0 || !take_members(lowering, 2, &mask) ||
        !(lowering->types[0]->family & PTX_INTEGER) || lowering->types[0]->bits != 32) {
        lower_refuse(lowering, NULL);
        return;
    }
    Type type = working_type(lowering->types[0]->element);
    Operand value = read_term(lowering, term_at(lowering, 1), type);
    Operand members = add_ballot(lowering, number(1), mask);
    Operand next = FORMULA(lowering, TYPE_U32, "clz(brev(and(a, shl(-2, laneIdx))))", members);
    for (unsigned reach = 1; reach < WARP_LANES; reach *= 2) {
        Operand has_next = FORMULA(lowering, TYPE_U32, "lt(a, 32)", next);
        Operand source = FORMULA(lowering, TYPE_U32, "select(a, b, laneIdx)", has_next, next);
        Operand theirs = read_lane(lowering, value, source, mask);
        Operand joined = FORMULA(lowering, type, operations[operation], value, theirs);
        value = FORMULA(lowering, type, "select(a, b, c)", has_next, joined, value);
        if (2 * reach < WARP_LANES)
            next = read_lane(lowering, next, source, mask);
    }
    Operand lowest = FORMULA(lowering, TYPE_U32, "clz(brev(a))", members);
    write_term(lowering, term_at(lowering, 0), type, read_lane(lowering, value, lowest, mask));
}
