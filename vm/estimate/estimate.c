#include "vm/estimate/estimate.h"

#include "vm/estimate/data_flow.h"
#include "vm/estimate/others.h"
#include "vm/estimate/slice.h"
#include "vm/launch/timed.h"
#include "vm/launch/untimed.h"

// With fewer warp instructions than this, a launch takes only a second or two to time whole.
enum { LEAST_INSTRUCTIONS = 10000000 };
enum { MOST_BLOCKS = 1 << 27 }; // The work of each has to be kept.
// If the sample's blocks do this much more or less work than they did among the others, then they
// wait for other blocks or take work from them, and stand for nothing.
#define WORK_TOLERANCE 0.03

bool estimate_prepare(Grid *grid) {
    if (grid->launch.block_count <= MOST_BLOCKS)
        grid->block_work = NEW_ARRAY(grid->pool, uint64_t, grid->launch.block_count);
    return timing_depends_on_data(grid->pool, &grid->launch);
}

// A run on the side. Observers and faults point into it, so it lasts as long as the fast run.
typedef struct {
    Grid grid;
    Observers observers;
    Budget budget;
    Timed *timed; // NULL if it keeps no time.
    Quantum quantum;
    Counts counts;
} Rerun;

// Each SM gets an equal share of a budget, and must not run out before the whole does. So they are
// given plenty, and the limit is checked between quanta.
#define PLENTY (UINT64_MAX / 2)

static Rerun *rerun_new(const EstimateRequest *request, const LaunchState *launch) {
    Pool *pool = pool_new(request->grid->pool);
    Rerun *rerun = NEW(pool, Rerun);
    rerun->budget = (Budget){PLENTY, PLENTY};
    rerun->grid = (Grid){pool, *launch, &rerun->observers, &rerun->budget,
                         .fastpath = request->grid->fastpath};
    return rerun;
}

static void rerun_keep_time(Rerun *rerun, const EstimateRequest *request, MemorySystem *system) {
    const Observers *all = request->grid->observers;
    for (unsigned i = 0; i < all->count; i++)
        if (all->list[i]->timing_begin)
            rerun->observers.list[rerun->observers.count++] = all->list[i];
    NOTIFY(&rerun->observers, timing_begin, &rerun->grid.launch);
    rerun->timed = timed_new(&rerun->grid, system, request->first_cycle, NULL);
}

// Runs it to its end, and takes back what it wrote. False, with the fault, if it ended early.
static bool rerun_finish(Rerun *rerun, const EstimateRequest *request, uint64_t most_instructions,
                         Fault *fault) {
    Untimed *untimed = rerun->timed ? NULL : untimed_new(&rerun->grid, 1);
    Quantum *quantum = &rerun->quantum;
    bool is_sound = true;
    for (uint64_t left = most_instructions; is_sound && !quantum->finished;
         left -= quantum->issued) {
        *quantum = (Quantum){.until = UINT64_MAX, .allowance = left};
        if (untimed)
            untimed_advance(untimed, quantum);
        else
            timed_advance(rerun->timed, quantum);
        if (quantum->halt == HALT_FAULT)
            *fault = quantum->halted->fault;
        else if (quantum->halt == HALT_ALLOWANCE)
            *fault = (Fault){.kind = LIMIT_INSTRUCTIONS};
        else if (PLENTY - rerun->budget.memory > request->budget.memory)
            *fault = (Fault){.kind = LIMIT_MEMORY};
        else if (PLENTY - rerun->budget.output > request->budget.output)
            *fault = (Fault){.kind = LIMIT_OUTPUT};
        else
            continue;
        is_sound = false;
    }
    undo_restore(request->memory->undo);
    VEC_FOR_EACH (runner, &rerun->grid.runners)
        counts_add(&rerun->counts, &(*runner)->counts);
    return is_sound;
}

static LaunchState launch_of(const LaunchState *whole, const BlockIndexes *blocks) {
    LaunchState launch = *whole;
    launch.only_blocks = blocks->items;
    launch.block_count = blocks->count;
    return launch;
}

static uint64_t scaled(uint64_t count, double factor) {
    return (uint64_t)((double)count * factor + 0.5);
}

// Fills in what only the timing model counts.
static void scale_up(const Counts *part, const Machine *machine, Estimate *estimate) {
    Counts *whole = &estimate->counts;
    double traffic = (double)counts_sectors(whole) / (double)max_u64(counts_sectors(part), 1);
    whole->l1 = (CacheCounts){scaled(part->l1.hits, traffic), scaled(part->l1.misses, traffic)};
    whole->l2 = (CacheCounts){scaled(part->l2.hits, traffic), scaled(part->l2.misses, traffic)};
    whole->l2_bytes = scaled(part->l2_bytes, traffic);
    for (Home home = 0; home < HOME_COUNT; home++)
        whole->links[home] = (LinkCounts){scaled(part->links[home].read_bytes, traffic),
                                          scaled(part->links[home].write_bytes, traffic)};

    double work = (double)counts_work(whole) / (double)counts_work(part);
    uint64_t left = estimate->cycles * machine->sms * machine->sm.schedulers;
    for (SlotUse use = 0; use < SLOT_USE_EMPTY; use++) {
        whole->slots[use] =
            use == SLOT_USE_ISSUED ? whole->warp_instructions : scaled(part->slots[use], work);
        whole->slots[use] = min_u64(whole->slots[use], left);
        left -= whole->slots[use];
    }
    whole->slots[SLOT_USE_EMPTY] = left;
}

// Runs the sample without keeping time, to see what memory it touches. NULL if it does not end.
static const Survey *take_survey(const EstimateRequest *request, const Sample *sample) {
    Survey *survey = survey_new(request->grid->pool, &request->grid->launch, sample);
    LaunchState launch = launch_of(&request->grid->launch, survey_blocks(survey));
    uint64_t work = 0; // No block issues more instructions than it does work.
    VEC_FOR_EACH (block, survey_blocks(survey))
        work += request->grid->block_work[*block];
    Rerun *rerun = rerun_new(request, &launch);
    const Observer *observer = survey_observer(survey);
    rerun->observers = (Observers){{observer}, 1, observer->only_at, false};
    bool ended = rerun_finish(rerun, request, 2 * work, &(Fault){0});
    pool_destroy(rerun->grid.pool);
    return ended ? survey : NULL;
}

static bool time_sample(const EstimateRequest *request, const Sample *sample, const Survey *survey,
                        Estimate *estimate) {
    Pool *pool = request->grid->pool;
    const LaunchState *whole = &request->grid->launch;
    double share =
        slice_share(whole, sample, survey_sectors(survey), counts_sectors(&estimate->counts));
    const Sharing *sharing = survey_sharing(survey, share / sample->stretch);
    if (!sharing)
        return false;
    Cache *l2 = request->system ? &request->system->l2 : NULL;
    Others *others = others_new(pool, whole, sharing, share, survey_fits_in_l2(survey) ? l2 : NULL);

    LaunchState launch = launch_of(whole, &sample->blocks);
    launch.machine = slice_machine(pool, whole, sample, share);
    Rerun *rerun = rerun_new(request, &launch);
    rerun_keep_time(rerun, request,
                    slice_memory_system(pool, launch.machine, request->first_cycle));
    timed_intercept(rerun->timed, others_redirect, others);
    if (!rerun_finish(rerun, request, 2 * sample->work, &(Fault){0}))
        return false;
    double work = (double)counts_work(&rerun->counts) / (double)sample->work;
    if (work < 1 - WORK_TOLERANCE || work > 1 + WORK_TOLERANCE)
        return false;

    uint64_t cycles = timed_complete_counts(rerun->timed, rerun->quantum.cycle, &rerun->counts);
    uint64_t launching = whole->machine->launch_cycles;
    estimate->cycles =
        launching + max_u64(scaled(cycles - launching, sample->stretch),
                            (uint64_t)(others_hottest_cycles(others) / sample->share));
    estimate->is_sampled = true;
    scale_up(&rerun->counts, whole->machine, estimate);
    if (l2)
        survey_warm(survey, l2);
    return true;
}

// False if the launch is too small or too irregular.
static bool time_by_sample(const EstimateRequest *request, Estimate *estimate) {
    const Grid *grid = request->grid;
    Sample sample;
    if (estimate->counts.warp_instructions < LEAST_INSTRUCTIONS || !grid->block_work ||
        !sample_choose(grid->pool, &grid->launch, grid->block_work,
                       counts_sectors(&estimate->counts), &sample))
        return false;
    const Survey *survey = take_survey(request, &sample);
    return survey && time_sample(request, &sample, survey, estimate);
}

static bool time_whole(const EstimateRequest *request, Estimate *estimate, Fault *fault) {
    Rerun *rerun = rerun_new(request, &request->grid->launch);
    rerun_keep_time(rerun, request, request->system);
    bool ended = rerun_finish(rerun, request, request->max_instructions, fault);
    estimate->cycles = timed_complete_counts(rerun->timed, rerun->quantum.cycle, &rerun->counts);
    estimate->counts = rerun->counts;
    return ended;
}

bool estimate_launch(const EstimateRequest *request, Estimate *estimate, Fault *fault) {
    GlobalMemory *memory = request->memory;
    UndoLog *results = memory->undo;
    if (results)
        undo_exchange(results);
    memory->undo = undo_new(request->grid->pool);
    bool ended = time_by_sample(request, estimate) || time_whole(request, estimate, fault);
    memory->undo = results;
    if (results)
        undo_restore(results);
    return ended;
}
