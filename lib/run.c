#include "lib/run.h"

#include "isa/runtime.h"
#include "support/arith.h"
#include "vm/inspect.h"

#include <string.h>

bool run_start(Run *run, Pool *pool, const DeviceOptions *options, Diagnostics *diagnostics) {
    run->timed = !options->fast || options->estimate;
    // Only a timed run orders the blocks that different host threads run.
    DeviceOptions repeatable = *options;
    if (options->fast && runtime_depends_on_order(run->program))
        repeatable.jobs = 1;
    run->device = device_new(pool, run->machine, &repeatable);
    run->script = script_start(pool, run->device, run->program, diagnostics);
    if (!run->script) {
        device_free(run->device);
        run->device = NULL;
    }
    return run->script != NULL;
}

// It goes from the end, so that the source can shrink as the copy grows.
static void move_bytes(Pool *pool, uint8_t *to, Initial *from) {
    enum { STEP = 1 << 20 };
    uint8_t *bytes = (uint8_t *)from->bytes;
    for (size_t left = to ? from->byte_count : 0; left > 0;) {
        size_t step = min_u64(left, STEP);
        left -= step;
        memcpy(to + left, bytes + left, step);
        bytes = pool_resize(pool, bytes, left, 1);
    }
    pool_free(bytes);
    *from = (Initial){0};
}

void run_withhold_files(Program *program) {
    VEC_FOR_EACH (variable, &program->variables)
        if (variable->initial.can_be_moved)
            variable->initial.kind = INITIAL_ZERO;
}

void run_hand_over_files(const Run *run, Program *program) {
    VEC_FOR_EACH (variable, &program->variables)
        if (variable->initial.can_be_moved)
            move_bytes(program->pool,
                       device_bytes_to_write(run->device, variable->address, variable->bytes),
                       &variable->initial);
}

size_t run_launch_count(const Run *run) {
    return run_has_host(run) ? device_launch_count(run->device) : 1;
}

Moment run_length(const Run *run) {
    if (run_has_host(run))
        return device_now(run->device);
    LaunchStatistics launch = run_launch_statistics(run, 0);
    return (Moment){launch.cycles, launch.counts.warp_instructions};
}

LaunchStatistics run_launch_statistics(const Run *run, size_t launch) {
    if (run->kept)
        return run->kept->statistics;
    if (run->launches && launch + 1 < device_launch_count(run->device))
        return run->launches->items[launch];
    return run->script ? script_launch_statistics(run->script, launch)
                       : device_statistics(run->device);
}

const uint8_t *run_global(const Run *run, uint32_t variable) {
    const Variable *global = &run->program->variables.items[variable];
    return global->bytes > 0 ? device_bytes(run->device, global->address, global->bytes)
                             : (const uint8_t *)"";
}

bool run_exit_code(const Run *run, int32_t *code) {
    *code = run->exit_code;
    return run->script ? script_exit_code(run->script, code) : run->has_exit_code;
}

void run_conclude(Run *run, Pool *pool, DeviceStatus status, Diagnostics *diagnostics) {
    run->status = status;
    run->message = NULL;
    size_t count;
    const BadLoad *loads = device_take_bad_loads(run->device, &count);
    for (size_t i = 0; i < count; i++)
        report_bad_load(&loads[i], diagnostics);
    if (run->checker)
        run->findings = checker_findings(pool, run->checker);
    unsigned errors = diagnostics->errors;
    VEC_FOR_EACH (finding, &run->findings)
        finding_report(*finding, run->program, diagnostics);
    diagnostics->errors = errors; // However many findings there are, a fault is still shown.
    if (status != DEVICE_FAULT && status != DEVICE_LIMIT)
        return;
    size_t start = diagnostics->text.length;
    report_fault(run->device, diagnostics);
    run->message = pool_string(pool, text_string(&diagnostics->text) + start);
}

const char *run_status_name(DeviceStatus status, bool has_findings) {
    switch (status) {
    case DEVICE_DONE: return has_findings ? "findings" : "ok";
    case DEVICE_FAULT: return "fault";
    case DEVICE_LIMIT: return "limit";
    default: return "unfinished";
    }
}
