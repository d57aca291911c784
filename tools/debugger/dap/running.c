// Moving the run for an editor, and telling it where the run stopped.
#include "tools/debugger/dap/adapter.h"

#include <string.h>

static bool is_one_of(const char *command, const char *const *words) {
    while (*words && strcmp(command, *words) != 0)
        words++;
    return *words != NULL;
}

// Most requests wait for the run to stop by itself. A run that is going forwards gives way to
// those that a client sends while it runs, and then goes on.
bool adapter_is_interrupted(void *context) {
    static const char *const enders[] = {"pause", "terminate", "disconnect", NULL};
    static const char *const asides[] = {"threads",
                                         "setBreakpoints",
                                         "setFunctionBreakpoints",
                                         "setInstructionBreakpoints",
                                         "setExceptionBreakpoints",
                                         "setDataBreakpoints",
                                         NULL};
    Adapter *adapter = context;
    Connection *connection = &adapter->connection;
    if (adapter->motion == MOTION_COMMAND && !adapter->is_seen_running) {
        // The client cannot know that a command has set the run going, and must offer to pause it.
        connection_send_event(
            connection, "continued",
            json_pack("{si sb}", "threadId", MACHINE_THREAD, "allThreadsContinued", true));
        adapter->is_seen_running = true;
    }
    connection_receive(connection, false);
    for (size_t i = connection->next; i < connection->queue.count; i++) {
        const char *command = message_command(&connection->queue.items[i]);
        if (is_one_of(command, enders) ||
            (adapter->motion == MOTION_CONTINUE && is_one_of(command, asides)))
            return true;
    }
    return connection->is_closed;
}

static const char *breakpoint_reason(const Adapter *adapter, const char *otherwise) {
    VEC_FOR_EACH (breakpoint, &adapter->target->breakpoints)
        if (breakpoint->number == adapter->debugger->stop.breakpoint)
            return breakpoint->reason;
    return otherwise;
}

static bool is_exception(StopReason reason) {
    return reason == STOP_FAULT || reason == STOP_LIMIT || reason == STOP_FINDING;
}

static const char *stop_reason(const Adapter *adapter) {
    StopReason reason = adapter->debugger->stop.reason;
    switch (reason) {
    case STOP_START: return "entry";
    case STOP_BREAKPOINT: return breakpoint_reason(adapter, "breakpoint");
    case STOP_WATCHPOINT: return "data breakpoint";
    case STOP_ORIGIN: return "goto";
    case STOP_INTERRUPTED: return "pause";
    case STOP_FINISHED: return "end";
    default: return is_exception(reason) ? "exception" : "step";
    }
}

// The message of a fault, a limit or a finding.
static const char *exception_text(const Debugger *debugger, Pool *pool) {
    Diagnostics report = {.text.pool = pool};
    if (debugger->stop.reason == STOP_FINDING)
        text_add_printable(&report.text, debugger->stop.message.bytes,
                           debugger->stop.message.length);
    else
        report_fault(debugger->device, &report);
    return complaint(&report);
}

// The first line of that, without its place, which the client shows for itself.
static json_t *exception_summary(const char *text) {
    static const char severity[] = ": error: ";
    const char *end = text + strcspn(text, "\n"), *found = strstr(text, severity);
    const char *start = found && found < end ? found + sizeof severity - 1 : text;
    return json_bytes(start, (size_t)(end - start));
}

void adapter_announce_stop(Adapter *adapter) {
    const Debugger *debugger = adapter->debugger;
    const Stop *stop = &debugger->stop;
    handles_forget(adapter);
    json_t *body = json_pack("{ss sI sb}", "reason", stop_reason(adapter), "threadId",
                             thread_number(debugger_warp(debugger)), "allThreadsStopped", true);
    if (stop->reason == STOP_BREAKPOINT || stop->reason == STOP_WATCHPOINT)
        json_put(&body, "hitBreakpointIds", json_pack("[I]", (json_int_t)stop->breakpoint));
    if (is_exception(stop->reason))
        json_put(&body, "text", exception_summary(exception_text(debugger, adapter->handle_pool)));
    connection_send_event(&adapter->connection, "stopped", body);
    announce_breakpoints(adapter); // One from `tbreak` is gone now.
    adapter->owes_stop = adapter->is_seen_running = false;
}

static void announce_exit(Adapter *adapter) {
    connection_send_event(&adapter->connection, "exited",
                          json_pack("{si}", "exitCode", adapter->debugger->status));
    connection_send_event(&adapter->connection, "terminated", NULL);
    adapter->is_seen_running = false;
}

static bool is_at_end(const Debugger *debugger) {
    return history_now(debugger->history).kind == POINT_END;
}

static bool carry_out(Adapter *adapter, Diagnostics *diagnostics) {
    Debugger *debugger = adapter->debugger;
    switch (adapter->motion) {
    case MOTION_BEGIN:
        if (adapter->target->stops_on_entry)
            return debugger_start(debugger, diagnostics);
        adapter->motion = MOTION_CONTINUE;
        return debugger_run(debugger, diagnostics);
    case MOTION_STEP: return debugger_step(debugger, adapter->step, 1, diagnostics);
    case MOTION_REVERSE_STEP: return debugger_reverse_step(debugger, adapter->step, 1, diagnostics);
    case MOTION_REVERSE_CONTINUE: return debugger_reverse_continue(debugger, diagnostics);
    default: return debugger_continue(debugger, diagnostics);
    }
}

// Shows why the run stopped, unless the client's own display says as much.
static void show_stop_message(Adapter *adapter, Pool *pool) {
    const Stop *stop = &adapter->debugger->stop;
    Text printable = {.pool = pool};
    text_add_printable(&printable, stop->message.bytes, stop->message.length);
    if (stop->reason == STOP_WATCHPOINT || stop->reason == STOP_WARP_EXITED ||
        stop->reason == STOP_FINDING)
        send_output(adapter, "console", printable.bytes, printable.length);
}

// A thread's frames are those of the lane in focus, and a step should show the path that runs.
static void focus_on_running_path(Debugger *debugger, Diagnostics *diagnostics) {
    const Warp *warp = debugger_warp(debugger);
    StopReason reason = debugger->stop.reason;
    if (warp && !(warp_active_mask(warp) >> debugger->focus.lane & 1) &&
        (reason == STOP_STEP || reason == STOP_START || reason == STOP_INTERRUPTED))
        debugger_set_focus(debugger, warp->block->index, warp->index, warp_first_lane(warp),
                           diagnostics);
}

void adapter_move(Adapter *adapter) {
    const Debugger *debugger = adapter->debugger;
    const Target *target = adapter->target;
    if (is_at_end(debugger) &&
        (adapter->motion == MOTION_CONTINUE || adapter->motion == MOTION_STEP)) {
        adapter->motion = MOTION_NONE;
        announce_exit(adapter);
        return;
    }
    Pool *pool = pool_new(adapter->pool);
    Diagnostics diagnostics = {.text.pool = pool};
    adapter->is_seen_running = true;
    handles_forget(adapter);
    bool moved = carry_out(adapter, &diagnostics);
    send_output(adapter, "console", diagnostics.text.bytes, diagnostics.text.length);
    if (moved) {
        show_stop_message(adapter, pool);
        focus_on_running_path(adapter->debugger, &diagnostics);
    }
    pool_destroy(pool);

    StopReason reason = debugger->stop.reason;
    bool gave_way = moved && reason == STOP_INTERRUPTED;
    if (adapter->motion == MOTION_CONTINUE && (gave_way || (moved && target->never_stops)))
        return;
    adapter->motion = MOTION_NONE;
    if (moved && reason == STOP_FINISHED && !target->stops_at_end)
        announce_exit(adapter);
    else if (!gave_way) // Otherwise a request to pause or to end is waiting, and has the last word.
        adapter_announce_stop(adapter);
}

static bool wants_instructions(Request *request) {
    return strcmp(request_text(request, request->arguments, "granularity", ""), "instruction") ==
               0 ||
           request->adapter->target->shows_assembly;
}

static json_t *ask_step(Request *request, Motion motion, StepKind kind) {
    if (!has_failed(request) && focus_on_thread(request) &&
        debugger_can_step(request->debugger, kind, &request->diagnostics)) {
        request->adapter->motion = motion;
        request->adapter->step = kind;
    }
    return NULL;
}

json_t *serve_next(Request *request) {
    return ask_step(request, MOTION_STEP,
                    wants_instructions(request) ? STEP_OVER_INSTRUCTION : STEP_OVER_LINE);
}

json_t *serve_step_in(Request *request) {
    return ask_step(request, MOTION_STEP,
                    wants_instructions(request) ? STEP_INSTRUCTION : STEP_LINE);
}

json_t *serve_step_out(Request *request) {
    return ask_step(request, MOTION_STEP, STEP_OUT);
}

json_t *serve_step_back(Request *request) {
    return ask_step(request, MOTION_REVERSE_STEP,
                    wants_instructions(request) ? STEP_INSTRUCTION : STEP_LINE);
}

json_t *serve_continue(Request *request) {
    request->adapter->motion = request->debugger->started ? MOTION_CONTINUE : MOTION_BEGIN;
    return json_pack("{sb}", "allThreadsContinued", true);
}

json_t *serve_reverse_continue(Request *request) {
    request->adapter->motion = MOTION_REVERSE_CONTINUE;
    return NULL;
}

json_t *serve_pause(Request *request) {
    request->adapter->motion = MOTION_NONE;
    request->adapter->owes_stop = request->adapter->is_seen_running;
    return NULL;
}

json_t *serve_exception_info(Request *request) {
    StopReason reason = request->debugger->stop.reason;
    if (!is_exception(reason)) {
        diag_error(&request->diagnostics, NO_SPAN, "the run has not stopped at a fault");
        return NULL;
    }
    const char *text = exception_text(request->debugger, request->pool);
    const char *kind = reason == STOP_FAULT ? "fault" : reason == STOP_LIMIT ? "limit" : "finding";
    return json_pack("{ss ss so s{so}}", "exceptionId", kind, "breakMode", "always", "description",
                     exception_summary(text), "details", "stackTrace", json_text(text));
}
