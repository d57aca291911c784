// Checks one instruction against its row of the instruction table.
#include "isa/binary/verify.h"

#include "isa/print_format.h"

bool operand_is_fixed(const Program *program, const Operand *operand) {
    switch (operand->kind) {
    case OPERAND_CONSTANT: return true;
    case OPERAND_VARIABLE: return operand->index < program->variables.count;
    case OPERAND_FUNCTION: return operand->index < program->functions.count;
    default: return false;
    }
}

static uint32_t argument_words(const Function *function) {
    if (!function->is_kernel || function->parameters.count == 0)
        return 0;
    const Parameter *last = VEC_LAST(&function->parameters);
    return last->word + type_words(parameter_value_type(last));
}

// Any kind of register, read-only ones included.
static const char *register_error(const Function *function, const Operand *operand,
                                  unsigned words) {
    uint64_t end = (uint64_t)operand->index + words;
    if (operand->kind != OPERAND_REGISTER && operand->kind != OPERAND_SPECIAL &&
        operand->kind != OPERAND_ARGUMENT)
        return "an operand is missing or of the wrong kind";
    if (operand->words != words)
        return "an operand has the wrong width";
    if (operand->kind == OPERAND_SPECIAL)
        return operand->index < SPECIAL_COUNT && words <= special_words(operand->index)
                   ? NULL
                   : "no such read-only register";
    if (operand->index % words != 0)
        return "a wide operand is not aligned";
    if (operand->kind == OPERAND_ARGUMENT)
        return end <= argument_words(function) ? NULL : "no such argument";
    return end <= MAX_REGISTERS || operand->index == REGISTER_SP ? NULL : "no such register";
}

static const char *source_error(const Program *program, const Function *function,
                                const Operand *operand, unsigned words) {
    if (operand_is_fixed(program, operand))
        return operand->words == words ? NULL : "an operand has the wrong width";
    if (operand->kind == OPERAND_VARIABLE || operand->kind == OPERAND_FUNCTION)
        return "no such symbol";
    return register_error(function, operand, words);
}

static const char *label_error(const Function *function, const Operand *operand) {
    if (operand->kind != OPERAND_LABEL || operand->words != 0)
        return "a label is missing";
    if (operand->index < function->first || operand->index > function->end)
        return "a label is outside its function";
    return NULL;
}

static const char *slot_error(const Program *program, const Function *function,
                              const Instruction *instruction, Slot slot) {
    const Operand *operand = &instruction->operands[slot];
    const Field *field = instruction_field(instruction, slot);
    if (slot == SLOT_MASK && !instruction->is_apart)
        field = NULL;
    if (operand->kind == OPERAND_NONE && (!field || (field->optional && !instruction->is_apart)))
        return NULL;
    if (slot == SLOT_GUARD || instruction_extends(instruction, slot))
        return register_error(function, operand, 1);
    if (!field) {
        if (slot < SLOT_BASE || !instruction_has_role(instruction, ROLE_ADDRESS))
            return "it has an operand too many";
        if (slot != SLOT_OFFSET)
            return register_error(function, operand, instruction->a64.is_on ? 2 : 1);
        return operand_is_fixed(program, operand) && operand->words == 1
                   ? NULL
                   : "an offset is neither a constant nor a symbol";
    }
    if (field->role == ROLE_LABEL)
        return label_error(function, operand);
    if (slot == SLOT_DEST && operand->kind != OPERAND_REGISTER)
        return "the destination is not a register";
    return source_error(program, function, operand, field_words(instruction, field));
}

static const char *switch_error(const Function *function, const Instruction *instruction) {
    const char *error = instruction->list_count == 0 ? "it has no labels" : NULL;
    for (uint32_t i = 0; !error && i < instruction->list_count; i++)
        error = label_error(function, &instruction->list[i]);
    return error;
}

static const char *print_error(const Program *program, const Function *function,
                               const Instruction *instruction) {
    if (!instruction->text)
        return "it has no format";
    if (instruction->list_count > MAX_PRINT_ARGUMENTS)
        return "it has too many arguments";
    const char *cursor = instruction->text, *end = cursor + instruction->text_length;
    uint32_t used = 0;
    for (FormatPiece piece; format_next_piece(&cursor, end, &piece);) {
        if (piece.error)
            return piece.error;
        for (unsigned i = 0; i < format_value_count(&piece); i++) {
            if (used == instruction->list_count)
                return "its format asks for more arguments than it has";
            const char *error = source_error(program, function, &instruction->list[used++],
                                             type_words(format_value_type(&piece, i)));
            if (error)
                return error;
        }
    }
    return used == instruction->list_count ? NULL : "its format leaves arguments unused";
}

static bool extensions_are_sound(const Instruction *instruction) {
    A64 a64 = instruction->a64;
    for (Slot slot = 0; slot < SLOT_COUNT; slot++)
        if (a64_is_signed(a64, slot) && !instruction_extends(instruction, slot))
            return false;
    if (instruction_extends(instruction, SLOT_INDEX))
        return a64.index_shift <= MAX_SCALE_SHIFT;
    return a64.index_shift == 0 && a64.index_addend == 0;
}

static const char *modifier_error(const Instruction *instruction) {
    if (!extensions_are_sound(instruction))
        return "an operand cannot be extended in that way";
    if (instruction->vector_shift > 2)
        return "a vector holds two or four values";
    bool has_index =
        instruction->operands[SLOT_INDEX].kind != OPERAND_NONE && !instruction->is_apart;
    if (instruction->scale_shift > (has_index ? MAX_SCALE_SHIFT : 0))
        return "an address cannot have that scale";
    if (instruction->guard_negated && !instruction_is_guarded(instruction))
        return "it negates a guard that it does not have";
    return instruction_suffix_error(instruction);
}

const char *instruction_verify(const Program *program, const Function *function,
                               const Instruction *instruction) {
    const char *error = modifier_error(instruction);
    for (Slot slot = 0; !error && slot < SLOT_COUNT; slot++)
        error = slot_error(program, function, instruction, slot);
    if (error)
        return error;
    if (instruction_has_role(instruction, ROLE_LABELS))
        return switch_error(function, instruction);
    if (instruction_has_role(instruction, ROLE_ARGUMENTS))
        return print_error(program, function, instruction);
    return NULL;
}
