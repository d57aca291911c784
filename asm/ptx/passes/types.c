// Recovers types that PTX leaves out, from the way values are used. A pointer is only a u64 there,
// an array is only bytes, and newer compilers pass a float as .b32. Knowing better lets a pointer
// stand in an address as it is, a launch take `2.0`, and --print show an array's elements.
#include "asm/ptx/passes/passes.h"

#include <string.h>

// What a name's value comes from.
typedef struct {
    Operand root;  // An argument or a symbol; a name, for something untraceable; or nothing.
    bool is_exact; // It is the root itself, with nothing added.
} Origin;

// The type of the accesses to something: none yet, one that they agree on, or several.
enum { NOT_SEEN = TYPE_COUNT, MIXED };

// What the accesses through one pointer, or to one variable, have shown.
typedef struct {
    uint8_t type;
    // With neither, its elements are only copied. With both, it holds structs or unions.
    bool has_floats, has_integers;
} Elements;

typedef struct {
    Routine *routine;
    Origin *origins;
    uint8_t *number_types; // For each name, the type that arithmetic takes it as.
    Elements *pointees, *data;
} Inference;

static Origin origin_of(const Inference *inference, Operand operand) {
    if (is_name(operand))
        return inference->origins[operand.index];
    bool is_root = is_symbol(operand) || operand.kind == OPERAND_ARGUMENT;
    return (Origin){is_root ? operand : NO_OPERAND, is_root};
}

static bool is_surely_address(const Inference *inference, Operand root) {
    return is_symbol(root) || (root.kind == OPERAND_ARGUMENT &&
                               inference->routine->arguments.items[root.index].is_pointer);
}

// Only a 64-bit value can be a pointer, until the last step into an address of 32 bits.
static Operand pointer_root(const Inference *inference, const Op *op, Operand operand) {
    Operand root = origin_of(inference, operand).root;
    bool may_point =
        is_symbol(root) || (root.words == 2 && (operand.words == 2 || is_number(op->b)));
    return may_point ? root : NO_OPERAND;
}

static Operand root_of_sum(const Inference *inference, const Op *op) {
    Operand a = pointer_root(inference, op, op->a), b = pointer_root(inference, op, op->b);
    if (b.kind == OPERAND_NONE || is_surely_address(inference, a))
        return a;
    return a.kind == OPERAND_NONE || is_surely_address(inference, b) ? b : op->dest;
}

static Origin origin_of_result(const Inference *inference, const Op *op) {
    Origin a = origin_of(inference, op->a);
    switch (op->opcode) {
    case OP_MOV: return op->a.words == a.root.words || is_symbol(a.root) ? a : (Origin){0};
    case OP_ADD: return (Origin){root_of_sum(inference, op), false};
    case OP_CVT: return (Origin){is_symbol(a.root) ? a.root : NO_OPERAND, false};
    case OP_MUL:
    case OP_MUL_WIDE:
    case OP_SHL: return (Origin){0}; // An offset.
    default: return (Origin){op->dest.words == 2 ? op->dest : NO_OPERAND, false};
    }
}

static bool is_same_size_integer(unsigned seen, Type type) {
    return seen < TYPE_COUNT && !type_table[seen].is_float && type_bytes(seen) == type_bytes(type);
}

// Compilers copy floats as integers, so an integer access gives way to a float one of its size.
static void note_access(uint8_t *seen, Type type) {
    if (*seen == NOT_SEEN || is_same_size_integer(*seen, type))
        *seen = type;
    else if (*seen != MIXED && *seen != type && !is_same_size_integer(type, *seen))
        *seen = MIXED;
}

// Copies and operations on bits are used on floats and integers alike, so they show nothing.
static Type number_type(const Op *op, Slot slot) {
    static const uint8_t on_bits[] = {OP_AND, OP_OR, OP_XOR, OP_SHL, OP_SHR, OP_SET_EQ, OP_SET_NE};
    Type type = op_slot_type(op, slot);
    if (op->opcode >= OP_COUNT || op_has(op, FLAG_COPIES | FLAG_CROSSES | FLAG_PAUSES) ||
        (op_has(op, FLAG_READS) && op->opcode != OP_ATOM_ADD))
        return TYPE_COUNT;
    for (size_t i = 0; i < COUNT_OF(on_bits); i++)
        if (op->opcode == on_bits[i] && !type_table[type].is_float)
            return TYPE_COUNT;
    bool only_resizes = op->opcode == OP_CVT && !type_table[op->type].is_float &&
                        !type_table[op->from].is_float && !type_table[op->from].is_signed;
    return only_resizes ? TYPE_COUNT : type;
}

// A float's bits may be worked on as an integer, so a float is the better evidence.
static void note_number(const Inference *inference, Operand operand, unsigned type) {
    if (!is_name(operand) || type == NOT_SEEN ||
        operand.words != inference->routine->names.items[operand.index].words)
        return;
    uint8_t *known = &inference->number_types[operand.index];
    if (*known == NOT_SEEN || (type_table[type].is_float && !type_table[*known].is_float))
        *known = type;
}

static unsigned number_type_of(const Inference *inference, Operand operand, unsigned bytes) {
    unsigned type = is_name(operand) ? inference->number_types[operand.index] : NOT_SEEN;
    return type != NOT_SEEN && type_bytes(type) == bytes ? type : NOT_SEEN;
}

// With -G, a __half goes by way of the stack. This is the load that takes back what was stored.
static Operand reloaded_half(const Inference *inference, const Op *store) {
    const OpList *code = &inference->routine->code;
    if (store->opcode != OP_STORE || type_bytes(store->type) != 2 ||
        origin_of(inference, store->base).root.kind != OPERAND_LOCAL)
        return NO_OPERAND;
    for (const Op *op = store; op < code->items + code->count; op++)
        if (op->opcode == OP_LOAD && same_operand(op->base, store->base) &&
            same_operand(op->offset, store->offset))
            return op->dest;
    return NO_OPERAND;
}

// What arithmetic shows is carried back through copies to loads, and on through them to stores.
static void find_number_types(const Inference *inference) {
    const OpList *code = &inference->routine->code;
    for (size_t i = code->count; i-- > 0;) {
        const Op *op = &code->items[i];
        for (Slot slot = SLOT_DEST; slot <= SLOT_C; slot++)
            if (slot != SLOT_GUARD && is_name(op->slots[slot]))
                note_number(inference, op->slots[slot], number_type(op, slot));
        if (op->opcode == OP_MOV)
            note_number(inference, op->a, inference->number_types[op->dest.index]);
        note_number(inference, op->a, number_type_of(inference, reloaded_half(inference, op), 2));
        unsigned half = number_type_of(inference, op->dest, 2);
        if ((op->opcode == OP_AND || op->opcode == OP_XOR) && half != NOT_SEEN &&
            type_table[half].is_float) { // A call's argument is inserted into its word.
            note_number(inference, op->a, half);
            note_number(inference, op->b, half);
        }
    }
    VEC_FOR_EACH (op, code)
        if (op->opcode == OP_MOV && is_name(op->a))
            note_number(inference, op->dest, inference->number_types[op->a.index]);
}

static void note_elements(const Inference *inference, Elements *elements, const Op *op) {
    Operand value = op_has(op, FLAG_WRITES) ? op->a : op->dest;
    unsigned type = number_type_of(inference, value, type_bytes(op->type));
    bool is_float = type != NOT_SEEN && type_table[type].is_float;
    note_access(&elements->type, is_float ? type : op->type);
    if (is_float || type_table[op->type].is_float)
        elements->has_floats = true;
    else if (type != NOT_SEEN)
        elements->has_integers = true;
}

static void note_uses(const Inference *inference, const Op *op) {
    Operand root = op->is_probe ? NO_OPERAND : origin_of(inference, op->base).root;
    if (root.kind == OPERAND_VARIABLE)
        note_elements(inference, &inference->data[root.index], op);
    if (root.kind == OPERAND_ARGUMENT && root.words == 2) {
        inference->routine->arguments.items[root.index].is_pointer = true;
        note_elements(inference, &inference->pointees[root.index], op);
    }
}

// A mangled name lists the types of the kernel's parameters.
static Type half_in_name(const char *name, Type otherwise) {
    bool has_f16 = strstr(name, "6__half"), has_bf16 = strstr(name, "13__nv_bfloat16");
    return has_f16 == has_bf16 ? otherwise : has_f16 ? TYPE_F16 : TYPE_BF16;
}

// A __half or a __nv_bfloat16 is passed as a struct of two bytes, whose one member is called
// NAME.0.
static bool may_be_half(const Routine *routine, const KernelArgument *argument) {
    const KernelArgument *first = routine->arguments.items;
    VEC_FOR_EACH (host, &routine->host_arguments) {
        if (first == argument && host->offsets.count > 0)
            return host->bytes == 2 && type_bytes(argument->type) == 2 &&
                   strchr(argument->name, '.');
        first += host->offsets.count;
    }
    return false;
}

// One that is only copied stays untyped, and so takes an integer or a float of its size. A
// launch may always give the bits of a 16-bit float.
static void infer_scalar(const Inference *inference, KernelArgument *argument, Operand value) {
    unsigned bytes = type_bytes(argument->type), type = number_type_of(inference, value, bytes);
    if (type != NOT_SEEN && type_table[type].is_float)
        argument->type = type;
    else if (type == NOT_SEEN && bytes == 2 && !type_table[argument->type].is_float)
        argument->type = half_in_name(inference->routine->function->name, argument->type);
    else if (type == NOT_SEEN && bytes >= 4)
        argument->type = bytes == 4 ? TYPE_F32 : TYPE_F64;
    argument->is_untyped = type_table[argument->type].is_float
                               ? type == NOT_SEEN || bytes < 4
                               : type == NOT_SEEN && may_be_half(inference->routine, argument);
}

static void trace_origins(const Inference *inference) {
    const Routine *routine = inference->routine;
    VEC_FOR_EACH (op, &routine->code) {
        if (!is_name(op->dest))
            continue;
        Origin *origin = &inference->origins[op->dest.index];
        if (origin->root.kind == OPERAND_NONE)
            *origin = origin_of_result(inference, op);
        else
            origin->is_exact = false;
        if (routine->names.items[op->dest.index].is_pointer && origin->is_exact &&
            origin->root.kind == OPERAND_ARGUMENT && origin->root.words == 2)
            routine->arguments.items[origin->root.index].is_pointer = true;
    }
}

static Elements *nothing_seen(Pool *scratch, size_t count) {
    Elements *elements = NEW_ARRAY(scratch, Elements, count);
    for (size_t i = 0; i < count; i++)
        elements[i].type = NOT_SEEN;
    return elements;
}

static void infer_in_routine(Pool *scratch, Routine *routine, Elements *data) {
    Inference inference = {routine, NEW_ARRAY(scratch, Origin, routine->names.count),
                           NEW_ARRAY(scratch, uint8_t, routine->names.count),
                           nothing_seen(scratch, routine->arguments.count), data};
    for (size_t i = 0; i < routine->names.count; i++)
        inference.number_types[i] = NOT_SEEN;
    trace_origins(&inference);
    find_number_types(&inference);
    VEC_FOR_EACH (op, &routine->code)
        note_uses(&inference, op);
    // Each argument is read by one mov.
    VEC_FOR_EACH (op, &routine->code) {
        if (op->a.kind != OPERAND_ARGUMENT)
            continue;
        KernelArgument *argument = &routine->arguments.items[op->a.index];
        if (!argument->is_pointer) {
            if (argument->is_untyped)
                infer_scalar(&inference, argument, op->dest);
            continue;
        }
        Elements seen = inference.pointees[op->a.index];
        argument->type = seen.type < TYPE_COUNT ? seen.type : TYPE_U8;
        argument->is_untyped = seen.type >= TYPE_COUNT || seen.has_floats == seen.has_integers;
    }
}

void infer_types(Pool *scratch, Translation *translation) {
    Elements *data = nothing_seen(scratch, translation->data.count);
    VEC_FOR_EACH (routine, &translation->routines)
        infer_in_routine(scratch, routine, data);
    VEC_FOR_EACH (datum, &translation->data) {
        uint8_t seen = data[datum - translation->data.items].type;
        if (datum->is_untyped && seen < TYPE_COUNT && datum->bytes % type_bytes(seen) == 0 &&
            (datum->is_array || datum->bytes == type_bytes(seen)))
            datum->type = seen;
        if (datum->addresses.count > 0 && (type_bytes(datum->type) < 4 || datum->is_untyped))
            datum->type = datum->is_array ? TYPE_U32 : datum->bytes == 8 ? TYPE_U64 : TYPE_U32;
    }
}
