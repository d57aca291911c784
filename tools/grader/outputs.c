#include "tools/grader/outputs.h"

#include "tools/common/output_file.h"
#include "tools/grader/base/tasks.h"
#include "tools/grader/report/regrade.h"
#include "tools/grader/report/report.h"

#include <sys/stat.h>

ExitStatus outputs_open(Invocation *invocation, const char *assignment, StringList inputs,
                        Outputs *outputs) {
    const GradeOptions *options = invocation->options;
    Pool *pool = invocation->pool;
    Diagnostics *diagnostics = &invocation->diagnostics;
    *outputs = (Outputs){.invocation = invocation};
    if (options->gradebook) {
        outputs->gradebook =
            gradebook_read(pool, options->gradebook, options->column, assignment, diagnostics);
        if (!outputs->gradebook)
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
        outputs->gradebook
            ? (Output){options->csv, NULL, {"--csv", gradebook_heading(outputs->gradebook), {NULL}}}
            : (Output){options->csv,
                       options->cycles ? report_csv_with_cycles : report_csv,
                       {"--csv", "name,score,max_score", {NULL}}}};
    for (const Output *output = all; output < all + COUNT_OF(all); output++) {
        if (!output->path)
            continue;
        if (!output_check(pool, output->path, diagnostics))
            return STATUS_BAD_INPUT;
        VEC_PUSH(pool, &outputs->files, *output);
        VEC_PUSH(pool, &outputs->secrets, output->path);
    }
    if (!outputs_are_distinct(pool, &outputs->secrets, &inputs, diagnostics))
        return STATUS_BAD_USAGE;
    VEC_FOR_EACH (output, &outputs->files)
        if (!overwrite_check(pool, output->path, &output->kind, diagnostics))
            return STATUS_BAD_USAGE;
    if (options->gradebook)
        VEC_PUSH(pool, &outputs->secrets, options->gradebook);
    if (options->against)
        VEC_PUSH(pool, &outputs->secrets, options->against);
    return !options->against || results_read(pool, options->against, &outputs->against, diagnostics)
               ? STATUS_DONE
               : STATUS_BAD_INPUT;
}

static bool set_aside(Invocation *invocation, const char *old) {
    const char *path;
    struct stat status;
    unsigned number = 0;
    do
        path = pool_printf(invocation->pool, "%s.%u", old, ++number);
    while (lstat(path, &status) == 0);
    Text text = {.pool = invocation->pool};
    const char *problem = file_read(old, MAX_RESULTS_BYTES, &text);
    if (problem)
        diag_error(&invocation->diagnostics, NO_SPAN, "cannot read '%s': %s", old, problem);
    if (problem || !output_write(path, &text, &invocation->diagnostics))
        return false;
    pool_free(text.bytes);
    // Later runs will not know to hide it from students' builds.
    chmod(path, 0600);
    diag_warning(&invocation->diagnostics, NO_SPAN,
                 "the results in '%s' cannot be joined with these, and have been moved to '%s'",
                 old, path);
    return true;
}

bool outputs_set_aside(const Outputs *outputs) {
    const GradeOptions *options = outputs->invocation->options;
    if (!set_aside(outputs->invocation, options->json))
        return false;
    if (!options->merge)
        diag_hint(&outputs->invocation->diagnostics,
                  "--resume adds to a class's results, and brings them all up to date");
    return true;
}

static bool parse(const Text *text, Sheet *sheet) {
    return sheet_parse(text->pool, source_new(text->pool, "", text_string(text), text->length),
                       sheet, &(Diagnostics){.text.pool = text->pool});
}

// `text` is about to replace a CSV file. If that says more of a class, its other rows are added or
// else it is set aside. Only a results file shows whether they are still right, so where there is
// one, it alone decides what the new file holds.
static bool keep_class(const Outputs *outputs, const Output *output, const Results *results,
                       Text *text) {
    const GradeOptions *options = outputs->invocation->options;
    Diagnostics unread = {.text.pool = text->pool};
    Sheet old, new;
    if ((output->path != options->csv && output->path != options->leaderboard) ||
        output_is_stream(output->path) || !sheet_read(text->pool, output->path, &old, &unread) ||
        old.rows.count <= 2)
        return true;
    if (!parse(text, &new))
        return set_aside(outputs->invocation, output->path);
    if (!output->write) {
        Text ungraded = {.pool = text->pool};
        Sheet exported;
        gradebook_write(outputs->gradebook, &(Results){0}, &ungraded, &unread);
        return (parse(&ungraded, &exported) && !sheet_undoes_grades(&old, &new, &exported)) ||
               set_aside(outputs->invocation, output->path);
    }
    bool lacks_tests = results->is_selection && new.rows.items->count < old.rows.items->count;
    if (!lacks_tests && !sheet_names_others(text->pool, &old, results))
        return true;
    if (output->path != options->csv || options->json || !sheet_add_others(&old, &new, text))
        return set_aside(outputs->invocation, output->path);
    diag_warning(&outputs->invocation->diagnostics, NO_SPAN,
                 "'%s' keeps the earlier scores of those who were not graded this time",
                 output->path);
    return true;
}

// The same for JUnit's file, which is only ever set aside.
static bool keep_junit(const Outputs *outputs, const Output *output, const Results *results,
                       const Text *text) {
    Text old = {.pool = text->pool};
    if (output->write != report_junit || output_is_stream(output->path) ||
        file_read(output->path, MAX_RESULTS_BYTES, &old) ||
        !junit_says_more(text->pool, text_string(&old), text->bytes, results->is_selection))
        return true;
    return set_aside(outputs->invocation, output->path);
}

// The submissions that the command line named.
static Results named_in(Pool *pool, const Results *results) {
    Results named = *results;
    named.submissions = (Results){0}.submissions;
    VEC_FOR_EACH (submission, &results->submissions)
        if (!submission->is_unnamed)
            VEC_PUSH(pool, &named.submissions, *submission);
    return named;
}

static void add_tables(const GradeOptions *options, const Results *results, Text *text) {
    bool is_class = results->submissions.count > 1;
    FOR_EACH_GRADED (submission, results) {
        if (is_class && !options->verbose)
            break;
        if (is_class)
            text_printf(text, "== %s\n", display_name(text->pool, submission->name));
        report_submission(submission, text);
        text_add(text, is_class ? "\n" : "");
    }
    if (is_class)
        report_class(results, text);
    text_add(text, text->length > 0 && options->against ? "\n" : "");
}

ExitStatus outputs_write(const Outputs *outputs, const Results *results, const Results *shown,
                         size_t graded) {
    Invocation *invocation = outputs->invocation;
    const GradeOptions *options = invocation->options;
    Diagnostics *diagnostics = &invocation->diagnostics;
    Results named = named_in(invocation->pool, shown);
    if (options->gradescope && named.submissions.count > 1)
        diag_warning(
            diagnostics, NO_SPAN,
            "Gradescope reads one submission's results, and '%s' will hold the tests of %zu",
            options->gradescope, named.submissions.count);
    bool is_written = true, uses_stdout = false;
    for (size_t i = 0; i < outputs->files.count && (graded > 0 || !tasks_are_stopped()); i++) {
        const Output *output = &outputs->files.items[i];
        Text text = {.pool = pool_new(invocation->pool)};
        if (output->write)
            output->write(output->write == report_gradescope ? &named
                          : output->write == report_junit    ? shown
                                                             : results,
                          &text);
        else
            gradebook_write(outputs->gradebook, results, &text, diagnostics);
        is_written &= keep_class(outputs, output, results, &text) &&
                      keep_junit(outputs, output, results, &text) &&
                      output_write(output->path, &text, diagnostics);
        uses_stdout |= output_is_stdout(output->path);
        pool_destroy(text.pool);
    }
    Text tables = {.pool = invocation->pool};
    if (!options->quiet)
        add_tables(options, options->resume ? shown : &named, &tables);
    if (options->against)
        report_changes(&outputs->against, options->resume ? results : &named, options->against,
                       &tables);
    text_add(uses_stdout ? &diagnostics->text : &invocation->out, text_string(&tables));
    if (tasks_are_stopped())
        text_printf(&diagnostics->text, "interrupted after %zu of %zu submissions%s\n", graded,
                    results->submissions.count,
                    options->json && graded > 0 ? "; --resume grades the rest" : "");
    return is_written ? STATUS_DONE : STATUS_BAD_INPUT;
}
