// Registers as operands: numbered, named and read-only.
#include "asm/emit/body.h"

#include "asm/core/hints.h"
#include "asm/core/report.h"
#include "support/arith.h"

#include <string.h>

enum { MOST_WORDS = 4 };

// The first sign of each kind of register in a function.
typedef struct {
    Location named, numbered;
} Signs;

static void see(Location *sign, Location at) {
    if (!sign->line)
        *sign = at;
}

static void look_for_signs(const Expr *list, Signs *signs) {
    for (const Expr *expr = list; expr; expr = expr->next) {
        if (expr->kind == EXPR_NAME)
            see(&signs->named, expr->at);
        else if (expr->kind == EXPR_REGISTER && expr->integer != REGISTER_SP)
            see(&signs->numbered, expr->at);
        else if (expr->kind >= EXPR_UNARY) {
            look_for_signs(expr->left, signs);
            look_for_signs(expr->right, signs);
        }
    }
}

// Whether it is `call f(7)` or `ret 7`, which only the register allocator can carry out.
static bool passes_values(const Statement *statement) {
    const Expr *operand = statement->operands;
    if (statement->mnemonic.opcode == OP_CALL)
        return operand && operand->kind == EXPR_CALL && operand->right;
    return statement->mnemonic.opcode == OP_RET && operand;
}

void choose_register_kind(Body *body) {
    const FunctionSyntax *syntax = body->syntax;
    Signs signs = {0};
    bool needs_allocator = syntax->locals.count > 0;
    VEC_FOR_EACH (each, &syntax->parameters)
        if (!syntax->is_kernel && each->parameter.name)
            see(&signs.named, each->at);
    VEC_FOR_EACH (statement, &syntax->statements) {
        look_for_signs(statement->guard, &signs);
        look_for_signs(statement->operands, &signs);
        needs_allocator |= passes_values(statement);
    }
    body->is_named = signs.named.line || (needs_allocator && !signs.numbered.line);
    if (signs.named.line && signs.numbered.line) {
        bool named_first = signs.named.line->order <= signs.numbered.line->order;
        report_error(body->as, named_first ? signs.numbered : signs.named,
                     "a function uses numbered registers or named ones, not both");
        report_note(body->as, named_first ? signs.named : signs.numbered,
                    named_first ? "it uses a named one here" : "it uses a numbered one here");
    }
}

static const Parameter *argument_named(Body *body, const Expr *expr) {
    const Symbol *symbol = expr_is_symbol(expr) ? symbol_find(body->as, expr) : NULL;
    return symbol && symbol->kind == SYMBOL_ARGUMENT
               ? &body->syntax->parameters.items[symbol->index].parameter
               : NULL;
}

static bool is_name(const Expr *expr) {
    return expr->kind == EXPR_NAME || (expr->kind == EXPR_INDEX && expr->left->kind == EXPR_NAME);
}

bool is_register(Body *body, const Expr *expr) {
    return expr->kind == EXPR_REGISTER || expr->kind == EXPR_SPECIAL || is_name(expr) ||
           argument_named(body, expr);
}

static uint32_t name_index(Body *body, const Expr *name) {
    const uint64_t *known = map_find(&body->name_indexes, name->text, name->length);
    if (known)
        return (uint32_t)*known;
    Pool *pool = body->function.pool;
    map_put(&body->name_indexes, name->text, name->length, body->function.names.count);
    VEC_PUSH(pool, &body->function.names, (Name){.name = name->text});
    VEC_PUSH(pool, &body->name_uses, (NameUse){.first = name->at});
    return (uint32_t)body->function.names.count - 1;
}

static bool whole_name(Body *body, const Expr *expr, unsigned words, Operand *operand) {
    *operand = (Operand){.kind = OPERAND_NAME, .words = words, .index = name_index(body, expr)};
    Name *name = &body->function.names.items[operand->index];
    NameUse *use = &body->name_uses.items[operand->index];
    if (words != OWN_WIDTH && name->words == 0) {
        name->words = words;
        use->whole = expr->at;
    }
    if (words == OWN_WIDTH || words == name->words)
        return true;
    report_error(body->as, expr->at, "%s is %u bits wide, and is used here as %u", name->name,
                 name->words * 32, words * 32);
    report_note(body->as, use->whole, "it got its width here");
    if (words < name->words)
        report_hint(body->as, "%s[0] is the part that starts at its first word", name->name);
    else
        report_hint(body->as, "a name has one width; cvt can widen it into another name");
    return false;
}

static bool part_of_name(Body *body, const Expr *expr, unsigned words, Operand *operand) {
    words = words == OWN_WIDTH ? 1 : words;
    *operand = (Operand){OPERAND_NAME, words, name_index(body, expr->left), 0};
    int64_t word;
    if (!evaluate_integer(body->as, expr->right, "a word of a name", 0, MOST_WORDS - 1, &word))
        return false;
    if (word % words != 0) {
        report_error(body->as, expr->at, "a %u-bit operand starts at a multiple of %u words",
                     words * 32, words);
        return false;
    }
    operand->bits = (uint64_t)word;
    NameUse *use = &body->name_uses.items[operand->index];
    if (word + words > use->reach) {
        use->reach = (uint32_t)word + words;
        use->furthest = expr->at;
    }
    return true;
}

static bool numbered_register(Body *body, const Expr *expr, unsigned words, Operand *operand) {
    unsigned number = (unsigned)expr->integer;
    *operand = (Operand){.kind = OPERAND_REGISTER, .words = max_u64(words, 1), .index = number};
    if (words <= 1)
        return true;
    if (number == REGISTER_SP)
        report_error(body->as, expr->at, "sp is 32 bits wide, and is used here as %u", words * 32);
    else if (number % words != 0)
        report_error(body->as, expr->at, "%s, not r%u",
                     words == 2 ? "a 64-bit value starts at an even register"
                                : "four words start at a multiple of 4",
                     number);
    else if (number + words > MAX_REGISTERS)
        report_error(body->as, expr->at, "%u words from r%u would go past r254", words, number);
    else
        return true;
    return false;
}

static bool read_only_register(Body *body, const Expr *expr, unsigned words, Operand *operand) {
    const Parameter *argument = argument_named(body, expr);
    if (argument)
        *operand = (Operand){OPERAND_ARGUMENT, type_words(parameter_value_type(argument)),
                             argument->word, 0};
    else
        *operand = (Operand){OPERAND_SPECIAL, words == 2 ? special_words(expr->integer) : 1,
                             (uint32_t)expr->integer, 0};
    if (words == OWN_WIDTH || words == operand->words)
        return true;
    report_error(body->as, expr->at, "%s is %u bits wide, and is used here as %u",
                 argument ? argument->name : special_names[expr->integer], operand->words * 32U,
                 words * 32);
    report_hint(body->as, "cvt changes the width, as in cvt.%s",
                words > operand->words ? "i64.i32" : "i32.i64");
    return false;
}

bool register_operand(Body *body, const Expr *expr, unsigned words, Operand *operand) {
    switch (expr->kind) {
    case EXPR_NAME: return whole_name(body, expr, words, operand);
    case EXPR_INDEX: return part_of_name(body, expr, words, operand);
    case EXPR_REGISTER: return numbered_register(body, expr, words, operand);
    default: return read_only_register(body, expr, words, operand);
    }
}

static void refuse_destination(Body *body, const Expr *expr) {
    Assembler *as = body->as;
    if (is_register(body, expr)) {
        report_error(as, expr->at, "%s is read-only",
                     expr->kind == EXPR_SPECIAL ? special_names[expr->integer] : expr->text);
        report_hint(as, "mov it into a register, and change that");
    } else if (expr->kind != EXPR_ERROR) {
        report_error(as, expr->at, "expected a register to write to");
        const char *hint = expr_is_symbol(expr) ? hint_for_symbol(expr->text) : NULL;
        report_hint(as, "%s",
                    hint ? hint : "the destination comes first, and only store writes to memory");
    }
}

bool destination_operand(Body *body, const Expr *expr, unsigned words, Operand *operand) {
    if (expr->kind != EXPR_REGISTER && !is_name(expr)) {
        refuse_destination(body, expr);
        return false;
    }
    if (body->is_named && expr->kind == EXPR_REGISTER && expr->integer == REGISTER_SP) {
        report_error(body->as, expr->at, "a function with named registers may not write sp");
        report_hint(body->as, "the assembler owns its frame; ask for room there with .local");
        return false;
    }
    bool ok = register_operand(body, expr, words, operand);
    if (operand->kind == OPERAND_NAME)
        body->name_uses.items[operand->index].is_written = true;
    return ok;
}

static void settle_operand(const Body *body, Operand *operand) {
    if (operand->kind == OPERAND_NAME && operand->words == OWN_WIDTH)
        operand->words = body->function.names.items[operand->index].words;
}

void finish_names(Body *body) {
    for (size_t i = 0; i < body->function.names.count; i++) {
        Name *name = &body->function.names.items[i];
        const NameUse *use = &body->name_uses.items[i];
        if (name->words == 0) // It is only ever used in parts.
            name->words = use->reach > 2 ? MOST_WORDS : max_u64(use->reach, 1);
        if (use->reach > name->words) {
            report_error(body->as, use->furthest,
                         "this goes past the end of %s, which has %u word%s", name->name,
                         name->words, plural(name->words));
            report_note(body->as, use->whole, "it got its width here");
        }
    }
    VEC_FOR_EACH (instruction, &body->function.code) {
        settle_operand(body, &instruction->operands[SLOT_DEST]);
        settle_operand(body, &instruction->operands[SLOT_A]);
        for (uint32_t i = 0; i < instruction->list_count; i++)
            settle_operand(body, &instruction->list[i]);
    }
}

// What was meant may be another name, or something that needs no %.
static void hint_at_name(Body *body, const char *name) {
    Assembler *as = body->as;
    const char *bare = name + 1, *hint = hint_for_symbol(bare);
    bool is_read_only = symbol_in_scope(as, body->syntax->scope, bare) != NULL;
    for (Special special = 0; special < SPECIAL_COUNT; special++)
        is_read_only |= strcmp(bare, special_names[special]) == 0;
    if (is_read_only || (hint && bare[0] != 'r')) {
        report_hint(as, "%s", is_read_only ? "did you mean it without the %?" : hint);
        return;
    }
    Suggestion near = {.word = name};
    for (size_t i = 0; i < body->function.names.count; i++)
        if (body->name_uses.items[i].is_written)
            suggestion_offer(&near, body->function.names.items[i].name);
    report_suggestion(as, near);
}

void warn_of_unwritten_names(Body *body) {
    for (size_t i = 0; i < body->function.names.count; i++) {
        const char *name = body->function.names.items[i].name;
        if (body->name_uses.items[i].is_written)
            continue;
        report_warning(body->as, body->name_uses.items[i].first,
                       "%s is read, but nothing in this function writes it", name);
        if (report_was_kept(body->as))
            hint_at_name(body, name);
    }
}
