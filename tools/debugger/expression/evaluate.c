// Works out an expression in one lane.
#include "isa/floats.h"
#include "isa/values.h"
#include "support/arith.h"
#include "tools/debugger/expression/tree.h"
#include "vm/exec/memory.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// Gives false. With no diagnostics nothing is allocated, so any thread may evaluate.
#define FAIL(diagnostics, ...)                                                                     \
    ((diagnostics) ? diag_error(diagnostics, NO_SPAN, __VA_ARGS__) : (void)0, false)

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

static bool read_memory(const Viewpoint *viewpoint, uint32_t address, uint32_t count,
                        uint8_t *bytes) {
    if (viewpoint->device)
        return count == 0 || device_read(viewpoint->device, viewpoint->warp, viewpoint->lane,
                                         address, count, bytes);
    for (uint32_t i = 0; i < count; i++)
        if (!viewpoint->warp ||
            !lane_peek(viewpoint->warp, viewpoint->lane, address + i, &bytes[i]))
            return false;
    return true;
}

bool storage_read(const Storage *storage, const Viewpoint *viewpoint, uint8_t *bytes) {
    if (!storage->is_register)
        return read_memory(viewpoint, storage->start, storage->bytes, bytes);
    for (uint32_t at = 0; viewpoint->warp && at < storage->bytes; at += 4) {
        uint32_t number = storage->start + at / 4;
        const Row *row = viewpoint->registers ? &viewpoint->registers[number]
                                              : warp_register(viewpoint->warp, number);
        uint32_t word = row ? row->lane[viewpoint->lane] : 0; // Registers start as zero.
        memcpy(bytes + at, &word, min_u64(storage->bytes - at, 4));
    }
    return viewpoint->warp != NULL;
}

bool storage_report_unreadable(const Storage *storage, const Viewpoint *viewpoint,
                               Diagnostics *diagnostics) {
    if (!viewpoint->warp && (storage->is_register || storage->start >= ADDRESS_SHARED))
        return FAIL(diagnostics, "no warp is in focus, so there are only globals to look at");
    return FAIL(diagnostics, "there is no memory at 0x%08x%s", storage->start,
                storage->bytes > 8 ? ", or not enough" : "");
}

bool expression_storage(const Expression *expression, const Viewpoint *viewpoint, Storage *storage,
                        Diagnostics *diagnostics) {
    uint64_t start = expression->number;
    if (expression->kind != NODE_REGISTER && expression->kind != NODE_MEMORY)
        return FAIL(diagnostics, "that is not a register that can be written, nor is it in memory");
    if (expression->kind == NODE_MEMORY &&
        !node_evaluate(expression->a, viewpoint, &start, diagnostics))
        return false;
    Type type = expression->is_pointer ? TYPE_U32 : expression->type;
    *storage = (Storage){expression->kind == NODE_REGISTER,
                         (uint32_t)start,
                         (uint32_t)(node_elements(expression) * type_bytes(type)),
                         type,
                         expression->first_writer,
                         expression->is_name ? expression->end_writer : NO_INDEX};
    return true;
}

static bool evaluate_stored(const Expression *node, const Viewpoint *viewpoint, uint64_t *bits,
                            Diagnostics *diagnostics) {
    Storage storage;
    uint8_t bytes[8];
    if (!expression_storage(node, viewpoint, &storage, diagnostics))
        return false;
    if (node->rank > 0) {
        *bits = storage.start;
        return !storage.is_register || FAIL(diagnostics, "choose one of its words, as in %%v[0]");
    }
    if (!storage_read(&storage, viewpoint, bytes))
        return storage_report_unreadable(&storage, viewpoint, diagnostics);
    *bits = wrap(storage.type, element_read(storage.type, bytes, 0));
    return true;
}

static uint32_t special_value(Special special, const Viewpoint *viewpoint) {
    const Warp *warp = viewpoint->warp;
    const Launch *launch = warp->block->launch->launch;
    if (special >= SPECIAL_LANE) {
        const uint32_t values[] = {viewpoint->lane, warp->index, warp->block->sm,
                                   (uint32_t)viewpoint->cycle};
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
    case NODE_PC: return code_address(warp->path.pc->function, warp->path.pc->index);
    default: return warp->path.lanes;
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
        *bits =
            wrap(node->type, integer_arithmetic(node->kind, type_table[type].is_signed, *bits, b));
    return true;
}

bool node_evaluate(const Expression *node, const Viewpoint *viewpoint, uint64_t *bits,
                   Diagnostics *diagnostics) {
    switch (node->kind) {
    case NODE_CONSTANT: *bits = node->number; return true;
    case NODE_CYCLE: *bits = viewpoint->cycle; return true;
    case NODE_REGISTER:
    case NODE_MEMORY: return evaluate_stored(node, viewpoint, bits, diagnostics);
    case NODE_SPECIAL:
    case NODE_ARGUMENT:
    case NODE_PC:
    case NODE_MASK:
        if (!viewpoint->warp)
            return storage_report_unreadable(&(Storage){.is_register = true}, viewpoint,
                                             diagnostics);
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
    bool is_variable = expression->kind == NODE_MEMORY && !expression->is_name;
    int64_t value;
    if (!expression_integer(is_variable ? expression->a : expression, viewpoint, &value,
                            diagnostics))
        return false;
    *address = (uint32_t)value;
    return true;
}

static bool holds(const Expression *expression, const Viewpoint *viewpoint) {
    uint64_t bits;
    Type type = node_value_type(expression);
    return !node_evaluate(expression, viewpoint, &bits, NULL) ||
           (type_table[type].is_float ? float_decode(type, bits) != 0 : bits != 0);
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
        !node_evaluate(value, viewpoint, bits, diagnostics))
        return false;
    if (target->rank > 0)
        return FAIL(diagnostics, "an array is set one element at a time");
    Type from = node_value_type(value);
    if (target->is_untyped && type_table[from].is_float)
        storage->type = TYPE_F32; // As mov takes a float.
    *bits = value_convert(storage->type, from, *bits);
    return true;
}
