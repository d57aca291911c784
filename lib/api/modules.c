// Loading a device's modules, and finding their kernels and globals.
#include "lib/api/device.h"

#include "analysis/refusal.h"
#include "vm/inspect.h"

#include <inttypes.h>

static size_t find_module(SimtDevice *device, SimtModule handle) {
    size_t index = 0;
    while (index < device->modules.count && device->modules.items[index]->handle != handle)
        index++;
    return index;
}

LoadedModule *module_of(SimtDevice *device, SimtModule handle) {
    size_t index = find_module(device, handle);
    if (index < device->modules.count)
        return device->modules.items[index];
    if (handle > 0 && handle <= device->last_handle)
        device_misuse(device, "this module has been unloaded");
    else
        device_misuse(device, "%" PRIu64 " is not a module of this device", handle);
    return NULL;
}

LoadedModule *module_of_kernel(SimtDevice *device, SimtKernel kernel) {
    SimtModule handle = kernel >> FUNCTION_BITS;
    uint32_t function = (uint32_t)kernel;
    size_t index = find_module(device, handle);
    LoadedModule *module = index < device->modules.count ? device->modules.items[index] : NULL;
    if (module && function < module->program->functions.count && module->kernels[function])
        return module;
    if (!module && handle > 0 && handle <= device->last_handle)
        device_misuse(device, "this kernel's module has been unloaded");
    else
        device_misuse(device, "%" PRIu64 " is not a kernel of this device", kernel);
    return NULL;
}

// NULL, with an error, if the device has no room for it.
static Module *place_module(SimtDevice *device, const Program *program, SimtStatus *status) {
    Shortage shortage;
    Module *module = device_load(device->device, program, &shortage);
    if (module && device_status(device->device) == DEVICE_LIMIT) {
        shortage = (Shortage){SHORT_OF_LIMIT, .bytes = device_global_bytes(device->device)};
        device_unload(device->device, module);
        device_clear(device->device);
        module = NULL;
    }
    report_shortage(device->device, &shortage, "with this module, the device's memory would",
                    &device->diagnostics);
    *status = module ? SIMT_OK : shortage.kind == SHORT_OF_PLACE ? SIMT_BAD_INPUT : SIMT_LIMIT;
    return module;
}

static SimtStatus load(SimtDevice *device, Request *request) {
    if (!request->in)
        return device_misuse(device, "simt_module_load needs a program");
    // The module takes this pool over only once it is whole.
    Pool *pool = request->scratch;
    Program *program;
    SimtStatus status = handle_assemble(request->in, pool, &program, &device->diagnostics);
    if (status != SIMT_OK)
        return status;
    LoadedModule *loaded = NEW(pool, LoadedModule);
    VEC_RESERVE(device->pool, &device->modules, device->modules.count + 1);
    device->is_fragile = true;
    Module *module = place_module(device, program, &status);
    if (!module)
        return status;
    *loaded =
        (LoadedModule){++device->last_handle, pool, module, .program = module_program(module)};
    module_describe(loaded, device->device);
    VEC_PUSH(device->pool, &device->modules, loaded);
    request->scratch = NULL;
    request->answer.number = loaded->handle;
    return SIMT_OK;
}

SimtStatus simt_module_load(SimtDevice *device, Simt *program, SimtModule *module) {
    Request request = {load, .needs_idle = true, .in = program};
    SimtStatus status = request_make(device, &request);
    GIVE(module, request.answer.number);
    return status;
}

static SimtStatus unload(SimtDevice *device, Request *request) {
    LoadedModule *module = module_of(device, request->handle);
    if (!module)
        return SIMT_BAD_USAGE;
    if (device->latest.module == module)
        latest_forget(device);
    VEC_REMOVE(&device->modules, find_module(device, module->handle));
    device_unload(device->device, module->module);
    pool_destroy(module->pool);
    return SIMT_OK;
}

SimtStatus simt_module_unload(SimtDevice *device, SimtModule module) {
    return request_make(device, &(Request){unload, .needs_idle = true, .handle = module});
}

static SimtStatus get_module_info(SimtDevice *device, Request *request) {
    const LoadedModule *module = module_of(device, request->handle);
    request->answer.pointer = module ? &module->info : NULL;
    return module ? SIMT_OK : SIMT_BAD_USAGE;
}

SimtStatus simt_module_info(SimtDevice *device, SimtModule module, const SimtModuleInfo **info) {
    Request request = {get_module_info, .handle = module};
    SimtStatus status = request_make(device, &request);
    GIVE(info, request.answer.pointer);
    return status;
}

static SimtStatus look_up_kernel(SimtDevice *device, Request *request) {
    const LoadedModule *module = module_of(device, request->handle);
    uint32_t index = module ? find_kernel(request->scratch, module->program,
                                          request->name ? request->name : "", &device->diagnostics)
                            : NO_INDEX;
    if (index == NO_INDEX)
        return SIMT_BAD_USAGE;
    request->answer.number = module->kernels[index]->kernel;
    return SIMT_OK;
}

SimtStatus simt_find_kernel(SimtDevice *device, SimtModule module, const char *name,
                            SimtKernel *kernel) {
    Request request = {look_up_kernel, .handle = module, .name = name};
    SimtStatus status = request_make(device, &request);
    GIVE(kernel, request.answer.number);
    return status;
}

static SimtStatus look_up_global(SimtDevice *device, Request *request) {
    const LoadedModule *module = module_of(device, request->handle);
    uint32_t index = module ? find_global(request->scratch, module->program,
                                          request->name ? request->name : "", &device->diagnostics)
                            : NO_INDEX;
    if (index == NO_INDEX)
        return SIMT_BAD_USAGE;
    request->answer.pointer = module->globals[index];
    return SIMT_OK;
}

SimtStatus simt_find_global(SimtDevice *device, SimtModule module, const char *name,
                            const SimtGlobalInfo **info) {
    Request request = {look_up_global, .handle = module, .name = name};
    SimtStatus status = request_make(device, &request);
    GIVE(info, request.answer.pointer);
    return status;
}

static SimtStatus get_kernel_info(SimtDevice *device, Request *request) {
    const LoadedModule *module = module_of_kernel(device, request->handle);
    request->answer.pointer = module ? module->kernels[(uint32_t)request->handle] : NULL;
    return module ? SIMT_OK : SIMT_BAD_USAGE;
}

SimtStatus simt_kernel_info(SimtDevice *device, SimtKernel kernel, const SimtKernelInfo **info) {
    Request request = {get_kernel_info, .handle = kernel};
    SimtStatus status = request_make(device, &request);
    GIVE(info, request.answer.pointer);
    return status;
}

static SimtStatus get_occupancy(SimtDevice *device, Request *request) {
    const LoadedModule *module = module_of_kernel(device, request->handle);
    Launch launch = {.kernel = (uint32_t)request->handle};
    if (!module || !shape_convert(device, request->shape, &launch))
        return SIMT_BAD_USAGE;
    device->is_fragile = true;
    request->answer.number =
        device_plan(device->device, module->module, &launch).occupancy.blocks_per_sm;
    return SIMT_OK;
}

SimtStatus simt_kernel_occupancy(SimtDevice *device, SimtKernel kernel, unsigned threads,
                                 size_t shared_bytes, unsigned *blocks) {
    Request request = {get_occupancy, .needs_idle = true, .handle = kernel,
                       .shape = &(SimtShape){{1}, {threads}, shared_bytes}};
    SimtStatus status = request_make(device, &request);
    GIVE(blocks, (unsigned)request.answer.number);
    return status;
}
