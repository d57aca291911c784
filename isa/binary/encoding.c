#include "isa/binary/encoding.h"

typedef struct {
    uint8_t word, shift, width;
} BitField;

static const BitField OPCODE = {0, 0, 10}, TYPE = {0, 10, 5}, FROM = {0, 15, 5},
                      ROUNDING = {0, 20, 2}, VECTOR = {0, 22, 2}, NEGATED = {0, 24, 1},
                      SCALE = {0, 25, 3}, IS_A64 = {0, 31, 1}, FLUSHES = {1, 30, 1},
                      IS_APART = {2, 30, 1};
static const BitField RESERVED[] = {{1, 31, 1}, {2, 31, 1}};

// No instruction has both a c and an address.
static const BitField OPERANDS[SLOT_COUNT] = {
    [SLOT_DEST] = {1, 0, 10},   [SLOT_GUARD] = {1, 10, 10}, [SLOT_A] = {1, 20, 10},
    [SLOT_B] = {2, 0, 10},      [SLOT_C] = {2, 10, 10},     [SLOT_BASE] = {2, 10, 10},
    [SLOT_INDEX] = {2, 20, 10}, [SLOT_OFFSET] = {0, 28, 3},
};

// The values of an operand's ten bits.
enum {
    FORM_NONE,
    FORM_SIDE_TABLE,
    FORM_CONSTANT, // This and the next three are in word 3.
    FORM_VARIABLE,
    FORM_FUNCTION,
    FORM_LABEL,
    FORM_REGISTER = 0x100, // This and the next two have a number added to them.
    FORM_SPECIAL = 0x200,
    FORM_ARGUMENT = 0x300,
    NUMBER_MASK = 0xff,
};

static void put(EncodedInstruction *bits, BitField field, uint32_t value) {
    bits->words[field.word] |= value << field.shift;
}

static uint32_t get(const EncodedInstruction *bits, BitField field) {
    return bits->words[field.word] >> field.shift & ((1U << field.width) - 1);
}

static bool has_list(const Instruction *instruction) {
    return instruction_has_role(instruction, ROLE_LABELS) ||
           instruction_has_role(instruction, ROLE_ARGUMENTS);
}

// An operand's width is not in the bits, because the opcode and its types settle it, along with
// the set of slots that .a64 extends.
static uint8_t slot_words(const Instruction *instruction, Slot slot, unsigned extended_slots) {
    if (instruction_may_extend(instruction, slot))
        return extended_slots >> slot & 1 ? 1 : 2;
    const Field *field = instruction_field(instruction, slot);
    return field ? (uint8_t)field_words(instruction, field) : 1;
}

// Drops the bits of a constant that the machine would ignore.
static void simplify_operand(Instruction *instruction, Slot slot, unsigned extended_slots) {
    const Field *field = instruction_field(instruction, slot);
    Operand *operand = &instruction->operands[slot];
    operand->words = slot_words(instruction, slot, extended_slots);
    if (!field || type_words(field_type(instruction, field)) == 1)
        operand->bits = (uint32_t)operand->bits;
}

// The form that an operand has if word 3 is free for it.
static uint32_t shortest_form(const Operand *operand, Slot slot) {
    bool has_addend = (uint32_t)operand->bits != 0;
    switch (operand->kind) {
    case OPERAND_REGISTER: return FORM_REGISTER + operand->index;
    case OPERAND_SPECIAL: return FORM_SPECIAL + operand->index;
    case OPERAND_ARGUMENT:
        return operand->index <= NUMBER_MASK ? FORM_ARGUMENT + operand->index : FORM_SIDE_TABLE;
    case OPERAND_CONSTANT:
        if (slot == SLOT_OFFSET && !has_addend)
            return FORM_NONE;
        return operand->bits >> 32 == 0 ? FORM_CONSTANT : FORM_SIDE_TABLE;
    case OPERAND_VARIABLE: return has_addend ? FORM_SIDE_TABLE : FORM_VARIABLE;
    case OPERAND_FUNCTION: return has_addend ? FORM_SIDE_TABLE : FORM_FUNCTION;
    case OPERAND_LABEL: return FORM_LABEL;
    default: return FORM_NONE;
    }
}

static bool needs_word_3(uint32_t form) {
    return form != FORM_NONE && form < FORM_REGISTER;
}

// Writes or reads the list and the text, which follow the operands in the side table.
static void stream_list_and_text(Stream *side_table, Instruction *instruction) {
    if (has_list(instruction)) {
        instruction->list_count = stream_count(side_table, instruction->list_count);
        if (stream_is_reading(side_table))
            instruction->list = NEW_ARRAY(side_table->pool, Operand, instruction->list_count);
        for (uint32_t i = 0; i < instruction->list_count; i++) {
            Operand operand = stream_operand(side_table, instruction->list[i]);
            if (stream_is_reading(side_table))
                instruction->list[i] = operand;
        }
    }
    if (instruction_has_role(instruction, ROLE_TEXT)) {
        size_t length = instruction->text_length;
        instruction->text = stream_bytes(side_table, instruction->text, &length);
        instruction->text_length = (uint32_t)length;
    }
}

// Writes or reads what starts the side table's entry under .a64. Gives the slots that it extends.
static unsigned stream_a64(Stream *side_table, Instruction *instruction) {
    A64 *a64 = &instruction->a64;
    unsigned extended_slots = 0;
    if (!a64->is_on)
        return 0;
    for (Slot slot = 0; slot < SLOT_COUNT; slot++)
        extended_slots |= (unsigned)instruction_extends(instruction, slot) << slot;
    extended_slots = (unsigned)stream_number(side_table, 1, extended_slots);
    a64->signed_slots = (uint8_t)stream_number(side_table, 1, a64->signed_slots);
    a64->index_shift = (uint8_t)stream_number(side_table, 1, a64->index_shift);
    side_table->damaged |= stream_number(side_table, 1, 0) != 0;
    a64->index_addend = stream_word(side_table, a64->index_addend);
    return extended_slots;
}

static bool needs_side_table(const Instruction *instruction) {
    unsigned wanting_word_3 = 0;
    for (Slot slot = 0; slot < SLOT_COUNT; slot++) {
        uint32_t form = shortest_form(&instruction->operands[slot], slot);
        wanting_word_3 += needs_word_3(form) + (form == FORM_SIDE_TABLE);
    }
    return wanting_word_3 > 1 || instruction->a64.is_on || has_list(instruction) ||
           instruction_has_role(instruction, ROLE_TEXT);
}

static EncodedInstruction encode_instruction(Instruction instruction, Stream *side_table) {
    EncodedInstruction bits = {0};
    put(&bits, OPCODE, instruction.opcode);
    put(&bits, TYPE, instruction.type);
    put(&bits, FROM, instruction.from);
    put(&bits, ROUNDING, instruction.rounding);
    put(&bits, FLUSHES, instruction.flushes);
    put(&bits, IS_APART, instruction.is_apart);
    put(&bits, VECTOR, instruction.vector_shift);
    put(&bits, NEGATED, instruction.guard_negated);
    put(&bits, SCALE, instruction.scale_shift);
    put(&bits, IS_A64, instruction.a64.is_on);
    size_t side_start = stream_offset(side_table);
    unsigned extended_slots = stream_a64(side_table, &instruction);
    for (Slot slot = 0; slot < SLOT_COUNT; slot++)
        simplify_operand(&instruction, slot, extended_slots);
    bool overflows = needs_side_table(&instruction);
    if (overflows)
        bits.words[3] = (uint32_t)side_start;
    for (Slot slot = 0; slot < SLOT_COUNT; slot++) {
        const Operand *operand = &instruction.operands[slot];
        uint32_t form = shortest_form(operand, slot);
        if (needs_word_3(form) && overflows) {
            form = FORM_SIDE_TABLE;
            stream_operand(side_table, *operand);
        } else if (needs_word_3(form)) {
            bits.words[3] = form == FORM_CONSTANT ? (uint32_t)operand->bits : operand->index;
        }
        put(&bits, OPERANDS[slot], form);
    }
    stream_list_and_text(side_table, &instruction);
    return bits;
}

EncodedCode encode_program(Pool *pool, const Program *program) {
    EncodedCode code = {NEW_ARRAY(pool, EncodedInstruction, program->code.count), {.pool = pool}};
    Stream side_table = stream_to(&code.side_table);
    for (size_t i = 0; i < program->code.count; i++)
        code.instructions[i] = encode_instruction(program->code.items[i], &side_table);
    return code;
}

static bool decode_operand(uint32_t form, uint32_t word_3, Stream *side_table, Operand *operand) {
    switch (form >= FORM_REGISTER ? form & ~NUMBER_MASK : form) {
    case FORM_NONE: *operand = (Operand){0}; return true;
    case FORM_SIDE_TABLE: *operand = stream_operand(side_table, *operand); return true;
    case FORM_CONSTANT:
        operand->kind = OPERAND_CONSTANT;
        operand->bits = word_3;
        return true;
    case FORM_VARIABLE: operand->kind = OPERAND_VARIABLE; break;
    case FORM_FUNCTION: operand->kind = OPERAND_FUNCTION; break;
    case FORM_LABEL: operand->kind = OPERAND_LABEL; break;
    case FORM_REGISTER: operand->kind = OPERAND_REGISTER; break;
    case FORM_SPECIAL: operand->kind = OPERAND_SPECIAL; break;
    case FORM_ARGUMENT: operand->kind = OPERAND_ARGUMENT; break;
    default: return false;
    }
    operand->index = form >= FORM_REGISTER ? form & NUMBER_MASK : word_3;
    return true;
}

uint32_t encoded_format(EncodedInstruction bits) {
    // Format 1 left the top bits of the first three words unused.
    return bits.words[0] >> 31 || (bits.words[1] | bits.words[2]) >> 30 ? 2 : 1;
}

uint32_t encoded_opcode(EncodedInstruction bits) {
    return get(&bits, OPCODE);
}

bool decode_instruction(EncodedInstruction bits, Stream *side_table, Instruction *instruction) {
    for (size_t i = 0; i < COUNT_OF(RESERVED); i++)
        if (get(&bits, RESERVED[i]) != 0)
            return false;
    if (get(&bits, OPCODE) >= OP_COUNT || get(&bits, TYPE) >= TYPE_COUNT ||
        get(&bits, FROM) >= TYPE_COUNT)
        return false;
    *instruction = (Instruction){.opcode = get(&bits, OPCODE),
                                 .type = get(&bits, TYPE),
                                 .from = get(&bits, FROM),
                                 .rounding = get(&bits, ROUNDING),
                                 .flushes = get(&bits, FLUSHES),
                                 .vector_shift = get(&bits, VECTOR),
                                 .scale_shift = get(&bits, SCALE),
                                 .guard_negated = get(&bits, NEGATED),
                                 .is_apart = get(&bits, IS_APART),
                                 .a64.is_on = get(&bits, IS_A64)};
    size_t side_start = stream_offset(side_table);
    unsigned extended_slots = stream_a64(side_table, instruction);
    Slot absent = instruction_has_role(instruction, ROLE_ADDRESS) ? SLOT_C : SLOT_BASE;
    for (Slot slot = 0; slot < SLOT_COUNT; slot++) {
        if (slot == absent)
            continue;
        Operand *operand = &instruction->operands[slot];
        operand->words = slot_words(instruction, slot, extended_slots);
        if (!decode_operand(get(&bits, OPERANDS[slot]), bits.words[3], side_table, operand))
            return false;
    }
    stream_list_and_text(side_table, instruction);
    bool used_side_table = stream_offset(side_table) != side_start;
    return !side_table->damaged && (!used_side_table || bits.words[3] == side_start);
}
