// Watches a device, and gives each runner (an SM, or a host thread of a fast run) a part of the
// checker.
//
// Nearly all that is checked is private to a block, so runners may run ahead of each other, on any
// threads. Each keeps its own findings, which are merged when the launch ends. Only the history of
// global memory is shared. The order of the SMs does not affect whether a race is found there, only
// which two accesses are reported. So a timed run that finds one goes back, and checks that launch
// and the later ones in (cycle, SM) order.
//
// The order that fences give depends on which atomic came first, so a kernel that has a fence is
// always checked in order.
//
// Most launches have no race, so a fast run screens a launch first, and goes back to keep a history
// only if the screen doubts it. Later launches of that kernel get the same care from their start.
#include "analysis/checker/order.h"
#include "analysis/checker/runner.h"
#include "analysis/checker/screen.h"
#include "analysis/checker/skim.h"
#include "vm/inspect.h"

// What a launch may spend on keeping more accesses than usual, before it has earned any more.
enum { FIRST_SPARE_BYTES = 1 << 20 };

// What goes back with the device.
typedef struct {
    Findings findings; // Without those that runners are keeping.
    Pool *launch_pool;
    LaunchCheck launch;
} RunCheck;

struct Checker {
    RunCheck *run;
    Pool *pool;
    Device *device;
    const Program *program;
    CheckOptions options;
    ProgramFacts facts;    // Made at the first launch.
    size_t first_in_order; // Of the launches.
    Care *care;            // For each function, what its launches have been found to need.
    Observer observer;
};

static unsigned reached_flags(const ProgramFacts *facts, const LaunchState *launch) {
    unsigned flags = 0;
    VEC_FOR_EACH (index, &launch->needs.functions)
        flags |= facts->functions[*index].flags;
    return flags;
}

static size_t present_launch(const Checker *checker) {
    return device_launch_count(checker->device) - 1;
}

// The table cannot grow while threads share it. An instruction adds one event at most, and two for
// a load that its warp holds: one for using it, and one for letting it go.
static void reserve_global_events(const Checker *checker, LaunchCheck *launch) {
    unsigned each = launch->facts.speculates_globals ? 3 : 1;
    if (launch->among_threads && launch->care == CARE_HISTORY)
        events_reserve(&launch->global_events, each * device_longest_quantum(checker->device) +
                                                   launch->runner_count * EVENT_BATCH);
}

// Another observer, or one that wants each finding as it comes, could not take a second attempt.
static void choose_care(Checker *checker, LaunchCheck *launch, unsigned flags) {
    // Unless lanes count as threads, two copies of one lane that land together can race.
    bool has_other_order = launch->has_fences || ((flags & HAS_COPY) && !launch->options.lanes);
    bool may_screen = !launch->timed && !has_other_order && checker->first_in_order > 0 &&
                      device_observer_count(checker->device) == 1;
    screen_start_launch(launch,
                        may_screen ? checker->care[launch->state->launch->kernel] : CARE_HISTORY,
                        flags & WRITES_1_BYTE    ? 1
                        : flags & WRITES_2_BYTES ? 2
                                                 : 4);
    checker->observer.may_go_back = launch->care != CARE_HISTORY;
}

static void begin_launch(void *context, const LaunchState *state) {
    Checker *checker = context;
    const DeviceOptions *options = device_settled_options(checker->device);
    RunCheck *run = checker->run;
    if (!checker->facts.functions)
        checker->facts = program_facts(checker->pool, state->code);
    unsigned flags = reached_flags(&checker->facts, state);
    pool_destroy(run->launch_pool); // The device may have gone back to the launch's start.
    Pool *pool = run->launch_pool = pool_new(run->findings.pool);
    size_t runner_count = options->fast ? options->jobs : state->machine->sms;
    bool has_fences = flags & HAS_FENCE;
    bool in_order = runner_count == 1 || state->block_count == 1 || has_fences ||
                    present_launch(checker) >= checker->first_in_order;
    checker->observer.ordered = in_order;

    LaunchCheck *launch = &run->launch;
    *launch = (LaunchCheck){.state = state,
                            .options = checker->options,
                            .facts = checker->facts,
                            .timed = !options->fast,
                            .has_fences = has_fences,
                            .has_cas = flags & HAS_CAS,
                            .checks_calls = (flags & HAS_CALL) && (flags & MAY_BREAK_CONVENTION),
                            .in_order = in_order,
                            .among_threads = !in_order && options->jobs > 1,
                            .findings = &run->findings,
                            .runners = NEW_ARRAY(pool, RunnerCheck *, runner_count),
                            .runner_count = runner_count,
                            .time = device_now(checker->device).instructions,
                            .clocks = order_clocks(pool, state),
                            .spare_bytes = FIRST_SPARE_BYTES};
    choose_care(checker, launch, flags);
    events_start(&launch->global_events, pool);
    history_start(&launch->global_history, &launch->global_events, UINT64_C(1) << 32);
    reserve_global_events(checker, launch);
}

static void add_findings_of_runners(Findings *findings, const LaunchCheck *launch) {
    for (size_t i = 0; i < launch->runner_count; i++)
        if (launch->runners[i])
            findings_add(findings, &launch->runners[i]->own_findings);
}

static void end_launch(void *context, const LaunchState *state) {
    (void)state;
    RunCheck *run = ((Checker *)context)->run;
    add_findings_of_runners(&run->findings, &run->launch);
    VEC_FOR_EACH (record, &run->findings.records)
        record->rank = 0; // Sooner than anything in a later launch.
    pool_destroy(run->launch_pool);
    run->launch_pool = NULL;
    run->launch = (LaunchCheck){0};
}

static RunnerCheck **check_of(const Checker *checker, const Block *block) {
    return &checker->run->launch.runners[block->runner->index];
}

static void begin_block(void *context, const Block *block, uint64_t cycle) {
    (void)cycle;
    Checker *checker = context;
    RunnerCheck **check = check_of(checker, block);
    if (!*check)
        *check = runner_check_new(block->runner->pool, &checker->run->launch);
    runner_check_block(*check, block);
}

static void pass_barrier(void *context, const Block *block) {
    runner_check_barrier(*check_of(context, block), block);
}

static void check_meeting(void *context, const Meeting *meeting) {
    runner_check_meeting(*check_of(context, meeting->warp->block), meeting);
}

static void check_issue(void *context, const Issue *issue) {
    runner_check_issue(*check_of(context, issue->warp->block), issue);
}

static unsigned skim(void *context, const Skim *skimmed) {
    return runner_check_skims(*check_of(context, skimmed->warps->block), skimmed);
}

static void collect_global_events(LaunchCheck *launch) {
    events_begin_collecting(&launch->global_events);
    history_keep_events(&launch->global_history);
    events_end_collecting(&launch->global_events);
    for (size_t i = 0; i < launch->runner_count; i++)
        if (launch->runners[i])
            launch->runners[i]->global_numbers = (EventNumbers){0, 0};
}

static bool end_quantum(void *context) {
    Checker *checker = context;
    LaunchCheck *launch = &checker->run->launch;
    if (launch->care != CARE_HISTORY) {
        Care needed = checker->care[launch->state->launch->kernel] = screen_verdict(launch);
        return needed == launch->care;
    }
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
                         .care = NEW_ARRAY(pool, Care, program->functions.count),
                         .observer = {.context = checker,
                                      .on_any_thread = true,
                                      .issue = check_issue,
                                      .skims = skim,
                                      .meeting = check_meeting,
                                      .barrier = pass_barrier,
                                      .block_begin = begin_block,
                                      .launch_begin = begin_launch,
                                      .launch_end = end_launch,
                                      .quantum_end = end_quantum,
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
    checker->first_in_order = SIZE_MAX;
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
    add_findings_of_runners(&all, &checker->run->launch);
    return findings_list(&all);
}
