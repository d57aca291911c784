// The syntax tree: what the front end hands to a back end.
//
// A back end sees only correct programs. Every expression has its type, every name points at its
// declaration, and every use of a `const` has become an EXPR_INTEGER. `int a[n];` has become a
// STMT_DECLARE whose value is a call to the runtime's malloc.
#ifndef KELP_TREE_H
#define KELP_TREE_H

#include "support.h"

enum { MAX_PARAMETERS = 12 };

typedef enum { TYPE_VOID, TYPE_INT, TYPE_FLOAT, TYPE_INT_ARRAY, TYPE_FLOAT_ARRAY } Type;

typedef enum {
    OP_NONE,
    // For ints or floats.
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MIN,
    OP_MAX,
    OP_NEGATE,
    OP_ABS,
    // For ints.
    OP_REMAINDER,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_BIT_NOT,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    // For floats.
    OP_SQRT,
    // These compare two ints or two floats, and give 1 or 0.
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    // int(a float) and float(an int).
    OP_TO_INT,
    OP_TO_FLOAT,
} Operator;

typedef struct Expr Expr;
typedef struct Stmt Stmt;
typedef struct Function Function;

typedef enum { VARIABLE_LOCAL, VARIABLE_SHARED, VARIABLE_CONST } VariableKind;

typedef struct {
    VariableKind kind; // A parameter is a local.
    Location at;
    const char *name;
    Type type;
    int number;  // Locals count from 0 in each function, parameters first.
    Expr *value; // An EXPR_INTEGER: the value of a const, or the length of a shared array.
} Variable;

typedef LIST(Expr *) ExprList;
typedef LIST(Stmt *) StmtList;
typedef LIST(Variable *) VariableList;

typedef enum {
    EXPR_INTEGER,  // integer
    EXPR_FLOAT,    // real
    EXPR_VARIABLE, // variable
    EXPR_POSITION, // name, such as "threadIdx.x", which simt spells the same way
    EXPR_ELEMENT,  // operands: an EXPR_VARIABLE that is an array, and the index
    EXPR_OPERATOR, // op, with one or two operands
    EXPR_NOT,      // !operands[0]
    EXPR_AND,      // operands[0] && operands[1]
    EXPR_OR,       // operands[0] || operands[1]
    EXPR_CHOICE,   // operands[0] ? operands[1] : operands[2]
    EXPR_CALL,     // callee, with the operands as arguments
} ExprKind;

struct Expr {
    ExprKind kind;
    Location at;
    Type type;
    Operator op;
    ExprList operands;
    int32_t integer;
    float real;
    const char *name;
    const Variable *variable;
    const Function *callee;
};

typedef enum {
    STMT_BLOCK,   // { statements }
    STMT_DECLARE, // variable = value
    STMT_ASSIGN,  // target = value, or target op= value if op is not OP_NONE
    STMT_ATOMIC,  // atomic target += value
    STMT_CALL,    // value, whose result is dropped
    STMT_IF,      // if (condition) body else otherwise; otherwise may be NULL
    STMT_LOOP,    // for (first; condition; step) body; a `while` has NULL for first and step
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN, // value, which may be NULL
    STMT_BARRIER,
    STMT_PRINT, // value
} StmtKind;

struct Stmt {
    StmtKind kind;
    Location at;
    Operator op;
    Variable *variable;
    Expr *target, *value, *condition;
    Stmt *first, *step, *body, *otherwise;
    StmtList statements;
};

// A function of simt/runtime.s has no body, and its name is the one to call, such as simt.exit.
struct Function {
    Location at;
    const char *name;
    bool is_kernel;
    Type result;
    VariableList parameters;
    int local_count;
    Stmt *body;
};

typedef struct {
    const char *path;
    VariableList globals; // Consts and shared arrays.
    LIST(Function *) functions;
    bool uses_runtime; // Whether it calls a function of simt/runtime.s.
} Program;

// The passes of the front end. Each ends the compiler at the first mistake in the program.
Program *parse(const char *path, const char *text, size_t length);
void check(Program *program);

// Prints the tokens that `parse` would be given, one to a line.
void print_tokens(const char *path, const char *text, size_t length);

#endif
