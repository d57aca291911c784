#include "tools/session/session.h"

#include "formats/data.h"
#include "isa/runtime.h"
#include "lib/summary.h"
#include "support/arith.h"
#include "support/strings.h"
#include "tools/as/listing.h"
#include "tools/cc/compile.h"
#include "tools/common/clock.h"
#include "tools/common/console.h"
#include "tools/common/operands.h"
#include "tools/common/output_file.h"
#include "tools/common/paths.h"
#include "tools/session/whole.h"
#include "vm/inspect.h"

#include <string.h>

// The run pauses this often to look for Ctrl-C, which changes nothing about it.
enum { SLICE_INSTRUCTIONS = 1 << 20 };
enum { FIRST_PROGRESS_MS = 500, PROGRESS_EVERY_MS = 100 };

const Option result_options[] = {
    {OPTION(SessionOptions, saves, LIST, "--save", "NAME=FILE"),
     .help = "Write a global at the end, as .npy, .csv, .txt, .pgm or .bin."},
    {OPTION(SessionOptions, json, TEXT, "--json", "FILE"),
     .help = "Write the statistics as JSON, even after a fault or a limit."},
    {OPTION(SessionOptions, trace, FLAG, "--trace", NULL),
     .help = "Show each instruction as it issues, on standard error: cycle, block, warp, mask, "
             "text."},
    {OPTION(SessionOptions, listing, FLAG, "--listing", NULL),
     .help = "First show what the assembler made of each line, on standard error."},
    {OPTION(SessionOptions, strip, FLAG, "--strip", NULL),
     .help = "Run the program as its stripped binary would, with no lines, labels or names."},
    {OPTION(SessionOptions, quiet, FLAG, "--quiet", NULL), .alias = "-q",
     .help = "Leave out the summary and the progress line."},
    {0},
};

const Option cuda_options[] = {
    {OPTION(SessionOptions, arguments, TEXT, "--args", "WORDS"),
     .help = "The arguments of a whole program's main, quoted as for the shell."},
    {OPTION(SessionOptions, compiler, TEXT, "--compiler", "nvcc|clang"),
     .help = "What compiles a .cu file. The default is nvcc if it is there."},
    {0},
};

static bool add_save(Session *session, const char *request) {
    Pool *pool = session->invocation->pool;
    Diagnostics *diagnostics = &session->invocation->diagnostics;
    const char *equals = strchr(request, '=');
    if (!equals || equals == request || !equals[1]) {
        diag_error(diagnostics, NO_SPAN, "--save takes NAME=FILE, such as y=out.npy, not '%s'",
                   request);
        return false;
    }
    const char *name = pool_copy(pool, request, (size_t)(equals - request));
    Save save = {find_global(pool, session->program, name, diagnostics), equals + 1, equals + 1};
    if (save.variable == NO_INDEX)
        return false;
    bool is_device = strcmp(save.path, "-") == 0 || strncmp(save.path, "/dev/", 5) == 0;
    if (is_device && !strchr(save.path, '.'))
        save.format_name = "device.csv";
    const char *error =
        data_write_error(save.format_name, &session->program->variables.items[save.variable]);
    if (error) {
        diag_error(diagnostics, NO_SPAN, "cannot save '%s' as '%s': %s", name, save.path, error);
        return false;
    }
    VEC_PUSH(pool, &session->saves, save);
    VEC_PUSH(pool, &session->outputs, save.path);
    return true;
}

// The kernels of .cu files, for --launch.
static ExitStatus load_kernels(Session *session, Loaded *loaded) {
    Invocation *invocation = session->invocation;
    Settings settings = session->options->settings;
    StringList others = {0};
    InputList inputs = {0};
    CudaBuild build = {.settings = &settings,
                       .compiler = session->options->compiler,
                       .for_debugger = session->is_debugged,
                       .ptx = &inputs};
    VEC_FOR_EACH (path, &invocation->operands) {
        StringList *list = ends_with(*path, ".cu") ? &build.sources : &others;
        VEC_PUSH(invocation->pool, list, *path);
    }
    ExitStatus status = cuda_compile(invocation, &build);
    if (status == STATUS_DONE)
        status = operands_read(invocation, &others, &inputs);
    return status != STATUS_DONE
               ? status
               : load_exit_status(load_program(invocation->pool, &inputs, &settings, loaded,
                                               &invocation->diagnostics));
}

static ExitStatus load_own_machine(Session *session) {
    Invocation *invocation = session->invocation;
    Settings settings = session->options->settings;
    if (!settings.machine && is_cuda_program(&invocation->operands))
        settings.machine = "a100";
    return load_exit_status(
        load_machine(invocation->pool, &settings, &session->machine, &invocation->diagnostics));
}

ExitStatus session_open(Session *session) {
    Invocation *invocation = session->invocation;
    const SessionOptions *options = session->options;
    const Settings *settings = &options->settings;
    ExitStatus status = load_own_machine(session);
    if (status != STATUS_DONE)
        return status;
    if (options->json)
        VEC_PUSH(invocation->pool, &session->outputs, options->json);
    if (is_whole_program(&invocation->operands, settings))
        return whole_open(session);
    if (options->arguments) {
        diag_error(&invocation->diagnostics, NO_SPAN,
                   "--args is for a whole CUDA program, which runs from its main");
        return STATUS_BAD_USAGE;
    }
    Loaded loaded;
    status = has_cuda_source(&invocation->operands) ? load_kernels(session, &loaded)
                                                    : operands_load(invocation, settings, &loaded);
    if (status != STATUS_DONE)
        return status;
    session->program = loaded.program;
    if (has_cuda_source(&invocation->operands))
        shorten_file_names(session->program, path_real(session->program->pool, "."));
    VEC_FOR_EACH (request, &options->saves)
        if (!add_save(session, *request))
            return STATUS_BAD_USAGE;
    status = operands_check_outputs(invocation, &invocation->operands, &loaded, settings->machine,
                                    &session->outputs);
    if (status == STATUS_DONE && options->listing)
        listing_write(session->program, &invocation->diagnostics.text);
    return status;
}

static void write_program_output(void *context, const char *bytes, size_t length) {
    Session *session = context;
    if (session->trace)
        trace_flush(session->trace);
    console_write_text(session->invocation->pool, bytes, length);
}

static ExitStatus make_engine(Session *session, OutputWriter *write) {
    Invocation *invocation = session->invocation;
    const Settings *settings = &session->options->settings;
    if (session->options->strip)
        program_strip(session->program);
    DeviceOptions options = settings_device_options(settings);
    options.write = write;
    options.context = session;
    Run *run = &session->run;
    if (!session->whole) {
        *run = (Run){session->program, .machine = &session->machine};
        if (!run_start(run, invocation->pool, &options, &invocation->diagnostics))
            return STATUS_BAD_INPUT;
    }
    run->checker = settings_attach_checker(settings, invocation->pool, run->device, run->program);
    return STATUS_DONE;
}

ExitStatus session_start(Session *session) {
    if (session->is_silent)
        return make_engine(session, NULL);
    Invocation *invocation = session->invocation;
    const Settings *settings = &session->options->settings;
    if (settings->estimate && session->is_debugged) {
        diag_error(&invocation->diagnostics, NO_SPAN, "the debugger cannot step an estimate");
        diag_hint(&invocation->diagnostics, "leave out --estimate, or give --fast");
        return STATUS_BAD_USAGE;
    }
    if (settings->fast && settings->estimate)
        diag_warning(&invocation->diagnostics, NO_SPAN,
                     "--fast counts no cycles, so --estimate has no effect");
    if (settings->fast && settings->max_cycles.given) {
        diag_warning(&invocation->diagnostics, NO_SPAN,
                     "--fast counts no cycles, so --max-cycles has no effect");
        diag_hint(&invocation->diagnostics, "--max-instructions works either way");
    }
    if (!session->whole)
        warn_if_nothing_is_launched(session->program, &invocation->diagnostics);
    if (!settings->input_path && !session->options->quiet && runtime_reads_input(session->program))
        diag_note(&invocation->diagnostics, NO_SPAN,
                  "the program's input is empty; give it with --stdin FILE, or --stdin -");
    if (make_engine(session, write_program_output) != STATUS_DONE)
        return STATUS_BAD_INPUT;
    if (session->options->trace)
        session->trace = trace_start(invocation->pool, session->program, session->run.device);
    console_report(&invocation->diagnostics); // Warnings should not wait for a long run.
    return STATUS_DONE;
}

static void show_progress(const Session *session) {
    Pool *scratch = pool_new(session->invocation->pool);
    Text line = {.pool = scratch};
    summary_progress(&session->run, &line);
    console_progress(text_string(&line));
    pool_destroy(scratch);
}

DeviceStatus session_run(Session *session, Moment goal) {
    if (session->whole)
        return whole_run(session);
    Device *device = session->run.device;
    uint64_t next_progress = clock_ms() + FIRST_PROGRESS_MS;
    DeviceStatus status;
    console_catch_interrupt();
    for (Moment now = device_now(device);;) {
        uint64_t slice_end = min_u64(goal.instructions, now.instructions + SLICE_INSTRUCTIONS);
        status = device_run(device, (Moment){goal.cycle, slice_end});
        now = device_now(device);
        if (session->trace)
            trace_flush(session->trace);
        console_flush();
        if (status != DEVICE_PAUSED || now.cycle >= goal.cycle ||
            now.instructions >= goal.instructions || console_is_interrupted() ||
            console_has_failed())
            break;
        if (!session->options->quiet && !session->trace && clock_ms() >= next_progress) {
            show_progress(session);
            next_progress = clock_ms() + PROGRESS_EVERY_MS;
        }
    }
    console_release_interrupt();
    return status;
}

static bool write_saves(const Session *session) {
    bool written = true;
    VEC_FOR_EACH (save, &session->saves) {
        Text file = {.pool = session->invocation->pool};
        data_write(save->format_name, &session->program->variables.items[save->variable],
                   run_global(&session->run, save->variable), &file);
        written &= output_write(save->path, &file, &session->invocation->diagnostics);
        pool_free(file.bytes);
    }
    return written;
}

static void report_interrupt(const Session *session) {
    device_flush_output(session->run.device);
    Text *text = &session->invocation->diagnostics.text;
    text_add(text, "\ninterrupted in ");
    summary_progress(&session->run, text);
    text_add(text, session->outputs.count > 0 ? "; no file was written\n" : "\n");
}

void session_conclude(Session *session, DeviceStatus status) {
    if (session->whole)
        whole_conclude(session);
    else
        run_conclude(&session->run, session->invocation->pool, status,
                     &session->invocation->diagnostics);
}

ExitStatus session_finish(Session *session, DeviceStatus status, MoreJson *more, void *context) {
    Invocation *invocation = session->invocation;
    Diagnostics *diagnostics = &invocation->diagnostics;
    if (console_is_interrupted())
        report_interrupt(session);
    if (console_is_interrupted() || (status == DEVICE_PAUSED && console_has_failed()))
        return STATUS_BAD_INPUT;

    session_conclude(session, status);
    bool written = status != DEVICE_DONE || write_saves(session);
    if (session->options->json) {
        Text text = {.pool = invocation->pool};
        run_write_json(&session->run, more, context, &text);
        written &= output_write(session->options->json, &text, diagnostics);
    }
    if (!session->options->quiet)
        summary_write(&session->run, &diagnostics->text);
    return written || status == DEVICE_FAULT || status == DEVICE_LIMIT
               ? session_exit_status(session)
               : STATUS_BAD_INPUT;
}

ExitStatus session_exit_status(const Session *session) {
    const Run *run = &session->run;
    if (run->status == DEVICE_FAULT || run->status == DEVICE_LIMIT)
        return run->status == DEVICE_FAULT ? STATUS_FAULT : STATUS_LIMIT;
    if (run->findings.count > 0)
        return STATUS_FINDINGS;
    return session->whole ? whole_exit_status(session) : STATUS_DONE;
}

void session_close(Session *session) {
    if (session->whole)
        whole_close(session);
    device_free(session->run.device);
    session->run.device = NULL;
}
