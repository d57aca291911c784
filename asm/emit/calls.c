// call and ret, which with named registers also say what is passed.
#include "asm/emit/body.h"

#include "asm/core/report.h"

static void add_parameter(Text *text, const Parameter *parameter) {
    text_printf(text, "%s%s", type_table[parameter->type].name,
                parameter->type_is_guess ? "?" : "");
    if (parameter->is_pointer || parameter->name)
        text_printf(text, " %s%s", parameter->is_pointer ? "*" : "",
                    parameter->name ? parameter->name : "");
}

void hint_signature(Assembler *as, const FunctionSyntax *function) {
    if (!report_was_kept(as))
        return;
    Text text = {.pool = as->pool};
    VEC_FOR_EACH (each, &function->parameters) {
        text_add(&text, text.length ? ", " : "");
        add_parameter(&text, &each->parameter);
    }
    text_add(&text, function->has_result ? ") -> " : ")");
    if (function->has_result)
        add_parameter(&text, &function->result);
    report_hint(as, "it is declared as %s(%s", function->name, text_string(&text));
}

// With no parameter to go by, a value is passed at its own width.
static Wanted passed_as(const Parameter *parameter) {
    if (!parameter)
        return (Wanted){TYPE_I32, OWN_WIDTH, true};
    Type type = parameter_value_type(parameter);
    return (Wanted){type, type_words(type), false};
}

static bool has_usable_signature(const FunctionSyntax *function) {
    return function && function->has_signature && function->complete;
}

// Fills in SLOT_A. Gives the function if it is called by name, and otherwise NULL.
static const FunctionSyntax *read_target(Body *body, const Expr *expr, Instruction *instruction) {
    Assembler *as = body->as;
    Operand *operand = &instruction->operands[SLOT_A];
    if (is_register(body, expr)) {
        register_operand(body, expr, 1, operand);
        return NULL;
    }
    if (expr_is_symbol(expr) && !symbol_require(as, expr, "function", 1U << SYMBOL_FUNCTION))
        return NULL;
    Value value = evaluate(as, expr);
    if (value.kind != VALUE_ADDRESS || value.integer != 0) {
        value_to_operand(as, value, TYPE_U32, expr->at, operand);
        return NULL;
    }
    const Symbol *symbol = value.symbol;
    if (symbol->kind != SYMBOL_FUNCTION || as->functions.items[symbol->index]->is_kernel) {
        report_error(as, expr->at, "'%s' is %s, and only a .func can be called", symbol->name,
                     symbol_describe(as, symbol));
        return NULL;
    }
    *operand = (Operand){.kind = OPERAND_FUNCTION, .words = 1, .index = symbol->index};
    return as->functions.items[symbol->index];
}

static void read_arguments(Body *body, const Expr *call, const FunctionSyntax *callee,
                           Instruction *instruction) {
    const Expr *argument = call->kind == EXPR_CALL ? call->right : NULL;
    size_t given = expr_count(argument);
    if (callee && given != callee->parameters.count) {
        report_error(body->as, call->at, "'%s' takes %zu argument%s, not %zu", callee->name,
                     callee->parameters.count, plural(callee->parameters.count), given);
        hint_signature(body->as, callee);
        return;
    }
    if (given > MAX_ARGUMENT_WORDS) {
        report_error(body->as, call->at, "a call has at most %d arguments", MAX_ARGUMENT_WORDS);
        return;
    }
    instruction->list_count = (uint32_t)given;
    instruction->list = NEW_ARRAY(body->function.pool, Operand, given);
    for (size_t i = 0; argument; i++, argument = argument->next) {
        Wanted wanted = passed_as(callee ? &callee->parameters.items[i].parameter : NULL);
        if (!source_operand(body, argument, wanted, &instruction->list[i]) && callee)
            hint_signature(body->as, callee);
    }
}

static void read_result(Body *body, const Expr *result, const FunctionSyntax *callee,
                        Instruction *instruction) {
    if (callee && !callee->has_result) {
        report_error(body->as, result->at, "'%s' returns nothing", callee->name);
        hint_signature(body->as, callee);
        return;
    }
    destination_operand(body, result, passed_as(callee ? &callee->result : NULL).words,
                        &instruction->operands[SLOT_DEST]);
}

void translate_call(Body *body, const Statement *statement, Instruction *instruction) {
    const Expr *first = statement->operands;
    if (!first || expr_count(first) > 2) {
        report_error(body->as, statement->at, "call takes a function, and perhaps a result first");
        report_hint(body->as, "write 'call f', or with named registers 'call %%result, f(%%a, 7)'");
        return;
    }
    const Expr *result = first->next ? first : NULL;
    const Expr *call = first->next ? first->next : first;
    if (!body->is_named && (result || (call->kind == EXPR_CALL && call->right))) {
        report_error(body->as, statement->at, "with numbered registers, write only 'call f'");
        report_hint(body->as, "put the arguments in r0 to r7 first; the result comes back in r0");
        return;
    }
    const FunctionSyntax *callee =
        read_target(body, call->kind == EXPR_CALL ? call->left : call, instruction);
    if (!body->is_named)
        return;
    callee = has_usable_signature(callee) ? callee : NULL;
    read_arguments(body, call, callee, instruction);
    if (result)
        read_result(body, result, callee, instruction);
}

void translate_return(Body *body, const Statement *statement, Instruction *instruction) {
    Assembler *as = body->as;
    const FunctionSyntax *function = body->syntax;
    const Expr *value = statement->operands;
    bool typed = has_usable_signature(function);
    if (!value)
        return;
    if (value->next) {
        report_error(as, value->next->at, "a function returns at most one value");
    } else if (!body->is_named) {
        report_error(as, value->at, "with numbered registers, write only 'ret'");
        report_hint(as, "put the result in r0 first");
    } else if (typed && !function->has_result) {
        report_error(as, value->at, "'%s' returns nothing", function->name);
        hint_signature(as, function);
    } else if (!source_operand(body, value, passed_as(typed ? &function->result : NULL),
                               &instruction->operands[SLOT_A]) &&
               typed) {
        hint_signature(as, function);
    }
}
