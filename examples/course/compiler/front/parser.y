// The parser: builds the tree of tree.h from tokens. Bison turns this file into C.
%require "3.6"
%define api.pure full
%define api.value.type union
%define api.location.type {Location}
%define parse.error detailed
%define parse.lac full
%locations
%param {Lexer *lexer}
%parse-param {Program *program}

%code requires {
#include "tree.h"

typedef struct {
    const char *path;
    const unsigned char *cursor, *end, *line_start;
    int line;
} Lexer;
}

%code provides {
Lexer start_lexer(const char *path, const char *text, size_t length);
int yylex(YYSTYPE *value, Location *at, Lexer *lexer);
}

%code {
// A phrase is where its first token is.
#define YYLLOC_DEFAULT(result, parts, count) ((result) = YYRHSLOC(parts, (count) ? 1 : 0))

#define EXPR(...) copy_expr((Expr){__VA_ARGS__})
#define STMT(...) copy_stmt((Stmt){__VA_ARGS__})

static Expr *copy_expr(Expr expr) {
    Expr *copy = NEW(Expr);
    *copy = expr;
    return copy;
}

static Stmt *copy_stmt(Stmt stmt) {
    Stmt *copy = NEW(Stmt);
    *copy = stmt;
    return copy;
}

// `second` may be NULL.
static Expr *combine(ExprKind kind, Location at, Expr *first, Expr *second) {
    Expr *expr = EXPR(.kind = kind, .at = at);
    APPEND(expr->operands, first);
    if (second)
        APPEND(expr->operands, second);
    return expr;
}

static Expr *apply(Operator op, Location at, Expr *first, Expr *second) {
    Expr *expr = combine(EXPR_OPERATOR, at, first, second);
    expr->op = op;
    return expr;
}

static Type array_of(Type element) {
    return element == TYPE_INT ? TYPE_INT_ARRAY : TYPE_FLOAT_ARRAY;
}

static Variable *new_variable(VariableKind kind, Type type, const char *name, Location at,
                              Expr *value) {
    Variable *variable = NEW(Variable);
    *variable = (Variable){.kind = kind, .at = at, .name = name, .type = type, .value = value};
    return variable;
}

static Function *new_function(Type result, const char *name, Location at) {
    Function *function = NEW(Function);
    *function = (Function){.at = at, .name = name, .result = result};
    return function;
}

static void yyerror(Location *at, Lexer *lexer, Program *program, const char *message) {
    (void)lexer, (void)program;
    fail_at(*at, "%s", message);
}
}

%token <const char *> NAME "name" POSITION "thread position"
%token <int32_t> INTEGER "integer"
%token <float> REAL "float literal"
%token <Operator> UNARY_BUILTIN "abs or sqrt" BINARY_BUILTIN "min or max"
%token ATOMIC "atomic" BARRIER "barrier" BREAK "break" CONST "const" CONTINUE "continue"
%token ELSE "else" FLOAT "float" FOR "for" IF "if" INT "int" KERNEL "kernel" RETURN "return"
%token SHARED "shared" VOID "void" WHILE "while"
%token ADD_ASSIGN "+=" SUBTRACT_ASSIGN "-=" MULTIPLY_ASSIGN "*=" DIVIDE_ASSIGN "/="
%token SHIFT_LEFT "<<" SHIFT_RIGHT ">>" LESS_EQUAL "<=" GREATER_EQUAL ">="
%token EQUAL "==" NOT_EQUAL "!=" AND "&&" OR "||"

%type <Type> type
%type <Operator> assign
%type <Variable *> global parameter
%type <VariableList> parameters some_parameters
%type <Function *> heading
%type <Stmt *> block statement declaration heap_array assignment first
%type <StmtList> statements
%type <Expr *> expr integer variable element call length place
%type <ExprList> arguments some_arguments

// An `else` belongs to the nearest `if`.
%precedence NO_ELSE
%precedence "else"

%right '?' ':'
%left "||"
%left "&&"
%left '|'
%left '^'
%left '&'
%left "==" "!="
%left '<' "<=" '>' ">="
%left "<<" ">>"
%left '+' '-'
%left '*' '/' '%'
%precedence PREFIX

%%

program
    : %empty
    | program global ';' { APPEND(program->globals, $2); }
    | program heading '(' parameters ')' block {
        $2->parameters = $4;
        $2->body = $6;
        APPEND(program->functions, $2);
    }
    ;

global
    : "const" NAME '=' integer { $$ = new_variable(VARIABLE_CONST, TYPE_INT, $2, @2, $4); }
    | "shared" type NAME '[' length ']' {
        $$ = new_variable(VARIABLE_SHARED, array_of($2), $3, @3, $5);
    }
    ;

length: integer | variable;

type: "int" { $$ = TYPE_INT; } | "float" { $$ = TYPE_FLOAT; };

heading
    : "kernel" NAME { $$ = new_function(TYPE_VOID, $2, @2); $$->is_kernel = true; }
    | "void" NAME   { $$ = new_function(TYPE_VOID, $2, @2); }
    | type NAME     { $$ = new_function($1, $2, @2); }
    ;

parameters: %empty { $$ = (VariableList){0}; } | some_parameters;

some_parameters
    : parameter                     { $$ = (VariableList){0}; APPEND($$, $1); }
    | some_parameters ',' parameter { $$ = $1; APPEND($$, $3); }
    ;

parameter
    : type NAME         { $$ = new_variable(VARIABLE_LOCAL, $1, $2, @2, NULL); }
    | type NAME '[' ']' { $$ = new_variable(VARIABLE_LOCAL, array_of($1), $2, @2, NULL); }
    ;

block: '{' statements '}' { $$ = STMT(.kind = STMT_BLOCK, .at = @$, .statements = $2); };

statements
    : %empty                     { $$ = (StmtList){0}; }
    | statements declaration ';' { $$ = $1; APPEND($$, $2); }
    | statements heap_array ';'  { $$ = $1; APPEND($$, $2); }
    | statements statement       { $$ = $1; APPEND($$, $2); }
    ;

statement
    : block
    | assignment ';'
    | call ';'          { $$ = STMT(.kind = STMT_CALL, .at = @$, .value = $1); }
    | "break" ';'       { $$ = STMT(.kind = STMT_BREAK, .at = @$); }
    | "continue" ';'    { $$ = STMT(.kind = STMT_CONTINUE, .at = @$); }
    | "barrier" ';'     { $$ = STMT(.kind = STMT_BARRIER, .at = @$); }
    | "return" ';'      { $$ = STMT(.kind = STMT_RETURN, .at = @$); }
    | "return" expr ';' { $$ = STMT(.kind = STMT_RETURN, .at = @$, .value = $2); }
    | "atomic" element "+=" expr ';' {
        $$ = STMT(.kind = STMT_ATOMIC, .at = @$, .target = $2, .value = $4);
    }
    | "if" '(' expr ')' statement %prec NO_ELSE {
        $$ = STMT(.kind = STMT_IF, .at = @$, .condition = $3, .body = $5);
    }
    | "if" '(' expr ')' statement "else" statement {
        $$ = STMT(.kind = STMT_IF, .at = @$, .condition = $3, .body = $5, .otherwise = $7);
    }
    | "while" '(' expr ')' statement {
        $$ = STMT(.kind = STMT_LOOP, .at = @$, .condition = $3, .body = $5);
    }
    | "for" '(' first ';' expr ';' assignment ')' statement {
        $$ = STMT(.kind = STMT_LOOP, .at = @$, .first = $3, .condition = $5, .step = $7,
                  .body = $9);
    }
    ;

first: declaration | assignment;

declaration: type NAME '=' expr {
    Variable *variable = new_variable(VARIABLE_LOCAL, $1, $2, @2, NULL);
    $$ = STMT(.kind = STMT_DECLARE, .at = @$, .variable = variable, .value = $4);
};

// The value is the length until the checker has seen it.
heap_array: type NAME '[' expr ']' {
    Variable *variable = new_variable(VARIABLE_LOCAL, array_of($1), $2, @2, NULL);
    $$ = STMT(.kind = STMT_DECLARE, .at = @$, .variable = variable, .value = $4);
};

assignment: place assign expr {
    $$ = STMT(.kind = STMT_ASSIGN, .at = @$, .target = $1, .op = $2, .value = $3);
};

place: variable | element;

assign
    : '='  { $$ = OP_NONE; }
    | "+=" { $$ = OP_ADD; }
    | "-=" { $$ = OP_SUBTRACT; }
    | "*=" { $$ = OP_MULTIPLY; }
    | "/=" { $$ = OP_DIVIDE; }
    ;

expr
    : integer | variable | element | call
    | REAL                  { $$ = EXPR(.kind = EXPR_FLOAT, .at = @$, .real = $1); }
    | POSITION              { $$ = EXPR(.kind = EXPR_POSITION, .at = @$, .name = $1); }
    | '(' expr ')'          { $$ = $2; }
    | "int" '(' expr ')'    { $$ = apply(OP_TO_INT, @$, $3, NULL); }
    | "float" '(' expr ')'  { $$ = apply(OP_TO_FLOAT, @$, $3, NULL); }
    | UNARY_BUILTIN '(' expr ')'           { $$ = apply($1, @$, $3, NULL); }
    | BINARY_BUILTIN '(' expr ',' expr ')' { $$ = apply($1, @$, $3, $5); }
    | '-' expr %prec PREFIX { $$ = apply(OP_NEGATE, @$, $2, NULL); }
    | '~' expr %prec PREFIX { $$ = apply(OP_BIT_NOT, @$, $2, NULL); }
    | '!' expr %prec PREFIX { $$ = combine(EXPR_NOT, @$, $2, NULL); }
    | expr '*' expr         { $$ = apply(OP_MULTIPLY, @2, $1, $3); }
    | expr '/' expr         { $$ = apply(OP_DIVIDE, @2, $1, $3); }
    | expr '%' expr         { $$ = apply(OP_REMAINDER, @2, $1, $3); }
    | expr '+' expr         { $$ = apply(OP_ADD, @2, $1, $3); }
    | expr '-' expr         { $$ = apply(OP_SUBTRACT, @2, $1, $3); }
    | expr "<<" expr        { $$ = apply(OP_SHIFT_LEFT, @2, $1, $3); }
    | expr ">>" expr        { $$ = apply(OP_SHIFT_RIGHT, @2, $1, $3); }
    | expr '<' expr         { $$ = apply(OP_LESS, @2, $1, $3); }
    | expr "<=" expr        { $$ = apply(OP_LESS_EQUAL, @2, $1, $3); }
    | expr '>' expr         { $$ = apply(OP_GREATER, @2, $1, $3); }
    | expr ">=" expr        { $$ = apply(OP_GREATER_EQUAL, @2, $1, $3); }
    | expr "==" expr        { $$ = apply(OP_EQUAL, @2, $1, $3); }
    | expr "!=" expr        { $$ = apply(OP_NOT_EQUAL, @2, $1, $3); }
    | expr '&' expr         { $$ = apply(OP_BIT_AND, @2, $1, $3); }
    | expr '^' expr         { $$ = apply(OP_BIT_XOR, @2, $1, $3); }
    | expr '|' expr         { $$ = apply(OP_BIT_OR, @2, $1, $3); }
    | expr "&&" expr        { $$ = combine(EXPR_AND, @2, $1, $3); }
    | expr "||" expr        { $$ = combine(EXPR_OR, @2, $1, $3); }
    | expr '?' expr ':' expr {
        $$ = combine(EXPR_CHOICE, @2, $1, $3);
        APPEND($$->operands, $5);
    }
    ;

integer: INTEGER { $$ = EXPR(.kind = EXPR_INTEGER, .at = @$, .integer = $1); };

variable: NAME { $$ = EXPR(.kind = EXPR_VARIABLE, .at = @$, .name = $1); };

element: variable '[' expr ']' { $$ = combine(EXPR_ELEMENT, @$, $1, $3); };

call: NAME '(' arguments ')' {
    $$ = EXPR(.kind = EXPR_CALL, .at = @$, .name = $1, .operands = $3);
};

arguments: %empty { $$ = (ExprList){0}; } | some_arguments;

some_arguments
    : expr                    { $$ = (ExprList){0}; APPEND($$, $1); }
    | some_arguments ',' expr { $$ = $1; APPEND($$, $3); }
    ;

%%

Program *parse(const char *path, const char *text, size_t length) {
    Lexer lexer = start_lexer(path, text, length);
    Program *program = NEW(Program);
    program->path = path;
    yyparse(&lexer, program);
    return program;
}
