#include "analysis/refusal.h"

#include "analysis/describe.h"

#include <inttypes.h>

void report_shortage(const Device *device, const Shortage *shortage, const char *what,
                     Diagnostics *diagnostics) {
    const Machine *machine = device_machine(device);
    switch (shortage->kind) {
    case SHORT_OF_DRAM:
        diag_error(diagnostics, NO_SPAN,
                   "%s take %" PRIu64 " bytes, but machine '%s' has %" PRIu64 " bytes of DRAM",
                   what, shortage->bytes, machine->name, machine->dram.bytes);
        break;
    case SHORT_OF_LIMIT:
        diag_error(diagnostics, NO_SPAN,
                   "%s take %" PRIu64 " bytes, which is over the memory limit of %" PRIu64, what,
                   shortage->bytes, device_memory_limit(device));
        diag_hint(diagnostics, "--max-memory changes the limit");
        break;
    case SHORT_OF_ADDRESSES:
        diag_error(diagnostics, NO_SPAN, "the address space has no room for %" PRIu64 " more bytes",
                   shortage->bytes);
        diag_hint(diagnostics, "addresses are 32 bits, and global memory lies below 0x%x",
                  ADDRESS_CODE);
        break;
    case SHORT_OF_PLACE:
        diag_error(diagnostics, NO_SPAN,
                   "'%s' must be at 0x%" PRIx32 ", where the device already has something",
                   shortage->variable->name, shortage->variable->address);
        diag_hint(diagnostics, "'at', or arithmetic on its address, fixes a global's place; load "
                               "such a module first");
        break;
    case SHORT_OF_NOTHING: break;
    }
}

static const char *kernel_name(const LaunchState *plan, Diagnostics *diagnostics) {
    return describe_function(diagnostics->text.pool, plan->code->program, plan->launch->kernel);
}

static void check_translation(const LaunchState *plan, Place place, Diagnostics *diagnostics) {
    const Program *program = plan->code->program;
    bool is_whole = true;
    VEC_FOR_EACH (index, &plan->needs.functions)
        is_whole &= !program->functions.items[*index].unsupported;
    for (size_t i = 0; !is_whole && i < program->functions.count; i++)
        if (plan->needs.reaches[i] && program->functions.items[i].unsupported)
            diag_report(diagnostics, SEVERITY_ERROR, place, "kernel '%s' cannot run: %s",
                        kernel_name(plan, diagnostics), program->functions.items[i].unsupported);
}

static uint32_t find_mma(const LaunchState *plan, Type type) {
    const Program *program = plan->code->program;
    uint32_t at = 0;
    while (program->code.items[at].opcode != OP_MMA || program->code.items[at].type != type ||
           !plan->needs.reaches[program_function_at(program, at)])
        at++;
    return at;
}

static void check_tensor_types(const LaunchState *plan, Diagnostics *diagnostics) {
    const Program *program = plan->code->program;
    for (Type type = 0; type < TYPE_COUNT; type++) {
        if (!(plan->needs.tensor_types >> type & 1) || machine_tensor_rate(plan->machine, type))
            continue;
        diag_report(
            diagnostics, SEVERITY_ERROR,
            program_place(program, program_user_line(program, find_mma(plan, type)).assembly),
            "kernel '%s' uses mma.%s, but machine '%s' has no tensor unit for %s",
            kernel_name(plan, diagnostics), type_table[type].name, plan->machine->name,
            type_table[type].name);
        diag_hint(diagnostics, "'simt machine NAME' shows the formats that a machine has");
    }
}

static void check_block(const LaunchState *plan, Place place, Diagnostics *diagnostics) {
    const Function *kernel = &plan->code->program->functions.items[plan->launch->kernel];
    Dim3 block = plan->launch->block, only = kernel->required_block;
    if (only.x != 0 && (block.x != only.x || block.y != only.y || block.z != only.z))
        diag_report(diagnostics, SEVERITY_ERROR, place,
                    "kernel '%s' must have blocks of %u x %u x %u threads, not %u x %u x %u",
                    kernel_name(plan, diagnostics), only.x, only.y, only.z, block.x, block.y,
                    block.z);
    else if (kernel->max_threads != 0 && dim3_count(block) > kernel->max_threads)
        diag_report(diagnostics, SEVERITY_ERROR, place,
                    "kernel '%s' may have at most %u threads in a block, not %u",
                    kernel_name(plan, diagnostics), kernel->max_threads,
                    (unsigned)dim3_count(block));
}

static void check_residency(const LaunchState *plan, Place place, Diagnostics *diagnostics) {
    uint64_t room = plan->machine->sms * plan->occupancy.blocks_per_sm;
    if (!plan->code->program->functions.items[plan->launch->kernel].is_cooperative ||
        plan->block_count <= room)
        return;
    diag_report(diagnostics, SEVERITY_ERROR, place,
                "kernel '%s' is cooperative, so all its %" PRIu64 " blocks must be resident at "
                "once, but machine '%s' holds only %" PRIu64,
                kernel_name(plan, diagnostics), plan->block_count, plan->machine->name, room);
    diag_hint(diagnostics, "a barrier across the grid would never open; launch fewer blocks, and "
                           "let each loop over its share");
}

bool check_launch(Device *device, const Module *module, const Launch *launch, Place place,
                  Diagnostics *diagnostics) {
    unsigned errors = diagnostics->errors;
    LaunchState plan = device_plan(device, module, launch);
    check_translation(&plan, place, diagnostics);
    check_tensor_types(&plan, diagnostics);
    check_block(&plan, place, diagnostics);
    if (plan.occupancy.blocks_per_sm == 0)
        diag_report(diagnostics, SEVERITY_ERROR, place,
                    "a block of kernel '%s' fits no SM of machine '%s': %s",
                    kernel_name(&plan, diagnostics), plan.machine->name, plan.occupancy.limit);
    else
        check_residency(&plan, place, diagnostics);
    return diagnostics->errors == errors;
}
