// Spends no more on 64-bit arithmetic than its results need. Where only the low word is ever used,
// as in an address in shared memory, it is done in 32 bits. Where the high word matters only so
// that a wild address faults, it becomes .a64 arithmetic, which is exact but as quick as 32-bit.
#include "asm/ptx/passes/passes.h"
#include "asm/ptx/passes/walk.h"

// What needs the high word of a name. Each level includes those before it.
typedef enum { NEEDED_BY_NOTHING, NEEDED_BY_ADDRESSES, NEEDED_AS_DATA } Need;

// Whether the low word of its 64-bit result depends only on the low words of its sources.
static bool works_on_low_words(const Op *op) {
    bool widens = op->opcode == OP_MUL_WIDE || op->opcode == OP_CVT || op->opcode == OP_PACK;
    return op->dest.words == 2 && (widens || opcode_computes_addresses(op->opcode)) &&
           !type_table[op->from].is_float &&
           (!type_table[op->type].is_float || op_has(op, FLAG_COPIES));
}

static bool demand(uint8_t *needs, Operand operand, Need need) {
    if (!is_name(operand) || operand.bits + operand.words < 2 || needs[operand.index] >= need)
        return false;
    needs[operand.index] = need;
    return true;
}

// Need flows from readers to writers, so going backwards settles all but loops in one round.
static bool spread_needs(Routine *routine, uint8_t *needs) {
    bool changed = false;
    for (size_t i = routine->code.count; i-- > 0;) {
        Op *op = &routine->code.items[i];
        bool passes_on = works_on_low_words(op);
        if (!passes_on)
            changed |= demand(needs, op->dest, NEEDED_AS_DATA);
        FOR_EACH_SOURCE (source, op) {
            if (is_wide_argument(*source) && op->opcode != OP_MOV) // It cannot be narrowed.
                changed |= demand(needs, op->dest, NEEDED_BY_ADDRESSES);
            Need need = passes_on ? needs[op->dest.index] : NEEDED_AS_DATA;
            if (op->a64.is_on && (source == &op->base || source == &op->index) &&
                source->words == 2)
                need = NEEDED_BY_ADDRESSES;
            if (op->is_probe && source == &op->guard)
                need = NEEDED_BY_ADDRESSES;
            // A source that is itself a high word needs to be there, whatever it is for.
            bool is_dropped = op->opcode == OP_PACK && source != op->list;
            if (need == NEEDED_BY_NOTHING && is_name(*source) && !is_dropped)
                changed |= demand(needs, operand_part(*source, 0, 1), NEEDED_AS_DATA);
            changed |= demand(needs, *source, need);
        }
    }
    return changed;
}

static const uint8_t *find_needs(Pool *scratch, Routine *routine) {
    uint8_t *needs = NEW_ARRAY(scratch, uint8_t, routine->names.count);
    while (spread_needs(routine, needs))
        continue;
    return needs;
}

static void narrow(Op *op) {
    op->dest.words = 1;
    if (op->opcode == OP_PACK) {
        op_become_copy(op, op->list[0]);
    } else if (is_wide_argument(op->a)) {
        op->opcode = OP_CVT;
        op->type = TYPE_U32;
        op->from = TYPE_U64;
    } else {
        FOR_EACH_SOURCE (source, op)
            if (source->words == 2)
                *source = operand_part(*source, 0, 1);
        op->opcode = op->opcode == OP_MUL_WIDE ? OP_MUL : op->opcode;
        op->type = TYPE_I32;
        op->from = type_words(op->from) == 2 ? TYPE_I32 : op->from;
        op_fold(op);
    }
}

void narrow_to_32_bits(Pool *scratch, Routine *routine) {
    const uint8_t *needs = find_needs(scratch, routine);
    VEC_FOR_EACH (op, &routine->code)
        if (works_on_low_words(op) && needs[op->dest.index] == NEEDED_BY_NOTHING)
            narrow(op);
    for (size_t i = 0; i < routine->names.count; i++)
        if (needs[i] == NEEDED_BY_NOTHING)
            routine->names.items[i].words = 1;
}

// Makes a 32-bit value of the type stand for its extension to 64 bits.
static void extend_source(Op *op, Slot slot, Operand value, Type type) {
    bool is_signed = type_table[type].is_signed;
    if (is_number(value))
        value = number_of(2, is_signed ? (uint64_t)(int32_t)value.bits : value.bits);
    else
        op->a64.signed_slots |= is_signed << slot;
    op->slots[slot] = value;
}

// An op with .a64 extends its own sources, so it does the work of a cvt or a mul.wide too.
static void become_a64(const Walk *walk, Op *op) {
    if (op_widens_word(op)) {
        extend_source(op, SLOT_A, op->a, op->from);
        op->opcode = OP_ADD;
        op->b = number_of(2, 0);
    } else if (op->opcode == OP_MUL_WIDE && !is_symbol(op->a) && !is_symbol(op->b)) {
        extend_source(op, SLOT_A, op->a, op->type);
        extend_source(op, SLOT_B, op->b, op->type);
        op->opcode = OP_MUL;
    } else if (opcode_computes_addresses(op->opcode)) {
        for (Slot slot = SLOT_A; slot <= SLOT_C && op->opcode != OP_MOV; slot++) {
            const Op *widening = walk_made_by(walk, op->slots[slot], OP_CVT);
            if (widening && op_widens_word(widening))
                extend_source(op, slot, widening->a, widening->from);
        }
    } else {
        return;
    }
    op->a64.is_on = true;
    op->type = TYPE_I64;
    op->from = 0;
}

// The ops change in a copy, because each looks back at the others as they were.
void mark_address_arithmetic(Pool *scratch, Routine *routine) {
    const uint8_t *needs = find_needs(scratch, routine);
    OpList *code = &routine->code;
    Op *changed = pool_copy(scratch, code->items, code->count * sizeof(Op));
    Walk walk = walk_begin(scratch, routine);
    for (Op *op; (op = walk_next(&walk));)
        if (works_on_low_words(op) && needs[op->dest.index] == NEEDED_BY_ADDRESSES)
            become_a64(&walk, &changed[op - code->items]);
    for (size_t i = 0; i < code->count; i++)
        code->items[i] = changed[i];
}
