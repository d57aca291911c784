// Gives each SM's events to its ledger, and adds the ledgers up when a launch ends.
#include "analysis/profiler/record/recorder.h"

#include "analysis/profiler/record/ledger.h"
#include "support/arith.h"
#include "vm/inspect.h"
#include "vm/simt/view.h"

#include <string.h>

// With more launches than this, each kernel is one section.
enum { MAX_SEPARATE_LAUNCHES = 8 };
// Samples need each warp's every instruction, which slows a fast run several times. So it is
// watched like that for its first instructions, then for a part of them, and in its last block.
enum { FIRST_WATCHED = 1 << 15, WATCHED_PART = 64 };

struct Recorder {
    Observer observer;
    Pool *pool;
    Device *device;
    const Program *program;
    const Machine *machine;
    bool timed, by_kernel, wants_samples;
    SampleBudget budget; // For one section.

    // The launches that have ended.
    Pool *results;
    SectionList launches;
    bool *was_launched; // For each kernel.
    size_t sampled_count;

    // The launch in progress. If the device goes back, it begins again.
    bool in_launch, sampling;
    bool keeps_time; // With --estimate, a launch is run without time, and then some of it with.
    Section untimed; // The costs of that first run.
    uint64_t watched,
        watched_until; // Instructions of a fast run: a sum, and the count it is up to.
    uint64_t first_cycle;
    Ledger **ledgers; // For each SM; NULL until it gets a block.
    Cost **costs;     // For each SM. They are kept from launch to launch.
};

// Without the timing model, one core runs all the blocks.
static Ledger **ledger_of(const Recorder *recorder, const Block *block) {
    return &recorder->ledgers[recorder->keeps_time ? block->sm : 0];
}

static void on_issue(void *context, const Issue *issue) {
    ledger_add_issue(*ledger_of(context, issue->warp->block), issue);
}

static void on_tally(void *context, const Tally *tally) {
    const Recorder *recorder = context;
    ledger_add_tally(recorder->ledgers[0], tally);
}

// Chooses between issues and tallies for the next piece of a fast run that is being sampled.
static void pace_samples(Recorder *recorder, bool is_wanted) {
    Ledger *ledger = recorder->ledgers[0];
    uint64_t issued = ledger->core->counts.warp_instructions;
    bool was_watching = !recorder->observer.tally;
    recorder->watched += was_watching ? issued - recorder->watched_until : 0;
    recorder->watched_until = issued;
    bool watches = is_wanted || recorder->watched <= FIRST_WATCHED + issued / WATCHED_PART;
    if (was_watching && !watches)
        ledger_turn_to_tallies(ledger);
    recorder->observer.tally = watches ? NULL : on_tally;
}

// With only a few blocks, one is too much to watch whole.
static bool on_quantum_end(void *context) {
    Recorder *recorder = context;
    if (recorder->ledgers[0])
        pace_samples(recorder, false);
    return true;
}

static void on_block_begin(void *context, const Block *block, UNUSED uint64_t cycle) {
    Recorder *recorder = context;
    Ledger **ledger = ledger_of(recorder, block);
    if (!*ledger)
        *ledger = ledger_new(block, recorder->costs[ledger - recorder->ledgers],
                             recorder->sampling
                                 ? sampler_new(block, recorder->budget, recorder->first_cycle)
                                 : NULL);
    ledger_block_begins(*ledger, block);
    if (recorder->sampling && !recorder->keeps_time)
        pace_samples(recorder, block->index == block->launch->block_count - 1);
}

static void on_block_end(void *context, const Block *block, UNUSED uint64_t cycle) {
    ledger_block_ends(*ledger_of(context, block), block);
}

static void on_place_taken(void *context, const Sm *sm, const BlockPlace *place, uint64_t cycle) {
    Ledger *ledger = ((const Recorder *)context)->ledgers[place->sm];
    if (!ledger->waits)
        ledger->waits = waits_new(sm, ledger->costs, ledger->sampler);
    waits_block_begins(ledger->waits, place, cycle);
    if (ledger->sampler)
        sampler_place_taken(ledger->sampler, place, cycle);
}

static void on_place_freed(void *context, const BlockPlace *place, uint64_t cycle) {
    const Ledger *ledger = ((const Recorder *)context)->ledgers[place->sm];
    waits_block_ends(ledger->waits, place, cycle);
    if (ledger->sampler)
        sampler_place_freed(ledger->sampler, place, cycle);
}

static void on_scheduled(void *context, const WarpSlot *slot, const Op *op, const Demand *demand) {
    waits_add_issue(((const Recorder *)context)->ledgers[slot->place->sm]->waits, slot, op, demand);
}

static void on_computed(void *context, const Warp *warp, const Op *first, unsigned count) {
    ledger_add_computed(*ledger_of(context, warp->block), warp, first, count);
}

static const TimingObserver timing_observer = {on_place_taken, on_place_freed, on_scheduled,
                                               on_computed};

// A launch that reaches a small part of the program clears that part. Any other gets new memory,
// which costs the host only the pages that it touches.
static void clear_costs(Recorder *recorder, const LaunchState *launch) {
    const Program *program = recorder->program;
    const Function *functions = program->functions.items;
    size_t reached = 0;
    VEC_FOR_EACH (index, &launch->needs.functions)
        reached += functions[*index].end - functions[*index].first;
    size_t sms = recorder->keeps_time ? min_u64(launch->machine->sms, launch->block_count) : 1;
    for (Cost **costs = recorder->costs; costs < recorder->costs + sms; costs++) {
        if (!*costs || reached > program->code.count / 16) {
            pool_free(*costs);
            *costs = NULL; // In case allocating unwinds.
            *costs = NEW_ARRAY(recorder->pool, Cost, program->code.count);
            continue;
        }
        VEC_FOR_EACH (index, &launch->needs.functions)
            memset(*costs + functions[*index].first, 0,
                   (functions[*index].end - functions[*index].first) * sizeof(Cost));
    }
}

static void begin_run(Recorder *recorder, const LaunchState *launch, bool keeps_time) {
    bool was_launched = recorder->was_launched[launch->launch->kernel];
    recorder->keeps_time = keeps_time;
    recorder->sampling = recorder->wants_samples && keeps_time == recorder->timed &&
                         !(recorder->by_kernel && was_launched) &&
                         recorder->sampled_count < MAX_SAMPLED_SECTIONS;
    recorder->observer.tally = recorder->sampling ? NULL : on_tally;
    recorder->observer.quantum_end =
        recorder->sampling && !keeps_time && launch->block_count < WATCHED_PART ? on_quantum_end
                                                                                : NULL;
    recorder->watched = recorder->watched_until = 0;
    memset(recorder->ledgers, 0, recorder->machine->sms * sizeof(Ledger *));
    clear_costs(recorder, launch);
}

static void on_launch_begin(void *context, const LaunchState *launch) {
    Recorder *recorder = context;
    recorder->in_launch = true;
    recorder->first_cycle = device_now(recorder->device).cycle;
    begin_run(recorder, launch, !device_settled_options(recorder->device)->fast);
}

// Adds one ledger's costs to another's.
static void absorb(Ledger *sum, const Ledger *more) {
    VEC_FOR_EACH (op, &more->ran) {
        if (sum->costs[(*op)->index].warp_instructions == 0)
            VEC_PUSH(sum->core->pool, &sum->ran, *op);
        cost_add(&sum->costs[(*op)->index], &more->costs[(*op)->index]);
    }
}

static const Samples *gather_samples(const Recorder *recorder) {
    size_t sms = recorder->machine->sms;
    Sampler **samplers = NEW_ARRAY(recorder->results, Sampler *, sms);
    for (size_t sm = 0; sm < sms; sm++)
        samplers[sm] = recorder->ledgers[sm] ? recorder->ledgers[sm]->sampler : NULL;
    return samples_gather(recorder->results, samplers, sms, recorder->program->code.count);
}

static void gather_costs(const Recorder *recorder, Section *section) {
    Ledger *sum = NULL;
    for (size_t sm = 0; sm < recorder->machine->sms; sm++) {
        Ledger *ledger = recorder->ledgers[sm];
        if (!ledger)
            continue;
        ledger_close(ledger);
        if (sum)
            absorb(sum, ledger);
        else
            sum = ledger;
    }
    if (!sum)
        return;
    VEC_FOR_EACH (op, &sum->ran) {
        const Cost *cost = &sum->costs[(*op)->index];
        VEC_PUSH(recorder->results, &section->instructions,
                 (InstructionCost){(*op)->index, (*op)->unit, *cost});
        cost_add(&section->total, cost);
    }
    section_combine_instructions(section);
}

static void on_timing_begin(void *context, const LaunchState *launch) {
    Recorder *recorder = context;
    if (!recorder->keeps_time) {
        recorder->untimed = (Section){0};
        gather_costs(recorder, &recorder->untimed);
    }
    begin_run(recorder, launch, true);
}

// The section has the costs of a sample. Each instruction gets its exact counts instead, and for
// each issue the cycles that it had in the sample.
static void scale_up_costs(const Recorder *recorder, Section *section) {
    const InstructionCost *sampled = section->instructions.items;
    const InstructionCost *end = sampled + section->instructions.count;
    section->instructions = recorder->untimed.instructions;
    section->total = (Cost){0};
    VEC_FOR_EACH (each, &section->instructions) {
        while (sampled < end && sampled->instruction < each->instruction)
            sampled++;
        if (sampled < end && sampled->instruction == each->instruction)
            cost_scale_timing(&each->cost, &sampled->cost);
        cost_add(&section->total, &each->cost);
    }
}

static void close_launch(Recorder *recorder) {
    LaunchStatistics launch = device_statistics(recorder->device);
    launch.occupancy_limit = pool_string(recorder->results, launch.occupancy_limit);
    uint64_t threads = dim3_count(launch.launch->block), blocks = dim3_count(launch.launch->grid);
    Section section = {.statistics = launch,
                       .launch_count = 1,
                       .first_launch_cycles = launch.cycles,
                       .busy_sm_cycles = launch.cycles * min_u64(recorder->machine->sms, blocks),
                       .ragged_block = threads % WARP_LANES ? threads : 0,
                       .samples = recorder->sampling ? gather_samples(recorder) : NULL};
    gather_costs(recorder, &section);
    if (launch.estimated)
        scale_up_costs(recorder, &section);
    VEC_PUSH(recorder->results, &recorder->launches, section);
    recorder->in_launch = false;
}

// It ends the blocks of a launch that was cut short.
static void close_launch_early(Recorder *recorder) {
    BlockList blocks = device_blocks(recorder->results, recorder->device);
    uint64_t cycle = device_now(recorder->device).cycle;
    VEC_FOR_EACH (block, &blocks) {
        on_block_end(recorder, *block, cycle);
        if ((*block)->warps->slot && recorder->keeps_time)
            on_place_freed(recorder, (*block)->warps->slot->place, cycle);
    }
    close_launch(recorder);
    VEC_LAST(&recorder->launches)->is_cut_short = true;
}

static void on_launch_end(void *context, const LaunchState *launch) {
    Recorder *recorder = context;
    recorder->was_launched[launch->launch->kernel] = true;
    recorder->sampled_count += recorder->sampling;
    if (device_status(recorder->device) > DEVICE_DONE) // Its host is clearing the device.
        close_launch_early(recorder);
    else
        close_launch(recorder);
}

static void plan_sections(Recorder *recorder, const SampleBudget *budget) {
    const Program *program = recorder->program;
    bool *seen = NEW_ARRAY(recorder->pool, bool, program->functions.count);
    size_t launches = 0, kernels = 0;
    VEC_FOR_EACH (step, &program->steps) {
        if (step->kind != STEP_LAUNCH)
            continue;
        launches++;
        kernels += !seen[step->launch.kernel];
        seen[step->launch.kernel] = true;
    }
    // A program with no script is launched by its host, which may do so any number of times.
    recorder->by_kernel = launches > MAX_SEPARATE_LAUNCHES || launches == 0;
    size_t sections = launches == 0 ? SIZE_MAX : recorder->by_kernel ? kernels : launches;
    size_t shares =
        budget && budget->is_for_one_launch ? 1 : min_u64(sections, MAX_SAMPLED_SECTIONS);
    recorder->wants_samples = budget != NULL;
    if (recorder->wants_samples && recorder->timed)
        recorder->budget =
            (SampleBudget){budget->spans / shares, budget->blocks / shares, .from = budget->from};
}

Recorder *recorder_start(Pool *pool, Device *device, const Program *program,
                         const SampleBudget *budget) {
    const Machine *machine = device_machine(device);
    const DeviceOptions *options = device_settled_options(device);
    bool timed = !options->fast || options->estimate;
    Recorder *recorder = NEW(pool, Recorder);
    *recorder = (Recorder){
        .observer = {.context = recorder,
                     .on_any_thread = timed,
                     .issue = on_issue,
                     .block_begin = on_block_begin,
                     .block_end = on_block_end,
                     .launch_begin = on_launch_begin,
                     .launch_end = on_launch_end,
                     .timing_begin = on_timing_begin,
                     .timing = &timing_observer},
        .pool = pool,
        .device = device,
        .program = program,
        .machine = machine,
        .timed = timed,
        .results = pool_new(pool),
        .was_launched = NEW_ARRAY(pool, bool, program->functions.count),
        .ledgers = NEW_ARRAY(pool, Ledger *, machine->sms),
        .costs = NEW_ARRAY(pool, Cost *, machine->sms),
    };
    plan_sections(recorder, budget);
    device_observe(device, &recorder->observer);
    return recorder;
}

// Running off the end of a function counts as an instruction, though no observer hears of it. Like
// the fault, it is put down to the function's last line.
static void charge_function_end(Recorder *recorder, Fault fault) {
    Section *section = VEC_LAST(&recorder->launches);
    unsigned lanes = count_lanes(warp_active_mask(fault.warp));
    Cost cost = {.warp_instructions = 1, .thread_instructions = lanes, .acting_lanes = lanes};
    VEC_PUSH(recorder->results, &section->instructions,
             (InstructionCost){fault.op->index, fault.op->unit, cost});
    cost_add(&section->total, &cost);
    section_combine_instructions(section);
}

Profile *recorder_finish(Recorder *recorder, const char *label) {
    Device *device = recorder->device;
    Pool *pool = recorder->results;
    device_settle_to_stop(device);
    device_ignore(device, &recorder->observer);
    if (recorder->in_launch) {
        close_launch_early(recorder);
        if (device_status(device) == DEVICE_FAULT &&
            device_fault(device).kind == FAULT_FUNCTION_END)
            charge_function_end(recorder, device_fault(device));
    }
    Profile *profile = NEW(pool, Profile);
    *profile = (Profile){.label = label,
                         .program = recorder->program,
                         .machine = *recorder->machine,
                         .timed = recorder->timed,
                         .status = device_status(device),
                         .launches = recorder->launches};
    profile->sections = profile->launches.count > MAX_SEPARATE_LAUNCHES || recorder->by_kernel
                            ? profile_group_by_kernel(pool, profile)
                            : profile->launches;
    return profile;
}
