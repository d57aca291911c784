// Works out an expression in one lane.
#include "analysis/debugger/expression/tree.h"
#include "isa/floats.h"
#include "isa/values.h"
#include "support/arith.h"

#include <inttypes.h>
#include <math.h>

static uint64_t wrap(Type type, uint64_t bits) {
    const TypeInfo *info = &type_table[type];
    if (info->bits == 64)
        return bits;
    uint64_t sign = info->is_signed && !info->is_float ? UINT64_C(1) << (info->bits - 1) : 0;
    return ((bits & ((UINT64_C(1) << info->bits) - 1)) ^ sign) - sign;
}

// As cvt does it: truncated and saturated, with NaN as 0.
static uint64_t float_to_integer(Type type, double value) {
    const TypeInfo *info = &type_table[type];
    int magnitude_bits = info->bits - info->is_signed;
    uint64_t most = UINT64_MAX >> (64 - magnitude_bits);
    double limit = ldexp(1, magnitude_bits);
    if (isnan(value) || (value < 0 && !info->is_signed))
        return 0;
    if (fabs(value) >= limit)
        return value > 0 ? most : ~most;
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static uint64_t value_convert(Type to, Type from, uint64_t bits) {
    if (to == from)
        return bits;
    if (!type_table[from].is_float && !type_table[to].is_float)
        return wrap(to, bits);
    double value = type_table[from].is_float    ? float_decode(from, bits)
                   : type_table[from].is_signed ? (double)(int64_t)bits
                                                : (double)bits;
    return type_table[to].is_float ? float_encode(to, value, ROUND_NEAREST)
                                   : float_to_integer(to, value);
}

static bool evaluate_address(const Expression *node, const Viewpoint *viewpoint, uint64_t *bits,
                             Diagnostics *diagnostics) {
    Storage storage;
    if (!expression_storage(node, viewpoint, &storage, diagnostics) ||
        !storage_locate(&storage, viewpoint, diagnostics))
        return false;
    *bits = storage.start;
    return !storage.is_register || FAIL(diagnostics, "only what is in memory has an address");
}

static bool evaluate_stored(const Expression *node, const Viewpoint *viewpoint, uint64_t *bits,
                            Diagnostics *diagnostics) {
    Storage storage;
    uint8_t bytes[8];
    if (node_is_aggregate(node))
        return evaluate_address(node, viewpoint, bits, diagnostics);
    if (!expression_storage(node, viewpoint, &storage, diagnostics) ||
        !storage_read(&storage, viewpoint, bytes, diagnostics))
        return false;
    *bits = wrap(node_value_type(node), element_read(node_value_type(node), bytes, 0));
    return true;
}

static uint32_t special_value(Special special, const Viewpoint *viewpoint) {
    const Warp *warp = viewpoint->warp;
    const Launch *launch = warp->block->launch->launch;
    if (special >= SPECIAL_LANE) {
        const uint32_t values[] = {viewpoint->lane,
                                   warp->index,
                                   warp->block->sm,
                                   (uint32_t)viewpoint->cycle,
                                   warp->block->launch->machine->sms,
                                   launch->shared_bytes};
        return values[special - SPECIAL_LANE];
    }
    const Dim3 shapes[] = {dim3_position(launch->block, warp->index * WARP_LANES + viewpoint->lane),
                           warp->block->position, launch->block, launch->grid};
    const Dim3 *shape = &shapes[special / 3];
    return special % 3 == 0 ? shape->x : special % 3 == 1 ? shape->y : shape->z;
}

static uint64_t warp_value(const Expression *node, const Viewpoint *viewpoint) {
    const Warp *warp = viewpoint->warp;
    const LaunchState *launch = warp->block->launch;
    switch (node->kind) {
    case NODE_SPECIAL: return special_value((Special)node->number, viewpoint);
    case NODE_ARGUMENT:
        return operand_value(launch->code->program, &launch->launch->arguments.items[node->number]);
    case NODE_PC: return code_address(warp_pc(warp)->function, warp_pc(warp)->index);
    default: return warp_active_mask(warp);
    }
}

static uint64_t compare(NodeKind kind, bool less, bool equal, bool greater) {
    const bool answers[] = {equal, !equal, less, less || equal, greater, greater || equal};
    return answers[kind - NODE_EQUAL];
}

static uint64_t float_arithmetic(NodeKind kind, Type type, double a, double b) {
    if (kind >= NODE_EQUAL)
        return compare(kind, (a < b), a == b, (a > b));
    const double results[] = {a + b, a - b, a * b, a / b};
    return float_encode(type, results[kind - NODE_ADD], ROUND_NEAREST);
}

// `b` is not zero in a division.
static uint64_t integer_arithmetic(NodeKind kind, bool is_signed, uint64_t a, uint64_t b) {
    bool negative = is_signed && (int64_t)a < 0;
    switch (kind) {
    case NODE_ADD: return a + b;
    case NODE_SUBTRACT: return a - b;
    case NODE_MULTIPLY: return a * b;
    case NODE_DIVIDE:
        return !is_signed ? a / b : b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
    case NODE_REMAINDER:
        return !is_signed ? a % b : b == UINT64_MAX ? 0 : (uint64_t)((int64_t)a % (int64_t)b);
    case NODE_AND: return a & b;
    case NODE_OR: return a | b;
    case NODE_XOR: return a ^ b;
    case NODE_SHIFT_LEFT: return b < 64 ? a << b : 0;
    case NODE_SHIFT_RIGHT: return negative ? ~(~a >> min_u64(b, 63)) : b < 64 ? a >> b : 0;
    default: {
        bool less = is_signed ? (int64_t)a < (int64_t)b : a < b;
        return compare(kind, less, a == b, !less && a != b);
    }
    }
}

// `*bits` holds the node's first operand.
static bool evaluate_operation(const Expression *node, const Viewpoint *viewpoint, uint64_t *bits,
                               Diagnostics *diagnostics) {
    Type type = node_value_type(node->a);
    switch (node->kind) {
    case NODE_BOUNDED:
        return *bits < node->number ||
               FAIL(diagnostics, "index %" PRId64 " is out of range: the array has %" PRIu64,
                    (int64_t)*bits, node->number);
    case NODE_CONVERT: *bits = value_convert(node_value_type(node), type, *bits); return true;
    case NODE_CHOICE: return node_evaluate(*bits ? node->b : node->c, viewpoint, bits, diagnostics);
    case NODE_AND_THEN: return !*bits || node_evaluate(node->b, viewpoint, bits, diagnostics);
    case NODE_OR_ELSE: return *bits || node_evaluate(node->b, viewpoint, bits, diagnostics);
    default: break;
    }
    uint64_t b = 0;
    if (!node_evaluate(node->b, viewpoint, &b, diagnostics))
        return false;
    if (type_table[type].is_float)
        *bits =
            float_arithmetic(node->kind, type, float_decode(type, *bits), float_decode(type, b));
    else if (b == 0 && (node->kind == NODE_DIVIDE || node->kind == NODE_REMAINDER))
        return FAIL(diagnostics, "division by zero");
    else
        *bits = wrap(node->type.scalar,
                     integer_arithmetic(node->kind, type_table[type].is_signed, *bits, b));
    return true;
}

bool node_evaluate(const Expression *node, const Viewpoint *viewpoint, uint64_t *bits,
                   Diagnostics *diagnostics) {
    if (node_is_stored(node))
        return evaluate_stored(node, viewpoint, bits, diagnostics);
    switch (node->kind) {
    case NODE_CONSTANT: *bits = node->number; return true;
    case NODE_CYCLE: *bits = viewpoint->cycle; return true;
    case NODE_ADDRESS: return evaluate_address(node->a, viewpoint, bits, diagnostics);
    case NODE_SPECIAL:
    case NODE_ARGUMENT:
    case NODE_PC:
    case NODE_MASK:
        if (!viewpoint->warp)
            return fail_without_warp(diagnostics);
        *bits = wrap(node_value_type(node), warp_value(node, viewpoint));
        return true;
    default:
        return node_evaluate(node->a, viewpoint, bits, diagnostics) &&
               evaluate_operation(node, viewpoint, bits, diagnostics);
    }
}

bool expression_integer(const Expression *expression, const Viewpoint *viewpoint, int64_t *value,
                        Diagnostics *diagnostics) {
    uint64_t bits;
    if (type_table[node_value_type(expression)].is_float)
        return FAIL(diagnostics, "expected an integer, not a float");
    if (!node_evaluate(expression, viewpoint, &bits, diagnostics))
        return false;
    *value = (int64_t)bits;
    return true;
}

bool expression_address(const Expression *expression, const Viewpoint *viewpoint, uint32_t *address,
                        Diagnostics *diagnostics) {
    uint64_t start;
    bool is_pointer = expression->type.pointers && !expression->type.rank;
    if (!is_pointer && !node_is_percent_name(expression) &&
        evaluate_address(expression, viewpoint, &start, NULL)) {
        *address = (uint32_t)start;
        return true;
    }
    int64_t value;
    if (!expression_integer(expression, viewpoint, &value, diagnostics))
        return false;
    *address = (uint32_t)value;
    return true;
}

static bool holds(const Expression *expression, const Viewpoint *viewpoint) {
    uint64_t bits;
    Type type = node_value_type(expression);
    if (!node_evaluate(expression, viewpoint, &bits, NULL))
        return !node_is_guarded_out(expression, viewpoint);
    return type_table[type].is_float ? float_decode(type, bits) != 0 : bits != 0;
}

LaneMask expression_holds(const Expression *expression, Viewpoint viewpoint, LaneMask lanes) {
    // A condition often picks a block first, which one lane can rule out for all.
    const Expression *first = expression;
    while (first->varies && first->kind == NODE_AND_THEN)
        first = first->a;
    if (!first->varies && !holds(first, &viewpoint))
        return 0;
    LaneMask holding = 0;
    FOR_EACH_LANE (lane, lanes) {
        viewpoint.lane = lane;
        holding |= (LaneMask)holds(expression, &viewpoint) << lane;
    }
    return holding;
}

bool expression_prepare_assignment(const Expression *target, const Expression *value,
                                   const Viewpoint *viewpoint, Storage *storage, uint64_t *bits,
                                   Diagnostics *diagnostics) {
    if (!expression_storage(target, viewpoint, storage, diagnostics) ||
        !storage_locate(storage, viewpoint, diagnostics) ||
        !node_evaluate(value, viewpoint, bits, diagnostics))
        return false;
    if (node_is_aggregate(target))
        return FAIL(diagnostics, target->type.rank ? "an array is set one element at a time"
                                                   : "a structure is set one member at a time");
    if (source_type_is_structure(&value->type) && !value->type.rank)
        return FAIL(diagnostics, "that is a structure: choose one of its members");
    Type from = node_value_type(value), to = node_value_type(target);
    if (target->is_untyped && type_table[from].is_float)
        to = TYPE_F32; // As mov takes a float.
    *bits = value_convert(to, from, *bits);
    if (storage->is_register && target->kind != NODE_PART)
        storage->bytes = 4 * type_words(to); // A narrow value is extended to fill its register.
    return true;
}
