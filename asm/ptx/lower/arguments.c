// Makes a kernel's arguments, once its body has shown which pieces of its parameters it reads.
#include "asm/ptx/lower/lower.h"

#include <string.h>

Operand read_piece(Lowering *lowering, const PtxDeclaration *parameter, uint64_t offset,
                   Type type) {
    VEC_FOR_EACH (piece, &lowering->pieces)
        if (piece->parameter == parameter && piece->offset == offset &&
            type_bytes(piece->type) == type_bytes(type))
            return piece->name;
    Operand name = routine_new_name(lowering->routine, type_words(type));
    VEC_PUSH(lowering->pool, &lowering->pieces, (Piece){parameter, offset, type, name});
    return name;
}

// Which locals are mentioned by anything but a copy that nothing reads.
static bool *needed_locals(Lowering *lowering) {
    Routine *routine = lowering->routine;
    bool *is_read = NEW_ARRAY(lowering->pool, bool, routine->names.count);
    bool *is_needed = NEW_ARRAY(lowering->pool, bool, routine->locals.count);
    VEC_FOR_EACH (op, &routine->code)
        FOR_EACH_SOURCE (source, op)
            if (is_name(*source))
                is_read[source->index] = true;
    VEC_FOR_EACH (op, &routine->code)
        FOR_EACH_SOURCE (source, op)
            if (source->kind == OPERAND_LOCAL && (op->opcode != OP_MOV || is_read[op->dest.index]))
                is_needed[source->index] = true;
    return is_needed;
}

// The type of the widest piece that starts at an offset, or TYPE_COUNT.
static Type widest_at(const Lowering *lowering, const PtxDeclaration *parameter, uint64_t offset) {
    Type widest = TYPE_COUNT;
    VEC_FOR_EACH (piece, &lowering->pieces)
        if (piece->parameter == parameter && piece->offset == offset &&
            (widest == TYPE_COUNT || type_bytes(piece->type) > type_bytes(widest)))
            widest = piece->type;
    return widest;
}

// Compilers call the parameters KERNEL_param_0 and so on, of which the end is enough.
static const char *argument_name(const Lowering *lowering, const PtxDeclaration *parameter,
                                 uint64_t offset) {
    const char *kernel = lowering->routine->function->name, *name = parameter->name;
    if (strncmp(name, kernel, strlen(kernel)) == 0 &&
        strncmp(name + strlen(kernel), "_param_", 7) == 0)
        name += strlen(kernel) + 1;
    if (parameter->rank == 0 && parameter->vector == 1)
        return name;
    return pool_printf(lowering->pool, "%s.%u", name, (unsigned)offset);
}

// Adds the argument that holds a field, and gives each piece inside the field its value.
static void add_field(Lowering *lowering, Piece field, bool in_frame) {
    Routine *routine = lowering->routine;
    bool is_half = type_table[field.type].is_float && type_bytes(field.type) < 4;
    bool is_untyped =
        is_half || (field.parameter->type->family == PTX_BITS && !type_table[field.type].is_float);
    // A narrow value is never passed as a float that is wider than itself.
    Type declared = is_half || (is_untyped && type_bytes(field.type) < 4)
                        ? field.type
                        : working_type(field.type);
    Operand argument = {OPERAND_ARGUMENT, type_words(declared), .index = routine->arguments.count};
    VEC_PUSH(lowering->pool, &routine->arguments,
             (KernelArgument){argument_name(lowering, field.parameter, field.offset), declared,
                              .is_untyped = is_untyped});
    VEC_PUSH(lowering->pool, &VEC_LAST(&routine->host_arguments)->offsets, (uint32_t)field.offset);
    if (type_bytes(field.type) == ptx_declared_bytes(field.parameter))
        VEC_LAST(&routine->arguments)->parameter = field.parameter->name;
    Operand value = in_register(lowering, argument);
    routine->names.items[value.index].is_pointer = field.parameter->is_pointer;
    Operand words[2] = {operand_part(value, 0, 1), operand_part(value, 1, 1)};
    VEC_FOR_EACH (piece, &lowering->pieces) {
        uint64_t within = piece->offset - field.offset;
        if (piece->parameter != field.parameter || within >= type_bytes(field.type))
            continue;
        if (within + type_bytes(piece->type) > type_bytes(field.type))
            lower_refuse(lowering, "a parameter whose members overlap");
        else
            add_copy(lowering, piece->name,
                     piece->name.words == 2 ? value : element_of(lowering, words, within, 8));
    }
    if (in_frame) {
        Operand start = lowering->bindings[field.parameter->index].symbol;
        add_store(lowering, PTX_LOCAL, field.type, offset_address(lowering, start, field.offset),
                  value);
    }
}

// If the kernel indexes a struct, any of it may be read, so the gaps are arguments too.
// Those that are less than a word are padding, unless it loads less than a word from its frame.
static void add_fields(Lowering *lowering, const PtxDeclaration *parameter, bool in_frame,
                       bool loads_bytes) {
    uint64_t bytes = ptx_declared_bytes(parameter);
    bool is_scalar = parameter->rank == 0 && parameter->vector == 1;
    VEC_PUSH(lowering->pool, &lowering->routine->host_arguments,
             (HostArgument){.bytes = (uint32_t)bytes});
    for (uint64_t offset = 0; offset < bytes;) {
        Type type = widest_at(lowering, parameter, offset);
        bool says_more =
            type != TYPE_COUNT && type_bytes(type) == bytes && type_table[type].is_float;
        if (is_scalar && !says_more)
            type = parameter->type->count == 2 ? TYPE_U32 : parameter->type->element;
        else if (type == TYPE_COUNT && in_frame && offset % 4 == 0)
            type = TYPE_U32;
        else if (type == TYPE_COUNT && in_frame && loads_bytes)
            type = TYPE_U8;
        if (type != TYPE_COUNT)
            add_field(lowering, (Piece){parameter, offset, .type = type}, in_frame);
        offset += type == TYPE_COUNT ? 1 : type_bytes(type);
    }
}

static Operand moved_address(Lowering *lowering, Operand address, Operand start) {
    start = offset_address(lowering, start, address.bits);
    return address.words == 2 ? FORMULA(lowering, TYPE_U32, "cvt.W.T(a)", start) : start;
}

void add_arguments(Lowering *lowering) {
    Routine *routine = lowering->routine;
    const bool *is_needed = needed_locals(lowering);
    // For each local, where its parameter starts, if that had to be aligned.
    Operand *moved = NEW_ARRAY(lowering->pool, Operand, routine->locals.count);
    bool loads_bytes = false;
    VEC_FOR_EACH (op, &routine->code)
        loads_bytes |= op_has(op, FLAG_READS) && type_bytes(op->type) < 4 &&
                       (op->space == PTX_LOCAL || op->space == PTX_GENERIC);
    OpList body = routine->code;
    routine->code = (OpList){0};
    lowering->position = body.items[0].position;
    VEC_FOR_EACH (parameter, &routine->function->parameters) {
        Operand start = lowering->bindings[(*parameter)->index].symbol;
        if (start.kind != OPERAND_LOCAL)
            continue;
        if (is_needed[start.index] && (*parameter)->alignment > FRAME_ALIGNMENT)
            moved[start.index] = lowering->bindings[(*parameter)->index].symbol =
                align_local(lowering, start, *parameter);
        add_fields(lowering, *parameter, is_needed[start.index], loads_bytes);
    }
    VEC_FOR_EACH (op, &body) {
        FOR_EACH_SOURCE (source, op)
            if (source->kind == OPERAND_LOCAL && is_name(moved[source->index]))
                *source = moved_address(lowering, *source, moved[source->index]);
        VEC_PUSH(lowering->pool, &routine->code, *op);
    }
    pool_free(body.items);
}
