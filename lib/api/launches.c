// Launching a device's kernels, and reading the results.
#include "lib/api/device.h"

#include "analysis/refusal.h"
#include "lib/report.h"
#include "support/arith.h"
#include "vm/inspect.h"

void latest_forget(SimtDevice *device) {
    Pool *pool = device->latest.pool;
    pool_empty(pool);
    device->latest = (struct Latest){pool, .output.pool = pool};
}

static void attach_checker(SimtDevice *device, LoadedModule *module) {
    if (module->checker)
        checker_attach_again(module->checker);
    else
        module->checker = settings_attach_checker(&device->settings, module->pool, device->device,
                                                  module->program);
}

static SimtStatus begin(SimtDevice *device, Request *request) {
    LoadedModule *module = module_of_kernel(device, request->handle);
    Launch launch = {.kernel = (uint32_t)request->handle};
    if (!module || !shape_convert(device, request->shape, &launch) ||
        !arguments_convert(device, module, request->in, request->size, request->scratch, &launch))
        return SIMT_BAD_USAGE;
    device->is_fragile = true;
    if (!check_launch(device->device, module->module, &launch, (Place){0}, &device->diagnostics))
        return SIMT_BAD_INPUT;

    latest_forget(device);
    struct Latest *latest = &device->latest;
    latest->launch = launch;
    latest->launch.arguments.items =
        pool_copy(latest->pool, launch.arguments.items, launch.arguments.count * sizeof(Operand));
    attach_checker(device, module);
    latest->run = (Run){module->program, device_machine(device->device), device->device,
                        .timed = !device->settings.fast, .checker = module->checker};
    device_launch(device->device, module->module, &latest->launch);
    latest->module = module;
    latest->is_unfinished = true;
    return SIMT_OK;
}

SimtStatus simt_launch_begin(SimtDevice *device, SimtKernel kernel, const SimtShape *shape,
                             const SimtArgument *arguments, size_t count) {
    return request_make(device, &(Request){begin, .needs_idle = true, .handle = kernel,
                                           .shape = shape, .in = arguments, .size = count});
}

static SimtStatus conclude(SimtDevice *device, DeviceStatus status) {
    struct Latest *latest = &device->latest;
    run_conclude(&latest->run, latest->pool, status, &device->diagnostics);
    device_clear(device->device);
    if (latest->run.checker)
        checker_detach(latest->run.checker);
    VEC_FOR_EACH (entry, &latest->run.findings) {
        const Finding *finding = *entry;
        SimtFindingInfo *info = NEW(latest->pool, SimtFindingInfo);
        *info = (SimtFindingInfo){.kind = finding_kind_names[finding->kind],
                                  .message = finding->message,
                                  .hint = finding->hint,
                                  .file = finding->file,
                                  .line = finding->line,
                                  .count = finding->count};
        VEC_PUSH(latest->pool, &latest->findings, info);
    }
    latest->is_unfinished = false;
    return status_of_run(&latest->run);
}

static SimtStatus go_on(SimtDevice *device, Request *request) {
    if (!device->latest.is_unfinished)
        return device_misuse(device, "no launch is unfinished: call simt_launch_begin first");
    device->is_fragile = true;
    uint64_t now = device_now(device->device).instructions;
    DeviceStatus status = device_run(
        device->device, (Moment){NO_LIMIT, now + min_u64(request->size, NO_LIMIT - now)});
    request->answer.value = status == DEVICE_DONE
                                ? 1
                                : (double)device_blocks_ended(device->device) /
                                      (double)dim3_count(device->latest.launch.grid);
    return status == DEVICE_PAUSED ? SIMT_UNFINISHED : conclude(device, status);
}

SimtStatus simt_launch_continue(SimtDevice *device, uint64_t instructions, double *done) {
    Request request = {go_on, .size = instructions};
    SimtStatus status = request_make(device, &request);
    GIVE(done, request.answer.value);
    return status;
}

static SimtStatus launch_to_end(SimtDevice *device, Request *request) {
    SimtStatus status = begin(device, request);
    return status == SIMT_OK ? conclude(device, device_run(device->device, MOMENT_END)) : status;
}

SimtStatus simt_launch(SimtDevice *device, SimtKernel kernel, const SimtShape *shape,
                       const SimtArgument *arguments, size_t count) {
    return request_make(device, &(Request){launch_to_end, .needs_idle = true, .handle = kernel,
                                           .shape = shape, .in = arguments, .size = count});
}

static SimtStatus stop(SimtDevice *device, Request *request) {
    (void)request;
    device->is_fragile = true;
    if (device->latest.is_unfinished)
        conclude(device, DEVICE_PAUSED);
    return SIMT_OK;
}

SimtStatus simt_launch_stop(SimtDevice *device) {
    return request_make(device, &(Request){.work = stop});
}

static SimtStatus need_launch(SimtDevice *device) {
    return device->latest.module
               ? SIMT_OK
               : device_misuse(device, "there are no results: launch a kernel first");
}

static SimtStatus get_statistic(SimtDevice *device, Request *request) {
    if (need_launch(device) != SIMT_OK)
        return SIMT_BAD_USAGE;
    return run_get_statistic(&device->latest.run, 0, request->name ? request->name : "",
                             &request->answer.value, &device->diagnostics);
}

SimtStatus simt_launch_statistic(SimtDevice *device, const char *key, double *value) {
    Request request = {get_statistic, .name = key};
    SimtStatus status = request_make(device, &request);
    GIVE(value, request.answer.value);
    return status;
}

static SimtStatus get_findings(SimtDevice *device, Request *request) {
    request->answer =
        (struct Answer){device->latest.findings.count, .pointer = device->latest.findings.items};
    return need_launch(device);
}

SimtStatus simt_launch_findings(SimtDevice *device, const SimtFindingInfo *const **findings,
                                size_t *count) {
    Request request = {get_findings, .needs_idle = true};
    SimtStatus status = request_make(device, &request);
    GIVE(findings, request.answer.pointer);
    GIVE(count, request.answer.number);
    return status;
}

static SimtStatus get_output(SimtDevice *device, Request *request) {
    const Text *output = &device->latest.output;
    if (device->latest.module)
        request->answer = (struct Answer){output->length, .pointer = text_string(output)};
    return need_launch(device);
}

SimtStatus simt_launch_output(SimtDevice *device, const char **text, size_t *length) {
    Request request = {.work = get_output};
    SimtStatus status = request_make(device, &request);
    GIVE(text, request.answer.pointer);
    GIVE(length, request.answer.number);
    return status;
}

static SimtStatus get_json(SimtDevice *device, Request *request) {
    struct Latest *latest = &device->latest;
    if (need_launch(device) != SIMT_OK)
        return SIMT_BAD_USAGE;
    if (!latest->json) {
        Text text = {.pool = latest->pool};
        run_write_json(&latest->run, NULL, NULL, &text);
        latest->json = text.bytes;
    }
    request->answer.pointer = latest->json;
    return SIMT_OK;
}

SimtStatus simt_launch_json(SimtDevice *device, const char **text) {
    Request request = {get_json, .needs_idle = true};
    SimtStatus status = request_make(device, &request);
    GIVE(text, request.answer.pointer);
    return status;
}
