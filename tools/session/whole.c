#include "tools/session/whole.h"

#include "lib/summary.h"
#include "support/strings.h"
#include "tools/as/listing.h"
#include "tools/cc/compile.h"
#include "tools/cc/folder.h"
#include "tools/common/clock.h"
#include "tools/common/console.h"
#include "tools/common/operands.h"
#include "tools/common/paths.h"
#include "tools/cuda/executable.h"
#include "tools/cuda/process.h"
#include "tools/cuda/server.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

// The host code writes to the same terminal, so progress is whole lines, ever further apart.
enum { FIRST_PROGRESS_MS = 5000, LOOK_EVERY_MS = 50, KILLED_STATUS = 128 };

struct Whole {
    Server *server;
    HostProcess process;
    int executable;
    int relay;  // Brings the host's output, if it may not write to the terminal; or -1.
    int signal; // What ended the host, unless simt did.
};

static bool has_ending(const StringList *operands, const char *ending) {
    VEC_FOR_EACH (path, operands)
        if (ends_with(*path, ending))
            return true;
    return false;
}

bool has_cuda_source(const StringList *operands) {
    return has_ending(operands, ".cu");
}

bool is_cuda_program(const StringList *operands) {
    return has_cuda_source(operands) || is_host_executable(operands->items[0]);
}

// An assembly file beside CUDA source holds the launches.
bool is_whole_program(const StringList *operands, const Settings *settings) {
    return (has_cuda_source(operands) && settings->launches.count == 0 &&
            !has_ending(operands, ".s")) ||
           is_host_executable(operands->items[0]);
}

static void relay_output(const Whole *whole) {
    char buffer[1 << 12];
    for (ssize_t count;
         whole->relay >= 0 && (count = read(whole->relay, buffer, sizeof buffer)) > 0;)
        console_write(buffer, (size_t)count);
}

static void show_reports(void *context) {
    Session *session = context;
    relay_output(session->whole);
    if (session->trace)
        trace_flush(session->trace);
    console_report(&session->invocation->diagnostics);
    if (session->is_debugged) // There, simt writes the kernels' output.
        console_flush();
}

// A process that the host has forked may keep the channel open after it.
static bool gives_up(void *context) {
    Session *session = context;
    relay_output(session->whole);
    return console_is_interrupted() || process_has_ended(&session->whole->process, 0);
}

static void write_output(void *context, const char *bytes, size_t length) {
    const Session *session = context;
    if (!session->is_silent)
        console_write_text(session->invocation->pool, bytes, length);
}

static bool check_options(const Session *session) {
    const SessionOptions *options = session->options;
    const Settings *settings = &options->settings;
    const StringList *operands = &session->invocation->operands;
    Diagnostics *diagnostics = &session->invocation->diagnostics;
    const char *option = settings->launches.count  ? "--launch"
                         : settings->globals.count ? "--global"
                         : settings->prints.count  ? "--print"
                         : options->saves.count    ? "--save"
                                                   : NULL;
    if (option) {
        diag_error(diagnostics, NO_SPAN,
                   "%s is not for a whole program, whose main has its own data and launches",
                   option);
        diag_hint(diagnostics, "to run only a kernel, give its .cu file and --launch");
    } else if (is_host_executable(operands->items[0]) && operands->count > 1) {
        diag_error(diagnostics, NO_SPAN, "'%s' is a whole program, so '%s' is one too many",
                   operands->items[0], operands->items[1]);
        diag_hint(diagnostics, "give its arguments as --args '...'");
    }
    return diagnostics->errors == 0;
}

// NULL after an error.
static char **split_arguments(const Session *session) {
    Invocation *invocation = session->invocation;
    const char *text = session->options->arguments;
    wordexp_t words = {0};
    if (wordexp(text ? text : "", &words, WRDE_NOCMD) != 0) {
        diag_error(&invocation->diagnostics, NO_SPAN,
                   "--args must be words, quoted as for the shell");
        diag_hint(&invocation->diagnostics, "put any <, > or | outside it");
        return NULL;
    }
    char **arguments = NEW_ARRAY(invocation->pool, char *, words.we_wordc + 2);
    arguments[0] = pool_string(invocation->pool, invocation->operands.items[0]);
    for (size_t i = 0; i < words.we_wordc; i++)
        arguments[1 + i] = pool_string(invocation->pool, words.we_wordv[i]);
    wordfree(&words);
    return arguments;
}

static bool mentions_main(Pool *pool, const StringList *paths) {
    VEC_FOR_EACH (path, paths) {
        Text source = {.pool = pool};
        if (file_read(*path, MAX_SOURCE_BYTES, &source) || strstr(text_string(&source), "main"))
            return true;
    }
    return false;
}

static ExitStatus compile(Session *session) {
    Invocation *invocation = session->invocation;
    ExitStatus status =
        cuda_compile(invocation, &(CudaBuild){.sources = invocation->operands,
                                              .settings = &session->options->settings,
                                              .compiler = session->options->compiler,
                                              .for_debugger = session->is_debugged,
                                              .program = &session->whole->executable});
    if (status == STATUS_BAD_INPUT && !mentions_main(invocation->pool, &invocation->operands))
        diag_hint(&invocation->diagnostics,
                  "with no main, give --launch 'KERNEL<<<BLOCKS, THREADS>>>(ARGUMENTS)'");
    return status;
}

static ExitStatus find_executable(Session *session, ProcessPlan *plan) {
    Invocation *invocation = session->invocation;
    const char *path = invocation->operands.items[0];
    int *executable = &session->whole->executable;
    if (!is_host_executable(path))
        return compile(session);
    *executable = open(path, O_RDONLY | O_CLOEXEC);
    Linkage linkage = executable_linkage(*executable, path, &invocation->diagnostics);
    const char *folder = cuda_folder(invocation->pool);
    if (linkage == LINKED_SHARED && !folder) {
        diag_error(&invocation->diagnostics, NO_SPAN,
                   "simt's CUDA runtime library is not installed");
        return STATUS_BAD_INPUT;
    }
    if (linkage == LINKED_SHARED)
        plan->preload = path_join(invocation->pool, folder, "libcudart.so.13");
    return linkage == LINKED_OTHERWISE ? STATUS_BAD_INPUT : STATUS_DONE;
}

static bool open_streams(Session *session, ProcessPlan *plan) {
    const char *input = session->options->settings.input_path;
    if (!input && (session->keeps_terminal || session->is_silent))
        input = "/dev/null";
    if (input && strcmp(input, "-") != 0 && (plan->input = open(input, O_RDONLY | O_CLOEXEC)) < 0) {
        diag_error(&session->invocation->diagnostics, NO_SPAN, "cannot read '%s': %s", input,
                   strerror(errno));
        return false;
    }
    if (session->is_silent)
        plan->output = open("/dev/null", O_WRONLY | O_CLOEXEC);
    int ends[2];
    if (session->keeps_terminal && pipe(ends) == 0) {
        fcntl(session->whole->relay = ends[0], F_SETFL, O_NONBLOCK);
        plan->output = ends[1];
    }
    return true;
}

static void close_if_open(int file) {
    if (file >= 0)
        close(file);
}

static bool start_host(Session *session, ProcessPlan *plan) {
    Invocation *invocation = session->invocation;
    Whole *whole = session->whole;
    session->run = (Run){.machine = &session->machine};
    ServerOptions options = {
        &session->options->settings,
        pool_printf(invocation->pool, "/proc/%d/fd/%d", (int)getpid(), whole->executable),
        session->is_debugged,
        session,
        gives_up,
        show_reports,
        write_output};
    whole->server = server_new(invocation->pool, &session->run, &options, &invocation->diagnostics);
    if (!whole->server || !open_streams(session, plan))
        return false;
    plan->executable = whole->executable;
    plan->socket = server_host_socket(whole->server);
    console_report(&invocation->diagnostics);
    bool started = process_start(invocation->pool, plan, &whole->process);
    if (!started)
        diag_error(&invocation->diagnostics, NO_SPAN, "cannot run '%s': %s", plan->arguments[0],
                   strerror(errno));
    server_host_started(whole->server);
    close_if_open(plan->input);
    close_if_open(plan->output);
    return started;
}

ExitStatus whole_open(Session *session) {
    Invocation *invocation = session->invocation;
    ProcessPlan plan = {.input = -1, .output = -1, .ignores_interrupt = session->is_debugged};
    if (!check_options(session) || !(plan.arguments = split_arguments(session)))
        return STATUS_BAD_USAGE;
    Whole *whole = session->whole = NEW(invocation->pool, Whole);
    whole->executable = whole->relay = -1;
    ExitStatus status =
        operands_check_outputs(invocation, &invocation->operands, &(Loaded){0},
                               session->options->settings.machine, &session->outputs);
    if (status == STATUS_DONE)
        status = find_executable(session, &plan);
    if (status != STATUS_DONE)
        return status;
    console_catch_ending(!session->is_debugged);
    console_catch_interrupt();
    bool started = start_host(session, &plan);
    while (started && !session->run.program && !console_is_interrupted() &&
           server_run(whole->server))
        continue;
    console_release_interrupt();
    session->program = started ? server_program(whole->server) : NULL;
    if (session->program)
        shorten_file_names(session->program, path_real(session->program->pool, "."));
    if (session->program && session->options->listing)
        listing_write(session->program, &invocation->diagnostics.text);
    if (session->program && session->is_debugged)
        server_drive(whole->server);
    return session->program && !console_is_interrupted() ? STATUS_DONE : STATUS_BAD_INPUT;
}

static void show_progress(Session *session, uint64_t milliseconds, bool is_first) {
    Diagnostics *diagnostics = &session->invocation->diagnostics;
    Text line = {.pool = session->invocation->pool};
    summary_progress(&session->run, &line);
    diag_note(diagnostics, NO_SPAN, "after %u s, simt is in %s", (unsigned)(milliseconds / 1000),
              line.bytes);
    if (is_first && session->run.timed)
        diag_hint(diagnostics,
                  "--estimate is quicker, and its cycles are close; --fast counts none");
    console_report(diagnostics);
}

// What a host leaves in the queue still runs, unless it was killed.
static bool was_killed(Whole *whole) {
    while (server_host_has_gone(whole->server) && !console_is_interrupted() &&
           !process_has_ended(&whole->process, LOOK_EVERY_MS))
        continue;
    return process_has_ended(&whole->process, 0) && WIFSIGNALED(whole->process.status);
}

DeviceStatus whole_run(Session *session) {
    Whole *whole = session->whole;
    uint64_t start = clock_ms(), next_look = 0, next_progress = FIRST_PROGRESS_MS, counted = 0;
    console_catch_interrupt();
    while (!console_is_interrupted() && server_run(whole->server)) {
        uint64_t now = clock_ms() - start, count = device_now(session->run.device).instructions;
        if (now < next_look && !server_host_has_gone(whole->server))
            continue;
        next_look = now + LOOK_EVERY_MS;
        if (was_killed(whole))
            break;
        if (now >= next_progress && count > counted && !session->options->quiet) {
            show_progress(session, now, next_progress == FIRST_PROGRESS_MS);
            next_progress = 2 * now;
        }
        counted = count;
    }
    was_killed(whole); // This waits for a host that is on its way out.
    console_release_interrupt();
    if (console_is_interrupted())
        return DEVICE_PAUSED;
    server_settle(whole->server);
    return session->run.status;
}

void whole_conclude(Session *session) {
    Whole *whole = session->whole;
    if (was_killed(whole))
        whole->signal = WTERMSIG(whole->process.status);
    relay_output(whole);
    server_conclude(whole->server);
    // A reader that has seen enough, as `head` has, needs no message.
    if (whole->signal && whole->signal != SIGPIPE)
        server_report_crash(whole->server, whole->signal);
    if (whole->process.has_ended && WIFEXITED(whole->process.status)) {
        session->run.has_exit_code = true;
        session->run.exit_code = WEXITSTATUS(whole->process.status);
    }
}

ExitStatus whole_exit_status(const Session *session) {
    const Whole *whole = session->whole;
    ServerVerdict verdict = server_verdict(whole->server);
    return verdict.refusals > 0   ? STATUS_BAD_INPUT
           : verdict.mistakes > 0 ? STATUS_FINDINGS
           : whole->signal        ? (ExitStatus)(KILLED_STATUS + whole->signal)
                                  : (ExitStatus)session->run.exit_code;
}

void whole_close(Session *session) {
    Whole *whole = session->whole;
    process_end(session->invocation->pool, &whole->process);
    console_catch_ending(false);
    server_free(whole->server);
    close_if_open(whole->executable);
    close_if_open(whole->relay);
    session->whole = NULL;
}
