// Folds the arithmetic that makes an address into the access: [base + index*scale + offset].
//
// Every rearrangement is exact. A 32-bit address wraps just as its arithmetic does. A 64-bit one
// becomes an access with .a64, whose index keeps apart what was done before it was extended: in
// row[x - 1], an unsigned x - 1 must wrap at 32 bits, and its product with the scale must not.
#include "asm/ptx/passes/passes.h"
#include "asm/ptx/passes/walk.h"

enum { MAX_DEPTH = 6 }; // How far back the arithmetic is followed.

// One addend of an address: value << shift. In a 64-bit address, a 32-bit value stands for
// (value << inner_shift) + inner_addend, extended.
typedef struct {
    Operand value;
    unsigned shift, inner_shift;
    uint32_t inner_addend;
    bool is_signed;
} Addend;

// Finds the op that made a value, while its sources still hold. For the low word of a 64-bit value,
// it gives the 32-bit op that would make that word.
static bool find_maker(const Walk *walk, Operand value, Op *found) {
    const Op *maker = walk_maker(walk, value);
    if (!maker || value.bits != 0 || !walk_made_by(walk, maker->dest, maker->opcode))
        return false;
    *found = *maker;
    if (value.words == maker->dest.words)
        return true;
    if (maker->dest.words != 2 || is_wide_argument(maker->a) || is_wide_argument(maker->b))
        return false;
    found->opcode = maker->opcode == OP_MUL_WIDE ? OP_MUL : maker->opcode;
    found->dest = value;
    found->a = operand_part(maker->a, 0, 1);
    found->b = operand_part(maker->b, 0, 1);
    return true;
}

// The n for which the op multiplies its a by 2 to the n, or a number too large to use.
static uint64_t scaling_of(const Op *op) {
    uint64_t factor = is_number(op->b) ? op->b.bits : 0;
    if (op->opcode == OP_SHL && is_number(op->b))
        return factor;
    bool multiplies = op->opcode == OP_MUL || op->opcode == OP_MUL_WIDE;
    bool is_power = factor != 0 && (factor & (factor - 1)) == 0;
    return multiplies && is_power ? (uint64_t)__builtin_ctzll(factor) : UINT32_MAX;
}

// Adds a number or a symbol to the offset. False if there is no room.
static bool place_offset(Op *access, Addend addend) {
    Operand value = addend.value;
    if (is_symbol(value) && (addend.shift > 0 || is_symbol(access->offset)))
        return false;
    value.bits = access->offset.bits + (value.bits << addend.shift);
    if (is_symbol(value))
        access->offset = value;
    access->offset.bits = value.bits;
    return !access->a64.is_on || fits_a64_offset(value.bits);
}

// Puts the addend in the access as it is. False if there is no room.
static bool place(Op *access, Addend addend) {
    if (is_number(addend.value) || is_symbol(addend.value))
        return (addend.value.words == 2 || !access->a64.is_on) && place_offset(access, addend);
    bool is_bare = addend.shift == 0 && addend.inner_shift == 0 && addend.inner_addend == 0;
    Slot slot = is_bare && access->base.kind == OPERAND_NONE ? SLOT_BASE : SLOT_INDEX;
    if (access->slots[slot].kind != OPERAND_NONE)
        return false;
    access->slots[slot] = addend.value;
    access->a64.signed_slots |= addend.is_signed << slot;
    if (slot == SLOT_INDEX) {
        access->scale_shift = addend.shift;
        access->a64.index_shift = addend.inner_shift;
        access->a64.index_addend = addend.inner_addend;
    }
    return true;
}

static bool absorb(const Walk *walk, Op *access, Addend addend, unsigned depth, bool may_split);

// Puts in the parts that the addend was made from. It splits a sum of two registers only if
// `may_split`, as that takes up both of the address's registers.
static bool absorb_parts(const Walk *walk, Op *access, Addend addend, unsigned depth,
                         bool may_split) {
    Op maker;
    if (depth > MAX_DEPTH || !find_maker(walk, addend.value, &maker))
        return false;
    bool is_inner = access->a64.is_on && addend.value.words == 1;
    Addend a = addend, b = addend;
    a.value = maker.a;
    b.value = maker.b;
    if (maker.opcode == OP_ADD && is_inner) {
        a.inner_addend += (uint32_t)maker.b.bits << addend.inner_shift;
        return is_number(maker.b) && absorb(walk, access, a, depth, false);
    }
    if (maker.opcode == OP_ADD) {
        bool splits = !is_number(maker.b) && !is_symbol(maker.b) && !is_symbol(maker.a);
        return (may_split || !splits) && absorb(walk, access, a, depth, may_split && !splits) &&
               absorb(walk, access, b, depth, may_split && !splits);
    }
    if (op_widens_word(&maker)) {
        a.is_signed = type_table[maker.from].is_signed;
        return absorb(walk, access, a, depth - 1, false);
    }
    if (addend.shift + addend.inner_shift + scaling_of(&maker) > MAX_SCALE_SHIFT)
        return false;
    *(is_inner ? &a.inner_shift : &a.shift) += scaling_of(&maker);
    if (maker.opcode == OP_MUL_WIDE)
        a.is_signed = type_table[maker.type].is_signed;
    return absorb(walk, access, a, depth, false);
}

// Puts in the addend, in parts if there is room for those. On failure the access is spoilt.
static bool absorb(const Walk *walk, Op *access, Addend addend, unsigned depth, bool may_split) {
    Op trial = *access;
    if (!absorb_parts(walk, &trial, addend, depth + 1, may_split))
        return place(access, addend);
    *access = trial;
    return true;
}

void fold_addresses(Pool *scratch, Routine *routine) {
    Walk walk = walk_begin(scratch, routine);
    for (Op *op; (op = walk_next(&walk));) {
        if (op->base.kind == OPERAND_NONE)
            continue;
        Addend whole = {.value = op->base};
        // A symbol alone has been moved too little to pass 32 bits.
        op->a64.is_on = whole.value.words == 2 && !is_symbol(whole.value);
        op->base = NO_OPERAND;
        op->offset = number(0);
        absorb(&walk, op, whole, 0, true);
        op->offset.words = 1;
    }
}
