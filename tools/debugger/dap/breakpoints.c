// An editor sends the whole list of one kind of breakpoint whenever any of it changes. Those that
// are in the list again are kept, since the warp of a watchpoint may not be there to watch anew.
#include "tools/debugger/dap/adapter.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// One item of a client's list.
typedef struct {
    const char *place; // A location, or what set_watchpoint takes. NULL if it cannot be set.
    const char *condition;
} Wish;

typedef struct {
    const char *group, *reason;
    uint32_t file; // Of breakpoints on lines.
    const char *(*read_place)(Request *request, json_t *item, uint32_t file);
    Breakpoint *(*set)(Debugger *debugger, const char *place, const char *condition,
                       Diagnostics *diagnostics);
} Kind;

// A dataId is an expression. Unless that is a global, "@BLOCK.WARP.LANE " comes before it. A place
// is a digit for the uses to watch, and then the dataId.
static Breakpoint *set_watchpoint(Debugger *debugger, const char *place, const char *condition,
                                  Diagnostics *diagnostics) {
    const char *id = place + 1;
    Focus before = debugger->focus;
    uint64_t block, warp, lane;
    int length = 0;
    bool has_owner = sscanf(id, "@%18" SCNu64 ".%2" SCNu64 ".%2" SCNu64 " %n", &block, &warp, &lane,
                            &length) == 3;
    if (has_owner && !debugger_set_focus(debugger, block, warp, lane, diagnostics))
        return NULL;
    Breakpoint *watchpoint =
        debugger_watch(debugger, (Uses)(place[0] - '0'), id + length, condition, diagnostics);
    if (has_owner && debugger_find_warp(debugger, before.warp))
        debugger_set_focus(debugger, before.warp.block, before.warp.index, before.lane,
                           diagnostics);
    return watchpoint;
}

static Breakpoint *keep_or_set(Request *request, const Kind *kind, Wish wish,
                               Diagnostics *diagnostics) {
    Target *target = request->adapter->target;
    const char *key = pool_printf(request->pool, "%s\n%s", wish.place, wish.condition);
    VEC_FOR_EACH (old, &target->breakpoints) {
        if (old->is_wanted || strcmp(old->key, key) != 0)
            continue;
        Breakpoint *kept = debugger_find_breakpoint(request->debugger, old->number);
        old->is_wanted = kept != NULL;
        if (kept)
            return kept;
    }
    Breakpoint *added = kind->set(request->debugger, wish.place,
                                  *wish.condition ? wish.condition : NULL, diagnostics);
    Pool *pool = target->invocation.pool;
    if (added)
        VEC_PUSH(pool, &target->breakpoints,
                 (ClientBreakpoint){pool_string(pool, kind->group), pool_string(pool, key),
                                    kind->reason, added->number, true, false});
    return added;
}

// If it was asked for at a line, it is shown at that one or the next that has code.
static json_t *describe_breakpoint(const Adapter *adapter, const Breakpoint *breakpoint,
                                   Position asked) {
    json_t *described =
        json_pack("{sb sI}", "verified", breakpoint->enabled, "id", (json_int_t)breakpoint->number);
    if (!breakpoint->enabled)
        json_put(&described, "message", json_string("disabled in the console"));
    if (breakpoint->uses)
        return described;
    const Program *program = adapter->debugger->program;
    uint32_t instruction = breakpoint->sites.items[0].instruction;
    Position position =
        asked.file ? (Position){asked.file, instruction_line_from(program, instruction, asked), 0}
                   : shown_position(adapter, instruction);
    put_position(adapter, &described, "source", position);
    json_object_del(described, "column"); // It belongs to the whole line.
    json_put(&described, "instructionReference",
             json_address(instruction_address(program, instruction)));
    return described;
}

static json_t *grant(Request *request, const Kind *kind, Wish wish) {
    Diagnostics diagnostics = {.text.pool = request->pool};
    const Breakpoint *breakpoint = NULL;
    if (wish.place)
        breakpoint = keep_or_set(request, kind, wish, &diagnostics);
    else
        diag_error(&diagnostics, NO_SPAN, "this file is not part of the program");
    if (!breakpoint)
        return json_pack("{sb ss so}", "verified", false, "reason", "failed", "message",
                         json_text(complaint(&diagnostics)));
    Position asked = {0};
    if (kind->file)
        location_is_line(request->pool, request->debugger->program, 0, wish.place, &asked,
                         &diagnostics);
    return describe_breakpoint(request->adapter, breakpoint, asked);
}

static const char *group_of_file(Pool *pool, uint32_t file) {
    return pool_printf(pool, "file %" PRIu32, file);
}

static const char *place_of_line(Pool *pool, const Program *program, uint32_t file,
                                 long long line) {
    return file ? pool_printf(pool, "%s:%lld", program->files.items[file - 1]->name, line) : NULL;
}

static void send_change(Adapter *adapter, const char *reason, json_t *breakpoint) {
    connection_send_event(&adapter->connection, "breakpoint",
                          json_pack("{ss so}", "reason", reason, "breakpoint", breakpoint));
}

// The editor takes a new breakpoint for one of its own on that line, with no condition, and will
// list it from then on. So it joins the group of its file.
static void adopt(Adapter *adapter, const Breakpoint *breakpoint) {
    Pool *pool = adapter->target->invocation.pool;
    Position at = breakpoint->uses
                      ? (Position){0}
                      : shown_position(adapter, breakpoint->sites.items[0].instruction);
    const char *place = place_of_line(pool, adapter->debugger->program, at.file, at.line);
    VEC_PUSH(pool, &adapter->target->breakpoints,
             (ClientBreakpoint){place ? group_of_file(pool, at.file) : "console",
                                place ? pool_printf(pool, "%s\n", place) : "", "breakpoint",
                                breakpoint->number, true, !breakpoint->enabled});
    send_change(adapter, "new", describe_breakpoint(adapter, breakpoint, (Position){0}));
}

void announce_breakpoints(Adapter *adapter) {
    Target *target = adapter->target;
    size_t kept = 0;
    VEC_FOR_EACH (known, &target->breakpoints) {
        const Breakpoint *breakpoint = debugger_find_breakpoint(adapter->debugger, known->number);
        if (!breakpoint) {
            send_change(adapter, "removed",
                        json_pack("{sb sI}", "verified", false, "id", (json_int_t)known->number));
            continue;
        }
        if (known->is_disabled == breakpoint->enabled) {
            json_t *changed = describe_breakpoint(adapter, breakpoint, (Position){0});
            json_object_del(changed, "source"); // It has not moved.
            json_object_del(changed, "line");
            send_change(adapter, "changed", changed);
        }
        known->is_disabled = !breakpoint->enabled;
        target->breakpoints.items[kept++] = *known;
    }
    target->breakpoints.count = kept;
    VEC_FOR_EACH (breakpoint, &adapter->debugger->breakpoints) {
        bool is_known = false;
        VEC_FOR_EACH (known, &target->breakpoints)
            is_known |= known->number == breakpoint->number;
        if (!is_known)
            adopt(adapter, breakpoint);
    }
}

static void delete_unwanted(Request *request) {
    Target *target = request->adapter->target;
    size_t kept = 0;
    VEC_FOR_EACH (old, &target->breakpoints) {
        Breakpoint *breakpoint = debugger_find_breakpoint(request->debugger, old->number);
        if (old->is_wanted)
            target->breakpoints.items[kept++] = *old;
        else if (breakpoint)
            debugger_delete(request->debugger, breakpoint);
    }
    target->breakpoints.count = kept;
}

// Nothing changes unless the whole list is well formed.
static json_t *replace_group(Request *request, const Kind *kind) {
    json_t *list = request_list(request, request->arguments, "breakpoints", JSON_OBJECT);
    Wish *wishes = NEW_ARRAY(request->pool, Wish, json_array_size(list));
    for (size_t i = 0; i < json_array_size(list) && !has_failed(request); i++) {
        wishes[i].place = kind->read_place(request, json_array_get(list, i), kind->file);
        wishes[i].condition = request_text(request, json_array_get(list, i), "condition", "");
    }
    if (has_failed(request))
        return NULL;
    VEC_FOR_EACH (old, &request->adapter->target->breakpoints)
        old->is_wanted = strcmp(old->group, kind->group) != 0;
    json_t *granted = json_array();
    for (size_t i = 0; i < json_array_size(list); i++)
        json_push(&granted, grant(request, kind, wishes[i]));
    delete_unwanted(request);
    return json_pack("{so}", "breakpoints", granted);
}

static const char *read_line(Request *request, json_t *item, uint32_t file) {
    long long line =
        request_integer(request, item, "line", REQUIRED) + 1 - request->adapter->first_line;
    return place_of_line(request->pool, request->debugger->program, file, line);
}

json_t *serve_set_breakpoints(Request *request) {
    json_t *source = json_object_get(request->arguments, "source");
    if (!json_is_object(source))
        diag_error(&request->diagnostics, NO_SPAN, "'source' must be an object");
    uint32_t file = source_file(request, source);
    const char *group = group_of_file(request->pool, file);
    return replace_group(request, &(Kind){group, "breakpoint", file, read_line, debugger_break});
}

static const char *read_label(Request *request, json_t *item, uint32_t file) {
    (void)file;
    return request_text(request, item, "name", NULL);
}

json_t *serve_set_function_breakpoints(Request *request) {
    return replace_group(
        request, &(Kind){"functions", "function breakpoint", 0, read_label, debugger_break});
}

static const char *read_instruction(Request *request, json_t *item, uint32_t file) {
    (void)file;
    return pool_printf(request->pool, "*0x%" PRIx32,
                       request_address(request, item, "instructionReference"));
}

json_t *serve_set_instruction_breakpoints(Request *request) {
    return replace_group(request, &(Kind){"instructions", "instruction breakpoint", 0,
                                          read_instruction, debugger_break});
}

static const char *read_data(Request *request, json_t *item, uint32_t file) {
    (void)file;
    const char *type = request_text(request, item, "accessType", "write");
    unsigned uses = strcmp(type, "write") == 0       ? USES_WRITE
                    : strcmp(type, "read") == 0      ? USES_READ
                    : strcmp(type, "readWrite") == 0 ? USES_READ | USES_WRITE
                                                     : 0;
    if (!uses)
        diag_error(&request->diagnostics, NO_SPAN, "'accessType' must be read, write or readWrite");
    return pool_printf(request->pool, "%u%s", uses, request_text(request, item, "dataId", NULL));
}

json_t *serve_set_data_breakpoints(Request *request) {
    return replace_group(request, &(Kind){"data", "data breakpoint", 0, read_data, set_watchpoint});
}

// A fault always stops the run, so there are no filters to choose among.
json_t *serve_set_exception_breakpoints(Request *request) {
    (void)request;
    return NULL;
}

json_t *serve_data_breakpoint_info(Request *request) {
    const char *expression = request_text(request, request->arguments, "name", NULL);
    Handle frame;
    if (request_integer(request, request->arguments, "variablesReference", 0) == 0)
        handle_find_frame(request, &frame);
    else if (handle_find(request, "variablesReference", &frame))
        expression = child_expression(request, &frame, expression);
    if (has_failed(request))
        return NULL;
    Diagnostics why = {.text.pool = request->pool};
    Storage storage;
    if (frame.call.number > 0)
        diag_error(&why, NO_SPAN, "only the innermost frame's values can be watched");
    if (why.errors > 0 || !find_storage(request, frame, expression, &storage, &why))
        return json_pack("{sn so}", "dataId", "description", json_text(complaint(&why)));
    const char *id = expression, *description = expression;
    if (!storage_is_global(&storage)) {
        WarpId warp = frame.focus.warp;
        id = pool_printf(request->pool, "@%" PRIu64 ".%" PRIu32 ".%u %s", warp.block, warp.index,
                         frame.focus.lane, expression);
        description =
            pool_printf(request->pool, "%s of block %" PRIu64 ", warp %" PRIu32 ", lane %u",
                        expression, warp.block, warp.index, frame.focus.lane);
    }
    return json_pack("{so so s[sss]}", "dataId", json_text(id), "description",
                     json_text(description), "accessTypes", "write", "read", "readWrite");
}
