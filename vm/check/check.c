// Watches the engine, and gives each of its cores a part of the checker.
//
// Nearly all that is checked is private to a block, so cores may run ahead of each other, on any
// threads. Each keeps its own findings, and they are put together when the launch ends. Only the
// history of global memory is shared. Whether it has a race does not depend on the order in which
// cores get to it, but who is blamed does. So a timed run that finds one there goes back, and
// checks that launch and the later ones in (cycle, SM) order.
//
// What fences order depends on which atomic came first, so a kernel with one is always in order.
#include "vm/check/core.h"
#include "vm/check/order.h"
#include "vm/exec/memory.h"
#include "vm/inspect.h"

// What a launch may spend on keeping more accesses than usual, before it has earned any more.
enum { FIRST_SPARE_BYTES = 1 << 20 };

// What goes back with the engine.
typedef struct {
    Findings findings; // Without those that cores are keeping.
    Pool *launch_pool;
    LaunchCheck launch;
} RunCheck;

struct Checker {
    RunCheck *run;
    Pool *pool;
    Device *device;
    const Program *program;
    CheckOptions options;
    const Uses *uses;      // Made at the first launch.
    size_t first_in_order; // Of the launches.
    Observer observer;
};

static bool reaches_opcode(const LaunchState *launch, Opcode opcode) {
    const Program *program = launch->code->program;
    VEC_FOR_EACH (index, &launch->needs.functions) {
        const Function *function = &program->functions.items[*index];
        for (uint32_t at = function->first; at < function->end; at++)
            if (program->code.items[at].opcode == opcode)
                return true;
    }
    return false;
}

// Other kernels' variables may have the same addresses.
static void list_shared_variables(Pool *pool, const Program *program, LaunchCheck *launch) {
    bool *listed = NEW_ARRAY(pool, bool, program->variables.count);
    VEC_FOR_EACH (index, &launch->state->needs.functions) {
        const Function *function = &program->functions.items[*index];
        for (uint32_t at = function->first; at < function->end; at++)
            for (Slot slot = SLOT_A; slot < SLOT_COUNT; slot++) {
                const Operand *operand = &program->code.items[at].operands[slot];
                if (operand->kind != OPERAND_VARIABLE || listed[operand->index])
                    continue;
                listed[operand->index] = true;
                if (program->variables.items[operand->index].space == SPACE_SHARED)
                    VEC_PUSH(pool, &launch->shared_variables,
                             &program->variables.items[operand->index]);
            }
    }
}

static bool reaches_below_sp(const Instruction *instruction) {
    const Operand *base = &instruction->operands[SLOT_BASE];
    return base->kind == OPERAND_REGISTER && base->index == REGISTER_SP &&
           (int32_t)instruction->operands[SLOT_OFFSET].bits < 0;
}

// The assembler makes functions with named registers keep the convention, unless they use sp.
static bool may_break_convention(const LaunchState *launch) {
    const Program *program = launch->code->program;
    VEC_FOR_EACH (index, &launch->needs.functions) {
        const Function *function = &program->functions.items[*index];
        for (uint32_t at = function->first; at < function->end; at++)
            if (!function->used_names || reaches_below_sp(&program->code.items[at]))
                return true;
    }
    return false;
}

static uint64_t globals_end(const GlobalMemory *memory) {
    if (memory->regions.count == 0)
        return 0;
    return VEC_LAST(&memory->regions)->address + VEC_LAST(&memory->regions)->bytes;
}

static size_t present_launch(const Checker *checker) {
    return device_launch_count(checker->device) - 1;
}

// The table cannot grow while threads share it. An instruction adds one event at most.
static void reserve_global_events(const Checker *checker, LaunchCheck *launch) {
    if (launch->among_threads)
        events_reserve(&launch->global_events,
                       device_longest_stretch(checker->device) + launch->core_count * EVENT_DEAL);
}

static void begin_launch(void *context, const LaunchState *state) {
    Checker *checker = context;
    const DeviceOptions *options = device_settled_options(checker->device);
    RunCheck *run = checker->run;
    if (!checker->uses)
        checker->uses = uses_list(checker->pool, state->code);
    pool_destroy(run->launch_pool); // The device may have gone back to the launch's start.
    Pool *pool = run->launch_pool = pool_new(run->findings.pool);
    size_t core_count = options->fast ? options->jobs : state->machine->sms;
    bool has_fences = reaches_opcode(state, OP_FENCE);
    bool in_order = core_count == 1 || state->block_count == 1 || has_fences ||
                    present_launch(checker) >= checker->first_in_order;
    checker->observer.ordered = in_order;

    LaunchCheck *launch = &run->launch;
    *launch = (LaunchCheck){
        .state = state,
        .options = checker->options,
        .uses = checker->uses,
        .timed = !options->fast,
        .has_fences = has_fences,
        .has_cas = reaches_opcode(state, OP_ATOM_CAS),
        .checks_calls = reaches_opcode(state, OP_CALL) && may_break_convention(state),
        .in_order = in_order,
        .among_threads = !in_order && options->jobs > 1,
        .findings = &run->findings,
        .cores = NEW_ARRAY(pool, CoreCheck *, core_count),
        .core_count = core_count,
        .global_history = history_for(pool, &launch->global_events, globals_end(state->memory)),
        .time = device_now(checker->device).instructions,
        .clocks = order_clocks(pool, state),
        .spare_bytes = FIRST_SPARE_BYTES};
    if (checker->program->independent_lanes)
        list_shared_variables(pool, checker->program, launch);
    events_start(&launch->global_events, pool);
    reserve_global_events(checker, launch);
}

static void add_findings_of_cores(Findings *findings, const LaunchCheck *launch) {
    for (size_t i = 0; i < launch->core_count; i++)
        if (launch->cores[i])
            findings_add(findings, &launch->cores[i]->own_findings);
}

static void end_launch(void *context, const LaunchState *state) {
    (void)state;
    RunCheck *run = ((Checker *)context)->run;
    add_findings_of_cores(&run->findings, &run->launch);
    VEC_FOR_EACH (record, &run->findings.records)
        record->rank = 0; // Sooner than anything in a later launch.
    pool_destroy(run->launch_pool);
    run->launch_pool = NULL;
    run->launch = (LaunchCheck){0};
}

static CoreCheck **check_of(const Checker *checker, const Block *block) {
    return &checker->run->launch.cores[block->core->index];
}

static void begin_block(void *context, const Block *block, uint64_t cycle) {
    (void)cycle;
    Checker *checker = context;
    CoreCheck **check = check_of(checker, block);
    if (!*check)
        *check = core_check_new(block->core->pool, &checker->run->launch);
    core_check_block(*check, block);
}

static void pass_barrier(void *context, const Block *block) {
    core_check_barrier(*check_of(context, block), block);
}

static void check_meeting(void *context, const Meeting *meeting) {
    core_check_meeting(*check_of(context, meeting->warp->block), meeting);
}

static void check_issue(void *context, const Issue *issue) {
    core_check_issue(*check_of(context, issue->warp->block), issue);
}

static void collect_global_events(LaunchCheck *launch) {
    events_begin_collecting(&launch->global_events);
    history_keep_events(&launch->global_history);
    events_end_collecting(&launch->global_events);
    for (size_t i = 0; i < launch->core_count; i++)
        if (launch->cores[i])
            launch->cores[i]->global_numbers = (EventNumbers){0, 0};
}

static bool end_stretch(void *context) {
    Checker *checker = context;
    LaunchCheck *launch = &checker->run->launch;
    if (launch->has_global_race && launch->timed && !launch->in_order) {
        checker->first_in_order = present_launch(checker);
        return false;
    }
    if (events_need_collecting(&launch->global_events))
        collect_global_events(launch);
    reserve_global_events(checker, launch);
    return true;
}

static void find_run(void *context) {
    Checker *checker = context;
    void **kept = device_observer_state(checker->device);
    if (!*kept) {
        Pool *pool = pool_new(device_state_pool(checker->device));
        RunCheck *run = NEW(pool, RunCheck);
        run->findings = findings_empty(pool, checker->program);
        *kept = run;
    }
    checker->run = *kept;
}

Checker *checker_attach(Pool *pool, Device *device, const Program *program,
                        const CheckOptions *options) {
    Checker *checker = NEW(pool, Checker);
    *checker = (Checker){.pool = pool,
                         .device = device,
                         .program = program,
                         .options = *options,
                         .first_in_order = SIZE_MAX,
                         .observer = {.context = checker,
                                      .on_any_thread = true,
                                      .issue = check_issue,
                                      .meeting = check_meeting,
                                      .barrier = pass_barrier,
                                      .block_begin = begin_block,
                                      .launch_begin = begin_launch,
                                      .launch_end = end_launch,
                                      .stretch_end = end_stretch,
                                      .restart = find_run}};
    checker->options.lanes |= program->independent_lanes;
    checker_attach_again(checker);
    return checker;
}

void checker_detach(Checker *checker) {
    device_ignore(checker->device, &checker->observer);
    pool_destroy(checker->run->findings.pool);
    *device_observer_state(checker->device) = checker->run = NULL;
}

void checker_attach_again(Checker *checker) {
    find_run(checker);
    device_observe(checker->device, &checker->observer);
}

void checker_keep_order(Checker *checker) {
    checker->first_in_order = 0;
}

size_t checker_count(const Checker *checker) {
    return checker->run->findings.records.count;
}

const Finding *checker_finding(const Checker *checker, size_t index) {
    return &checker->run->findings.records.items[index].finding;
}

FindingList checker_findings(Pool *pool, const Checker *checker) {
    Findings all = findings_empty(pool, checker->program);
    findings_add(&all, &checker->run->findings);
    add_findings_of_cores(&all, &checker->run->launch);
    return findings_list(&all);
}
