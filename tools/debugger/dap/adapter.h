// What the parts of the debug adapter share. adapter.c has the table of requests.
#ifndef TOOLS_DEBUGGER_DAP_ADAPTER_H
#define TOOLS_DEBUGGER_DAP_ADAPTER_H

#include "analysis/debugger/scope.h"
#include "tools/debugger/dap/connection.h"
#include "tools/debugger/front_ends.h"

// The one thread that is listed when no warp is in focus, so that globals can still be read.
enum { MACHINE_THREAD = INT32_MAX };

typedef enum {
    HANDLE_FRAME,
    // These are scopes.
    HANDLE_NAMES,
    HANDLE_REGISTERS,
    HANDLE_ARGUMENTS,
    HANDLE_READ_ONLY,
    HANDLE_PATHS,
    HANDLE_SHARED,
    HANDLE_GLOBALS,
    // These are the parts of `expression`.
    HANDLE_LANES,
    HANDLE_ELEMENTS,
    HANDLE_MEMBERS,
} HandleKind;

// What a frameId or a variablesReference stands for. It lasts until the run moves.
typedef struct {
    HandleKind kind;
    Focus focus;    // It has no warp for MACHINE_THREAD.
    const Op *op;   // Where the frame is; NULL with no warp.
    CallFrame call; // An outer one's registers are found when the handle is first used.
    const char *expression;
} Handle;

// A breakpoint that the client knows of. Each request replaces those of one group.
typedef struct {
    const char *group, *key;
    const char *reason; // For the stopped event.
    unsigned number;
    bool is_wanted;
    bool is_disabled; // As the client was last told.
} ClientBreakpoint;

typedef enum {
    MOTION_NONE,
    MOTION_BEGIN,
    MOTION_CONTINUE,
    MOTION_STEP,
    MOTION_REVERSE_CONTINUE,
    MOTION_REVERSE_STEP,
    MOTION_COMMAND, // One that was typed in the client's console.
} Motion;

// A program that has been launched. Destroying the invocation's pool frees it.
typedef struct {
    Invocation invocation;
    DebugOptions options;
    Session session;
    Interpreter *interpreter;
    const char **paths; // For each of the program's files, where it is on disk, or NULL.
    VEC(ClientBreakpoint) breakpoints;
    bool stops_on_entry, stops_at_end, shows_assembly, never_stops;
} Target;

typedef struct {
    Pool *pool;
    Connection connection;
    json_int_t first_line, first_column; // 0 or 1, as the client counts.
    bool takes_invalidated, takes_uris;
    bool is_configured, is_disconnected;
    Target *target;
    Debugger *debugger; // NULL until a launch has succeeded.

    // What the run is doing, or is to do once the request in hand has had its response.
    Motion motion;
    StepKind step;
    bool is_seen_running; // The client has had no stopped event since the run began to move.
    bool owes_stop;       // The client is to be told of a stop, once it has had its response.

    Pool *handle_pool;
    VEC(Handle) handles;
    json_int_t handles_before; // Numbers are not used twice, so an old one is noticed.
} Adapter;

// A request that is being served. It fails if `diagnostics` has an error.
typedef struct {
    Adapter *adapter;
    Debugger *debugger;
    Pool *pool;
    json_t *arguments;
    Diagnostics diagnostics;
    const char *then_event; // An event to follow a successful response.
} Request;

// Gives the body of the response, or NULL if it has none.
typedef json_t *Handler(Request *request);

// launch.c
Handler serve_initialize, serve_launch, serve_configuration_done, serve_disconnect, serve_terminate;
void target_close(Adapter *adapter);

// running.c
Handler serve_continue, serve_next, serve_step_in, serve_step_out, serve_step_back,
    serve_reverse_continue, serve_pause, serve_exception_info;
// Carries out `motion`, until it is done or the client needs an answer.
void adapter_move(Adapter *adapter);
void adapter_announce_stop(Adapter *adapter);
bool adapter_is_interrupted(void *adapter);

// breakpoints.c
Handler serve_set_breakpoints, serve_set_function_breakpoints, serve_set_instruction_breakpoints,
    serve_set_exception_breakpoints, serve_data_breakpoint_info, serve_set_data_breakpoints;
// Tells the client of those that commands have added, changed or deleted since it last heard.
void announce_breakpoints(Adapter *adapter);

// threads.c
Handler serve_threads, serve_stack_trace;
json_int_t thread_number(const Warp *warp);
// Moves the debugger's focus to the request's threadId. False after an error.
bool focus_on_thread(Request *request);
bool focus_on_lane(Request *request, Focus focus);
// The same, and chooses its call, until the request has been served.
bool focus_on_frame(Request *request, Handle frame);
json_int_t handle_add(Adapter *adapter, Handle handle);
void handles_forget(Adapter *adapter);
// The handle that an argument names. False after an error.
bool handle_find(Request *request, const char *key, Handle *handle);
// The request's frameId, or without one, the lane in focus.
bool handle_find_frame(Request *request, Handle *frame);

// sources.c
Handler serve_source, serve_disassemble;
void target_find_paths(Target *target);
// The file that a Source of the protocol names, as in Position, or 0.
uint32_t source_file(const Request *request, json_t *source);
// The line that the client is shown for an instruction.
Position shown_position(const Adapter *adapter, uint32_t instruction);
// Adds `key` for the source, and "line" and "column". It adds nothing if there is no file.
void put_position(const Adapter *adapter, json_t **object, const char *key, Position position);
json_t *json_address(uint32_t address);

// variables.c
Handler serve_scopes, serve_variables, serve_set_variable, serve_set_expression;
// An expression's value in a frame, under `key`, with its type and parts. NULL after an error.
json_t *describe_value(Request *request, Handle frame, const char *expression, const char *key,
                       Diagnostics *diagnostics);
// Turns a handle into the frame of its child `name`, and gives the child's expression.
const char *child_expression(Request *request, Handle *handle, const char *name);
// Where an expression is kept. False after an error.
bool find_storage(Request *request, Handle frame, const char *expression, Storage *storage,
                  Diagnostics *diagnostics);

// evaluate.c
Handler serve_evaluate, serve_completions;

// request.c. A value of the wrong type is an error, as is a missing one that has no `otherwise`.
#define REQUIRED INT64_MIN
json_int_t request_integer(Request *request, json_t *object, const char *key, json_int_t otherwise);
const char *request_text(Request *request, json_t *object, const char *key, const char *otherwise);
bool request_flag(Request *request, json_t *object, const char *key);
// An array whose elements all have that type. A missing one is NULL, which Jansson takes as empty.
json_t *request_list(Request *request, json_t *object, const char *key, json_type type);
// "0xf0000010", moved by the object's "offset".
uint32_t request_address(Request *request, json_t *object, const char *key);

static inline bool has_failed(const Request *request) {
    return request->diagnostics.errors > 0;
}

// The text of some diagnostics, without a leading "error: " or a last newline.
const char *complaint(const Diagnostics *diagnostics);
void send_output(Adapter *adapter, const char *category, const char *bytes, size_t length);

#endif
