// Running a handle's program, and reading the results.
#include "lib/api/handle.h"

#include "lib/report.h"

#include <string.h>

static void keep_output(void *output, const char *bytes, size_t length) {
    text_append(output, bytes, length);
}

static SimtStatus run_program(Simt *simt, Call *call) {
    handle_forget_results(simt);
    SimtStatus status = handle_build(simt, call);
    if (status != SIMT_OK)
        return status;
    const Settings *settings = &simt->options.settings;
    struct Results *results = &simt->results;
    Pool *pool = results->pool = results->output.pool = results->json.pool = pool_new(simt->pool);
    status = status_of_load(load_machine(pool, settings, &results->machine, &simt->diagnostics));
    if (status != SIMT_OK)
        return status;

    DeviceOptions options = settings_device_options(settings);
    options.write = keep_output;
    options.context = &results->output;
    Run *run = &results->run;
    *run = (Run){simt->built.program, .machine = &results->machine};
    if (!run_start(run, pool, &options, &simt->diagnostics))
        return SIMT_BAD_INPUT;
    run->checker = settings_attach_checker(settings, pool, run->device, run->program);
    run_conclude(run, pool, device_run(run->device, MOMENT_END), &simt->diagnostics);
    return status_of_run(run);
}

SimtStatus simt_run(Simt *simt) {
    return call_make(simt, &(Call){.work = run_program});
}

static bool has_results(Simt *simt) {
    if (!simt->results.run.device)
        handle_misuse(simt, "there are no results: call simt_run after the last change");
    return simt->results.run.device != NULL;
}

static SimtStatus get_global(Simt *simt, Call *call) {
    if (!call->name)
        return handle_misuse(simt, "simt_get_global needs a name");
    if (!has_results(simt))
        return SIMT_BAD_USAGE;
    const Run *run = &simt->results.run;
    uint32_t index = find_global(call->scratch, run->program, call->name, &simt->diagnostics);
    if (index == NO_INDEX)
        return SIMT_BAD_USAGE;
    call->bytes = run_global(run, index);
    if (!call->bytes)
        return handle_misuse(simt, "the globals were never made, as they are over --max-memory");
    call->length = run->program->variables.items[index].bytes;
    return SIMT_OK;
}

SimtStatus simt_get_global(Simt *simt, const char *name, const void **bytes, size_t *length) {
    return call_for_bytes(simt, &(Call){get_global, .name = name}, bytes, length);
}

static SimtStatus get_output(Simt *simt, Call *call) {
    if (!has_results(simt))
        return SIMT_BAD_USAGE;
    call->bytes = text_string(&simt->results.output);
    call->length = simt->results.output.length;
    return SIMT_OK;
}

SimtStatus simt_get_output(Simt *simt, const char **text, size_t *length) {
    Call call = {.work = get_output};
    SimtStatus status = call_for_bytes(simt, &call, NULL, length);
    if (text)
        *text = call.bytes;
    return status;
}

static SimtStatus get_json(Simt *simt, Call *call) {
    if (!has_results(simt))
        return SIMT_BAD_USAGE;
    if (simt->results.json.length == 0)
        run_write_json(&simt->results.run, NULL, NULL, &simt->results.json);
    call->bytes = simt->results.json.bytes;
    return SIMT_OK;
}

SimtStatus simt_get_json(Simt *simt, const char **text) {
    Call call = {.work = get_json};
    SimtStatus status = call_make(simt, &call);
    if (text)
        *text = call.bytes;
    return status;
}

SimtStatus run_get_statistic(const Run *run, size_t launch, const char *key, double *value,
                             Diagnostics *diagnostics) {
    StatisticList list;
    run_statistics(run, launch, &list);
    const Statistic *statistic = statistic_find(&list, key);
    if (statistic)
        *value = statistic->value;
    else if (statistic_check_key(key, NO_SPAN, diagnostics))
        diag_error(diagnostics, NO_SPAN, "a run with --fast does not count '%s'", key);
    return statistic ? SIMT_OK : SIMT_BAD_USAGE;
}

static SimtStatus get_statistic(Simt *simt, Call *call) {
    if (!call->name)
        return handle_misuse(simt, "simt_get_statistic needs a key");
    if (!has_results(simt))
        return SIMT_BAD_USAGE;
    const Run *run = &simt->results.run;
    size_t launches = device_launch_count(run->device);
    if (call->launch != SIMT_WHOLE_RUN && call->launch >= launches) {
        diag_error(&simt->diagnostics, NO_SPAN, "there is no launch %zu: the run began %zu",
                   call->launch, launches);
        return SIMT_BAD_USAGE;
    }
    if (call->launch == SIMT_WHOLE_RUN && strcmp(call->name, "launches") == 0) {
        call->value = (double)launches;
        return SIMT_OK;
    }
    return run_get_statistic(run, call->launch, call->name, &call->value, &simt->diagnostics);
}

SimtStatus simt_get_statistic(Simt *simt, size_t launch, const char *key, double *value) {
    Call call = {get_statistic, .name = key, .launch = launch};
    SimtStatus status = call_make(simt, &call);
    if (value)
        *value = call.value;
    return status;
}
