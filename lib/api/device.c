// Making and freeing a device, and the guard that every call on one goes through.
#include "lib/api/device.h"

#include "vm/inspect.h"
#include "vm/machines/keys.h"

#include <string.h>

SimtStatus device_misuse(SimtDevice *device, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = pool_vprintf(device->pool, format, arguments);
    va_end(arguments);
    diag_error(&device->diagnostics, NO_SPAN, "%s", message);
    pool_free(message);
    return SIMT_BAD_USAGE;
}

static void do_request(void *context) {
    Request *request = context;
    SimtDevice *device = request->device;
    device->diagnostics.text.pool = pool_new(device->pool);
    request->scratch = pool_new(device->pool);
    if (request->needs_idle && device->latest.is_unfinished)
        request->status = device_misuse(
            device, "a launch is unfinished: call simt_launch_continue or simt_launch_stop first");
    else
        request->status = request->work(device, request);
}

SimtStatus request_make(SimtDevice *device, Request *request) {
    if (!device || device->in_call)
        return SIMT_BAD_USAGE;
    if (device->is_lost)
        return SIMT_NO_MEMORY;
    request->device = device;
    Pool *old_messages = device->diagnostics.text.pool; // An argument may point into them.
    device->diagnostics = (Diagnostics){0};
    device->in_call = true;
    device->ran_out_of_memory = !guard_call(device->pool, do_request, request);
    device->in_call = false;
    pool_destroy(old_messages);
    pool_destroy(request->scratch);
    device->is_lost = device->ran_out_of_memory && device->is_fragile;
    device->is_fragile = false;
    if (!device->ran_out_of_memory)
        return request->status;
    request->answer = (struct Answer){0};
    return SIMT_NO_MEMORY;
}

const char *simt_device_messages(const SimtDevice *device) {
    if (!device)
        return "error: there is no device\n";
    if (device->in_call)
        return "error: a callback may not use its device\n";
    if (device->is_lost)
        return "error: this computer ran out of memory, and the device can only be freed\n";
    return device->ran_out_of_memory ? OUT_OF_MEMORY_MESSAGE
                                     : text_string(&device->diagnostics.text);
}

static void take_output(void *context, const char *bytes, size_t length) {
    SimtDevice *device = context;
    if (device->write)
        device->write(device->write_context, bytes, length);
    else
        text_append(&device->latest.output, bytes, length);
}

typedef struct {
    Pool *pool;
    const Settings *settings;
    const Machine *machine;
    SimtDevice *device;
} Opening;

static void open_device(void *context) {
    Opening *opening = context;
    Pool *pool = opening->pool;
    SimtDevice *device = NEW(pool, SimtDevice);
    *device = (SimtDevice){pool, .settings = *opening->settings, .latest.pool = pool_new(pool)};
    DeviceOptions options = settings_device_options(opening->settings);
    options.write = take_output;
    options.context = device;
    device->device = device_new(pool, opening->machine, &options);
    device_clear(device->device);
    opening->device = device;
}

static SimtStatus new_device(Simt *simt, Call *call) {
    Machine machine;
    const Settings *settings = &simt->options.settings;
    LoadResult result = load_machine(call->scratch, settings, &machine, &simt->diagnostics);
    if (result != LOAD_OK)
        return status_of_load(result);
    Opening opening = {pool_new(NULL), settings, &machine, NULL};
    if (!opening.pool || !pool_guard(opening.pool, open_device, &opening)) {
        pool_destroy(opening.pool);
        pool_exhausted(simt->pool);
    }
    call->bytes = opening.device;
    return SIMT_OK;
}

SimtStatus simt_device_new(Simt *options, SimtDevice **device) {
    Call call = {.work = new_device};
    SimtStatus status = call_make(options, &call);
    if (device)
        *device = (SimtDevice *)call.bytes;
    else
        simt_device_free((SimtDevice *)call.bytes);
    return status;
}

void simt_device_free(SimtDevice *device) {
    if (!device)
        return;
    device_free(device->device);
    pool_destroy(device->pool);
}

const char *simt_device_name(const SimtDevice *device) {
    return device ? device_machine(device->device)->name : "";
}

static SimtStatus get_property(SimtDevice *device, Request *request) {
    const char *name = request->name ? request->name : "";
    double *value = &request->answer.value;
    if (strcmp(name, "used_bytes") == 0) {
        *value = (double)device_global_bytes(device->device);
        return SIMT_OK;
    }
    if (strcmp(name, "cycle") == 0) {
        *value = (double)device_now(device->device).cycle;
        return SIMT_OK;
    }
    const MachineKey *key = machine_key_named(name);
    const void *member = (const char *)device_machine(device->device) + (key ? key->offset : 0);
    if (key && key->kind == KEY_FLAG)
        *value = *(const bool *)member;
    else if (key && (key->kind == KEY_WHOLE || key->kind == KEY_THOUSANDTHS))
        *value = (double)*(const uint64_t *)member / (key->kind == KEY_WHOLE ? 1 : 1000);
    else
        return device_misuse(device, "a device has no number named '%s'", name);
    return SIMT_OK;
}

SimtStatus simt_device_property(SimtDevice *device, const char *key, double *value) {
    Request request = {get_property, .name = key};
    SimtStatus status = request_make(device, &request);
    GIVE(value, request.answer.value);
    return status;
}

static SimtStatus do_nothing(SimtDevice *device, Request *request) {
    (void)device, (void)request;
    return SIMT_OK;
}

SimtStatus simt_device_set_writer(SimtDevice *device, SimtWriter *write, void *context) {
    SimtStatus status = request_make(device, &(Request){.work = do_nothing});
    if (status == SIMT_OK) {
        device->write = write;
        device->write_context = context;
    }
    return status;
}

SimtStatus simt_device_set_profiling(SimtDevice *device, int is_on) {
    SimtStatus status = request_make(device, &(Request){.work = do_nothing});
    if (status == SIMT_OK)
        device->is_profiling = is_on;
    return status;
}
