// Matches a statement's operands against the shape that the instruction table gives.
#include "asm/emit/body.h"

#include "asm/core/report.h"
#include "isa/print_format.h"

// With .sync, nothing may be left out before the mask.
static bool is_optional(const Instruction *instruction, const Field *field) {
    return field->optional && !instruction->is_apart;
}

static void hint_form(Assembler *as, const Instruction *instruction) {
    if (!report_was_kept(as))
        return;
    const OpcodeInfo *info = &opcode_table[instruction->opcode];
    Text form = {.pool = as->pool};
    if (instruction->is_apart)
        text_printf(&form, ".%s", opcode_apart_suffix(instruction->opcode));
    for (unsigned i = 0; i < instruction_field_count(instruction); i++) {
        const Field *field = &info->shape->fields[i];
        bool optional = is_optional(instruction, field);
        text_printf(&form, "%s%s%s%s%s", i == 0 ? " " : "", optional ? "[" : "", i > 0 ? ", " : "",
                    field->name, optional ? "]" : "");
    }
    report_hint(as, "the form is: %s%s", info->mnemonic, text_string(&form));
}

static bool is_list(const Field *field) {
    return field->role == ROLE_LABELS || field->role == ROLE_ARGUMENTS;
}

static bool check_operand_count(Assembler *as, const Statement *statement,
                                const Instruction *instruction) {
    const OpcodeInfo *info = &opcode_table[statement->mnemonic.opcode];
    size_t given = expr_count(statement->operands);
    size_t most = instruction_field_count(instruction), least = most;
    if (most > 0) {
        const Field *last = &info->shape->fields[most - 1];
        least -= is_optional(instruction, last);
        most = is_list(last) ? SIZE_MAX : most;
    }
    if (given >= least && given <= most)
        return true;
    Location at = statement->at;
    const Expr *extra = statement->operands;
    for (size_t i = 0; extra && i < most; i++)
        extra = extra->next;
    size_t wanted = extra ? most : least;
    report_error(as, extra ? extra->at : at, "%s takes %s%zu operand%s, not %zu", info->mnemonic,
                 least == most ? ""
                 : extra       ? "at most "
                               : "at least ",
                 wanted, plural(wanted), given);
    hint_form(as, instruction);
    if (statement->mnemonic.opcode == OP_BRANCH && extra)
        report_hint(as, "a condition goes before, as a guard: @r1 branch label");
    return false;
}

static void read_guard(Body *body, const Statement *statement, Instruction *instruction) {
    const Expr *guard = statement->guard;
    instruction->guard_negated = statement->guard_negated;
    if (is_register(body, guard)) {
        register_operand(body, guard, 1, &instruction->operands[SLOT_GUARD]);
    } else if (guard->kind != EXPR_ERROR) {
        report_error(body->as, guard->at, "a guard must be a register");
        report_hint(body->as, "write @r1 or @%%name, after setting it with set.lt or the like");
    }
}

static void make_list(Body *body, const Expr *list, Instruction *instruction) {
    instruction->list_count = (uint32_t)expr_count(list);
    if (list)
        instruction->list = NEW_ARRAY(body->function.pool, Operand, instruction->list_count);
}

static void read_labels(Body *body, const Expr *labels, Instruction *instruction) {
    make_list(body, labels, instruction);
    for (Operand *operand = instruction->list; labels; labels = labels->next)
        label_operand(body, labels, operand++);
}

static void read_text(Body *body, const Expr *expr, Instruction *instruction) {
    if (expr->kind == EXPR_QUOTED) {
        instruction->text = pool_copy(body->as->program->pool, expr->text, expr->length);
        instruction->text_length = (uint32_t)expr->length;
    } else if (expr->kind != EXPR_ERROR) {
        report_error(body->as, expr->at, "expected text in double quotes");
        hint_form(body->as, instruction);
    }
}

// The types that a format asks for. False if it has a mistake.
static bool read_format(Assembler *as, const Expr *format, Type *types, size_t *count) {
    const char *cursor = format->text;
    for (FormatPiece piece; format_next_piece(&cursor, format->text + format->length, &piece);) {
        if (piece.error) {
            report_error(as, format->at, "'%.*s' in this format: %s", (int)piece.length,
                         piece.start, piece.error);
            return false;
        }
        if (*count + format_value_count(&piece) > MAX_PRINT_ARGUMENTS) {
            report_error(as, format->at, "a print takes at most %d values", MAX_PRINT_ARGUMENTS);
            return false;
        }
        for (unsigned i = 0; i < format_value_count(&piece); i++)
            types[(*count)++] = format_value_type(&piece, i);
    }
    return true;
}

static Operand print_argument(Body *body, const Expr *expr, Type type) {
    Operand operand = {0};
    if (!source_operand(body, expr, (Wanted){type, type_words(type), false}, &operand) &&
        operand.kind == OPERAND_NAME && operand.words == 1 &&
        body->function.names.items[operand.index].words == 2)
        report_hint(body->as, "in a format, l marks 64 bits: %%ld, %%lu, %%lx, %%lf");
    return operand;
}

static void read_print_arguments(Body *body, const Expr *format, Instruction *instruction) {
    Type types[MAX_PRINT_ARGUMENTS];
    size_t wanted = 0, given = expr_count(format->next);
    if (format->kind != EXPR_QUOTED || !read_format(body->as, format, types, &wanted))
        return;
    if (wanted != given) {
        report_error(body->as, format->at, "this format takes %zu value%s, not %zu", wanted,
                     plural(wanted), given);
        return;
    }
    make_list(body, format->next, instruction);
    size_t i = 0;
    for (const Expr *argument = format->next; argument && i < wanted;
         argument = argument->next, i++)
        instruction->list[i] = print_argument(body, argument, types[i]);
}

static void read_address(Body *body, const Expr *expr, Instruction *instruction) {
    if (expr->kind == EXPR_ADDRESS) {
        address_operands(body, expr, instruction);
    } else if (expr->kind == EXPR_CALL || expr->kind == EXPR_INDEX ||
               (expr->kind == EXPR_UNARY && expr->left->kind == EXPR_CALL)) {
        report_error(body->as, expr->at, "expected an address, all in square brackets");
        report_hint(body->as, "%s",
                    expr->kind == EXPR_INDEX ? "addresses count bytes: [x + r2*4], not x[r2]"
                                             : "write [r2 + 4], not 4(r2)");
    } else if (expr->kind != EXPR_ERROR) {
        report_error(body->as, expr->at, "expected an address in square brackets");
        hint_form(body->as, instruction);
    }
}

static void read_value(Body *body, const Statement *statement, const Field *field, const Expr *expr,
                       Instruction *instruction) {
    Operand *operand = &instruction->operands[field->slot];
    unsigned words = field_words(instruction, field);
    bool copies = field->role == ROLE_TYPED && instruction_has(instruction, FLAG_COPIES);
    Wanted wanted = {field_type(instruction, field), words,
                     copies && !statement->mnemonic.has_type};
    if (field->slot == SLOT_DEST)
        destination_operand(body, expr, words, operand);
    else if (is_extension(expr) && instruction_may_extend(instruction, field->slot))
        extended_operand(body, expr, field->slot, instruction);
    else
        source_operand(body, expr, wanted, operand);
}

// Other assemblers write a store's value first. That is one mistake, not one in each operand.
static bool is_reversed_store(Assembler *as, const Statement *statement) {
    const Expr *first = statement->operands;
    if (statement->mnemonic.opcode != OP_STORE || first->kind == EXPR_ADDRESS ||
        first->next->kind != EXPR_ADDRESS)
        return false;
    report_error(as, first->at, "a store's address comes first");
    hint_form(as, &(Instruction){.opcode = OP_STORE});
    return true;
}

static void read_operands(Body *body, const Statement *statement, Instruction *instruction) {
    const Shape *shape = opcode_table[instruction->opcode].shape;
    const Expr *expr = statement->operands;
    for (unsigned i = 0; i < shape->count && expr; i++, expr = expr->next) {
        const Field *field = &shape->fields[i];
        switch (field->role) {
        case ROLE_ADDRESS: read_address(body, expr, instruction); break;
        case ROLE_LABEL: label_operand(body, expr, &instruction->operands[field->slot]); break;
        case ROLE_LABELS: read_labels(body, expr, instruction); break;
        case ROLE_TEXT: read_text(body, expr, instruction); break;
        case ROLE_ARGUMENTS: break; // The format asks for them even if there are none: see below.
        default: read_value(body, statement, field, expr, instruction);
        }
    }
    if (shape->count > 0 && shape->fields[shape->count - 1].role == ROLE_ARGUMENTS)
        read_print_arguments(body, statement->operands, instruction);
}

Instruction translate_statement(Body *body, const Statement *statement) {
    Instruction instruction = mnemonic_instruction(&statement->mnemonic);
    if (statement->guard)
        read_guard(body, statement, &instruction);
    if (instruction.opcode == OP_CALL)
        translate_call(body, statement, &instruction);
    else if (instruction.opcode == OP_RET)
        translate_return(body, statement, &instruction);
    else if (check_operand_count(body->as, statement, &instruction) &&
             !is_reversed_store(body->as, statement))
        read_operands(body, statement, &instruction);
    return instruction;
}
