// The types of expressions: C's rules, with a register taken as a float beside one.
#include "analysis/debugger/expression/tree.h"

#include <inttypes.h>
#include <string.h>

Expression *build_node(Builder *builder, Expression node) {
    const Expression *const operands[] = {node.a, node.b, node.c};
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        node.varies |= operands[i] && operands[i]->varies;
    node.program = builder->scope->program;
    Expression *copy = NEW(builder->pool, Expression);
    *copy = node;
    return copy;
}

Expression *build_constant(Builder *builder, Type type, uint64_t bits) {
    return build_node(builder, (Expression){NODE_CONSTANT, SCALAR(type), .number = bits});
}

Expression *build_error(Builder *builder, const char *format, ...) {
    if (!builder->failed) {
        va_list arguments;
        va_start(arguments, format);
        const char *message = pool_vprintf(builder->pool, format, arguments);
        va_end(arguments);
        diag_error(builder->diagnostics, NO_SPAN, "%s", message);
    }
    builder->failed = true;
    return build_constant(builder, TYPE_I32, 0);
}

static bool is_float(const Expression *node) {
    return type_table[node_value_type(node)].is_float;
}

static Expression *convert(Builder *builder, const Expression *value, Type type) {
    if (node_is_percent_name(value) && value->type.rank > 0)
        return build_error(builder, "that name has %u elements: choose one, as in %%v[0]",
                           value->type.dimensions[0]);
    if (source_type_is_structure(&value->type) && value->type.rank == 0)
        return build_error(builder, "that is a structure: choose one of its members");
    return build_node(builder, (Expression){NODE_CONVERT, SCALAR(type), .a = value});
}

static Expression *integer(Builder *builder, const Expression *value, Type type, const char *what) {
    return is_float(value) ? build_error(builder, "%s must be an integer", what)
                           : convert(builder, value, type);
}

Expression *build_cast(Builder *builder, const Expression *value, SourceType type) {
    if (!type.pointers)
        return convert(builder, value, type.scalar);
    Expression *pointer = integer(builder, value, TYPE_U32, "an address");
    pointer->type = type;
    return pointer;
}

Expression *build_memory(Builder *builder, SourceType type, const Expression *address) {
    const Expression *checked = integer(builder, address, TYPE_U32, "an address");
    // The same address holds something else in each lane's stack.
    return build_node(builder, (Expression){NODE_MEMORY, type, .varies = true, .a = checked});
}

Expression *build_part(Builder *builder, SourceType type, const Expression *whole,
                       uint64_t offset) {
    return build_node(builder, (Expression){NODE_PART, type, .a = whole,
                                            .b = build_constant(builder, TYPE_U32, offset)});
}

SourceType type_of_row(SourceType array) {
    memmove(array.dimensions, array.dimensions + 1, --array.rank * sizeof *array.dimensions);
    return array;
}

// An array counts here as if it had one dimension.
static SourceType type_pointed_to(SourceType type) {
    type.pointers -= type.rank == 0;
    type.rank = 0;
    return type;
}

static SourceType type_of_pointer(SourceType target) {
    target.pointers++;
    target.rank = 0;
    return target;
}

static uint32_t stride_of(const Expression *address) {
    return size_of(address->program, type_pointed_to(address->type));
}

static Type promoted(const Expression *node) {
    Type type = node_value_type(node);
    return type_table[type].bits >= 32 ? type : type_table[type].is_float ? TYPE_F32 : TYPE_I32;
}

// A register holds only bits, so `r1 > 0.5` means the float in r1.
static const Expression *beside(Builder *builder, const Expression *node, const Expression *other) {
    if (!node->is_untyped || !is_float(other))
        return node;
    if (node->kind == NODE_CONSTANT)
        return other->is_untyped && other->kind == NODE_CONSTANT
                   ? node
                   : convert(builder, node, promoted(other));
    Expression *as_float = build_node(builder, *node);
    as_float->type.scalar = TYPE_F32;
    return as_float;
}

// Converts both to the type that C would work in.
static Type balance(Builder *builder, const Expression **a, const Expression **b) {
    for (int pass = 0; pass < 2; pass++) { // A register becomes a float, and then a literal an f32.
        *a = beside(builder, *a, *b);
        *b = beside(builder, *b, *a);
    }
    static const Type widest_first[] = {TYPE_F64, TYPE_F32, TYPE_U64, TYPE_I64, TYPE_U32, TYPE_I32};
    const Type *type = widest_first;
    while (*type != promoted(*a) && *type != promoted(*b))
        type++;
    *a = convert(builder, *a, *type);
    *b = convert(builder, *b, *type);
    return *type;
}

static Expression *arithmetic(Builder *builder, NodeKind kind, const Expression *a,
                              const Expression *b) {
    Type type = balance(builder, &a, &b);
    if (kind >= NODE_REMAINDER && kind < NODE_EQUAL && type_table[type].is_float)
        return build_error(builder, "%%, &, |, ^, ~, << and >> take only integers");
    return build_node(
        builder, (Expression){kind, SCALAR(kind >= NODE_EQUAL ? TYPE_I32 : type), .a = a, .b = b});
}

static Expression *scaled(Builder *builder, const Expression *count, uint64_t stride) {
    return arithmetic(builder, NODE_MULTIPLY, integer(builder, count, TYPE_U32, "an index"),
                      build_constant(builder, TYPE_U32, stride));
}

static Expression *advance(Builder *builder, NodeKind kind, const Expression *address,
                           const Expression *count, uint64_t stride) {
    return build_cast(builder, arithmetic(builder, kind, address, scaled(builder, count, stride)),
                      type_of_pointer(type_pointed_to(address->type)));
}

static Expression *truth(Builder *builder, NodeKind comparison, const Expression *value) {
    return arithmetic(builder, comparison, value, build_constant(builder, TYPE_I32, 0));
}

Expression *build_binary(Builder *builder, NodeKind kind, const Expression *a,
                         const Expression *b) {
    if (kind == NODE_AND_THEN || kind == NODE_OR_ELSE)
        return build_node(builder,
                          (Expression){kind, SCALAR(TYPE_I32), .a = truth(builder, NODE_UNEQUAL, a),
                                       .b = truth(builder, NODE_UNEQUAL, b)});
    if (kind == NODE_ADD && node_is_address(b) && !node_is_address(a))
        return build_binary(builder, kind, b, a);
    if ((kind != NODE_ADD && kind != NODE_SUBTRACT) || !node_is_address(a))
        return arithmetic(builder, kind, a, b);
    unsigned stride = builder->brackets ? 1 : stride_of(a);
    if (kind == NODE_ADD || !node_is_address(b))
        return advance(builder, kind, a, b, stride);
    return arithmetic(builder, NODE_DIVIDE,
                      convert(builder, arithmetic(builder, kind, a, b), TYPE_I32),
                      build_constant(builder, TYPE_I32, stride));
}

Expression *build_choice(Builder *builder, const Expression *condition, const Expression *a,
                         const Expression *b) {
    Type type = balance(builder, &a, &b);
    return build_node(builder,
                      (Expression){NODE_CHOICE, SCALAR(type),
                                   .a = truth(builder, NODE_UNEQUAL, condition), .b = a, .c = b});
}

// What a pointer points to, or the first element of an array. A bare address is taken as an i32's.
static Expression *target_of(Builder *builder, const Expression *address) {
    return build_memory(
        builder, node_is_address(address) ? type_pointed_to(address->type) : SCALAR(TYPE_I32),
        address);
}

Expression *build_unary(Builder *builder, char symbol, const Expression *a) {
    const Expression *minus_one = build_constant(builder, TYPE_I32, UINT64_MAX);
    if (symbol == '-' && a->kind == NODE_CONSTANT && a->is_untyped) {
        Expression *negated = build_node(builder, *a);
        negated->number ^= UINT64_C(1) << 63;
        return negated;
    }
    switch (symbol) {
    case '-': return arithmetic(builder, NODE_MULTIPLY, a, minus_one);
    case '~': return arithmetic(builder, NODE_XOR, a, minus_one);
    case '!': return truth(builder, NODE_EQUAL, a);
    case '*': return target_of(builder, a);
    case '&':
        return node_is_stored(a) && a->kind != NODE_REGISTER
                   ? build_node(builder,
                                (Expression){NODE_ADDRESS, type_of_pointer(a->type), .a = a})
                   : build_error(builder, "only what is in memory has an address");
    default: return convert(builder, a, promoted(a));
    }
}

static uint64_t constant_of(Builder *builder, const Expression *node, const char *what) {
    uint64_t bits = 0;
    if (is_float(node) || !node_evaluate(node, &(Viewpoint){0}, &bits, NULL))
        build_error(builder, "%s must be a constant integer", what);
    return bits;
}

// %v[2] is the word of a name that the assembler would take it for, wherever the name lives.
static Expression *word_of(Builder *builder, const Expression *name, const Expression *index) {
    uint64_t word = constant_of(builder, index, "the index of a word");
    uint64_t words = name->local->home->words;
    if (word >= words)
        return build_error(builder, "it has %" PRIu64 " word%s, so there is no word %" PRId64,
                           words, plural(words), (int64_t)word);
    Type type = name->type.scalar;
    bool is_half = type_words(type) == 2 && (name->type.rank == 0 || word % 2 == 1);
    Expression *part = build_part(builder, SCALAR(is_half ? TYPE_U32 : type), name, 4 * word);
    part->is_untyped = name->is_untyped;
    return part;
}

Expression *build_index(Builder *builder, const Expression *array, const Expression *index) {
    if (node_is_percent_name(array) && !array->type.pointers)
        return word_of(builder, array, index);
    if (!node_is_address(array))
        return build_error(builder, "only an array or a pointer takes an index; for the memory at "
                                    "an address, write *(f32 *)ADDRESS");
    if (array->type.rank == 0)
        return target_of(builder, advance(builder, NODE_ADD, array, index, stride_of(array)));
    SourceType row = type_of_row(array->type);
    const Expression *bounded = build_node(
        builder, (Expression){NODE_BOUNDED, SCALAR(TYPE_I64), .number = array->type.dimensions[0],
                              .a = integer(builder, index, TYPE_I64, "an index")});
    return build_node(builder,
                      (Expression){NODE_PART, row, .a = array,
                                   .b = scaled(builder, bounded, size_of(array->program, row))});
}

Expression *build_slice(Builder *builder, const Expression *array, const Expression *from,
                        const Expression *to) {
    if (!node_is_address(array) || (array->type.rank == 0 && !to))
        return build_error(builder, "a slice needs an array, or a pointer and an end");
    uint32_t stride = stride_of(array);
    uint64_t length = array->type.rank ? source_type_elements(&array->type)
                                       : UINT32_MAX / (stride > 8 ? stride : 8);
    uint64_t first = from ? constant_of(builder, from, "the start of a slice") : 0;
    uint64_t end = to ? constant_of(builder, to, "the length or end of a slice") : length;
    if (first > end || end > length)
        return build_error(builder, "the slice %" PRId64 ":%" PRId64 " is not within 0:%" PRIu64,
                           (int64_t)first, (int64_t)end, length);
    SourceType type = type_pointed_to(array->type);
    type.rank = 1;
    type.dimensions[0] = (uint32_t)(end - first);
    Expression *slice = build_part(
        builder, type, array->type.rank ? array : target_of(builder, array), first * stride);
    slice->is_slice = true;
    return slice;
}

const Expression *build_member(Builder *builder, const Expression *structure, const char *path) {
    if (structure->type.pointers == 1 && structure->type.rank == 0)
        structure = target_of(builder, structure);
    const Structure *type = expression_structure(structure);
    const char *name = pool_copy(builder->pool, path, strcspn(path, "."));
    if (!type)
        return build_error(builder, "only a structure has members, such as '%s'", name);
    Suggestion near = {.word = name};
    VEC_FOR_EACH (member, &type->members) {
        suggestion_offer(&near, member->name);
        if (strcmp(member->name, name) != 0)
            continue;
        const Expression *part = build_part(builder, member->type, structure, member->offset);
        return path[strlen(name)] ? build_member(builder, part, path + strlen(name) + 1) : part;
    }
    bool is_first_error = !builder->failed;
    const Expression *error = build_error(builder, "'%s' has no member '%s'", type->name, name);
    if (is_first_error)
        diag_suggest(builder->diagnostics, &near);
    return error;
}
