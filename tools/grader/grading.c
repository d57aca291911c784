// A run of the grader from start to end, and --merge, which ends the same way.
#include "tools/common/console.h"
#include "tools/common/output_file.h"
#include "tools/grader/base/digest.h"
#include "tools/grader/base/lists.h"
#include "tools/grader/base/overwrite.h"
#include "tools/grader/base/tasks.h"
#include "tools/grader/class.h"
#include "tools/grader/intake/roster.h"
#include "tools/grader/judge/references.h"
#include "tools/grader/keep.h"
#include "tools/grader/options.h"
#include "tools/grader/report/gradebook.h"
#include "tools/grader/report/report.h"
#include "tools/grader/results/merge.h"
#include "tools/grader/resume.h"

#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *path;
    void (*write)(const Results *results, Text *text); // NULL for the gradebook.
    FileKind kind;
} Output;

typedef struct {
    Invocation *invocation;
    const GradeOptions *options;
    VEC(Output) outputs;
    StringList output_paths;
    Results results, old;
    Assignment *assignment;
    const Gradebook *gradebook;
    Roster roster;
    const Sandbox *sandbox;
} GradeRun;

// Finds out before a long run whether its reports can be made.
static ExitStatus open_run(GradeRun *run, StringList inputs) {
    const GradeOptions *options = run->options;
    Pool *pool = run->invocation->pool;
    Diagnostics *diagnostics = &run->invocation->diagnostics;
    if (options->gradebook) {
        run->gradebook = gradebook_read(pool, options->gradebook, options->column,
                                        run->results.assignment, diagnostics);
        if (!run->gradebook)
            return STATUS_BAD_INPUT;
        VEC_PUSH(pool, &inputs, options->gradebook);
    }
    const Output all[] = {
        {options->json, results_write, {"--json", "{", {"\"submissions\"", "\"digest\""}}},
        {options->gradescope,
         report_gradescope,
         {"--gradescope", "{", {"\"output_format\"", "\"leaderboard\""}}},
        {options->junit, report_junit, {"--junit", "<?xml", {"?>\n<testsuites name="}}},
        {options->leaderboard, report_leaderboard, {"--leaderboard", "rank,name,cycles\n", {NULL}}},
        run->gradebook
            ? (Output){options->csv, NULL, {"--csv", gradebook_heading(run->gradebook), {NULL}}}
            : (Output){options->csv,
                       options->cycles ? report_csv_with_cycles : report_csv,
                       {"--csv", "name,score,max_score", {NULL}}}};
    for (const Output *output = all; output < all + COUNT_OF(all); output++) {
        if (!output->path)
            continue;
        if (!output_check(pool, output->path, diagnostics))
            return STATUS_BAD_INPUT;
        VEC_PUSH(pool, &run->outputs, *output);
        VEC_PUSH(pool, &run->output_paths, output->path);
    }
    if (!outputs_are_distinct(pool, &run->output_paths, &inputs, diagnostics))
        return STATUS_BAD_USAGE;
    VEC_FOR_EACH (output, &run->outputs)
        if (!overwrite_check(pool, output->path, &output->kind, diagnostics))
            return STATUS_BAD_USAGE;
    return !options->against || results_read(pool, options->against, &run->old, diagnostics)
               ? STATUS_DONE
               : STATUS_BAD_INPUT;
}

static void warn_of_class_for_gradescope(const GradeRun *run) {
    size_t count = run->results.submissions.count;
    if (run->options->gradescope && count > 1)
        diag_warning(
            &run->invocation->diagnostics, NO_SPAN,
            "Gradescope reads one submission's results, and '%s' will hold the tests of %zu",
            run->options->gradescope, count);
}

static void add_tables(const GradeRun *run, Text *text) {
    const Results *results = &run->results;
    bool is_class = results->submissions.count > 1;
    if (!run->options->quiet) {
        FOR_EACH_GRADED (submission, results) {
            if (is_class && !run->options->verbose)
                break;
            if (is_class)
                text_printf(text, "== %s\n", display_name(text->pool, submission->name));
            report_submission(submission, text);
            text_add(text, is_class ? "\n" : "");
        }
        if (is_class)
            report_class(results, text);
        text_add(text, text->length > 0 && run->options->against ? "\n" : "");
    }
    if (run->options->against)
        report_changes(&run->old, results, run->options->against, text);
}

static ExitStatus finish_run(const GradeRun *run, size_t graded) {
    Invocation *invocation = run->invocation;
    bool is_written = true, uses_stdout = false;
    for (size_t i = 0; i < run->outputs.count && (graded > 0 || !tasks_are_stopped()); i++) {
        const Output *output = &run->outputs.items[i];
        Text text = {.pool = pool_new(invocation->pool)};
        if (output->write)
            output->write(&run->results, &text);
        else
            gradebook_write(run->gradebook, &run->results, &text, &invocation->diagnostics);
        is_written &= output_write(output->path, &text, &invocation->diagnostics);
        uses_stdout |= output_is_stdout(output->path);
        pool_destroy(text.pool);
    }
    Text tables = {.pool = invocation->pool};
    add_tables(run, &tables);
    text_add(uses_stdout ? &invocation->diagnostics.text : &invocation->out, text_string(&tables));
    if (tasks_are_stopped())
        text_printf(&invocation->diagnostics.text, "interrupted after %zu of %zu submissions%s\n",
                    graded, run->results.submissions.count,
                    run->options->json && graded > 0 ? "; --resume grades the rest" : "");
    return is_written ? STATUS_DONE : STATUS_BAD_INPUT;
}

static Results describe_run(Pool *pool, const Assignment *assignment) {
    return (Results){.assignment = assignment->name,
                     .digest = digest_text(pool, assignment->digest),
                     .version = SIMT_VERSION,
                     .machine = assignment->conditions.machine->name,
                     .model = digest_text(pool, machine_digest(assignment->conditions.machine)),
                     .sandbox = "",
                     .is_selection = assignment->is_selection};
}

// A build that failed for want of a toolchain is worth another try once that is allowed.
static uint64_t setting_digest(const GradeOptions *options) {
    uint64_t digest = options->student_paths;
    VEC_FOR_EACH (folder, &options->allowed)
        digest_add_string(&digest, *folder);
    VEC_FOR_EACH (name, &options->variables)
        digest_add_string(&digest, *name);
    return digest;
}

static void grade_class(void *context) {
    GradeRun *run = context;
    const GradeOptions *options = run->options;
    Pool *pool = run->invocation->pool;
    console_report(&run->invocation->diagnostics);
    bool can_rewrite = options->json && !output_is_stream(options->json);
    class_grade(
        pool,
        &(Grading){run->assignment, run->sandbox, options->keep, options->student_paths,
                   options->time_budget.value * 1000, options->json != NULL,
                   setting_digest(options)},
        &(ClassOptions){grade_jobs(options), options->quiet, can_rewrite ? options->json : NULL},
        &run->results);
}

static StringList inputs_of(const GradeRun *run) {
    StringList inputs = {0};
    list_add_all(run->invocation->pool, &inputs, &run->assignment->files);
    list_add_all(run->invocation->pool, &inputs, &run->invocation->operands);
    VEC_FOR_EACH (submission, &run->results.submissions) {
        VEC_PUSH(run->invocation->pool, &inputs, submission->path);
        VEC_FOR_EACH (upload, &submission->uploads)
            VEC_PUSH(run->invocation->pool, &inputs, upload->path);
    }
    return inputs;
}

static ExitStatus grade_in_sandbox(GradeRun *run, SandboxRequest request) {
    Pool *pool = run->invocation->pool;
    const Assignment *assignment = run->assignment;
    Sandbox *sandbox = NULL;
    if (assignment->runs_commands || assignment->has_overlays) {
        request.is_for_files = !assignment->runs_commands;
        request.is_optional = assignment->is_handout && run->results.submissions.count == 1;
        request.limits = &assignment->conditions.limits;
        request.secrets = inputs_of(run);
        list_add_all(pool, &request.secrets, &run->output_paths);
        if (run->options->against)
            VEC_PUSH(pool, &request.secrets, run->options->against);
        if (run->options->gradebook)
            VEC_PUSH(pool, &request.secrets, run->options->gradebook);
        if (!(sandbox = sandbox_open(pool, &request, &run->invocation->diagnostics)))
            return STATUS_BAD_INPUT;
        run->results.sandbox = assignment->runs_commands ? sandbox_names[sandbox->kind] : "";
    }
    run->sandbox = sandbox;
    // The sandbox has made folders, and may have closed files to other users.
    bool had_memory = pool_guard(pool, grade_class, run);
    sandbox_close(sandbox);
    if (!had_memory)
        pool_exhausted(pool);
    size_t graded = 0;
    VEC_FOR_EACH (submission, &run->results.submissions)
        graded += submission->is_settled;
    return finish_run(run, graded);
}

// An empty file has nothing to go on from.
static bool can_resume(const GradeOptions *options) {
    struct stat status;
    return options->resume && !output_is_stream(options->json) &&
           stat(options->json, &status) == 0 && status.st_size > 0;
}

static ExitStatus grade_roster(GradeRun *run, const Results *resumed,
                               const SandboxRequest *request) {
    const GradeOptions *options = run->options;
    Pool *pool = run->invocation->pool;
    Diagnostics *diagnostics = &run->invocation->diagnostics;
    ExitStatus status = open_run(run, inputs_of(run));
    if (status != STATUS_DONE)
        return status;
    if (options->keep && run->results.submissions.count > 1) {
        diag_error(diagnostics, NO_SPAN, "--keep takes one submission, such as '%s'",
                   run->results.submissions.items[0].path);
        return STATUS_BAD_USAGE;
    }
    if (options->keep && !keep_check(pool, options->keep, run->assignment, diagnostics))
        return STATUS_BAD_USAGE;
    references_run(pool, run->assignment, grade_jobs(options), diagnostics);
    if (tasks_are_stopped() ||
        (resumed && !results_resume(pool, run->assignment, resumed, options->json, &run->results,
                                    diagnostics)))
        return STATUS_BAD_INPUT;
    references_check_twins(run->assignment, false, diagnostics);
    warn_of_class_for_gradescope(run);
    return grade_in_sandbox(run, *request);
}

ExitStatus grade_submissions(Invocation *invocation) {
    const GradeOptions *options = invocation->options;
    Pool *pool = invocation->pool;
    Diagnostics *diagnostics = &invocation->diagnostics;
    SandboxRequest request = {.variables = options->variables};
    if (!sandbox_read_options(pool, options->sandbox, &options->allowed, &request, diagnostics))
        return STATUS_BAD_USAGE;
    Results *resumed = can_resume(options) ? NEW(pool, Results) : NULL;
    if (resumed && !results_read(pool, options->json, resumed, diagnostics))
        return STATUS_BAD_INPUT;
    GradeRun run = {invocation, .options = options};
    ExitStatus status = grade_read_assignment(invocation, resumed, &run.assignment);
    if (status != STATUS_DONE)
        return status;
    run.results = describe_run(pool, run.assignment);
    run.roster = (Roster){pool, diagnostics, run.assignment->conditions.limits.disk_bytes,
                          .is_one_student = options->gradescope || options->student_paths};
    StringList operands = {invocation->operands.items + 1, .count = invocation->operands.count - 1};
    status = roster_read(&run.roster, &operands, &run.results)
                 ? grade_roster(&run, resumed, &request)
                 : STATUS_BAD_INPUT;
    roster_close(&run.roster);
    return status;
}

ExitStatus grade_merge(Invocation *invocation) {
    GradeRun run = {invocation, .options = invocation->options};
    if (!results_merge(invocation->pool, &invocation->operands, run.options->reveal, &run.results,
                       &invocation->diagnostics))
        return STATUS_BAD_INPUT;
    // The parts have all been read, so the whole may be written over one of them.
    ExitStatus status = open_run(&run, (StringList){0});
    if (status != STATUS_DONE)
        return status;
    warn_of_class_for_gradescope(&run);
    return finish_run(&run, run.results.submissions.count);
}
