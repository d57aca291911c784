// The results of a launch, kept apart from its device.
#include "lib/api/device.h"

#include "analysis/profiler/report/launch_json.h"
#include "analysis/profiler/report/page.h"
#include "analysis/profiler/report/terminal.h"
#include "lib/summary.h"
#include "vm/inspect.h"

enum { FORM_COUNT = SIMT_PROFILE_HTML + 1 };

// A host may make one for every launch, so a text is written only when it is asked for. For that
// the run needs nothing of the program but the kernel's name.
struct SimtReport {
    Pool *pool;
    Run run;
    KeptLaunch kept;
    Launch launch;
    Machine machine;
    Program program;
    Function kernel;
    const char *texts[FORM_COUNT];
};

static json_t *add_profile(void *context, size_t launch) {
    const struct Latest *latest = context;
    return launch < latest->profile->launches.count
               ? profile_launch_json(latest->pool, latest->profile, launch)
               : json_object();
}

// `profiled` is NULL unless the run is its own, and has a profile.
static const char *write_text(Pool *pool, const Run *run, struct Latest *profiled, SimtForm form) {
    Text text = {.pool = pool};
    if (form == SIMT_JSON)
        run_write_json(run, profiled ? add_profile : NULL, profiled, &text);
    else if (form == SIMT_SUMMARY)
        summary_write(run, &text);
    else if (form == SIMT_SUMMARY_HTML)
        summary_write_html(run, &text);
    else if (form == SIMT_PROFILE && profiled)
        terminal_write_profile(profiled->profile, DEFAULT_PROFILE_LINES, &text);
    else if (profiled)
        page_write(profiled->profile, NULL, &text);
    return text_string(&text);
}

typedef struct {
    Pool *pool;
    const struct Latest *latest;
    const char *texts[FORM_COUNT];
    SimtReport *report;
} Keeping;

static void keep(void *context) {
    Keeping *keeping = context;
    Pool *pool = keeping->pool;
    const Run *run = &keeping->latest->run;
    const Launch *launch = &keeping->latest->launch;
    SimtReport *report = keeping->report = NEW(pool, SimtReport);
    report->pool = pool;
    report->machine = *run->machine;
    report->launch = (Launch){0, launch->grid, launch->block, .shared_bytes = launch->shared_bytes};
    report->kernel.name = pool_string(pool, run->program->functions.items[launch->kernel].name);
    report->program.functions.items = &report->kernel;
    report->program.functions.count = 1;

    LaunchStatistics statistics = run_launch_statistics(run, 0);
    statistics.launch = &report->launch;
    if (statistics.occupancy_limit)
        statistics.occupancy_limit = pool_string(pool, statistics.occupancy_limit);
    report->kept = (KeptLaunch){statistics, device_settled_options(run->device)->estimate,
                                run->checker != NULL};
    report->run = (Run){&report->program,
                        &report->machine,
                        .timed = run->timed,
                        .status = run->status,
                        .message = run->message ? pool_string(pool, run->message) : NULL,
                        .kept = &report->kept};
    for (size_t form = 0; form < FORM_COUNT; form++)
        report->texts[form] = keeping->texts[form] ? pool_string(pool, keeping->texts[form]) : NULL;
}

static SimtStatus make_report(SimtDevice *device, Request *request) {
    if (need_statistics(device) != SIMT_OK)
        return SIMT_BAD_USAGE;
    struct Latest *latest = &device->latest;
    Keeping keeping = {.latest = latest};
    // Findings and profiles quote the program, which may be gone by the time that they are wanted.
    if (latest->profile || latest->run.findings.count > 0)
        for (int form = 0; form < FORM_COUNT; form++)
            keeping.texts[form] = write_text(request->scratch, &latest->run,
                                             latest->profile ? latest : NULL, (SimtForm)form);
    keeping.pool = pool_new(NULL);
    if (!keeping.pool || !pool_guard(keeping.pool, keep, &keeping)) {
        pool_destroy(keeping.pool);
        pool_exhausted(device->pool);
    }
    request->answer.pointer = keeping.report;
    return SIMT_OK;
}

SimtStatus simt_launch_report(SimtDevice *device, SimtReport **report) {
    Request request = {make_report, .needs_idle = true};
    SimtStatus status = request_make(device, &request);
    if (report)
        *report = (SimtReport *)request.answer.pointer;
    else
        simt_report_free((SimtReport *)request.answer.pointer);
    return status;
}

void simt_report_free(SimtReport *report) {
    if (report)
        pool_destroy(report->pool);
}

typedef struct {
    SimtReport *report;
    SimtForm form;
} Question;

static void write_late(void *context) {
    const Question *question = context;
    SimtReport *report = question->report;
    report->texts[question->form] = write_text(report->pool, &report->run, NULL, question->form);
}

const char *simt_report_text(SimtReport *report, SimtForm form) {
    if (!report || (unsigned)form >= FORM_COUNT)
        return NULL;
    if (!report->texts[form])
        guard_call(report->pool, write_late, &(Question){report, form});
    return report->texts[form];
}

typedef struct {
    const Run *run;
    StatisticList list;
} Listing;

static void list_statistics(void *context) {
    Listing *listing = context;
    run_statistics(listing->run, 0, &listing->list);
}

SimtStatus simt_report_statistic(SimtReport *report, const char *key, double *value) {
    GIVE(value, 0);
    if (!report || !key)
        return SIMT_BAD_USAGE;
    Listing listing = {.run = &report->run};
    if (!guard_call(report->pool, list_statistics, &listing))
        return SIMT_NO_MEMORY;
    const Statistic *statistic = statistic_find(&listing.list, key);
    GIVE(value, statistic ? statistic->value : 0);
    return statistic ? SIMT_OK : SIMT_BAD_USAGE;
}
