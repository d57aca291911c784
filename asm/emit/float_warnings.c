// Warns of a float that is used as an integer, and of an integer that is used as a float. An
// integer suffix, a typed copy or a bitwise instruction says that the bits are what is meant.
#include "asm/emit/floats.h"

#include "asm/core/report.h"
#include "isa/print_format.h"

#include <string.h>

typedef struct {
    const Tracker *tracker;
    Assembler *as;
    const Statement *statement;
    const Instruction *instruction;
    const char *mnemonic;
} Site;

// The functions here give true if they have warned.

static bool warn_of_conversion(const Site *site, Location at, Held held, Type wanted,
                               const char *user) {
    Content content = content_of_type(wanted);
    if (held.content < CONTENT_INTEGER || content == CONTENT_BITS || held.content == content)
        return false;
    bool is_float = held.content == CONTENT_FLOAT;
    const char *from = type_table[held.type == TYPE_COUNT ? TYPE_I32 : held.type].name;
    report_warning(site->as, at, "this holds %s, and %s takes %s",
                   is_float ? "a float" : "an integer", user, is_float ? "an integer" : "a float");
    if (site->instruction->opcode == OP_CVT)
        report_hint(site->as,
                    "cvt gives the result's type first; if you mean the bits, copy "
                    "them with mov.%s first",
                    type_table[wanted].name);
    else
        report_hint(site->as, "convert it with cvt.%s.%s, or copy its bits with mov.%s",
                    type_table[wanted].name, from, type_table[wanted].name);
    return true;
}

static bool warn_of_missing_suffix(const Site *site, Location at, const char *subject) {
    report_warning(site->as, at, "%s a float, and a plain %s works on integers", subject,
                   site->mnemonic);
    if (opcode_table[site->instruction->opcode].types >> TYPE_F32 & 1)
        report_hint(site->as, "write %s.f32, or %s.i32 if you mean its bits", site->mnemonic,
                    site->mnemonic);
    else
        report_hint(site->as, "there is no %s.f32; write %s.i32 if you mean its bits",
                    site->mnemonic, site->mnemonic);
    return true;
}

static bool works_on_bits(const Site *site) {
    const Operand *operands = site->instruction->operands;
    switch (site->instruction->opcode) {
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_NOT:
    case OP_SHL:
    case OP_SHR:
    case OP_POPC:
    case OP_CLZ:
    case OP_BREV:
    case OP_ATOM_AND:
    case OP_ATOM_OR:
    case OP_ATOM_XOR:
    case OP_ATOM_EXCH:
    case OP_ATOM_CAS: return true;
    case OP_ATOM_ADD: // Adding zero reads a word of any type.
        return operands[SLOT_A].kind == OPERAND_CONSTANT && operands[SLOT_A].bits == 0;
    case OP_SET_EQ:
    case OP_SET_NE: // As when a compare-and-swap loop compares its guess with what it found.
        return held_by(site->tracker, &operands[SLOT_A]).content == CONTENT_BITS ||
               (operands[SLOT_B].kind != OPERAND_CONSTANT &&
                held_by(site->tracker, &operands[SLOT_B]).content == CONTENT_BITS);
    default: return instruction_has(site->instruction, FLAG_COPIES);
    }
}

static bool check_address(const Site *site, Location at) {
    for (Slot slot = SLOT_BASE; slot <= SLOT_INDEX; slot++)
        if (warn_of_conversion(site, at, held_by(site->tracker, &site->instruction->operands[slot]),
                               TYPE_I32, "an address"))
            return true;
    if (instruction_has(site->instruction, FLAG_READS | FLAG_WRITES) && !works_on_bits(site) &&
        !site->statement->mnemonic.has_type &&
        type_in_memory(site->tracker, site->instruction) == TYPE_F32)
        return warn_of_missing_suffix(site, at, "this is the address of");
    return false;
}

static bool check_store(const Site *site, Location at) {
    Held held = held_by_source(site->tracker, site->statement, site->instruction, SLOT_A);
    Type element = type_in_memory(site->tracker, site->instruction);
    bool says_floats =
        type_table[site->instruction->type].is_float && element == site->instruction->type;
    if (content_in_variable(element) == CONTENT_BITS ||
        (site->statement->mnemonic.has_type && !says_floats))
        return false;
    return warn_of_conversion(site, at, held, element, "the variable");
}

static bool check_source(const Site *site, const Field *field, Location at) {
    const Instruction *instruction = site->instruction;
    Held held = held_by(site->tracker, &instruction->operands[field->slot]);
    Type type = field_type(instruction, field);
    Opcode opcode = instruction->opcode;
    if (field->role == ROLE_WORD) { // Any register may be a condition.
        bool is_condition = strcmp(field->name, "cond") == 0;
        return !is_condition && warn_of_conversion(site, at, held, type, "this operand");
    }
    if (opcode == OP_STORE)
        return check_store(site, at);
    if (works_on_bits(site))
        return false;
    if (type_table[type].is_float || (opcode == OP_CVT && type_table[instruction->type].is_float))
        return warn_of_conversion(site, at, held, type, "this instruction");
    return !site->statement->mnemonic.has_type && held.content == CONTENT_FLOAT &&
           warn_of_missing_suffix(site, at, "this holds");
}

static void check_print(const Site *site) {
    const Instruction *print = site->instruction;
    const char *cursor = print->text, *end = cursor + print->text_length;
    const Expr *expr = site->statement->operands->next;
    FormatPiece piece;
    for (uint32_t i = 0; i < print->list_count && format_next_piece(&cursor, end, &piece);) {
        if (!piece.conversion)
            continue;
        for (unsigned star = 1; star < format_value_count(&piece); star++, i++)
            expr = expr->next;
        Content held = held_by(site->tracker, &print->list[i++]).content;
        bool shows_bits = strchr("xop", piece.conversion) != NULL;
        if (held >= CONTENT_INTEGER && held != content_of_type(piece.type) && !shows_bits) {
            bool is_float = held == CONTENT_FLOAT;
            report_warning(site->as, expr->at, "this holds %s, and %.*s prints %s",
                           is_float ? "a float" : "an integer", (int)piece.length, piece.start,
                           is_float ? "an integer" : "a float");
            const char *wide = type_words(piece.type) == 2 ? "l" : "";
            report_hint(site->as, "write %%%s%c, or %%%sx to see its bits", wide,
                        is_float ? 'g' : 'd', wide);
        }
        expr = expr->next;
    }
}

static bool check_passed(const Site *site, const Expr *expr, const Operand *value,
                         const Parameter *parameter, const char *user) {
    return warn_of_conversion(site, expr->at, held_by(site->tracker, value),
                              parameter_value_type(parameter), user);
}

static void check_call(const Site *site) {
    const Instruction *call = site->instruction;
    const Operand *target = &call->operands[SLOT_A];
    if (target->kind != OPERAND_FUNCTION || call->list_count == 0)
        return;
    const FunctionSyntax *callee = site->as->functions.items[target->index];
    const Expr *first = site->statement->operands;
    const Expr *argument = (first->next ? first->next : first)->right;
    for (uint32_t i = 0; i < call->list_count && i < callee->parameters.count; i++) {
        check_passed(site, argument, &call->list[i], &callee->parameters.items[i].parameter,
                     "this parameter");
        argument = argument->next;
    }
}

void warn_of_wrong_types(const Tracker *tracker, const Body *body, const Statement *statement,
                         const Instruction *instruction) {
    const OpcodeInfo *info = &opcode_table[instruction->opcode];
    Site site = {tracker, body->as, statement, instruction, info->mnemonic};
    const Expr *expr = statement->operands;
    if (instruction->opcode == OP_PRINT) {
        check_print(&site);
    } else if (instruction->opcode == OP_CALL) {
        check_call(&site);
    } else if (instruction->opcode == OP_RET) {
        if (expr && body->syntax->has_result)
            check_passed(&site, expr, &instruction->operands[SLOT_A], &body->syntax->result,
                         "the result");
    } else {
        for (unsigned i = 0; i < info->shape->count && expr; i++, expr = expr->next) {
            const Field *field = &info->shape->fields[i];
            bool is_source = field->slot != SLOT_DEST && field->role <= ROLE_WORD;
            if (field->role == ROLE_ADDRESS ? check_address(&site, expr->at)
                                            : is_source && check_source(&site, field, expr->at))
                return;
        }
    }
}
