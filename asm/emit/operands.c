// Sources, labels and addresses.
#include "asm/emit/body.h"

#include "asm/core/report.h"

#include <inttypes.h>
#include <strings.h>

// A narrow integer sits in a whole register, of which the instruction uses the low bits.
static Type immediate_type(Assembler *as, Value value, Wanted wanted, Location at) {
    const TypeInfo *type = &type_table[wanted.type];
    if (wanted.floats_as_f32 && (value.kind == VALUE_FLOAT || value.kind == VALUE_BITS))
        return TYPE_F32;
    if (type->is_float || type->bits >= 32)
        return wanted.type;
    if (value.kind == VALUE_INTEGER && value_fits(value, 32) && !value_fits(value, type->bits))
        report_warning(as, at, "only the low %u bits of %" PRId64 " are used", type->bits,
                       value.integer);
    return TYPE_I32;
}

bool source_operand(Body *body, const Expr *expr, Wanted wanted, Operand *operand) {
    if (is_register(body, expr))
        return register_operand(body, expr, wanted.words, operand);
    Assembler *as = body->as;
    Value value = evaluate(as, expr);
    if (wanted.words == OWN_WIDTH && value.kind == VALUE_INTEGER && !value_fits(value, 32))
        wanted.type = TYPE_I64;
    Type type = immediate_type(as, value, wanted, expr->at);
    if (!value_to_operand(as, value, type, expr->at, operand)) {
        if (value.kind == VALUE_FLOAT)
            report_hint(as, "float arithmetic needs a suffix, as in add.f32, and print needs %%f");
        return false;
    }
    if (wanted.words != OWN_WIDTH)
        operand->words = wanted.words;
    return true;
}

bool label_operand(Body *body, const Expr *expr, Operand *operand) {
    Assembler *as = body->as;
    if (!expr_is_symbol(expr)) {
        if (expr->kind != EXPR_ERROR) {
            report_error(as, expr->at, "expected a label");
            report_hint(as, "a condition goes before, as a guard; switch picks a label by number");
        }
        return false;
    }
    const Symbol *symbol = symbol_require(as, expr, "label", 1U << SYMBOL_LABEL);
    if (!symbol)
        return false;
    // A function's own name stands for its first instruction, as in other assemblers.
    if (symbol->kind == SYMBOL_FUNCTION && as->functions.items[symbol->index] == body->syntax) {
        *operand = (Operand){.kind = OPERAND_LABEL, .index = 0};
        return true;
    }
    if (symbol->kind != SYMBOL_LABEL) {
        report_error(as, expr->at, "'%s' is %s, not a label", expr->text,
                     symbol_describe(as, symbol));
        if (symbol->kind == SYMBOL_FUNCTION)
            report_hint(as, "a function is reached with call");
        return false;
    }
    *operand = (Operand){.kind = OPERAND_LABEL, .index = symbol->index};
    return true;
}

static bool is_call_of(const Expr *expr, const char *name) {
    return expr->kind == EXPR_CALL && expr->left->kind == EXPR_SYMBOL &&
           strcasecmp(expr->left->text, name) == 0 && expr_count(expr->right) == 1;
}

bool is_extension(const Expr *expr) {
    return is_call_of(expr, "i32") || is_call_of(expr, "u32");
}

bool extended_operand(Body *body, const Expr *expr, Slot slot, Instruction *instruction) {
    if (!is_register(body, expr->right)) {
        report_error(body->as, expr->right->at, "expected a 32-bit register to extend");
        return false;
    }
    instruction->a64.signed_slots |= is_call_of(expr, "i32") << slot;
    return register_operand(body, expr->right, 1, &instruction->operands[slot]);
}

// A register in an address. Under .a64 it may stand for i32((operand << shift) + addend).
typedef struct {
    Operand operand;
    int64_t scale;
    bool is_signed;
    uint8_t shift;
    uint32_t addend;
} Term;

// An address as a sum: up to two scaled registers, and a constant.
typedef struct {
    Body *body;
    bool is_a64;
    unsigned count;
    Term terms[2];
    Value offset;
} Sum;

static bool can_be_base(const Term *term) {
    return term->scale == 1 && term->shift == 0 && term->addend == 0;
}

static bool holds_register(Body *body, const Expr *expr) {
    if (expr->kind == EXPR_UNARY)
        return holds_register(body, expr->left);
    if (expr->kind == EXPR_BINARY)
        return holds_register(body, expr->right) || holds_register(body, expr->left);
    return is_register(body, expr) || is_extension(expr);
}

static bool add_terms(Sum *sum, const Expr *expr, int64_t scale);

static bool read_extension(Sum *sum, const Expr *expr, Term *term) {
    Assembler *as = sum->body->as;
    Sum inner = {.body = sum->body, .offset = integer_value(0)};
    if (!sum->is_a64) {
        report_error(as, expr->at, "only an instruction with .a64 extends a register");
        return false;
    }
    if (!add_terms(&inner, expr->right, 1))
        return false;
    if (inner.count != 1 || inner.offset.kind != VALUE_INTEGER) {
        report_error(as, expr->right->at, "expected a 32-bit register to extend");
        report_hint(as, "it may have a scale and a number added, as in i32(r1*2 + 1)");
        return false;
    }
    term->operand = inner.terms[0].operand;
    term->is_signed = is_call_of(expr, "i32");
    term->shift = __builtin_ctz((unsigned)inner.terms[0].scale);
    term->addend = (uint32_t)inner.offset.integer;
    return true;
}

static bool add_register(Sum *sum, const Expr *expr, int64_t scale) {
    Assembler *as = sum->body->as;
    if (scale < 0) {
        report_error(as, expr->at, "a register in an address cannot be subtracted");
        return false;
    }
    if (scale != 1 && scale != 2 && scale != 4 && scale != 8 && scale != 16) {
        report_error(as, expr->at, "the scale must be 1, 2, 4, 8 or 16, not %" PRId64, scale);
        report_hint(as, "for another, compute the address first with mul or mad");
        return false;
    }
    Term term = {.scale = scale};
    if (is_extension(expr) ? !read_extension(sum, expr, &term)
                           : !register_operand(sum->body, expr, sum->is_a64 ? 2 : 1, &term.operand))
        return false;
    if (sum->count == 2 || (sum->count == 1 && !can_be_base(&term) && !can_be_base(sum->terms))) {
        report_error(as, expr->at, "an address has at most two registers, and one scale");
        report_hint(as, "the form is [base + index*scale + offset]; compute the rest first");
        return false;
    }
    sum->terms[sum->count++] = term;
    return true;
}

static bool add_constant(Sum *sum, const Expr *expr, int64_t scale) {
    Assembler *as = sum->body->as;
    Value value = evaluate(as, expr);
    if (scale != 1 && scale != -1)
        value = value_binary(as, '*', value, integer_value(scale), expr->at);
    sum->offset = value_binary(as, scale == -1 ? '-' : '+', sum->offset, value, expr->at);
    return sum->offset.kind != VALUE_ERROR;
}

static int64_t times(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

// Adds `expr` times `scale`.
static bool add_terms(Sum *sum, const Expr *expr, int64_t scale) {
    Body *body = sum->body;
    if (is_register(body, expr) || is_extension(expr))
        return add_register(sum, expr, scale);
    if (!holds_register(body, expr))
        return add_constant(sum, expr, scale);
    int operation = expr->operation;
    int64_t sign = operation == '-' ? -1 : 1, factor;
    if (expr->kind == EXPR_UNARY && (operation == '+' || operation == '-'))
        return add_terms(sum, expr->left, times(scale, sign));
    if (operation == '+' || operation == '-')
        return add_terms(sum, expr->left, scale) && add_terms(sum, expr->right, times(scale, sign));
    if (operation == SHIFT_LEFT)
        return evaluate_integer(body->as, expr->right, "a shift in an address", 0, 4, &factor) &&
               add_terms(sum, expr->left, times(scale, 1 << factor));
    if (operation == '*') {
        bool on_left = holds_register(body, expr->left);
        return evaluate_integer(body->as, on_left ? expr->right : expr->left, "a scale", INT32_MIN,
                                INT32_MAX, &factor) &&
               add_terms(sum, on_left ? expr->left : expr->right, times(scale, factor));
    }
    report_error(body->as, expr->at, "an address can only add registers and scale them");
    report_hint(body->as, "the form is [base + index*scale + offset]; compute the rest first");
    return false;
}

static void store_terms(const Sum *sum, Instruction *instruction) {
    for (const Term *term = sum->terms; term < sum->terms + sum->count; term++) {
        bool is_base = can_be_base(term) && instruction->operands[SLOT_BASE].kind == OPERAND_NONE;
        Slot slot = is_base ? SLOT_BASE : SLOT_INDEX;
        instruction->operands[slot] = term->operand;
        instruction->a64.signed_slots |= term->is_signed << slot;
        if (is_base)
            continue;
        instruction->scale_shift = __builtin_ctz((unsigned)term->scale);
        instruction->a64.index_shift = term->shift;
        instruction->a64.index_addend = term->addend;
    }
}

bool address_operands(Body *body, const Expr *expr, Instruction *instruction) {
    Sum sum = {.body = body, .is_a64 = instruction->a64.is_on, .offset = integer_value(0)};
    if (expr->left && !add_terms(&sum, expr->left, 1))
        return false;
    store_terms(&sum, instruction);
    bool has_number = sum.offset.kind == VALUE_INTEGER || sum.offset.kind == VALUE_ADDRESS;
    if (sum.is_a64 && has_number && sum.offset.integer != (int32_t)sum.offset.integer) {
        report_error(body->as, expr->at, "with .a64, the number in an address must fit in an i32");
        report_hint(body->as, "put a larger one in a 64-bit register");
        return false;
    }
    if (sum.offset.kind == VALUE_INTEGER) {
        if (!value_fits(sum.offset, 32))
            report_warning(body->as, expr->at, "this address wraps at 32 bits");
        sum.offset = integer_value((uint32_t)sum.offset.integer);
        if (sum.offset.integer == 0 && sum.count > 0)
            return true;
    }
    return value_to_operand(body->as, sum.offset, TYPE_U32, expr->at,
                            &instruction->operands[SLOT_OFFSET]);
}
