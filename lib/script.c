#include "lib/script.h"

#include "analysis/refusal.h"
#include "isa/runtime.h"
#include "isa/values.h"
#include "support/arith.h"
#include "vm/inspect.h"

struct ScriptHost {
    Pool *pool;
    Device *device;
    Module *module;
    // For each launch but the latest. The device may go back, and then they are written again.
    LaunchStatistics *statistics;
    uint32_t exit_variable;
};

void module_format_slice(const Device *device, const Module *module, const Slice *slice,
                         Text *text) {
    const Program *program = module_program(module);
    const Variable *global = &program->variables.items[slice->variable];
    slice_format(program, slice, device_bytes(device, global->address, global->bytes), text);
}

static void print_slice(const ScriptHost *script, const Slice *slice) {
    // An element takes a digit, a comma and a space, so this many need not be spelled out to fail.
    uint64_t least_bytes = 3 * (uint64_t)(slice->to - slice->from);
    if (least_bytes > device_settled_options(script->device)->max_output) {
        device_print(script->device, NULL, (size_t)min_u64(least_bytes, SIZE_MAX));
        return;
    }
    Text text = {.pool = script->pool};
    module_format_slice(script->device, script->module, slice, &text);
    device_print(script->device, text.bytes, text.length);
    pool_free(text.bytes);
}

static bool read_exit_code(const Device *device, const Module *module, uint32_t variable,
                           int32_t *code) {
    *code = 0;
    if (variable == NO_INDEX)
        return false;
    const Variable *word = &module_program(module)->variables.items[variable];
    const uint8_t *bytes = device_bytes(device, word->address, word->bytes);
    return bytes && runtime_exit_code(bytes, code);
}

bool script_exit_code(const ScriptHost *script, int32_t *code) {
    return read_exit_code(script->device, script->module, script->exit_variable, code);
}

bool module_exit_code(const Device *device, const Module *module, int32_t *code) {
    return read_exit_code(device, module, runtime_exit_variable(module_program(module)), code);
}

static bool take_step(void *context, size_t number) {
    const ScriptHost *script = context;
    const Program *program = module_program(script->module);
    if (number == program->steps.count)
        return false;
    const Step *step = &program->steps.items[number];
    if (step->kind == STEP_PRINT) {
        print_slice(script, &step->print);
        return true;
    }
    int32_t code;
    if (script_exit_code(script, &code))
        return true;
    size_t launches = device_launch_count(script->device);
    if (launches > 0)
        script->statistics[launches - 1] = device_statistics(script->device);
    device_launch(script->device, script->module, &step->launch);
    return true;
}

ScriptHost *script_start(Pool *pool, Device *device, const Program *program,
                         Diagnostics *diagnostics) {
    Shortage shortage;
    Module *module = device_load(device, program, &shortage);
    if (!module) {
        report_shortage(device, &shortage, "the program's globals", diagnostics);
        return NULL;
    }
    size_t launches = 0;
    VEC_FOR_EACH (step, &program->steps) {
        if (step->kind != STEP_LAUNCH)
            continue;
        if (!check_launch(device, module, &step->launch, program_place(program, step->position),
                          diagnostics))
            return NULL;
        launches++;
    }
    ScriptHost *script = NEW(pool, ScriptHost);
    *script = (ScriptHost){pool, device, module, NEW_ARRAY(pool, LaunchStatistics, launches),
                           runtime_exit_variable(program)};
    device_drive(device, (Driver){script, .take_step = take_step});
    return script;
}

LaunchStatistics script_launch_statistics(const ScriptHost *script, size_t launch) {
    return launch + 1 == device_launch_count(script->device) ? device_statistics(script->device)
                                                             : script->statistics[launch];
}
