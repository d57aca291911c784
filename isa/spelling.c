#include "isa/spelling.h"

#include "isa/floats.h"
#include "isa/values.h"
#include "support/unicode.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

// Larger numbers are more often masks, addresses or the bits of floats, which read better in hex.
enum { DECIMAL_LIMIT = 1 << 24 };

static const char DIGITS[] = "0123456789";
static const char SYMBOL_CHARACTERS[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.$";

static void spell_byte(char byte, Text *text) {
    switch (byte) {
    case '\n': text_add(text, "\\n"); break;
    case '\t': text_add(text, "\\t"); break;
    case '"': text_add(text, "\\\""); break;
    case '\\': text_add(text, "\\\\"); break;
    default:
        if (byte >= ' ' && byte <= '~')
            text_add_char(text, byte);
        else // Unlike \x, three octal digits never swallow the character after them.
            text_printf(text, "\\%03o", (unsigned char)byte);
    }
}

void spell_text(const char *bytes, size_t length, Text *text) {
    text_add_char(text, '"');
    for (size_t at = 0; at < length;) {
        Character character = utf8_decode(bytes + at, bytes + length);
        if (character.length > 1 && character_is_printable(character.code)) {
            text_append(text, bytes + at, character.length);
            at += character.length;
        } else {
            spell_byte(bytes[at++], text);
        }
    }
    text_add_char(text, '"');
}

static bool is_reserved(const char *name) {
    static const char *const words[] = {"sp", "inf", "nan", "iota"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(name, words[i]) == 0)
            return true;
    for (size_t i = 0; i < SPECIAL_COUNT; i++)
        if (strcasecmp(name, special_names[i]) == 0)
            return true;
    return (name[0] == 'r' || name[0] == 'R') && name[1] && !name[1 + strspn(name + 1, DIGITS)];
}

// Whether it starts as a number does: "5", ".5", or a dot and nothing else.
static bool starts_as_number(const char *name) {
    return strchr(DIGITS, name[name[0] == '.']) != NULL;
}

void spell_symbol(const char *name, Text *text) {
    if (name[strspn(name, SYMBOL_CHARACTERS)] || starts_as_number(name) || is_reserved(name))
        spell_text(name, strlen(name), text);
    else
        text_add(text, name);
}

static void spell_float(Type type, uint64_t bits, Text *text) {
    bits &= UINT64_MAX >> (64 - type_table[type].bits);
    if (float_encode(type, float_decode(type, bits), ROUND_NEAREST) != bits) {
        text_printf(text, "0f%" PRIx64, bits); // Such as a NaN with a payload.
        return;
    }
    size_t start = text->length;
    value_format(type, bits, text);
    if (!strpbrk(text->bytes + start, ".en"))
        text_add(text, ".0");
}

void spell_number(Type type, uint64_t bits, Text *text) {
    if (type_table[type].is_float) {
        spell_float(type, bits, text);
        return;
    }
    if (type_words(type) == 1)
        bits = (uint32_t)bits;
    int64_t value = type_words(type) == 1 ? (int32_t)bits : (int64_t)bits;
    bool may_be_negative = type_table[type].is_signed || type_bytes(type) < 4;
    if (value < DECIMAL_LIMIT && value > (may_be_negative ? -DECIMAL_LIMIT : -1))
        text_printf(text, "%" PRId64, value);
    else
        text_printf(text, "0x%" PRIx64, bits);
}

void spell_addend(uint64_t bits, Text *text) {
    uint32_t addend = (uint32_t)bits;
    if (addend == 0)
        return;
    bool subtracts = -addend < DECIMAL_LIMIT;
    text_add(text, subtracts ? " - " : " + ");
    spell_number(TYPE_U32, subtracts ? -addend : addend, text);
}

void spell_offset(A64 a64, uint64_t bits, Text *text) {
    int64_t offset = (int32_t)bits;
    if (a64.is_on && offset < 0)
        text_printf(text, " - %" PRId64, -offset);
    else
        spell_addend(bits, text);
}

void spell_extension_start(A64 a64, Slot slot, Text *text) {
    text_add(text, a64_is_signed(a64, slot) ? "i32(" : "u32(");
}

void spell_extension_end(A64 a64, Slot slot, Text *text) {
    if (slot == SLOT_INDEX && a64.index_shift > 0)
        text_printf(text, "*%u", 1U << a64.index_shift);
    if (slot == SLOT_INDEX)
        spell_addend(a64.index_addend, text);
    text_add_char(text, ')');
}

void spell_fixed(const Program *program, const Operand *operand, Type type, Text *text) {
    if (operand->kind == OPERAND_CONSTANT) {
        spell_number(type, operand->bits, text);
        return;
    }
    spell_symbol(operand->kind == OPERAND_VARIABLE ? program->variables.items[operand->index].name
                                                   : program->functions.items[operand->index].name,
                 text);
    spell_addend(operand->bits, text);
}

void spell_mnemonic(const Instruction *instruction, Text *text) {
    text_add(text, opcode_table[instruction->opcode].mnemonic);
    if (instruction->is_apart)
        text_printf(text, ".%s", opcode_apart_suffix(instruction->opcode));
    if (instruction->a64.is_on)
        text_add(text, ".a64");
    if (instruction->a64.is_on && opcode_computes_addresses(instruction->opcode))
        return;
    if (instruction->rounding != ROUND_NEAREST)
        text_printf(text, ".%s", rounding_names[instruction->rounding]);
    if (instruction->flushes)
        text_add(text, ".ftz");
    if (instruction->vector_shift > 0)
        text_printf(text, ".v%u", 1U << instruction->vector_shift);
    if (instruction->type != TYPE_I32 || instruction->opcode == OP_CVT)
        text_printf(text, ".%s", type_table[instruction->type].name);
    if (instruction->opcode == OP_CVT)
        text_printf(text, ".%s", type_table[instruction->from].name);
}

void spell_host_argument(const HostArgument *argument, Text *text) {
    text_printf(text, "    .argument %u", argument->bytes);
    VEC_FOR_EACH (offset, &argument->offsets)
        text_printf(text, ", %u", *offset);
    text_add_char(text, '\n');
}

void spell_declaration(const Structures *structures, const SourceType *type, const char *name,
                       Text *text) {
    const char *base = type->structure ? structures->items[type->structure - 1].name
                                       : type_table[type->scalar].name;
    if (!type->structure)
        text_add(text, base);
    else if (type_named(base, strlen(base)) != TYPE_COUNT)
        spell_text(base, strlen(base), text);
    else
        spell_symbol(base, text);
    text_printf(text, " %.*s%s", (int)type->pointers, "********",
                type->has_wide_pointers ? "64 " : "");
    spell_symbol(name, text);
    for (unsigned i = 0; i < type->rank; i++)
        text_printf(text, "[%" PRIu32 "]", type->dimensions[i]);
}

void spell_structure(const Structures *structures, size_t index, Text *text) {
    const Structure *structure = &structures->items[index];
    text_add(text, ".struct ");
    spell_symbol(structure->name, text);
    text_printf(text, ", %" PRIu32 "\n", structure->bytes);
    VEC_FOR_EACH (member, &structure->members) {
        text_add(text, "    .member ");
        spell_declaration(structures, &member->type, member->name, text);
        text_printf(text, ", %" PRIu32 "\n", member->offset);
    }
}
