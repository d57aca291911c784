// Lowering: turns a function's tree into instructions, with a new register for each value.
#include "passes.h"

#include <stdlib.h>

typedef struct {
    Routine *routine;
    Operand *locals; // The register of each local, by its number.
    int break_label, continue_label;
    Origin origin;
} Lowerer;

static const Opcode OPCODES[] = {
    [OP_NONE] = I_MOV,          [OP_ADD] = I_ADD,          [OP_SUBTRACT] = I_SUB,
    [OP_MULTIPLY] = I_MUL,      [OP_DIVIDE] = I_DIV,       [OP_REMAINDER] = I_REM,
    [OP_MIN] = I_MIN,           [OP_MAX] = I_MAX,          [OP_NEGATE] = I_NEG,
    [OP_ABS] = I_ABS,           [OP_SQRT] = I_SQRT,        [OP_BIT_AND] = I_AND,
    [OP_BIT_OR] = I_OR,         [OP_BIT_XOR] = I_XOR,      [OP_BIT_NOT] = I_NOT,
    [OP_SHIFT_LEFT] = I_SHL,    [OP_SHIFT_RIGHT] = I_SHR,  [OP_EQUAL] = I_EQ,
    [OP_NOT_EQUAL] = I_NE,      [OP_LESS] = I_LT,          [OP_LESS_EQUAL] = I_LE,
    [OP_GREATER] = I_GT,        [OP_GREATER_EQUAL] = I_GE, [OP_TO_INT] = I_TO_INT,
    [OP_TO_FLOAT] = I_TO_FLOAT,
};

// The result is valid until the next instruction is added.
static Instruction *add(Lowerer *lowerer, Opcode opcode, Operand dest, Operand a, Operand b) {
    Code *code = &lowerer->routine->code;
    APPEND(*code, make_instruction(opcode, dest, a, b, lowerer->origin));
    return &code->items[code->count - 1];
}

static Operand compute(Lowerer *lowerer, Opcode opcode, Type type, Operand a, Operand b) {
    Operand result = new_register(lowerer->routine, NULL);
    add(lowerer, opcode, result, a, b)->on_floats = type == TYPE_FLOAT;
    return result;
}

// If the last instruction has just made `value` in a temporary, it can write `dest` instead.
static void move(Lowerer *lowerer, Operand dest, Operand value) {
    Code *code = &lowerer->routine->code;
    if (code->count > 0 && writes(&code->items[code->count - 1], value) &&
        !register_name(lowerer->routine, value.number))
        code->items[code->count - 1].dest = dest;
    else
        add(lowerer, I_MOV, dest, value, NO_OPERAND);
}

static int new_label(Lowerer *lowerer) {
    return lowerer->routine->label_count++;
}

static void place_label(Lowerer *lowerer, int label) {
    APPEND(lowerer->routine->code, make_label(label));
}

static void jump(Lowerer *lowerer, int label) {
    APPEND(lowerer->routine->code, make_branch(label, NO_OPERAND, false, lowerer->origin));
}

static Operand lower_expr(Lowerer *lowerer, const Expr *expr);

// Goes to `label` if the condition's truth is `wanted`, and otherwise carries on. `&&`, `||` and
// `!` become branches alone, and never make a 1 or a 0.
static void jump_if(Lowerer *lowerer, const Expr *condition, bool wanted, int label) {
    Expr **operands = condition->operands.items;
    if (condition->kind == EXPR_NOT) {
        jump_if(lowerer, operands[0], !wanted, label);
    } else if (condition->kind == EXPR_AND || condition->kind == EXPR_OR) {
        bool decisive = condition->kind == EXPR_OR; // A left side of this truth settles it.
        int after = new_label(lowerer);
        jump_if(lowerer, operands[0], decisive, decisive == wanted ? label : after);
        jump_if(lowerer, operands[1], wanted, label);
        place_label(lowerer, after);
    } else {
        Operand value = lower_expr(lowerer, condition);
        if (!is_register(value))
            value = compute(lowerer, I_MOV, TYPE_INT, value, NO_OPERAND);
        APPEND(lowerer->routine->code, make_branch(label, value, !wanted, lowerer->origin));
    }
}

static Operand lower_choice(Lowerer *lowerer, const Expr *condition, const Expr *yes,
                            const Expr *no) {
    Operand result = new_register(lowerer->routine, NULL);
    int otherwise = new_label(lowerer), end = new_label(lowerer);
    jump_if(lowerer, condition, false, otherwise);
    move(lowerer, result, lower_expr(lowerer, yes));
    jump(lowerer, end);
    place_label(lowerer, otherwise);
    move(lowerer, result, lower_expr(lowerer, no));
    place_label(lowerer, end);
    return result;
}

static Operand lower_call(Lowerer *lowerer, const Expr *expr) {
    Instruction call = {.opcode = I_CALL, .callee = expr->callee, .origin = lowerer->origin};
    for (int i = 0; i < expr->operands.count; i++)
        call.sources[call.source_count++] = lower_expr(lowerer, expr->operands.items[i]);
    if (expr->type != TYPE_VOID)
        call.dest = new_register(lowerer->routine, NULL);
    APPEND(lowerer->routine->code, call);
    return call.dest;
}

static Operand lower_operation(Lowerer *lowerer, Opcode opcode, ExprList operands) {
    Operand a = lower_expr(lowerer, operands.items[0]);
    Operand b = operands.count > 1 ? lower_expr(lowerer, operands.items[1]) : NO_OPERAND;
    return compute(lowerer, opcode, operands.items[0]->type, a, b);
}

// No expression assigns to a variable, so a variable's own register can stand for its value.
static Operand lower_expr(Lowerer *lowerer, const Expr *expr) {
    static const Expr ONE = {.kind = EXPR_INTEGER, .integer = 1}, ZERO = {.kind = EXPR_INTEGER};
    Expr **operands = expr->operands.items;
    switch (expr->kind) {
    case EXPR_INTEGER: return integer_operand(expr->integer);
    case EXPR_FLOAT: return (Operand){.kind = OPERAND_FLOAT, .real = expr->real};
    case EXPR_POSITION: return (Operand){.kind = OPERAND_POSITION, .name = expr->name};
    case EXPR_VARIABLE:
        if (expr->variable->kind == VARIABLE_SHARED)
            return (Operand){.kind = OPERAND_SHARED, .name = expr->name};
        return lowerer->locals[expr->variable->number];
    case EXPR_ELEMENT: return lower_operation(lowerer, I_LOAD, expr->operands);
    case EXPR_OPERATOR: return lower_operation(lowerer, OPCODES[expr->op], expr->operands);
    case EXPR_NOT:
        return compute(lowerer, I_EQ, TYPE_INT, lower_expr(lowerer, operands[0]),
                       integer_operand(0));
    case EXPR_AND:
    case EXPR_OR: return lower_choice(lowerer, expr, &ONE, &ZERO);
    case EXPR_CHOICE: return lower_choice(lowerer, operands[0], operands[1], operands[2]);
    case EXPR_CALL: return lower_call(lowerer, expr);
    }
    abort();
}

// An assignment to an element, or an atomic one.
static void lower_store(Lowerer *lowerer, const Stmt *stmt) {
    Operand base = lower_expr(lowerer, stmt->target->operands.items[0]);
    Operand index = lower_expr(lowerer, stmt->target->operands.items[1]);
    Operand value = lower_expr(lowerer, stmt->value);
    if (stmt->op != OP_NONE) {
        Operand old = compute(lowerer, I_LOAD, TYPE_INT, base, index);
        value = compute(lowerer, OPCODES[stmt->op], stmt->value->type, old, value);
    }
    Instruction *store = add(lowerer, I_STORE, NO_OPERAND, base, index);
    store->sources[store->source_count++] = value;
    if (stmt->kind == STMT_ATOMIC) {
        store->opcode = I_ATOMIC_ADD;
        store->dest = new_register(lowerer->routine, NULL);
    }
}

static void lower_assignment(Lowerer *lowerer, const Stmt *stmt) {
    Operand variable = lower_expr(lowerer, stmt->target);
    Operand value = lower_expr(lowerer, stmt->value);
    if (stmt->op != OP_NONE)
        value = compute(lowerer, OPCODES[stmt->op], stmt->value->type, variable, value);
    move(lowerer, variable, value);
}

// A variable comes into scope once it has its value.
static void declare(Lowerer *lowerer, const Variable *variable, Operand home) {
    lowerer->origin.scope = new_scope(variable, home, lowerer->origin.scope);
    lowerer->locals[variable->number] = home;
}

static void lower_return(Lowerer *lowerer, const Expr *value) {
    Opcode opcode = lowerer->routine->function->is_kernel ? I_EXIT : I_RETURN;
    add(lowerer, opcode, NO_OPERAND, value ? lower_expr(lowerer, value) : NO_OPERAND, NO_OPERAND);
}

static void lower_stmt(Lowerer *lowerer, const Stmt *stmt);

static void lower_block(Lowerer *lowerer, StmtList statements) {
    Scope *outer = lowerer->origin.scope;
    for (int i = 0; i < statements.count; i++)
        lower_stmt(lowerer, statements.items[i]);
    lowerer->origin.scope = outer;
}

static void lower_if(Lowerer *lowerer, const Stmt *stmt) {
    int otherwise = new_label(lowerer), end = new_label(lowerer);
    jump_if(lowerer, stmt->condition, false, otherwise);
    lower_stmt(lowerer, stmt->body);
    jump(lowerer, end);
    place_label(lowerer, otherwise);
    lower_stmt(lowerer, stmt->otherwise);
    place_label(lowerer, end);
}

// The condition is tested on the way in and again at the bottom, so that a trip costs one branch
// once tidy_branches has joined the last two.
static void lower_loop(Lowerer *outer, const Stmt *loop) {
    Lowerer lowerer = *outer;
    int top = new_label(&lowerer);
    lowerer.continue_label = new_label(&lowerer);
    lowerer.break_label = new_label(&lowerer);

    lower_stmt(&lowerer, loop->first);
    jump_if(&lowerer, loop->condition, false, lowerer.break_label);
    place_label(&lowerer, top);
    lower_stmt(&lowerer, loop->body);
    place_label(&lowerer, lowerer.continue_label);
    lower_stmt(&lowerer, loop->step);
    lowerer.origin.line = loop->at.line;
    jump_if(&lowerer, loop->condition, false, lowerer.break_label);
    jump(&lowerer, top);
    place_label(&lowerer, lowerer.break_label);
}

static void lower_stmt(Lowerer *lowerer, const Stmt *stmt) {
    if (!stmt)
        return;
    lowerer->origin.line = stmt->at.line;
    switch (stmt->kind) {
    case STMT_BLOCK: lower_block(lowerer, stmt->statements); break;
    case STMT_DECLARE: {
        Operand home = new_register(lowerer->routine, stmt->variable->name);
        move(lowerer, home, lower_expr(lowerer, stmt->value));
        declare(lowerer, stmt->variable, home);
        break;
    }
    case STMT_ASSIGN:
    case STMT_ATOMIC:
        if (stmt->target->kind == EXPR_ELEMENT)
            lower_store(lowerer, stmt);
        else
            lower_assignment(lowerer, stmt);
        break;
    case STMT_CALL: lower_expr(lowerer, stmt->value); break;
    case STMT_IF: lower_if(lowerer, stmt); break;
    case STMT_LOOP: lower_loop(lowerer, stmt); break;
    case STMT_BREAK: jump(lowerer, lowerer->break_label); break;
    case STMT_CONTINUE: jump(lowerer, lowerer->continue_label); break;
    case STMT_RETURN: lower_return(lowerer, stmt->value); break;
    case STMT_BARRIER: add(lowerer, I_BARRIER, NO_OPERAND, NO_OPERAND, NO_OPERAND); break;
    case STMT_PRINT: {
        Operand value = lower_expr(lowerer, stmt->value);
        add(lowerer, I_PRINT, NO_OPERAND, value, NO_OPERAND)->on_floats =
            stmt->value->type == TYPE_FLOAT;
        break;
    }
    }
}

Routine *lower(const Function *function) {
    Routine *routine = NEW(Routine);
    routine->function = function;
    Lowerer lowerer = {.routine = routine,
                       .locals = allocate(function->local_count, sizeof(Operand)),
                       .origin = entry_of(routine)};
    for (int i = 0; i < function->parameters.count; i++) {
        const Variable *parameter = function->parameters.items[i];
        Operand home = new_register(routine, parameter->name);
        // A kernel's arguments are read-only, but Kelp may assign to them.
        if (function->is_kernel)
            move(&lowerer, home, (Operand){.kind = OPERAND_ARGUMENT, .name = parameter->name});
        else
            routine->parameters[i] = home;
        declare(&lowerer, parameter, home);
    }
    lower_stmt(&lowerer, function->body);
    // A kernel may run off its end, but a function may not.
    if (!function->is_kernel && function->result == TYPE_VOID)
        lower_return(&lowerer, NULL);
    free(lowerer.locals);
    return routine;
}
