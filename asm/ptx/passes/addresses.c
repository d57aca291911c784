// Folds the arithmetic that makes an address into the access: [base + index*scale + offset].
// Addresses wrap at 32 bits just as that arithmetic does, so every rearrangement is exact.
#include "asm/ptx/passes/passes.h"
#include "asm/ptx/passes/walk.h"

enum {
    MAX_DEPTH = 6, // How far back the arithmetic is followed.
};

typedef struct {
    Operand base, index, offset;
    unsigned scale_shift;
} Address;

// The n for which a shl or a mul multiplies by 2 to the n, or a number too large to use.
static uint64_t scaling_of(const Op *op) {
    uint64_t factor = op->b.bits;
    if (op->opcode == OP_SHL)
        return is_number(op->b) ? factor : UINT32_MAX;
    bool is_power = is_number(op->b) && factor != 0 && (factor & (factor - 1)) == 0;
    return is_power ? (uint64_t)__builtin_ctzll(factor) : UINT32_MAX;
}

// Puts value << shift in the address as it is. False if there is no room.
static bool place(Address *address, Operand value, unsigned shift) {
    if (is_number(value)) {
        address->offset.bits += value.bits << shift;
    } else if (is_symbol(value)) {
        if (shift > 0 || is_symbol(address->offset))
            return false;
        value.bits += address->offset.bits;
        address->offset = value;
    } else if (shift == 0 && address->base.kind == OPERAND_NONE) {
        address->base = value;
    } else if (address->index.kind == OPERAND_NONE) {
        address->index = value;
        address->scale_shift = shift;
    } else {
        return false;
    }
    return true;
}

// The same, but first it tries putting in the parts that the value was made from. It splits a sum
// of two registers only if `may_split`, as that takes up both of the address's registers.
static bool absorb(const Walk *walk, Address *address, Operand value, unsigned shift,
                   unsigned depth, bool may_split) {
    const Op *sum = depth < MAX_DEPTH ? walk_made_by(walk, value, OP_ADD) : NULL;
    const Op *scaled = walk_made_by(walk, value, OP_SHL);
    scaled = scaled ? scaled : walk_made_by(walk, value, OP_MUL);
    Address trial = *address;
    bool fits = false;
    if (sum) {
        bool splits = !is_number(sum->b) && !is_symbol(sum->b) && !is_symbol(sum->a);
        fits = (may_split || !splits) &&
               absorb(walk, &trial, sum->a, shift, depth + 1, may_split && !splits) &&
               absorb(walk, &trial, sum->b, shift, depth + 1, may_split && !splits);
    } else if (scaled && depth < MAX_DEPTH && shift + scaling_of(scaled) <= MAX_SCALE_SHIFT) {
        fits = absorb(walk, &trial, scaled->a, shift + scaling_of(scaled), depth + 1, false);
    }
    if (fits)
        *address = trial;
    return fits || place(address, value, shift);
}

void fold_addresses(Pool *scratch, Routine *routine) {
    Walk walk = walk_begin(scratch, routine);
    for (Op *op; (op = walk_next(&walk));) {
        if (op->base.kind == OPERAND_NONE)
            continue;
        Address address = {.offset = number(0)};
        absorb(&walk, &address, op->base, 0, 0, true);
        op->base = address.base;
        op->index = address.index;
        op->scale_shift = address.scale_shift;
        op->offset = address.offset;
    }
}
