// Before anything runs: whether the program suits the machine, and what each launch needs.
#include "support/arith.h"
#include "vm/describe.h"
#include "vm/state.h"

#include <inttypes.h>

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b) {
    while (b != 0) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

// A step that shares no factor with the number of blocks visits each of them once.
static void shuffle_order(LaunchState *launch, uint64_t seed) {
    launch->shuffled = true;
    launch->seed = splitmix64(&seed);
    launch->order_first = splitmix64(&seed) % launch->block_count;
    launch->order_step =
        launch->block_count > UINT32_MAX ? 1 : 1 + splitmix64(&seed) % launch->block_count;
    while (greatest_common_divisor(launch->order_step, launch->block_count) != 1)
        launch->order_step++;
}

static const Instruction *find_mma(const Program *program, const KernelNeeds *needs, Type type) {
    const Instruction *instruction = program->code.items;
    while (instruction->opcode != OP_MMA || instruction->type != type ||
           !needs->reaches[program_function_at(program,
                                               (uint32_t)(instruction - program->code.items))])
        instruction++;
    return instruction;
}

static void check_code(const Engine *engine, const LaunchState *launch, Place place,
                       Diagnostics *diagnostics) {
    const Program *program = engine->program;
    const char *name = describe_function(engine->pool, program, launch->launch->kernel);
    for (size_t i = 0; i < program->functions.count; i++)
        if (launch->needs.reaches[i] && program->functions.items[i].unsupported)
            diag_report(diagnostics, SEVERITY_ERROR, place, "kernel '%s' cannot run: %s", name,
                        program->functions.items[i].unsupported);
    for (Type type = 0; type < TYPE_COUNT; type++) {
        if (!(launch->needs.tensor_types >> type & 1) ||
            machine_tensor_rate(&engine->machine, type))
            continue;
        uint32_t at = (uint32_t)(find_mma(program, &launch->needs, type) - program->code.items);
        diag_report(diagnostics, SEVERITY_ERROR,
                    program_place(program, program_user_line(program, at).assembly),
                    "kernel '%s' uses mma.%s, but machine '%s' has no tensor unit for %s", name,
                    type_table[type].name, engine->machine.name, type_table[type].name);
        diag_hint(diagnostics, "'simt machine NAME' shows the formats that a machine has");
    }
}

static void check_block(const Engine *engine, const Launch *launch, Place place,
                        Diagnostics *diagnostics) {
    const Function *kernel = &engine->program->functions.items[launch->kernel];
    const char *name = describe_function(engine->pool, engine->program, launch->kernel);
    Dim3 block = launch->block, only = kernel->required_block;
    if (only.x != 0 && (block.x != only.x || block.y != only.y || block.z != only.z))
        diag_report(diagnostics, SEVERITY_ERROR, place,
                    "kernel '%s' must have blocks of %u x %u x %u threads, not %u x %u x %u", name,
                    only.x, only.y, only.z, block.x, block.y, block.z);
    else if (kernel->max_threads != 0 && dim3_count(block) > kernel->max_threads)
        diag_report(diagnostics, SEVERITY_ERROR, place,
                    "kernel '%s' may have at most %u threads in a block, not %u", name,
                    kernel->max_threads, (unsigned)dim3_count(block));
}

static void plan_launch(Engine *engine, const Step *step, LaunchState *state,
                        Diagnostics *diagnostics) {
    const Program *program = engine->program;
    const Launch *launch = &step->launch;
    uint32_t threads = (uint32_t)dim3_count(launch->block);
    KernelNeeds needs = kernel_needs(engine->pool, program, launch);
    *state = (LaunchState){
        .launch = launch,
        .code = engine->code,
        .machine = &engine->machine,
        .needs = needs,
        .occupancy = machine_occupancy(engine->pool, &engine->machine, threads, needs.registers,
                                       (uint64_t)needs.shared_bytes + launch->shared_bytes),
        .block_count = dim3_count(launch->grid),
        .warps_per_block = (uint32_t)divide_up(threads, WARP_LANES),
        .shared_extent = (uint32_t)min_u64((uint64_t)needs.dynamic_offset + launch->shared_bytes,
                                           ADDRESS_SHARED_END - ADDRESS_SHARED)};
    if (engine->options.shuffle)
        shuffle_order(state, engine->options.shuffle_seed);

    Place place = program_place(program, step->position);
    check_code(engine, state, place, diagnostics);
    check_block(engine, launch, place, diagnostics);
    if (state->occupancy.blocks_per_sm == 0)
        diag_report(diagnostics, SEVERITY_ERROR, place,
                    "a block of kernel '%s' fits no SM of machine '%s': %s",
                    describe_function(engine->pool, program, launch->kernel), engine->machine.name,
                    state->occupancy.limit);
}

bool engine_plan_launches(Engine *engine, Diagnostics *diagnostics) {
    const Program *program = engine->program;
    unsigned errors = diagnostics->errors;
    uint64_t dram_bytes = 0;
    VEC_FOR_EACH (variable, &program->variables) {
        if (variable->space != SPACE_GLOBAL)
            continue;
        engine->global_bytes += variable->bytes;
        dram_bytes += variable->home == HOME_DRAM ? variable->bytes : 0;
    }
    if (dram_bytes > engine->machine.dram.bytes)
        diag_error(diagnostics, NO_SPAN,
                   "the program's globals take %" PRIu64 " bytes, but machine '%s' has %" PRIu64
                   " bytes of DRAM",
                   dram_bytes, engine->machine.name, engine->machine.dram.bytes);

    engine->launches = NEW_ARRAY(engine->pool, LaunchState, program->steps.count);
    for (size_t i = 0; i < program->steps.count && diagnostics->errors == errors; i++)
        if (program->steps.items[i].kind == STEP_LAUNCH)
            plan_launch(engine, &program->steps.items[i], &engine->launches[i], diagnostics);
    return diagnostics->errors == errors;
}
