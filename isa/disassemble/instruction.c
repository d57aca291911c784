// One instruction as text. The instruction table gives the order and the types of its operands.
#include "isa/disassemble.h"

#include "isa/print_format.h"
#include "isa/spelling.h"

#include <inttypes.h>

typedef struct {
    const Disassembler *disassembler;
    const Program *program;
    uint32_t function;
    const Instruction *instruction;
    Text *text;
} Writer;

static const char *label_name(const Writer *writer, uint32_t target) {
    if (writer->disassembler->labels)
        return writer->disassembler->labels[target + writer->function];
    VEC_FOR_EACH (label, &writer->program->labels)
        if (label->function == writer->function && label->instruction == target)
            return label->name;
    return NULL;
}

static void add_label(const Writer *writer, uint32_t target) {
    const char *name = label_name(writer, target);
    if (name)
        spell_symbol(name, writer->text);
    else
        text_printf(writer->text, ".L%" PRIu32, target);
}

static void add_argument(const Writer *writer, uint32_t word) {
    const Parameter *holder = NULL;
    VEC_FOR_EACH (parameter, &writer->program->functions.items[writer->function].parameters)
        if (parameter->word <= word)
            holder = parameter;
    if (!holder || !holder->name) {
        text_printf(writer->text, "argument.%" PRIu32, word);
        return;
    }
    spell_symbol(holder->name, writer->text);
    if (holder->word != word)
        text_printf(writer->text, "[%" PRIu32 "]", word - holder->word);
}

static void add_operand(const Writer *writer, const Operand *operand, Type type) {
    switch (operand->kind) {
    case OPERAND_REGISTER:
        if (operand->index == REGISTER_SP)
            text_add(writer->text, "sp");
        else
            text_printf(writer->text, "r%" PRIu32, operand->index);
        break;
    case OPERAND_SPECIAL: text_add(writer->text, special_names[operand->index]); break;
    case OPERAND_ARGUMENT: add_argument(writer, operand->index); break;
    case OPERAND_LABEL: add_label(writer, operand->index); break;
    default: spell_fixed(writer->program, operand, type, writer->text);
    }
}

static void add_slot(const Writer *writer, Slot slot, Type type) {
    const Instruction *instruction = writer->instruction;
    if (instruction_extends(instruction, slot))
        spell_extension_start(instruction->a64, slot, writer->text);
    add_operand(writer, &instruction->operands[slot], type);
    if (instruction_extends(instruction, slot))
        spell_extension_end(instruction->a64, slot, writer->text);
}

static void add_address(const Writer *writer) {
    const Operand *operands = writer->instruction->operands;
    const Operand *base = &operands[SLOT_BASE], *index = &operands[SLOT_INDEX];
    const Operand *offset = &operands[SLOT_OFFSET];
    bool is_symbol = offset->kind == OPERAND_VARIABLE || offset->kind == OPERAND_FUNCTION;
    Text *text = writer->text;
    text_add_char(text, '[');
    size_t start = text->length;
    if (is_symbol)
        add_operand(writer, &(Operand){.kind = offset->kind, .index = offset->index}, TYPE_U32);
    if (base->kind != OPERAND_NONE) {
        text_add(text, text->length > start ? " + " : "");
        add_slot(writer, SLOT_BASE, TYPE_U32);
    }
    if (index->kind != OPERAND_NONE) {
        text_add(text, text->length > start ? " + " : "");
        add_slot(writer, SLOT_INDEX, TYPE_U32);
        if (writer->instruction->scale_shift > 0 || base->kind == OPERAND_NONE)
            text_printf(text, "*%u", 1U << writer->instruction->scale_shift);
    }
    if (text->length > start)
        spell_offset(writer->instruction->a64, offset->bits, text);
    else if (writer->instruction->a64.is_on)
        text_printf(text, "%" PRId32, (int32_t)offset->bits);
    else
        spell_number(TYPE_U32, offset->bits, text);
    text_add_char(text, ']');
}

static void add_labels(const Writer *writer) {
    for (uint32_t i = 0; i < writer->instruction->list_count; i++) {
        text_add(writer->text, i > 0 ? ", " : "");
        add_label(writer, writer->instruction->list[i].index);
    }
}

static void add_print_arguments(const Writer *writer) {
    const Instruction *instruction = writer->instruction;
    const char *cursor = instruction->text, *end = cursor + instruction->text_length;
    uint32_t used = 0;
    for (FormatPiece piece; format_next_piece(&cursor, end, &piece);) {
        for (unsigned i = 0; i < format_value_count(&piece); i++) {
            text_add(writer->text, used > 0 ? ", " : "");
            add_operand(writer, &instruction->list[used++], format_value_type(&piece, i));
        }
    }
}

static bool is_left_out(const Instruction *instruction, const Field *field) {
    switch (field->role) {
    case ROLE_TEXT: return field->optional && !instruction->text;
    case ROLE_ARGUMENTS: return instruction->list_count == 0;
    default: return field->optional && instruction->operands[field->slot].kind == OPERAND_NONE;
    }
}

static void add_field(const Writer *writer, const Field *field) {
    const Instruction *instruction = writer->instruction;
    switch (field->role) {
    case ROLE_ADDRESS: add_address(writer); break;
    case ROLE_LABELS: add_labels(writer); break;
    case ROLE_TEXT: spell_text(instruction->text, instruction->text_length, writer->text); break;
    case ROLE_ARGUMENTS: add_print_arguments(writer); break;
    default: add_slot(writer, field->slot, field_type(instruction, field));
    }
}

void disassembler_add(const Disassembler *disassembler, uint32_t instruction, Text *text) {
    const Program *program = disassembler->program;
    const Instruction *code = &program->code.items[instruction];
    Writer writer = {disassembler, program, program_function_at(program, instruction), code, text};
    if (instruction_is_guarded(code)) {
        text_add(text, code->guard_negated ? "@!" : "@");
        add_operand(&writer, &code->operands[SLOT_GUARD], TYPE_I32);
        text_add_char(text, ' ');
    }
    spell_mnemonic(code, text);
    const Shape *shape = opcode_table[code->opcode].shape;
    for (unsigned i = 0; i < shape->count && !is_left_out(code, &shape->fields[i]); i++) {
        text_add(text, i == 0 ? " " : ", ");
        add_field(&writer, &shape->fields[i]);
    }
}

void disassembler_add_place(const Disassembler *disassembler, uint32_t function,
                            const VariablePlace *place, Type type, Text *text) {
    Instruction access = {
        .scale_shift = place->scale_shift,
        .operands = {
            [SLOT_BASE] = place->base, [SLOT_INDEX] = place->index, [SLOT_OFFSET] = place->offset}};
    Writer writer = {disassembler, disassembler->program, function, &access, text};
    if (place->is_address)
        add_address(&writer);
    else
        add_operand(&writer, &place->base, type);
}

Disassembler *disassembler_new(Pool *pool, const Program *program) {
    Disassembler *disassembler = NEW(pool, Disassembler);
    disassembler->program = program;
    disassembler->labels =
        NEW_ARRAY(pool, const char *, program->code.count + program->functions.count);
    // Backwards, so that the first of several labels for one place is the one that stays.
    for (size_t i = program->labels.count; i-- > 0;) {
        const Label *label = &program->labels.items[i];
        disassembler->labels[label->instruction + label->function] = label->name;
    }
    return disassembler;
}

void disassemble_instruction(const Program *program, uint32_t instruction, Text *text) {
    disassembler_add(&(Disassembler){.program = program}, instruction, text);
}
