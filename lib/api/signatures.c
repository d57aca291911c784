// What a module tells the host of its kernels and globals.
#include "lib/api/device.h"

#include "support/demangle.h"
#include "vm/inspect.h"

#include <string.h>

size_t host_parameter_count(const Function *kernel) {
    return kernel->arguments.count > 0 ? kernel->arguments.count : kernel->parameters.count;
}

HostParameter host_parameter(const Function *kernel, size_t index, size_t first) {
    // A struct that the kernel never reads has no parameters, and there may be none at all.
    static const Parameter none = {0};
    const Parameter *parameters =
        first < kernel->parameters.count ? &kernel->parameters.items[first] : &none;
    if (kernel->arguments.count == 0) {
        Type type = parameter_value_type(parameters);
        return (HostParameter){parameters, NULL, 1, type_bytes(type), false, type};
    }
    const HostArgument *argument = &kernel->arguments.items[index];
    HostParameter host = {parameters,
                          argument->offsets.items,
                          (uint32_t)argument->offsets.count,
                          argument->bytes,
                          true,
                          TYPE_U8};
    if (host.count != 1 || argument->offsets.items[0] != 0)
        return host;
    // A char or a short arrives in a whole word.
    Type type = parameter_value_type(parameters);
    bool is_signed = type_table[type].is_signed;
    host.type = type_table[type].is_float || host.bytes > 2 ? type
                : host.bytes == 2                           ? (is_signed ? TYPE_I16 : TYPE_U16)
                                                            : (is_signed ? TYPE_I8 : TYPE_U8);
    host.is_struct = host.bytes != type_bytes(host.type);
    return host;
}

static const SimtParameterInfo *describe_parameter(Pool *pool, HostParameter host,
                                                   Text *signature) {
    SimtParameterInfo *info = NEW(pool, SimtParameterInfo);
    const char *name = host.count > 0 && host.parameters->name ? host.parameters->name : "";
    const char *dot = strrchr(name, '.'); // A struct's members are named NAME.OFFSET.
    *info = (SimtParameterInfo){host.is_struct && dot ? pool_copy(pool, name, (size_t)(dot - name))
                                                      : name,
                                "struct", .bytes = host.bytes};
    if (host.is_struct) {
        text_printf(signature, "struct[%u bytes]", host.bytes);
    } else {
        info->is_pointer = host.parameters->is_pointer;
        info->type_is_guess = host.parameters->type_is_guess;
        info->type = type_table[info->is_pointer ? host.parameters->type : host.type].name;
        text_printf(signature, "%s%s", info->type, info->type_is_guess ? "?" : "");
    }
    if (info->is_pointer || info->name[0])
        text_printf(signature, " %s%s", info->is_pointer ? "*" : "", info->name);
    return info;
}

static const SimtKernelInfo *describe_kernel(const LoadedModule *module, Device *device,
                                             uint32_t function) {
    Pool *pool = module->pool;
    const Function *kernel = &module->program->functions.items[function];
    size_t count = host_parameter_count(kernel);
    const SimtParameterInfo **parameters = NEW_ARRAY(pool, const SimtParameterInfo *, count);
    const char *name = demangle(pool, kernel->name);
    Text signature = {.pool = pool};
    text_printf(&signature, "%s(", name);
    for (size_t i = 0, first = 0; i < count; i++) {
        HostParameter host = host_parameter(kernel, i, first);
        text_add(&signature, i > 0 ? ", " : "");
        parameters[i] = describe_parameter(pool, host, &signature);
        first += host.count;
    }
    text_add_char(&signature, ')');
    Launch smallest = {function, {1, 1, 1}, .block = {1, 1, 1}};
    KernelNeeds needs = device_plan(device, module->module, &smallest).needs;
    SimtKernelInfo *info = NEW(pool, SimtKernelInfo);
    *info = (SimtKernelInfo){.kernel = module->handle << FUNCTION_BITS | function,
                             .name = name,
                             .symbol = kernel->name,
                             .signature = signature.bytes,
                             .parameter_count = count,
                             .parameters = parameters,
                             .registers = needs.occupied,
                             .shared_bytes = needs.shared_bytes};
    return info;
}

static const SimtGlobalInfo *describe_global(Pool *pool, const Variable *global) {
    SimtGlobalInfo *info = NEW(pool, SimtGlobalInfo);
    *info = (SimtGlobalInfo){.name = demangle(pool, global->name),
                             .symbol = global->name,
                             .type = type_table[global->type].name,
                             .address = global->address,
                             .bytes = global->bytes,
                             .rank = global->rank,
                             .dimensions = global->dimensions,
                             .type_is_guess = global->type_is_guess};
    return info;
}

void module_describe(LoadedModule *module, Device *device) {
    Pool *pool = module->pool;
    const Program *program = module->program;
    VEC(const SimtKernelInfo *) kernels = {0};
    module->kernels = NEW_ARRAY(pool, const SimtKernelInfo *, program->functions.count);
    for (uint32_t i = 0; i < program->functions.count; i++)
        if (program->functions.items[i].is_kernel)
            VEC_PUSH(pool, &kernels, module->kernels[i] = describe_kernel(module, device, i));
    VEC(const SimtGlobalInfo *) globals = {0};
    module->globals = NEW_ARRAY(pool, const SimtGlobalInfo *, program->variables.count);
    for (size_t i = 0; i < program->variables.count; i++)
        if (program->variables.items[i].space == SPACE_GLOBAL)
            VEC_PUSH(pool, &globals,
                     module->globals[i] = describe_global(pool, &program->variables.items[i]));
    module->info = (SimtModuleInfo){kernels.count, globals.count, kernels.items, globals.items,
                                    program->steps.count};
}
