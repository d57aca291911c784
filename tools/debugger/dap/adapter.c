// simt debug --dap: takes requests one at a time, and moves the run between them.
#include "tools/debugger/dap/adapter.h"

#include "tools/common/console.h"

#include <string.h>

typedef struct {
    const char *command;
    Handler *serve;
    bool needs_no_program;
} Service;

static const Service services[] = {
    {"initialize", serve_initialize, true},
    {"launch", serve_launch, true},
    {"configurationDone", serve_configuration_done, true},
    {"disconnect", serve_disconnect, true},
    {"terminate", serve_terminate, true},

    {"setBreakpoints", serve_set_breakpoints, false},
    {"setFunctionBreakpoints", serve_set_function_breakpoints, false},
    {"setInstructionBreakpoints", serve_set_instruction_breakpoints, false},
    {"setExceptionBreakpoints", serve_set_exception_breakpoints, true},
    {"dataBreakpointInfo", serve_data_breakpoint_info, false},
    {"setDataBreakpoints", serve_set_data_breakpoints, false},

    {"continue", serve_continue, false},
    {"next", serve_next, false},
    {"stepIn", serve_step_in, false},
    {"stepOut", serve_step_out, false},
    {"stepBack", serve_step_back, false},
    {"reverseContinue", serve_reverse_continue, false},
    {"pause", serve_pause, false},
    {"exceptionInfo", serve_exception_info, false},

    {"threads", serve_threads, true},
    {"stackTrace", serve_stack_trace, false},
    {"source", serve_source, false},
    {"disassemble", serve_disassemble, false},
    {"scopes", serve_scopes, false},
    {"variables", serve_variables, false},
    {"setVariable", serve_set_variable, false},
    {"setExpression", serve_set_expression, false},
    {"evaluate", serve_evaluate, false},
    {"completions", serve_completions, false},
};

// NULL after an error.
static const Service *find_service(Request *request, const Message *message) {
    Diagnostics *diagnostics = &request->diagnostics;
    if (!json_is_object(message->json)) {
        diag_error(diagnostics, NO_SPAN, "%s",
                   message->json ? "a message must be a JSON object" : message->error);
        return NULL;
    }
    request_integer(request, message->json, "seq", REQUIRED);
    const char *type = request_text(request, message->json, "type", NULL);
    if (!has_failed(request) && strcmp(type, "request") != 0)
        diag_error(diagnostics, NO_SPAN, "expected a request, not a message of type '%s'", type);
    const char *command = request_text(request, message->json, "command", NULL);
    json_t *arguments = request->arguments;
    if (arguments && !json_is_object(arguments) && !json_is_null(arguments))
        diag_error(diagnostics, NO_SPAN, "'arguments' must be an object");
    if (has_failed(request))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(services); i++) {
        if (strcmp(command, services[i].command) != 0)
            continue;
        if (request->debugger || services[i].needs_no_program)
            return &services[i];
        diag_error(diagnostics, NO_SPAN, "'%s' needs a program; send 'launch' first", command);
        return NULL;
    }
    diag_error(diagnostics, NO_SPAN, "there is no request '%s'", command);
    return NULL;
}

static void serve(Adapter *adapter, const Message *message) {
    Pool *pool = pool_new(adapter->pool);
    Request request = {.adapter = adapter,
                       .debugger = adapter->debugger,
                       .pool = pool,
                       .arguments = json_object_get(message->json, "arguments"),
                       .diagnostics.text.pool = pool};
    const Service *service = find_service(&request, message);
    json_t *body = service ? service->serve(&request) : NULL;
    if (adapter->debugger) // An editor names a frame anew in each request.
        adapter->debugger->frame = (CallFrame){0};
    if (has_failed(&request)) {
        json_decref(body);
        connection_respond(&adapter->connection, message, complaint(&request.diagnostics), NULL);
    } else {
        connection_respond(&adapter->connection, message, NULL, body);
        if (request.then_event)
            connection_send_event(&adapter->connection, request.then_event, json_object());
    }
    if (adapter->debugger)
        announce_breakpoints(adapter);
    if (adapter->owes_stop)
        adapter_announce_stop(adapter);
    pool_destroy(pool);
}

// A motion begins as soon as it is asked for. One that gave way to requests goes on after them.
static void serve_all(void *context) {
    Adapter *adapter = context;
    Connection *connection = &adapter->connection;
    while (!adapter->is_disconnected) {
        Message message;
        if (connection_take(connection, &message)) {
            Motion before = adapter->motion;
            serve(adapter, &message);
            json_decref(message.json);
            if (adapter->motion != MOTION_NONE && adapter->motion != before)
                adapter_move(adapter);
        } else if (connection->is_closed) {
            break;
        } else if (adapter->motion != MOTION_NONE) {
            adapter_move(adapter);
        } else {
            connection_receive(connection, true);
        }
    }
}

static void take_console(void *adapter, bool is_note, const char *bytes, size_t length) {
    send_output(adapter, is_note ? "console" : "stdout", bytes, length);
}

ExitStatus dap_run(Invocation *invocation) {
    if (invocation->operands.count > 0) {
        diag_error(&invocation->diagnostics, NO_SPAN, "--dap takes no file, not even '%s'",
                   invocation->operands.items[0]);
        diag_hint(&invocation->diagnostics, "the editor's launch request names the program");
        return STATUS_BAD_USAGE;
    }
    Adapter adapter = {.pool = invocation->pool, .first_line = 1, .first_column = 1};
    connection_open(&adapter.connection, adapter.pool);
    console_divert(take_console, &adapter);
    bool had_memory = pool_guard(adapter.pool, serve_all, &adapter);
    target_close(&adapter);
    console_divert(NULL, NULL);
    connection_close(&adapter.connection);
    if (!had_memory)
        pool_exhausted(adapter.pool);
    return STATUS_DONE;
}
