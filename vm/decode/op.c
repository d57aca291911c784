#include "vm/decode/op.h"

static uint64_t extended(A64 a64, Slot slot, uint32_t value) {
    return a64_is_signed(a64, slot) ? (uint64_t)(int32_t)value : value;
}

uint64_t op_address_64(const Op *op, const Row *bases, const Row *indexes, unsigned lane) {
    const Instruction *instruction = op->instruction;
    A64 a64 = instruction->a64;
    uint64_t base = instruction->operands[SLOT_BASE].words == 2
                        ? row_value(bases, 2, lane)
                        : extended(a64, SLOT_BASE, bases->lane[lane]);
    uint64_t index = instruction->operands[SLOT_INDEX].words == 2
                         ? row_value(indexes, 2, lane)
                         : extended(a64, SLOT_INDEX,
                                    (indexes->lane[lane] << a64.index_shift) + a64.index_addend);
    return base + (index << instruction->scale_shift) + op->a64_offset;
}
