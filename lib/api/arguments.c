// From the shape and the arguments that a host gives to a launch.
#include "lib/api/device.h"

#include "isa/floats.h"
#include "isa/values.h"
#include "support/arith.h"

#include <string.h>

SimtArgument simt_integer(int64_t value) {
    return (SimtArgument){SIMT_INTEGER, .integer = value};
}

SimtArgument simt_real(double value) {
    return (SimtArgument){SIMT_REAL, .real = value};
}

SimtArgument simt_address(SimtAddress address) {
    return (SimtArgument){SIMT_ADDRESS, .integer = (int64_t)address};
}

SimtArgument simt_bytes(const void *bytes, size_t length) {
    return (SimtArgument){SIMT_BYTES, .bytes = bytes, .length = length};
}

SimtArgument simt_array(SimtAddress address, const char *type) {
    return (SimtArgument){SIMT_ARRAY, .integer = (int64_t)address, .bytes = type};
}

static bool convert_sizes(SimtDevice *device, const uint32_t sizes[3], const char *what,
                          uint32_t most, Dim3 *shape) {
    *shape = (Dim3){sizes[0], sizes[1] ? sizes[1] : 1, sizes[2] ? sizes[2] : 1};
    if (shape->x > 0 && (uint64_t)shape->x * shape->y <= most && dim3_count(*shape) <= most)
        return true;
    device_misuse(device, "%s must be from 1 to %u, not %u x %u x %u", what, most, shape->x,
                  shape->y, shape->z);
    return false;
}

bool shape_convert(SimtDevice *device, const SimtShape *shape, Launch *launch) {
    const uint32_t most_shared = ADDRESS_SHARED_END - ADDRESS_SHARED;
    if (!shape) {
        device_misuse(device, "a launch needs a shape");
        return false;
    }
    if (shape->shared_bytes > most_shared) {
        device_misuse(device, "a launch's shared bytes must be at most %u, not %zu", most_shared,
                      shape->shared_bytes);
        return false;
    }
    launch->shared_bytes = (uint32_t)shape->shared_bytes;
    return convert_sizes(device, shape->grid, "the number of blocks in a grid", MAX_GRID_BLOCKS,
                         &launch->grid) &&
           convert_sizes(device, shape->block, "the number of threads in a block",
                         MAX_BLOCK_THREADS, &launch->block);
}

// As in the assembler, a value may be meant as signed or as unsigned.
static bool fits(int64_t value, unsigned bits) {
    return bits == 64 || (value >= -(INT64_C(1) << (bits - 1)) && value < INT64_C(1) << bits);
}

// Gives why the value does not suit, or else NULL and its bits. Where the type is a guess, only its
// size is known, so the value says what kind it is.
static const char *encode_value(const HostParameter *host, const SimtArgument *value,
                                uint64_t *bits) {
    if (host->is_struct)
        return "is a struct, so give its bytes";
    if (host->parameters->is_pointer && value->kind != SIMT_ADDRESS &&
        !(value->kind == SIMT_INTEGER && value->integer == 0))
        return "is a pointer, not a number";
    const TypeInfo *type = &type_table[host->type];
    bool is_guess = host->parameters->type_is_guess;
    if (value->kind == SIMT_REAL) {
        if (!type->is_float && !(is_guess && type->bits >= 32))
            return "is an integer, not a real number";
        Type format = type->is_float ? host->type : type->bits == 64 ? TYPE_F64 : TYPE_F32;
        *bits = float_encode(format, value->real, ROUND_NEAREST);
    } else if (value->kind == SIMT_INTEGER && type->is_float && !is_guess) {
        // Going through a double would round a large integer twice.
        double real = host->type == TYPE_F32 ? (float)value->integer : (double)value->integer;
        *bits = float_encode(host->type, real, ROUND_NEAREST);
    } else if (value->kind == SIMT_ADDRESS && (type->bits < 32 || (type->is_float && !is_guess))) {
        return "cannot hold an address";
    } else if (!fits(value->integer, type->bits)) {
        return "is too small for this value";
    } else {
        *bits = (uint64_t)value->integer;
    }
    return NULL;
}

// CUDA's complex numbers are pairs of floats, and PTX shows only the floats.
static bool holds(const Parameter *pointer, const char *name) {
    Type part = strcmp(name, "c64") == 0    ? TYPE_F32
                : strcmp(name, "c128") == 0 ? TYPE_F64
                                            : TYPE_COUNT;
    if (part != TYPE_COUNT)
        return (pointer->is_a64 || type_bytes(pointer->type) == 1) &&
               parameter_may_point_to(pointer, part);
    Type element = type_named(name, strlen(name));
    return element != TYPE_COUNT && parameter_may_point_to(pointer, element);
}

// PTX may not show that a 64-bit parameter is a pointer, so one of those takes any array.
static const char *check_array(Pool *pool, const HostParameter *host, const SimtArgument *array) {
    const Parameter *parameter = host->parameters;
    const char *name = array->bytes;
    if (host->is_struct)
        return "is a struct, not a pointer";
    if (!parameter->is_pointer)
        return host->type == TYPE_U64 || (parameter->type_is_guess && host->bytes == 8)
                   ? NULL
                   : "is a number, not a pointer";
    if (!fits(array->integer, 8 * host->bytes))
        return "is too small for this value";
    if (!name || holds(parameter, name))
        return NULL;
    if (parameter->type_is_guess)
        return pool_printf(pool, "points to %u-bit elements, but the array holds %s",
                           type_table[parameter->type].bits, name);
    return pool_printf(pool, "points to %s, but the array holds %s",
                       type_table[parameter->type].name, name);
}

void host_parameter_take(Pool *pool, const HostParameter *host, const uint8_t *bytes,
                         Launch *launch) {
    for (uint32_t i = 0; i < host->count; i++) {
        Type declared = parameter_value_type(&host->parameters[i]);
        uint32_t offset = host->is_struct ? host->offsets[i] : 0;
        uint8_t value[8] = {0};
        memcpy(value, bytes + offset, min_u64(type_bytes(declared), host->bytes - offset));
        VEC_PUSH(
            pool, &launch->arguments,
            (Operand){OPERAND_CONSTANT, type_words(declared),
                      .bits = element_read(host->is_struct ? declared : host->type, value, 0)});
    }
}

static const char *convert(Pool *pool, const HostParameter *host, const SimtArgument *argument,
                           Launch *launch) {
    uint64_t bits = (uint64_t)argument->integer;
    const void *bytes = argument->kind == SIMT_BYTES ? argument->bytes : &bits;
    const char *problem = NULL;
    if (argument->kind < SIMT_INTEGER || argument->kind > SIMT_ARRAY)
        problem = "was given no kind of value";
    else if (argument->kind == SIMT_ARRAY)
        problem = check_array(pool, host, argument);
    else if (argument->kind != SIMT_BYTES)
        problem = encode_value(host, argument, &bits);
    else if (!bytes)
        problem = "was given NULL for its bytes";
    else if (argument->length != host->bytes)
        problem = pool_printf(pool, "takes %u byte%s, not %zu", host->bytes, plural(host->bytes),
                              argument->length);
    if (!problem)
        host_parameter_take(pool, host, bytes, launch);
    return problem;
}

bool arguments_convert(SimtDevice *device, const LoadedModule *module,
                       const SimtArgument *arguments, size_t count, Pool *pool, Launch *launch) {
    const SimtKernelInfo *info = module->kernels[launch->kernel];
    const Function *kernel = &module->program->functions.items[launch->kernel];
    SimtStatus status = SIMT_OK;
    if (count != info->parameter_count)
        status = device_misuse(device, "'%s' takes %zu argument%s, not %zu", info->name,
                               info->parameter_count, plural(info->parameter_count), count);
    else if (count > 0 && !arguments)
        status = device_misuse(device, "the arguments are NULL");
    for (size_t i = 0; arguments && i < count && status == SIMT_OK; i++) {
        HostParameter host = host_parameter(kernel, i, launch->arguments.count);
        const char *problem = convert(pool, &host, &arguments[i], launch);
        if (problem)
            status = device_misuse(device, "parameter %zu of '%s' %s", i + 1, info->name, problem);
    }
    if (status != SIMT_OK)
        diag_hint(&device->diagnostics, "its signature is %s", info->signature);
    return status == SIMT_OK;
}
