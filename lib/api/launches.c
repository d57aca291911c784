// Launching a device's kernels, and reading the results.
#include "lib/api/device.h"

#include "analysis/profiler/report/page.h"
#include "analysis/refusal.h"
#include "lib/report.h"
#include "support/arith.h"
#include "support/words.h"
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

static SimtStatus start(SimtDevice *device, LoadedModule *module, Launch launch, Place place) {
    device->is_fragile = true;
    if (!check_launch(device->device, module->module, &launch, place, &device->diagnostics))
        return SIMT_BAD_INPUT;

    latest_forget(device);
    struct Latest *latest = &device->latest;
    latest->launch = launch;
    latest->launch.arguments.items =
        pool_copy(latest->pool, launch.arguments.items, launch.arguments.count * sizeof(Operand));
    attach_checker(device, module);
    latest->run = (Run){module->program, device_machine(device->device), device->device,
                        .timed = !device->settings.fast, .checker = module->checker};
    if (device->is_profiling)
        latest->recorder = recorder_start(
            latest->pool, device->device, module->program,
            &(SampleBudget){SAMPLED_SPANS, SAMPLED_BLOCKS, .is_for_one_launch = true});
    device_launch(device->device, module->module, &latest->launch);
    latest->module = module;
    latest->is_unfinished = true;
    return SIMT_OK;
}

static SimtStatus begin(SimtDevice *device, Request *request) {
    LoadedModule *module = module_of_kernel(device, request->handle);
    Launch launch = {.kernel = (uint32_t)request->handle};
    if (!module || !shape_convert(device, request->shape, &launch) ||
        !arguments_convert(device, module, request->in, request->size, request->scratch, &launch))
        return SIMT_BAD_USAGE;
    return start(device, module, launch, (Place){0});
}

SimtStatus simt_launch_begin(SimtDevice *device, SimtKernel kernel, const SimtShape *shape,
                             const SimtArgument *arguments, size_t count) {
    return request_make(device, &(Request){begin, .needs_idle = true, .handle = kernel,
                                           .shape = shape, .in = arguments, .size = count});
}

static SimtStatus take_step(SimtDevice *device, Request *request) {
    LoadedModule *module = module_of(device, request->handle);
    if (!module)
        return SIMT_BAD_USAGE;
    const Program *program = module->program;
    if (request->size >= program->steps.count)
        return device_misuse(device, "the module has %zu step%s", program->steps.count,
                             plural(program->steps.count));
    const Step *step = &program->steps.items[request->size];
    Text printed = {.pool = device->diagnostics.text.pool};
    SimtStatus status = SIMT_OK;
    int32_t code;
    if (step->kind == STEP_PRINT) {
        module_format_slice(device->device, module->module, &step->print, &printed);
    } else if (!module_exit_code(device->device, module->module, &code)) {
        status = start(device, module, step->launch, program_place(program, step->position));
        if (status != SIMT_OK)
            return status;
        status = SIMT_UNFINISHED;
    }
    request->answer.pointer = text_string(&printed);
    return status;
}

SimtStatus simt_module_step(SimtDevice *device, SimtModule module, size_t step,
                            const char **printed) {
    Request request = {take_step, .needs_idle = true, .handle = module, .size = step};
    SimtStatus status = request_make(device, &request);
    GIVE(printed, request.answer.pointer);
    return status;
}

static const char *file_of_kernel(const struct Latest *latest) {
    const Program *program = latest->run.program;
    const Function *kernel = &program->functions.items[latest->launch.kernel];
    uint32_t file =
        kernel->first < kernel->end ? program_user_line(program, kernel->first).assembly.file : 0;
    return file ? words_printable(latest->pool, program->files.items[file - 1]->name) : "a module";
}

static SimtStatus conclude(SimtDevice *device, DeviceStatus status) {
    struct Latest *latest = &device->latest;
    if (latest->recorder)
        latest->profile = recorder_finish(latest->recorder, file_of_kernel(latest));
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

SimtStatus need_statistics(SimtDevice *device) {
    if (device->latest.is_unfinished) {
        device->is_fragile = true;
        device_settle(device->device);
    }
    return need_launch(device);
}

static SimtStatus get_statistic(SimtDevice *device, Request *request) {
    if (need_statistics(device) != SIMT_OK)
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
    if (need_statistics(device) != SIMT_OK)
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
