// Puts a run from the command line under the debugger: its files, its trace and its summary.
#include "tools/common/console.h"
#include "tools/debugger/front_ends.h"

enum { LARGEST_SOURCE = 1 << 26 };

// A binary has only the names of its files. This reads the text of those that can be found.
static void read_sources(Program *program) {
    VEC_FOR_EACH (file, &program->files) {
        Text contents = {.pool = program->pool};
        if (!(*file)->text && !file_read((*file)->name, LARGEST_SOURCE, &contents))
            *file =
                source_new(program->pool, (*file)->name, text_string(&contents), contents.length);
        pool_free(contents.bytes);
    }
}

static void flush_trace(void *context) {
    const Session *session = context;
    if (session->trace)
        trace_flush(session->trace);
}

static void forget_trace(void *context) {
    const Session *session = context;
    if (session->trace)
        trace_forget(session->trace);
}

static void write_output(void *context, const char *bytes, size_t length) {
    flush_trace(context);
    console_write_text(((Session *)context)->invocation->pool, bytes, length);
}

static int finish(void *context, Diagnostics *diagnostics) {
    Session *session = context;
    Invocation *invocation = session->invocation;
    Diagnostics outer = invocation->diagnostics;
    invocation->diagnostics = (Diagnostics){.text.pool = invocation->pool};
    console_clear_interrupt(); // It came too late to stop anything.
    ExitStatus status = session_finish(session, device_status(session->run.device), NULL, NULL);
    text_add(&diagnostics->text, text_string(&invocation->diagnostics.text));
    pool_free(invocation->diagnostics.text.bytes);
    invocation->diagnostics = outer;
    return status;
}

Debugger *debugger_attach(Session *session, Number history_bytes) {
    read_sources(session->program);
    return debugger_open(
        session->invocation->pool,
        (DebugTarget){
            .program = session->program,
            .machine = &session->machine,
            .device = session->run.device,
            .checker = session->run.checker,
            .history_bytes = history_bytes.given ? history_bytes.value : DEFAULT_HISTORY_BYTES,
            .context = session,
            .write = write_output,
            .on_stop = flush_trace,
            .on_new_future = forget_trace,
            .on_end = finish,
        });
}
