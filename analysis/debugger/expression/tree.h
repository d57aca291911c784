// The inside of an expression: a tree in which every name has been looked up and every conversion
// written out.
#ifndef ANALYSIS_DEBUGGER_EXPRESSION_TREE_H
#define ANALYSIS_DEBUGGER_EXPRESSION_TREE_H

#include "analysis/debugger/expression/expression.h"
#include "isa/holding.h"

typedef enum {
    // These five are kept somewhere.
    NODE_REGISTER, // number: the first register.
    NODE_MEMORY,   // At the address a.
    NODE_PART,     // b bytes into a.
    NODE_NAME,     // A %name or a .local, whose home is a.
    NODE_VARIABLE, // A source variable.

    NODE_CONSTANT, // number: its bits.
    NODE_SPECIAL,  // number: a Special.
    NODE_ARGUMENT, // number: which of the kernel's parameters.
    NODE_PC,
    NODE_MASK,
    NODE_CYCLE,
    NODE_ADDRESS, // Of a.
    NODE_BOUNDED, // a, an index that must be below `number`.
    NODE_CONVERT, // a.
    NODE_CHOICE,  // a ? b : c.
    NODE_AND_THEN,
    NODE_OR_ELSE,
    // The rest have two operands of one type. A comparison gives an i32.
    NODE_ADD,
    NODE_SUBTRACT,
    NODE_MULTIPLY,
    NODE_DIVIDE,
    NODE_REMAINDER, // From here to the comparisons, only integers will do.
    NODE_AND,
    NODE_OR,
    NODE_XOR,
    NODE_SHIFT_LEFT,
    NODE_SHIFT_RIGHT,
    NODE_EQUAL,
    NODE_UNEQUAL,
    NODE_LESS,
    NODE_LESS_OR_EQUAL,
    NODE_GREATER,
    NODE_GREATER_OR_EQUAL,
} NodeKind;

// What a NODE_NAME or a NODE_VARIABLE needs to find its value at any instruction.
typedef struct {
    const char *name; // For messages.
    uint32_t function;
    const NameHome *home;
    const Holding *holdings[4]; // For each word of a %name; a .local has only the first.
    const SourceVariable *variable;
    const Expression **places; // For each of the variable's; NULL where it has no value.
} LocalInfo;

struct Expression {
    NodeKind kind;
    SourceType type;
    bool is_untyped; // A float literal or a register: its type gives way to a float beside it.
    bool varies;     // From lane to lane.
    bool is_slice;   // Its length was asked for, so all of it is shown.
    uint64_t number;
    const Expression *a, *b, *c;
    const LocalInfo *local;
    const Program *program;
};

#define SCALAR(type) ((SourceType){.scalar = (type)})

static inline bool node_is_stored(const Expression *node) {
    return node->kind <= NODE_VARIABLE;
}

static inline bool node_is_address(const Expression *node) {
    return node->type.pointers > 0 || node->type.rank > 0;
}

static inline bool node_is_aggregate(const Expression *node) {
    return node->type.rank > 0 || source_type_is_structure(&node->type);
}

static inline Type node_value_type(const Expression *node) {
    return node_is_address(node) ? TYPE_U32 : node->type.scalar;
}

static inline bool node_is_percent_name(const Expression *node) {
    return node->kind == NODE_NAME && node->local->home->name[0] == '%';
}

static inline uint32_t size_of(const Program *program, SourceType type) {
    return (uint32_t)source_type_bytes(&program->structures, &type);
}

// The type of array[i], which has one dimension fewer.
SourceType type_of_row(SourceType array);

// Reports an error unless `diagnostics` is NULL, and gives false.
#define FAIL(diagnostics, ...)                                                                     \
    ((diagnostics) ? diag_error(diagnostics, NO_SPAN, __VA_ARGS__) : (void)0, false)

// The bits of a value are those of its type, but an integer is extended to all 64.
bool node_evaluate(const Expression *node, const Viewpoint *viewpoint, uint64_t *bits,
                   Diagnostics *diagnostics);
// Whether the lane lacks a local that other lanes at its place have, since a guard left it out.
bool node_is_guarded_out(const Expression *node, const Viewpoint *viewpoint);
bool fail_without_warp(Diagnostics *diagnostics);

// Building a tree (build.c). After an error these still give a node, of no meaning, so
// that only the end need be checked.
typedef struct {
    Pool *pool;
    const Scope *scope;
    Diagnostics *diagnostics;
    bool failed;
    unsigned brackets; // Inside [address], a symbol is its address and sums are not scaled.
} Builder;

Expression *build_error(Builder *builder, const char *format, ...) PRINTF_LIKE(2);
Expression *build_node(Builder *builder, Expression node);
Expression *build_constant(Builder *builder, Type type, uint64_t bits);
Expression *build_memory(Builder *builder, SourceType type, const Expression *address);
Expression *build_part(Builder *builder, SourceType type, const Expression *whole, uint64_t offset);
Expression *build_cast(Builder *builder, const Expression *value, SourceType type);
Expression *build_binary(Builder *builder, NodeKind kind, const Expression *a, const Expression *b);
Expression *build_choice(Builder *builder, const Expression *condition, const Expression *a,
                         const Expression *b);
// `symbol` is one of - + ~ ! * &.
Expression *build_unary(Builder *builder, char symbol, const Expression *a);
Expression *build_index(Builder *builder, const Expression *array, const Expression *index);
// Either end may be NULL.
Expression *build_slice(Builder *builder, const Expression *array, const Expression *from,
                        const Expression *to);
// `path` is one or more names with dots between them. A pointer stands for what it points to.
const Expression *build_member(Builder *builder, const Expression *structure, const char *path);

// What a word stands for (names.c). In quotes, it cannot be a register.
const Expression *build_name(Builder *builder, const char *word, bool is_quoted);

// Locals (locals.c). Each indexes a list of the scope's function.
Expression *build_home(Builder *builder, uint32_t name);
Expression *build_source_variable(Builder *builder, const SourceVariable *variable);

// Reading (lexer.re and grammar.y).
typedef struct {
    Builder builder;
    const char *token, *cursor; // Where the last token starts and ends.
    bool follows_value;
    const Expression *result;
} ExpressionParser;

#endif
