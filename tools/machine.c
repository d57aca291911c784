// simt machine: lists the machines, or shows one with the figures that follow from it.
#include "tools/machine/show.h"

#include "lib/load.h"
#include "support/arith.h"
#include "tools/common/command.h"
#include "tools/common/operands.h"
#include "tools/common/output_file.h"
#include "vm/machines/keys.h"

typedef struct {
    Settings settings;
    Number threads, registers, shared;
    const char *json;
    bool yaml, source;
} MachineOptions;

static ExitStatus misused(Invocation *invocation, const char *message) {
    diag_error(&invocation->diagnostics, NO_SPAN, "%s", message);
    return STATUS_BAD_USAGE;
}

static ExitStatus list_machines(Invocation *invocation, bool as_json) {
    VEC(Machine) machines = {0};
    for (const BuiltinMachine *builtin = builtin_machines; builtin->name; builtin++) {
        Machine machine;
        if (!machine_load(invocation->pool, builtin->name, NULL, 0, &machine,
                          &invocation->diagnostics))
            return STATUS_BAD_INPUT;
        VEC_PUSH(invocation->pool, &machines, machine);
    }
    if (as_json)
        machine_list_json(machines.items, machines.count, &invocation->out);
    else
        VEC_FOR_EACH (machine, &machines)
            text_printf(&invocation->out, "%-10s%s\n", machine->name, machine->description);
    return STATUS_DONE;
}

static ExitStatus print_source(Invocation *invocation, const char *name) {
    const BuiltinMachine *builtin = machine_builtin(name);
    if (!builtin)
        return misused(invocation, "--source is for built-in machines; --yaml prints any machine");
    text_append(&invocation->out, builtin->yaml, builtin->length);
    return STATUS_DONE;
}

static BlockQuery ask_about_block(Pool *pool, const Machine *machine,
                                  const MachineOptions *options) {
    BlockQuery block = {.threads = options->threads.value,
                        .registers = options->registers.value,
                        .shared_bytes = options->shared.value};
    block.fit =
        machine_occupancy(pool, machine, block.threads, block.registers, block.shared_bytes);
    block.warps_per_sm = block.fit.blocks_per_sm * divide_up(block.threads, WARP_LANES);
    block.occupancy = (double)block.warps_per_sm / (double)machine->sm.max_warps;
    return block;
}

static ExitStatus show_one(Invocation *invocation, const MachineOptions *options) {
    Machine machine;
    LoadResult result =
        load_machine(invocation->pool, &options->settings, &machine, &invocation->diagnostics);
    if (result != LOAD_OK)
        return load_exit_status(result);
    if (options->source)
        return print_source(invocation, options->settings.machine);

    BlockQuery block = ask_about_block(invocation->pool, &machine, options);
    if (options->yaml)
        machine_print_yaml(&machine, &invocation->out);
    else if (options->json)
        machine_write_json(&machine, options->threads.given ? &block : NULL, &invocation->out);
    else if (options->threads.given)
        machine_show_block(&machine, &block, &invocation->out);
    else
        machine_show(&machine, &invocation->out);
    return STATUS_DONE;
}

// With --json, what would have been printed goes to the file.
static ExitStatus save_json(Invocation *invocation, const MachineOptions *options) {
    StringList outputs = {0};
    VEC_PUSH(invocation->pool, &outputs, options->json);
    ExitStatus status = operands_check_outputs(invocation, &invocation->operands, &(Loaded){0},
                                               options->settings.machine, &outputs);
    if (status == STATUS_DONE &&
        !output_write(options->json, &invocation->out, &invocation->diagnostics))
        status = STATUS_BAD_INPUT;
    text_truncate(&invocation->out, 0);
    return status;
}

static ExitStatus run(Invocation *invocation) {
    MachineOptions *options = invocation->options;
    bool changed = options->settings.machine_changes.count > 0;
    if ((options->json != NULL) + options->yaml + options->source > 1)
        return misused(invocation, "give only one of --json, --yaml and --source");
    if (!options->threads.given && (options->registers.given || options->shared.given))
        return misused(invocation, "--registers and --shared describe a block, so give --threads");
    if (options->threads.given && (options->yaml || options->source))
        return misused(invocation, "--threads does not go with --yaml or --source");
    if (options->source && invocation->operands.count == 0)
        return misused(invocation, "--source needs the name of a built-in machine");
    if (options->source && changed)
        return misused(invocation, "--source prints a file as written; use --yaml with --set");

    if (invocation->operands.count > 0)
        options->settings.machine = invocation->operands.items[0];
    bool lists =
        !options->settings.machine && !changed && !options->threads.given && !options->yaml;
    ExitStatus status =
        lists ? list_machines(invocation, options->json != NULL) : show_one(invocation, options);
    return status == STATUS_DONE && options->json ? save_json(invocation, options) : status;
}

static const Option form_options[] = {
    {OPTION(MachineOptions, settings.machine_changes, LIST, "--set", "KEY=VALUE"),
     .help = "Change one key of the machine. May be repeated."},
    {OPTION(MachineOptions, json, TEXT, "--json", "FILE"),
     .help = "Write the figures as JSON; - is standard output."},
    {OPTION(MachineOptions, yaml, FLAG, "--yaml", NULL),
     .help = "Print every key, as a machine file to edit."},
    {OPTION(MachineOptions, source, FLAG, "--source", NULL),
     .help = "Print a built-in machine's file, which says where its figures come from."},
    {0},
};

static const Option block_options[] = {
    {OPTION(MachineOptions, threads, NUMBER, "--threads", "N"), .help = "Threads in the block.",
     .least = 1, .most = MAX_BLOCK_THREADS},
    {OPTION(MachineOptions, registers, NUMBER, "--registers", "N"),
     .help = "Registers of each thread.", .most = MAX_REGISTERS},
    {OPTION(MachineOptions, shared, BYTES, "--shared", "BYTES"),
     .help = "Shared memory of the block.", .most = UINT32_MAX},
    {0},
};

const Command machine_command = {
    .name = "machine",
    .operands = "[NAME|FILE]",
    .most_operands = 1,
    .summary = "List the machines, or show one with the figures that follow from it.",
    .examples = "simt machine h100\n"
                "simt machine h100 --threads 256 --registers 40 --shared 16K\n"
                "simt machine toy --set sms=8 --yaml > mine.yaml",
    .groups = (const OptionGroup[]){{"Options", form_options, 0},
                                    {"How many blocks fit an SM", block_options, 0},
                                    {0}},
    .options_size = sizeof(MachineOptions),
    .run = run,
};
