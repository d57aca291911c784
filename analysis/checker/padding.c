// C pads only to reach a multiple of some member's alignment. So padding is the end of an aligned
// unit of memory that starts with a member, and the unit is no larger than the struct's alignment.
#include "analysis/checker/padding.h"

#include "analysis/checker/unset.h"
#include "support/arith.h"

enum {
    USUAL_ALIGNMENT = 16, // The most that any built-in type has.
    NEARBY = 32,          // How far apart, in instructions, the loads of one copy may be.
};

static bool byte_is_unset(const RunnerCheck *check, unsigned lane, uint32_t address) {
    return (unset_peek(check, lane, address).bits >> address % 4 * 8 & 0xff) == 0xff;
}

// The size of the smallest unit that the byte could be padding of, or 0 if there is none.
static uint32_t padded_unit(const RunnerCheck *check, unsigned lane, uint32_t address,
                            uint32_t alignment) {
    uint32_t next = address;
    for (uint32_t unit = 2; unit <= alignment; unit *= 2) {
        for (; next <= (address | (unit - 1)); next++)
            if (!byte_is_unset(check, lane, next))
                return 0;
        if (!byte_is_unset(check, lane, address & -unit))
            return unit;
    }
    return 0;
}

// The alignment of the kernel's shared variable at an address. An extern array gives 0, and the
// stack is treated alike, because compilers align those more than their types need.
static uint32_t declared_alignment(const RunnerCheck *check, uint32_t address) {
    VEC_FOR_EACH (index, &check->launch->state->needs.functions)
        VEC_FOR_EACH (variable, &check->launch->facts.functions[*index].shared_variables)
            if (address - (*variable)->address < (*variable)->bytes)
                return (*variable)->alignment;
    return 0;
}

static bool same_register(const Instruction *one, const Instruction *other, Slot slot) {
    return one->operands[slot].kind == other->operands[slot].kind &&
           one->operands[slot].index == other->operands[slot].index;
}

// A lone load of a word that is all unset is more likely a bad element of an array than padding.
// A struct is copied in a loop over bytes, or by several loads from one pointer.
static bool is_part_of_a_copy(const RunnerCheck *check, unsigned lane) {
    const Access *access = check->issue->access;
    if (access->bytes == 1 || !byte_is_unset(check, lane, access->address.lane[lane]))
        return true;
    const Function *function = issuing_function(check);
    const Instruction *load = issuing(check);
    uint32_t at = check->issue->op->index;
    uint32_t end = (uint32_t)min_u64(function->end, at + NEARBY);
    for (uint32_t i = at - (uint32_t)min_u64(at - function->first, NEARBY); i < end; i++) {
        const Instruction *other = &check->program->code.items[i];
        if (instruction_has(other, FLAG_READS) && same_register(load, other, SLOT_BASE) &&
            same_register(load, other, SLOT_INDEX) &&
            load->operands[SLOT_OFFSET].bits - other->operands[SLOT_OFFSET].bits - 1 <
                USUAL_ALIGNMENT)
            return true;
    }
    return false;
}

bool could_be_padding(RunnerCheck *check, unsigned lane, uint32_t word_address, uint32_t bits) {
    enum { MOST_ALIGNMENT = 128 };
    uint32_t largest = 0;
    for (uint32_t address = word_address; bits; address++, bits >>= 8) {
        if (!(bits & 0xff) || !byte_is_unset(check, lane, address)) // Or it has a bit-field.
            continue;
        uint32_t unit = padded_unit(check, lane, address, MOST_ALIGNMENT);
        if (unit == 0)
            return false;
        largest = (uint32_t)max_u64(largest, unit);
    }
    uint32_t alignment =
        word_address < ADDRESS_SHARED_END ? declared_alignment(check, word_address) : 0;
    return alignment ? largest <= alignment
                     : largest <= USUAL_ALIGNMENT && is_part_of_a_copy(check, lane);
}
