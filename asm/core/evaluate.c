// Walks an expression, looking up its symbols. The operators themselves are in arithmetic.c.
#include "asm/core/evaluate.h"

#include "asm/core/report.h"
#include "support/numeral.h"

#include <inttypes.h>

static Definition *definition_for(const Symbol *constant, Location use) {
    size_t low = 0, high = constant->definitions.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (constant->definitions.items[middle].order < use.line->order)
            low = middle;
        else
            high = middle;
    }
    return &constant->definitions.items[low];
}

Value evaluate_definition(Assembler *as, const Symbol *constant, Definition *definition) {
    if (definition->state == DEFINITION_DONE || !definition->expr)
        return definition->value;
    if (definition->state == DEFINITION_BUSY) {
        report_error(as, definition->expr->at, "'%s' is defined in terms of itself",
                     constant->name);
        return NO_VALUE;
    }
    // A constant belongs to no function, so it sees no function's names.
    uint32_t function_scope = as->function_scope;
    as->function_scope = 0;
    definition->state = DEFINITION_BUSY;
    definition->value = evaluate(as, definition->expr);
    definition->state = DEFINITION_DONE;
    as->function_scope = function_scope;
    return definition->value;
}

static Value refuse_register(Assembler *as, const Expr *expr) {
    report_error(as, expr->at, "a register cannot be part of a constant expression");
    report_hint(as, "its value is not known until the program runs; compute with instructions");
    return NO_VALUE;
}

// ".5" has the form of a symbol, and is a number only if there is no such symbol.
static bool spells_fraction(Assembler *as, const Expr *expr, double *real) {
    if (expr->kind != EXPR_SYMBOL || expr->text[0] != '.' || symbol_find(as, expr))
        return false;
    Numeral numeral = numeral_read(expr->text, expr->length);
    *real = numeral.real;
    return numeral.length == expr->length;
}

static Value refuse_label(Assembler *as, const Expr *expr) {
    report_error(as, expr->at, "'%s' is a label, which has no value", expr->text);
    const Symbol *hidden = symbol_in_scope(as, SCOPE_PROGRAM, expr->text);
    if (hidden)
        report_hint(as, "in this function it hides %s of the same name; rename or remove the label",
                    symbol_describe(as, hidden));
    else
        report_hint(as, "only branch and switch take labels; what is called must be a .func");
    return NO_VALUE;
}

static Value evaluate_symbol(Assembler *as, const Expr *expr) {
    double real;
    if (spells_fraction(as, expr, &real))
        return float_value(real);
    const Symbol *symbol =
        symbol_require(as, expr, "symbol", as->reading ? 1U << SYMBOL_CONSTANT : ANY_KIND);
    if (!symbol && as->reading)
        report_hint(as, ".if and .rept see only the constants that are defined above them");
    if (!symbol)
        return NO_VALUE;
    switch (symbol->kind) {
    case SYMBOL_CONSTANT: return evaluate_definition(as, symbol, definition_for(symbol, expr->at));
    case SYMBOL_ARGUMENT: return refuse_register(as, expr);
    case SYMBOL_LABEL: return refuse_label(as, expr);
    default: return (Value){.kind = VALUE_ADDRESS, .symbol = symbol};
    }
}

// 1 or 0.
static Value evaluate_truth(Assembler *as, const Expr *expr) {
    return value_binary(as, NOT_EQUAL, evaluate(as, expr), integer_value(0), expr->at);
}

static Value evaluate_binary(Assembler *as, const Expr *expr) {
    if (expr->operation == LOGICAL_AND || expr->operation == LOGICAL_OR) {
        Value left = evaluate_truth(as, expr->left);
        bool decided = left.kind == VALUE_ERROR || left.integer == (expr->operation == LOGICAL_OR);
        return decided ? left : evaluate_truth(as, expr->right);
    }
    Value left = evaluate(as, expr->left);
    return value_binary(as, expr->operation, left, evaluate(as, expr->right), expr->at);
}

// It looks only at the syntax, since the unused arm of a choice may have no value.
static bool is_float(Assembler *as, const Expr *expr) {
    if (expr_is_symbol(expr)) {
        const Symbol *symbol = symbol_find(as, expr);
        double real;
        if (!symbol)
            return spells_fraction(as, expr, &real);
        if (symbol->kind != SYMBOL_CONSTANT)
            return false;
        Definition *definition = definition_for(symbol, expr->at);
        if (!as->reading && definition->state == DEFINITION_WAITING)
            evaluate_definition(as, symbol, definition);
        return definition->value.kind == VALUE_FLOAT;
    }
    bool keeps_floats = expr->operation == '+' || expr->operation == '-' ||
                        expr->operation == '*' || expr->operation == '/';
    switch (expr->kind) {
    case EXPR_UNARY: return keeps_floats && is_float(as, expr->left);
    case EXPR_BINARY:
        return keeps_floats && (is_float(as, expr->left) || is_float(as, expr->right));
    case EXPR_CHOICE: return is_float(as, expr->right) || is_float(as, expr->right->next);
    default: return expr->kind == EXPR_FLOAT;
    }
}

// As in C, the result is a float if either arm is.
static Value evaluate_choice(Assembler *as, const Expr *expr) {
    Value condition = evaluate_truth(as, expr->left);
    if (condition.kind == VALUE_ERROR)
        return NO_VALUE;
    const Expr *yes = expr->right, *no = yes->next;
    Value value = evaluate(as, condition.integer ? yes : no);
    if (value.kind == VALUE_INTEGER && is_float(as, condition.integer ? no : yes))
        return float_value(value_as_double(value));
    return value;
}

// The grammar takes these shapes anywhere, but each has a meaning only in certain places.
static Value refuse_shape(Assembler *as, const Expr *expr) {
    if (expr->kind == EXPR_INDEX && expr->left->kind == EXPR_NAME)
        return refuse_register(as, expr);
    if (expr->kind == EXPR_INDEX) {
        report_error(as, expr->at, "only a %%name takes a subscript");
        report_hint(as, "memory is reached by its address in bytes: load r1, [x + r2*4]");
    } else if (expr->kind == EXPR_CALL) {
        report_error(as, expr->at, "expected an operator before the '('");
        report_hint(as, "an address is written in square brackets: [r2 + 4], not 4(r2)");
    } else if (expr->kind == EXPR_ADDRESS) {
        report_error(as, expr->at, "expected a value, found an address in brackets");
        report_hint(as, "only load, store and atom reach memory; load it into a register first");
    } else if (expr->kind == EXPR_IOTA) {
        report_error(as, expr->at, "iota can only be a global's whole initial value");
        report_hint(as, "a symbol of that name is written in quotes: \"iota\"");
    } else {
        report_error(as, expr->at, "expected one value, found a list");
    }
    return NO_VALUE;
}

static Value evaluate_kind(Assembler *as, const Expr *expr) {
    switch (expr->kind) {
    case EXPR_ERROR: return NO_VALUE;
    case EXPR_INTEGER:
        return (Value){.kind = VALUE_INTEGER,
                       .is_unsigned = expr->integer > INT64_MAX,
                       .integer = (int64_t)expr->integer};
    case EXPR_FLOAT: return float_value(expr->real);
    case EXPR_BITS: return (Value){.kind = VALUE_BITS, .integer = (int64_t)expr->integer};
    case EXPR_SYMBOL:
    case EXPR_QUOTED: return evaluate_symbol(as, expr);
    case EXPR_REGISTER:
    case EXPR_SPECIAL:
    case EXPR_NAME: return refuse_register(as, expr);
    case EXPR_UNARY: return value_unary(as, expr->operation, evaluate(as, expr->left), expr->at);
    case EXPR_BINARY: return evaluate_binary(as, expr);
    case EXPR_CHOICE: return evaluate_choice(as, expr);
    default: return refuse_shape(as, expr);
    }
}

Value evaluate(Assembler *as, const Expr *expr) {
    if (as->evaluation_depth >= MAX_EVALUATION_DEPTH) {
        report_limit(as, expr->at, "constants depend on one another more than %d steps deep",
                     MAX_EVALUATION_DEPTH);
        report_hint(as, "define each .equ or global before those that use it");
        return NO_VALUE;
    }
    as->evaluation_depth++;
    Value value = evaluate_kind(as, expr);
    as->evaluation_depth--;
    return value;
}

void evaluate_placement(Assembler *as, uint32_t index) {
    VariableSyntax *syntax = as->variables.items[index];
    if (!syntax->complete || !syntax->address || syntax->has_address || syntax->is_placing)
        return;
    syntax->is_placing = true;
    int64_t address;
    as->evaluation_depth++; // One `at` may depend on a chain of others.
    syntax->has_address =
        evaluate_integer(as, syntax->address, "an address", 0, UINT32_MAX, &address);
    as->evaluation_depth--;
    if (syntax->has_address) {
        as->program->variables.items[index].address = (uint32_t)address;
        as->program->variables.items[index].placed = true;
    }
}

bool expr_is_settled(Assembler *as, const Expr *expr) {
    if (expr_is_symbol(expr)) {
        const Symbol *symbol = symbol_find(as, expr);
        return symbol && symbol->kind == SYMBOL_CONSTANT &&
               definition_for(symbol, expr->at)->state == DEFINITION_DONE;
    }
    switch (expr->kind) {
    case EXPR_UNARY: return expr_is_settled(as, expr->left);
    case EXPR_BINARY: return expr_is_settled(as, expr->left) && expr_is_settled(as, expr->right);
    case EXPR_CHOICE:
        return expr_is_settled(as, expr->left) && expr_is_settled(as, expr->right) &&
               expr_is_settled(as, expr->right->next);
    default: return true;
    }
}

bool evaluate_integer(Assembler *as, const Expr *expr, const char *what, int64_t lowest,
                      int64_t highest, int64_t *result) {
    Value value = value_as_number(as, evaluate(as, expr), expr->at);
    if (value.kind == VALUE_FLOAT)
        report_error(as, expr->at, "%s must be an integer", what);
    if (value.kind != VALUE_INTEGER)
        return false;
    if (value.integer < lowest || value.integer > highest) {
        report_error(as, expr->at, "%s must be from %" PRId64 " to %" PRId64 ", not %" PRId64, what,
                     lowest, highest, value.integer);
        return false;
    }
    *result = value.integer;
    return true;
}
