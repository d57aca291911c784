// Branches, calls and returns. lower/parameters.c says how values cross a call.
#include "asm/ptx/instructions/instructions.h"

static Operand read_label(Lowering *lowering, const Term *term) {
    const PtxDeclaration *declared = find_declaration(lowering, term);
    if (declared && declared->kind == DECLARED_LABEL)
        return lowering->bindings[declared->index].symbol;
    lower_error(lowering, term->span, "expected a label");
    return NO_OPERAND;
}

void lower_bra(Lowering *lowering) {
    take_modifier(lowering, "uni");
    if (expect_shape(lowering, 0, 1))
        add_branch(lowering, NO_OPERAND, false, read_label(lowering, term_at(lowering, 0)));
}

void lower_brx(Lowering *lowering) {
    take_all(lowering, "idx uni");
    if (!expect_shape(lowering, 0, 2))
        return;
    const PtxDeclaration *table = find_declaration(lowering, term_at(lowering, 1));
    if (!table || table->kind != DECLARED_TARGETS) {
        lower_error(lowering, term_at(lowering, 1)->span, "expected a list of .branchtargets");
        return;
    }
    const TermList *labels = &table->initial.items;
    Op op = {OP_SWITCH, .a = read_term(lowering, term_at(lowering, 0), TYPE_U32),
             .list = NEW_ARRAY(lowering->pool, Operand, labels->count),
             .list_count = labels->count};
    for (size_t i = 0; i < labels->count; i++)
        op.list[i] = read_label(lowering, &labels->items[i]);
    add_op(lowering, op);
}

void lower_exit(Lowering *lowering) {
    if (expect_shape(lowering, 0, 0))
        add_op(lowering, (Op){.opcode = OP_EXIT});
}

void lower_trap(Lowering *lowering) {
    if (expect_shape(lowering, 0, 0))
        add_op(lowering, (Op){.opcode = OP_TRAP});
}

void lower_return(Lowering *lowering) {
    const PtxFunction *function = lowering->routine->function;
    Op ret = {.opcode = function->is_kernel ? OP_EXIT : OP_RET};
    if (function->results.count == 1) {
        const PtxDeclaration *result = function->results.items[0];
        Term name = {TERM_NAME, .name = result->name, .span = result->span};
        unsigned count;
        const Operand *words = parameter_words(lowering, function->scope, &name, &count);
        if (count <= MAX_RESULT_WORDS)
            ret.a = pack_words(lowering, words, count);
        for (unsigned i = 0; count > MAX_RESULT_WORDS && i < count; i++)
            add_store(lowering, PTX_LOCAL, TYPE_U32,
                      offset_address(lowering, lowering->result_address, 4 * i), words[i]);
    }
    add_op(lowering, ret);
}

void lower_ret(Lowering *lowering) {
    take_modifier(lowering, "uni");
    if (expect_shape(lowering, 0, 0))
        lower_return(lowering);
}

typedef struct {
    const Term *result, *callee;
    TermList arguments;
} CallSyntax;

// call (result), callee, (arguments), prototype; where only the callee has to be there.
static bool read_call(Lowering *lowering, CallSyntax *call) {
    const TermList *operands = &lowering->statement->operands;
    size_t next = 0;
    *call = (CallSyntax){0};
    if (next < operands->count && operands->items[next].kind == TERM_LIST) {
        const TermList *results = &operands->items[next++].items;
        call->result = results->count > 0 ? results->items : NULL;
        if (results->count > 1)
            lower_refuse(lowering, "a call with several results");
    }
    if (next == operands->count) {
        lower_error(lowering, lowering->statement->span, "this call names no function");
        return false;
    }
    call->callee = &operands->items[next++];
    if (next < operands->count && operands->items[next].kind == TERM_LIST)
        call->arguments = operands->items[next].items;
    return !lowering->failed;
}

typedef VEC(Operand) ArgumentList;

static void add_argument(Lowering *lowering, ArgumentList *arguments, const Term *term,
                         const PtxDeclaration *parameter) {
    if (term->kind != TERM_NAME) {
        Type type = parameter && parameter->type ? parameter->type->element : TYPE_U32;
        Operand literal = read_term(lowering, term, type);
        VEC_PUSH(lowering->pool, arguments, literal);
        return;
    }
    unsigned count;
    const Operand *words = parameter_words(lowering, lowering->statement->scope, term, &count);
    if (parameter && count != (ptx_declared_bytes(parameter) + 3) / 4)
        lower_error(lowering, term->span, "'%s' is not the size of the parameter '%s'", term->name,
                    parameter->name);
    if (count == 2) {
        Operand pair = in_register(lowering, pack_words(lowering, words, 2));
        VEC_PUSH(lowering->pool, arguments, pair);
    }
    for (unsigned i = 0; count != 2 && i < count; i++)
        VEC_PUSH(lowering->pool, arguments, words[i]);
}

// `callee` is NULL if the call goes through a pointer. Gives the result, or its address.
static Operand call_function(Lowering *lowering, const CallSyntax *call, const PtxFunction *callee,
                             unsigned result_words) {
    if (callee && (callee->parameters.count != call->arguments.count || callee->is_kernel)) {
        lower_error(lowering, call->callee->span, "'%s' cannot be called with %zu argument%s",
                    callee->name, call->arguments.count, call->arguments.count == 1 ? "" : "s");
        return number(0);
    }
    ArgumentList arguments = {0};
    Operand buffer = NO_OPERAND;
    if (result_words > MAX_RESULT_WORDS) {
        buffer = new_local(lowering, "result", 4 * result_words);
        VEC_PUSH(lowering->pool, &arguments, buffer);
    }
    for (size_t i = 0; i < call->arguments.count; i++)
        add_argument(lowering, &arguments, &call->arguments.items[i],
                     callee ? callee->parameters.items[i] : NULL);
    Operand target = narrow_pointer(lowering, read_pointer(lowering, call->callee));
    Op op = {OP_CALL, .a = target, .list = arguments.items, .list_count = arguments.count};
    if (result_words > 0 && result_words <= MAX_RESULT_WORDS)
        return add_value(lowering, op, result_words);
    add_op(lowering, op);
    return buffer;
}

void lower_call(Lowering *lowering) {
    CallSyntax call;
    take_modifier(lowering, "uni");
    const PtxDeclaration *named =
        read_call(lowering, &call) ? find_declaration(lowering, call.callee) : NULL;
    if (!named)
        return;
    const PtxFunction *callee = named->function;
    unsigned count = 0;
    const Operand *words =
        call.result ? parameter_words(lowering, lowering->statement->scope, call.result, &count)
                    : NULL;
    uint64_t returned = callee && callee->results.count == 1
                            ? (ptx_declared_bytes(callee->results.items[0]) + 3) / 4
                            : 0;
    if (callee && count != returned)
        lower_error(lowering, call.callee->span, "this call does not take the result that '%s' has",
                    callee->name);
    Operand result = number(0);
    if (!callee || count > MAX_RESULT_WORDS ||
        !lower_runtime_call(lowering, callee, &call.arguments, &result))
        result = call_function(lowering, &call, callee, count);
    else if (result.words < count)
        result = FORMULA(lowering, TYPE_U32, "cvt.W.T(a)", result);
    for (unsigned i = 0; i < count && !lowering->failed; i++)
        assign_word(lowering, words[i],
                    count > MAX_RESULT_WORDS ? add_load(lowering, PTX_LOCAL, TYPE_U32,
                                                        offset_address(lowering, result, 4 * i))
                                             : operand_part(result, i, 1));
}
