// The checker: links each name to its declaration, and works out and checks every type.
#include "tree.h"

#include <string.h>

typedef struct {
    Program *program;
    Function *function;
    VariableList visible; // The locals in scope, innermost last.
    int scope_start;      // Where those of the innermost block begin.
    int loop_depth;
} Checker;

static const char *const TYPE_NAMES[] = {
    [TYPE_VOID] = "void",           [TYPE_INT] = "int",
    [TYPE_FLOAT] = "float",         [TYPE_INT_ARRAY] = "int[]",
    [TYPE_FLOAT_ARRAY] = "float[]",
};

// The built-in functions. Those of the runtime go by their simt. names, which are still there when
// the program has an `exit` or a `malloc` of its own.
static Variable int_parameter = {.type = TYPE_INT};
static Variable *one_int[] = {&int_parameter};
static const Function PRINT = {.name = "print", .parameters = {.items = one_int, .count = 1}};
static const Function FREE = {.name = "simt.free", .parameters = {.items = one_int, .count = 1}};
static const Function EXIT = {.name = "simt.exit", .parameters = {.items = one_int, .count = 1}};
static const Function MALLOC = {.name = "simt.malloc"};
static const Function READ_INT = {.name = "simt.read_int", .result = TYPE_INT};
static const Function READ_FLOAT = {.name = "simt.read_float", .result = TYPE_FLOAT};
static const Function END_OF_INPUT = {.name = "simt.end_of_input", .result = TYPE_INT};

static const Function *find_built_in(const char *name) {
    static const struct {
        const char *name;
        const Function *function;
    } BUILT_IN[] = {{"print", &PRINT},
                    {"free", &FREE},
                    {"exit", &EXIT},
                    {"read_int", &READ_INT},
                    {"read_float", &READ_FLOAT},
                    {"end_of_input", &END_OF_INPUT}};
    for (size_t i = 0; i < sizeof BUILT_IN / sizeof *BUILT_IN; i++)
        if (strcmp(BUILT_IN[i].name, name) == 0)
            return BUILT_IN[i].function;
    return NULL;
}

static bool is_array(Type type) {
    return type == TYPE_INT_ARRAY || type == TYPE_FLOAT_ARRAY;
}

static const Variable *find_variable(VariableList list, int from, const char *name) {
    for (int i = list.count - 1; i >= from; i--)
        if (strcmp(list.items[i]->name, name) == 0)
            return list.items[i];
    return NULL;
}

static const Function *find_function(const Program *program, const char *name) {
    for (int i = 0; i < program->functions.count; i++)
        if (strcmp(program->functions.items[i]->name, name) == 0)
            return program->functions.items[i];
    return NULL;
}

static _Noreturn void fail_as_repeated(Location at, const char *name) {
    fail_at(at, "'%s' is declared twice", name);
}

static void declare(Checker *checker, Variable *variable) {
    if (find_variable(checker->visible, checker->scope_start, variable->name) ||
        find_variable(checker->program->globals, 0, variable->name) ||
        find_function(checker->program, variable->name))
        fail_as_repeated(variable->at, variable->name);
    variable->number = checker->function->local_count++;
    APPEND(checker->visible, variable);
}

static Type check_expr(Checker *checker, Expr *expr);

static void expect(Checker *checker, Expr *expr, Type wanted) {
    if (check_expr(checker, expr) != wanted)
        fail_at(expr->at, "expected %s here, not %s", TYPE_NAMES[wanted], TYPE_NAMES[expr->type]);
}

static Type expect_number(Checker *checker, Expr *expr) {
    Type type = check_expr(checker, expr);
    if (type != TYPE_INT && type != TYPE_FLOAT)
        fail_at(expr->at, "expected int or float here, not %s", TYPE_NAMES[type]);
    return type;
}

static Type expect_operands(Checker *checker, Expr *expr, int from, Type wanted) {
    for (int i = from; i < expr->operands.count; i++)
        expect(checker, expr->operands.items[i], wanted);
    return wanted;
}

// The operands from `from` on must be all ints or all floats.
static Type expect_alike(Checker *checker, Expr *expr, int from) {
    Type type = expect_number(checker, expr->operands.items[from]);
    return expect_operands(checker, expr, from + 1, type);
}

static Type check_operator(Checker *checker, Expr *expr) {
    if (expr->op <= OP_ABS)
        return expect_alike(checker, expr, 0);
    if (expr->op <= OP_SHIFT_RIGHT)
        return expect_operands(checker, expr, 0, TYPE_INT);
    if (expr->op == OP_SQRT)
        return expect_operands(checker, expr, 0, TYPE_FLOAT);
    if (expr->op <= OP_GREATER_EQUAL) {
        expect_alike(checker, expr, 0);
        return TYPE_INT;
    }
    expect_operands(checker, expr, 0, expr->op == OP_TO_INT ? TYPE_FLOAT : TYPE_INT);
    return expr->op == OP_TO_INT ? TYPE_INT : TYPE_FLOAT;
}

static Type check_variable(Checker *checker, Expr *expr) {
    expr->variable = find_variable(checker->visible, 0, expr->name);
    if (!expr->variable)
        expr->variable = find_variable(checker->program->globals, 0, expr->name);
    if (!expr->variable)
        fail_at(expr->at, "there is no variable '%s'", expr->name);
    if (expr->variable->kind == VARIABLE_CONST) {
        expr->kind = EXPR_INTEGER;
        expr->integer = expr->variable->value->integer;
    }
    return expr->variable->type;
}

static Type check_element(Checker *checker, Expr *expr) {
    Expr *array = expr->operands.items[0];
    Type type = check_expr(checker, array);
    if (!is_array(type))
        fail_at(array->at, "'%s' is not an array", array->name);
    expect(checker, expr->operands.items[1], TYPE_INT);
    return type == TYPE_INT_ARRAY ? TYPE_INT : TYPE_FLOAT;
}

// `print` takes either kind of number, and `free` either kind of array.
static void check_argument(Checker *checker, const Function *callee, int index, Expr *argument) {
    if (callee == &PRINT)
        expect_number(checker, argument);
    else if (callee != &FREE)
        expect(checker, argument, callee->parameters.items[index]->type);
    else if (!is_array(check_expr(checker, argument)))
        fail_at(argument->at, "expected an array here, not %s", TYPE_NAMES[argument->type]);
}

static Type check_call(Checker *checker, Expr *expr) {
    const Function *own = find_function(checker->program, expr->name);
    const Function *callee = expr->callee = own ? own : find_built_in(expr->name);
    checker->program->uses_runtime |= !own && callee != &PRINT;
    if (!callee)
        fail_at(expr->at, "there is no function '%s'", expr->name);
    if (callee->is_kernel)
        fail_at(expr->at, "'%s' is a kernel, which cannot be called", expr->name);
    if (expr->operands.count != callee->parameters.count)
        fail_at(expr->at, "the number of arguments is %d, but '%s' takes %d", expr->operands.count,
                expr->name, callee->parameters.count);
    for (int i = 0; i < expr->operands.count; i++)
        check_argument(checker, callee, i, expr->operands.items[i]);
    return callee->result;
}

static Type check_expr(Checker *checker, Expr *expr) {
    switch (expr->kind) {
    case EXPR_INTEGER:
    case EXPR_POSITION: expr->type = TYPE_INT; break;
    case EXPR_FLOAT: expr->type = TYPE_FLOAT; break;
    case EXPR_VARIABLE: expr->type = check_variable(checker, expr); break;
    case EXPR_ELEMENT: expr->type = check_element(checker, expr); break;
    case EXPR_OPERATOR: expr->type = check_operator(checker, expr); break;
    case EXPR_CALL: expr->type = check_call(checker, expr); break;
    case EXPR_NOT:
    case EXPR_AND:
    case EXPR_OR: expr->type = expect_operands(checker, expr, 0, TYPE_INT); break;
    case EXPR_CHOICE:
        expect(checker, expr->operands.items[0], TYPE_INT);
        expr->type = expect_alike(checker, expr, 1);
        break;
    }
    return expr->type;
}

static void check_stmt(Checker *checker, Stmt *stmt);

static void check_statements(Checker *checker, StmtList statements) {
    for (int i = 0; i < statements.count; i++)
        check_stmt(checker, statements.items[i]);
}

static void check_loop(Checker *checker, Stmt *loop) {
    if (loop->first) {
        check_stmt(checker, loop->first);
        check_stmt(checker, loop->step);
    }
    expect(checker, loop->condition, TYPE_INT);
    checker->loop_depth++;
    check_stmt(checker, loop->body);
    checker->loop_depth--;
}

// Checks a block or a loop, and then forgets what it declared.
static void check_scope(Checker *checker, Stmt *stmt) {
    int outer_start = checker->scope_start;
    checker->scope_start = checker->visible.count;
    if (stmt->kind == STMT_LOOP)
        check_loop(checker, stmt);
    else
        check_statements(checker, stmt->statements);
    checker->visible.count = checker->scope_start;
    checker->scope_start = outer_start;
}

static void check_return(Checker *checker, Stmt *stmt) {
    const Function *function = checker->function;
    if ((stmt->value == NULL) != (function->result == TYPE_VOID))
        fail_at(stmt->at, "'%s' returns %s", function->name, stmt->value ? "no value" : "a value");
    if (stmt->value)
        expect(checker, stmt->value, function->result);
}

static Expr *new_expr(ExprKind kind, Type type, Expr *operand) {
    Expr *expr = NEW(Expr);
    *expr = (Expr){.kind = kind, .at = operand->at, .type = type};
    APPEND(expr->operands, operand);
    return expr;
}

// Turns the length of a heap array into malloc(length * 4).
static Expr *allocation(Checker *checker, Type type, Expr *length) {
    static Expr four = {.kind = EXPR_INTEGER, .type = TYPE_INT, .integer = 4};
    Expr *bytes = new_expr(EXPR_OPERATOR, TYPE_INT, length);
    bytes->op = OP_MULTIPLY;
    APPEND(bytes->operands, &four);
    Expr *call = new_expr(EXPR_CALL, type, bytes);
    call->callee = &MALLOC;
    checker->program->uses_runtime = true;
    return call;
}

static void check_declaration(Checker *checker, Stmt *stmt) {
    Type type = stmt->variable->type;
    expect(checker, stmt->value, is_array(type) ? TYPE_INT : type);
    if (is_array(type))
        stmt->value = allocation(checker, type, stmt->value);
    declare(checker, stmt->variable);
}

static void check_stmt(Checker *checker, Stmt *stmt) {
    switch (stmt->kind) {
    case STMT_BLOCK:
    case STMT_LOOP: check_scope(checker, stmt); break;
    case STMT_DECLARE: check_declaration(checker, stmt); break;
    case STMT_ASSIGN:
        expect(checker, stmt->value, expect_number(checker, stmt->target));
        if (stmt->target->kind == EXPR_INTEGER)
            fail_at(stmt->at, "'%s' is a const", stmt->target->name);
        break;
    case STMT_ATOMIC:
        expect(checker, stmt->target, TYPE_INT);
        expect(checker, stmt->value, TYPE_INT);
        break;
    case STMT_CALL:
    case STMT_PRINT: // The parser takes a print for a call.
        check_expr(checker, stmt->value);
        if (stmt->value->callee == &PRINT) {
            stmt->kind = STMT_PRINT;
            stmt->value = stmt->value->operands.items[0];
        }
        break;
    case STMT_IF:
        expect(checker, stmt->condition, TYPE_INT);
        check_stmt(checker, stmt->body);
        if (stmt->otherwise)
            check_stmt(checker, stmt->otherwise);
        break;
    case STMT_BREAK:
    case STMT_CONTINUE:
        if (checker->loop_depth == 0)
            fail_at(stmt->at, "this is not inside a loop");
        break;
    case STMT_RETURN: check_return(checker, stmt); break;
    case STMT_BARRIER:
        if (!checker->function->is_kernel)
            fail_at(stmt->at, "only a kernel may have a barrier");
        break;
    }
}

static bool ends_in_return(const Stmt *stmt) {
    if (stmt->kind == STMT_BLOCK && stmt->statements.count > 0)
        return ends_in_return(stmt->statements.items[stmt->statements.count - 1]);
    if (stmt->kind == STMT_IF && stmt->otherwise)
        return ends_in_return(stmt->body) && ends_in_return(stmt->otherwise);
    return stmt->kind == STMT_RETURN;
}

static void check_function(Program *program, Function *function) {
    if (find_function(program, function->name) != function)
        fail_as_repeated(function->at, function->name);
    if (function->parameters.count > MAX_PARAMETERS)
        fail_at(function->at, "'%s' has more than %d parameters", function->name, MAX_PARAMETERS);
    Checker checker = {.program = program, .function = function};
    for (int i = 0; i < function->parameters.count; i++)
        declare(&checker, function->parameters.items[i]);
    check_statements(&checker, function->body->statements);
    if (function->result != TYPE_VOID && !ends_in_return(function->body))
        fail_at(function->at, "'%s' must end in a return", function->name);
}

static void check_global(Program *program, int index) {
    const Variable *global = program->globals.items[index];
    const Variable *later = find_variable(program->globals, index + 1, global->name);
    if (later || find_function(program, global->name))
        fail_as_repeated(later ? later->at : global->at, global->name);
    expect(&(Checker){.program = program}, global->value, TYPE_INT);
    if (global->kind == VARIABLE_SHARED && global->value->integer < 1)
        fail_at(global->value->at, "an array needs at least one element");
}

void check(Program *program) {
    for (int i = 0; i < program->globals.count; i++)
        check_global(program, i);
    for (int i = 0; i < program->functions.count; i++)
        check_function(program, program->functions.items[i]);
}
