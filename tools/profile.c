// simt profile: run a program and show where its cycles went.
#include "analysis/profiler/record/recorder.h"
#include "analysis/profiler/report/launch_json.h"
#include "analysis/profiler/report/page.h"
#include "analysis/profiler/report/perfetto.h"
#include "analysis/profiler/report/terminal.h"
#include "support/words.h"
#include "tools/common/console.h"
#include "tools/common/output_file.h"
#include "tools/profile/engines.h"
#include "tools/profile/lines_csv.h"
#include "tools/profile/sweep.h"

typedef struct {
    SessionOptions session;
    const char *against, *html, *output, *csv, *perfetto;
    StringList sweeps;
    Number lines, sample_from;
} ProfileOptions;

static const Option profile_options[] = {
    {OPTION(ProfileOptions, html, TEXT, "--html", "OUT"),
     .help = "Write a page to explore: one file, with a timeline of warps, a roofline and more."},
    {OPTION(ProfileOptions, against, TEXT, "--against", "OTHER"),
     .help = "Run the program OTHER too, with the same options, and compare the two."},
    {OPTION(ProfileOptions, sweeps, LIST, "--sweep", "NAME=1,2,4"),
     .help = "Run once for each value of an .equ, a machine's key or 'machine', and show a table."},
    {OPTION(ProfileOptions, csv, TEXT, "--csv", "FILE"),
     .help = "Write a row for each line of source, or for each run of a sweep."},
    {OPTION(ProfileOptions, perfetto, TEXT, "--perfetto", "FILE"),
     .help = "Write a JSON trace of blocks and warps, for ui.perfetto.dev."},
    {OPTION(ProfileOptions, output, TEXT, "--output", "FILE"), .alias = "-o",
     .help = "Write the profile's text there, instead of to standard error."},
    {OPTION(ProfileOptions, lines, NUMBER, "--lines", "N"), .least = 1,
     .help = "List only the N dearest lines of each kernel. The default is 200."},
    {OPTION(ProfileOptions, sample_from, NUMBER, "--sample-from", "CYCLE"),
     .help = "Begin the timeline of warps this many cycles into each launch."},
    {0},
};

typedef struct {
    Invocation *invocation;
    const ProfileOptions *options;
    SampleBudget budget;
    Profile *profile;
    Subject other_files;
    Variant other; // For --against.
} Job;

static bool check_options(const ProfileOptions *options, Diagnostics *diagnostics) {
    const SessionOptions *session = &options->session;
    const char *for_one_run = session->saves.count > 0 ? "--save"
                              : session->trace         ? "--trace"
                              : options->perfetto      ? "--perfetto"
                                                       : NULL;
    if (options->sweeps.count > 1)
        diag_error(diagnostics, NO_SPAN, "--sweep varies one name at a time");
    else if (options->sweeps.count > 0 && for_one_run)
        diag_error(diagnostics, NO_SPAN, "%s is for one run, and --sweep makes several",
                   for_one_run);
    else if (options->perfetto && session->settings.fast)
        diag_error(diagnostics, NO_SPAN, "--perfetto needs the cycles that --fast does not count");
    return diagnostics->errors == 0;
}

static void add_output(Pool *pool, StringList *outputs, const char *path) {
    if (path)
        VEC_PUSH(pool, outputs, path);
}

static StringList own_outputs(const Job *job) {
    StringList outputs = {0};
    const ProfileOptions *options = job->options;
    add_output(job->invocation->pool, &outputs, options->output);
    add_output(job->invocation->pool, &outputs, options->csv);
    add_output(job->invocation->pool, &outputs, options->html);
    add_output(job->invocation->pool, &outputs, options->perfetto);
    return outputs;
}

static const SampleBudget *budget_of(const Job *job) {
    return job->options->html || job->options->perfetto ? &job->budget : NULL;
}

static ExitStatus read_other(Job *job, Subject *subject) {
    StringList paths = {0};
    VEC_PUSH(job->invocation->pool, &paths, job->options->against);
    return subject_read(job->invocation, paths, subject);
}

// The first failure is the one that counts.
static void note_status(ExitStatus *status, ExitStatus next) {
    if (*status == STATUS_DONE)
        *status = next;
}

// Writes the text to the file, and empties it for the next.
static ExitStatus write_file(const Job *job, const char *path, Text *text) {
    bool written = output_write(path, text, &job->invocation->diagnostics);
    text_truncate(text, 0);
    return written ? STATUS_DONE : STATUS_BAD_INPUT;
}

static ExitStatus show(const Job *job, Text *text) {
    if (job->options->output)
        return write_file(job, job->options->output, text);
    if (!job->options->session.quiet)
        text_add(&job->invocation->diagnostics.text, text_string(text));
    text_truncate(text, 0);
    return STATUS_DONE;
}

static json_t *extend_report(void *context, size_t launch) {
    const Job *job = context;
    if (launch != WHOLE_RUN)
        return profile_launch_json(job->invocation->pool, job->profile, launch);
    json_t *more = json_object();
    if (job->options->against)
        json_put(&more, "against", variant_json(&job->other));
    return more;
}

static ExitStatus write_results(const Job *job) {
    const ProfileOptions *options = job->options;
    Text text = {.pool = job->invocation->pool};
    terminal_write_profile(
        job->profile, options->lines.given ? options->lines.value : DEFAULT_PROFILE_LINES, &text);
    if (job->profile->timeline)
        terminal_write_timeline(job->profile->timeline, &text);
    if (job->other.profile)
        terminal_write_comparison(job->profile, job->other.profile, &text);
    ExitStatus status = show(job, &text);
    if (options->csv) {
        lines_write_csv(job->profile, &text);
        note_status(&status, write_file(job, options->csv, &text));
    }
    if (options->html) {
        page_write(job->profile, job->other.profile, &text);
        note_status(&status, write_file(job, options->html, &text));
    }
    if (options->perfetto) {
        perfetto_write(job->profile, &text);
        note_status(&status, write_file(job, options->perfetto, &text));
    }
    return status;
}

static ExitStatus load_other(Job *job, const StringList *outputs) {
    ExitStatus status = read_other(job, &job->other_files);
    if (status != STATUS_DONE)
        return status;
    job->other = (Variant){.subject = &job->other_files,
                           .label = subject_name(job->invocation->pool, &job->other_files),
                           .options = job->options->session};
    status = variant_load(job->invocation, &job->other, outputs);
    variant_show_messages(job->invocation, &job->other);
    note_status(&status, job->other.load_status);
    return status;
}

static ExitStatus run_session(Job *job, Session *session) {
    Invocation *invocation = job->invocation;
    Recorder *recorder =
        recorder_start(invocation->pool, session->run.device, session->run.program, budget_of(job));
    DeviceStatus ending = session_run(session, MOMENT_END);
    ExitStatus later = STATUS_DONE;
    if (ending != DEVICE_PAUSED && job->options->against)
        later = variant_run(invocation, &job->other, budget_of(job));
    if (ending == DEVICE_PAUSED || console_is_interrupted())
        return session_finish(session, ending, NULL, NULL);

    job->profile = finish_profile(session, recorder, ending,
                                  words_printable(invocation->pool, invocation->operands.items[0]));
    note_status(&later, write_results(job));
    ExitStatus status = session_finish(session, ending, extend_report, job);
    note_status(&status, later);
    return status;
}

static ExitStatus profile_once(Job *job) {
    Session session = {.invocation = job->invocation,
                       .options = &job->options->session,
                       .outputs = own_outputs(job)};
    ExitStatus status = session_open(&session);
    if (status == STATUS_DONE && job->options->against)
        status = load_other(job, &session.outputs);
    if (status == STATUS_DONE)
        status = session_start(&session);
    if (status == STATUS_DONE)
        status = run_session(job, &session);
    session_close(&session);
    return status;
}

static ExitStatus prepare_sweep(Job *job, Sweep *sweep) {
    Invocation *invocation = job->invocation;
    const ProfileOptions *options = job->options;
    if (!sweep_parse(invocation->pool, options->sweeps.items[0], sweep, &invocation->diagnostics))
        return STATUS_BAD_USAGE;
    sweep->subject_count = options->against ? 2 : 1;
    ExitStatus status = subject_read(invocation, invocation->operands, &sweep->subjects[0]);
    if (status == STATUS_DONE && options->against)
        status = read_other(job, &sweep->subjects[1]);
    StringList outputs = own_outputs(job);
    add_output(invocation->pool, &outputs, options->session.json);
    return status == STATUS_DONE ? sweep_load(invocation, sweep, &options->session, &outputs)
                                 : status;
}

static ExitStatus profile_sweep(Job *job) {
    const ProfileOptions *options = job->options;
    Sweep sweep = {0};
    ExitStatus status = prepare_sweep(job, &sweep);
    if (status != STATUS_DONE)
        return status;
    status = sweep_run(job->invocation, &sweep, budget_of(job));
    if (console_is_interrupted())
        return STATUS_BAD_INPUT;

    Text text = {.pool = job->invocation->pool};
    sweep_write_table(&sweep, &text);
    note_status(&status, show(job, &text));
    if (options->csv) {
        sweep_write_csv(&sweep, &text);
        note_status(&status, write_file(job, options->csv, &text));
    }
    if (options->html) {
        sweep_write_page(&sweep, &text);
        note_status(&status, write_file(job, options->html, &text));
    }
    if (options->session.json) {
        sweep_write_json(&sweep, &text);
        note_status(&status, write_file(job, options->session.json, &text));
    }
    return status;
}

static ExitStatus profile(Invocation *invocation) {
    const ProfileOptions *options = invocation->options;
    if (!check_options(options, &invocation->diagnostics))
        return STATUS_BAD_USAGE;
    size_t programs = options->against && options->sweeps.count == 0 ? 2 : 1;
    Job job = {invocation, options,
               .budget = {SAMPLED_SPANS / programs, SAMPLED_BLOCKS / programs,
                          .from = options->sample_from.value}};
    return options->sweeps.count > 0 ? profile_sweep(&job) : profile_once(&job);
}

const Command profile_command = {
    .name = "profile",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "Run a program and show where its cycles went.",
    .description =
        "Runs the program as 'simt run' does, with the same counts, and then lists its source on "
        "standard error. Each line has the instructions that it issued, their active lanes, the "
        "cycles that warps waited because of it, its sectors a request and its bank passes. A few "
        "sentences say what limits each kernel.",
    .examples = "simt profile saxpy.s --html saxpy.html\n"
                "simt profile mine.s --against reference.s\n"
                "simt profile matmul.s --sweep TILE=4,8,16 --csv tiles.csv",
    .groups = (const OptionGroup[]){{"Profiling", profile_options, 0},
                                    SESSION_GROUPS(offsetof(ProfileOptions, session)),
                                    {0}},
    .options_size = sizeof(ProfileOptions),
    .run = profile,
};
