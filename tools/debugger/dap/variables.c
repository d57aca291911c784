// The tree of values in an editor. A register opens into its lanes, and an array into its elements.
#include "tools/debugger/dap/adapter.h"

#include "analysis/debugger/views/views.h"
#include "analysis/describe.h"
#include "support/arith.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// A client that asks for all of a larger array at once gets only this many elements.
enum { MAX_ELEMENTS = 10000 };

static const Warp *warp_of(const Request *request, Handle handle) {
    return handle.op ? debugger_find_warp(request->debugger, handle.focus.warp) : NULL;
}

static Scope scope_of(const Request *request, Handle handle) {
    const Warp *warp = warp_of(request, handle);
    return warp ? scope_at(warp, handle.op)
                : (Scope){request->debugger->program, .function = NO_INDEX};
}

static const Function *function_of(const Request *request, Handle handle) {
    return &request->debugger->program->functions.items[handle.op->function];
}

static Viewpoint viewpoint_of(const Request *request, Handle handle) {
    return debugger_viewpoint_in(request->debugger, warp_of(request, handle), handle.focus.lane,
                                 &handle.call);
}

static const Expression *parse(Request *request, Handle frame, const char *text,
                               Diagnostics *diagnostics) {
    Scope scope = scope_of(request, frame);
    return expression_parse(request->pool, &scope, text, diagnostics);
}

bool find_storage(Request *request, Handle frame, const char *expression, Storage *storage,
                  Diagnostics *diagnostics) {
    const Expression *parsed = parse(request, frame, expression, diagnostics);
    Viewpoint viewpoint = viewpoint_of(request, frame);
    if (!parsed || !expression_storage(parsed, &viewpoint, storage, diagnostics))
        return false;
    if (!storage_locate(storage, &viewpoint, NULL)) // A local that has no value yet can be watched.
        storage->is_register = true;
    return true;
}

// Globals, shared arrays, arguments and what is inside them are the same in every lane.
static bool opens_into_lanes(Handle parent) {
    return parent.op && (parent.kind == HANDLE_FRAME || parent.kind == HANDLE_NAMES ||
                         parent.kind == HANDLE_REGISTERS || parent.kind == HANDLE_READ_ONLY);
}

json_t *describe_value(Request *request, Handle frame, const char *expression, const char *key,
                       Diagnostics *diagnostics) {
    const Expression *parsed = parse(request, frame, expression, diagnostics);
    Viewpoint viewpoint = viewpoint_of(request, frame);
    json_t *format = json_object_get(request->arguments, "format");
    char letter = json_is_true(json_object_get(format, "hex")) ? 'x' : 0;
    Text value = {.pool = request->pool}, type = value;
    if (!parsed || !expression_format(parsed, &viewpoint, letter, &value, diagnostics))
        return NULL;
    expression_add_type(parsed, &type);
    uint32_t length = expression_length(parsed);
    Handle parts = frame;
    parts.kind = length                         ? HANDLE_ELEMENTS
                 : expression_structure(parsed) ? HANDLE_MEMBERS
                                                : HANDLE_LANES;
    parts.expression = expression;
    json_int_t reference = parts.kind != HANDLE_LANES || opens_into_lanes(frame)
                               ? handle_add(request->adapter, parts)
                               : 0;
    json_t *described = json_pack("{so so sI}", key, json_text(text_string(&value)), "type",
                                  json_text(text_string(&type)), "variablesReference", reference);
    if (length)
        json_put(&described, "indexedVariables", json_count(min_u64(length, INT32_MAX)));
    return described;
}

static json_t *plain_variable(const char *name, const char *value) {
    return json_pack("{so so si s{s[s]}}", "name", json_text(name), "value", json_text(value),
                     "variablesReference", 0, "presentationHint", "attributes", "readOnly");
}

const char *child_expression(Request *request, Handle *handle, const char *name) {
    unsigned number;
    if (handle->kind == HANDLE_ELEMENTS && sscanf(name, "[%9u]", &number) == 1)
        return pool_printf(request->pool, handle->expression[0] == '*' ? "(%s)[%u]" : "%s[%u]",
                           handle->expression, number);
    if (handle->kind == HANDLE_MEMBERS)
        return pool_printf(request->pool, strchr("*(", handle->expression[0]) ? "(%s).%s" : "%s.%s",
                           handle->expression, name);
    if (handle->kind == HANDLE_REGISTERS && function_of(request, *handle)->variables.count > 0)
        return pool_printf(request->pool, "$%s", name); // A variable may have the same name.
    if (handle->kind == HANDLE_LANES && sscanf(name, "lane %2u", &number) == 1 &&
        number < WARP_LANES) {
        handle->focus.lane = number;
        return handle->expression;
    }
    if (handle->expression || handle->kind == HANDLE_PATHS)
        diag_error(&request->diagnostics, NO_SPAN, "'%s' is not a register or memory", name);
    return name;
}

// A value that cannot be read is shown as the reason why not.
static void add_child(Request *request, json_t **list, Handle parent, const char *name) {
    const char *expression = child_expression(request, &parent, name);
    Diagnostics why = {.text.pool = request->pool};
    json_t *child = describe_value(request, parent, expression, "value", &why);
    if (child) {
        json_put(&child, "name", json_text(name));
        if (parent.kind != HANDLE_LANES)
            json_put(&child, "evaluateName", json_text(expression));
    }
    json_push(list, child ? child : plain_variable(name, complaint(&why)));
}

static StringList lane_names(Pool *pool, const Warp *warp) {
    StringList names = {0};
    for (unsigned lane = 0; lane < WARP_LANES && warp_lanes(warp) >> lane & 1; lane++)
        VEC_PUSH(pool, &names,
                 pool_printf(pool, "lane %u%s", lane,
                             !(warp_live_lanes(warp) >> lane & 1) ? " (exited)"
                             : warp_active_mask(warp) >> lane & 1 ? ""
                                                                  : " (inactive)"));
    return names;
}

static StringList member_names(Request *request, Handle parent) {
    const Expression *parsed = parse(request, parent, parent.expression, &request->diagnostics);
    const Structure *structure = parsed ? expression_structure(parsed) : NULL;
    StringList names = {0};
    for (size_t i = 0; structure && i < structure->members.count; i++)
        VEC_PUSH(request->pool, &names, structure->members.items[i].name);
    return names;
}

static StringList child_names(Request *request, Handle parent) {
    Pool *pool = request->pool;
    Scope scope = scope_of(request, parent);
    StringList names = {0};
    switch (parent.kind) {
    case HANDLE_NAMES: return scope_locals(pool, &scope, true);
    case HANDLE_MEMBERS: return member_names(request, parent);
    case HANDLE_ARGUMENTS: return scope_arguments(pool, &scope);
    case HANDLE_REGISTERS: return scope_registers(pool, warp_of(request, parent));
    case HANDLE_SHARED: return scope_variables(pool, &scope, SPACE_SHARED);
    case HANDLE_GLOBALS: return scope_variables(pool, &scope, SPACE_GLOBAL);
    case HANDLE_LANES: return lane_names(pool, warp_of(request, parent));
    case HANDLE_READ_ONLY:
        for (Special special = 0; special < SPECIAL_COUNT; special++)
            VEC_PUSH(pool, &names, special_names[special]);
        return names;
    default: return names;
    }
}

static const char *place_of(Request *request, const char *words, const Op *op) {
    Text text = {.pool = request->pool};
    uint32_t instruction = op_shown_instruction(request->debugger->program, op);
    text_add(&text, words);
    if (instruction != NO_INDEX) {
        text_add(&text, *words ? ": " : "");
        describe_instruction(request->debugger->program, instruction, &text);
    }
    return text_string(&text);
}

static void add_paths(Request *request, json_t **list, Handle frame) {
    const Warp *warp = warp_of(request, frame);
    Pool *pool = request->pool;
    Text state = {.pool = pool};
    view_warp_state(request->debugger, warp, &state);
    uint64_t cycle = viewpoint_of(request, frame).cycle;
    json_push(list, plain_variable("cycle", pool_printf(pool, "%" PRIu64, cycle)));
    json_push(list, plain_variable("warp", text_string(&state)));
    json_push(list, plain_variable("lane shown", pool_printf(pool, "%u", frame.focus.lane)));
    json_push(list,
              plain_variable("mask", pool_printf(pool, "0x%08" PRIx32,
                                                 warp_active_mask(warp) & warp_live_lanes(warp))));
    LaneGroups groups = warp_lane_groups(pool, warp);
    VEC_FOR_EACH (group, &groups) {
        Text name = {.pool = pool};
        text_add(&name, "lanes ");
        view_lane_set(group->lanes, &name);
        json_push(list, plain_variable(name.bytes, place_of(request, group->doing, group->op)));
    }
    if (groups.count > 1 && warp_reconvergence_point(warp))
        json_push(list, plain_variable("reconverge",
                                       place_of(request, "", warp_reconvergence_point(warp))));
}

static void add_elements(Request *request, json_t **list, Handle array, uint64_t first,
                         uint64_t count) {
    const Expression *parsed = parse(request, array, array.expression, &request->diagnostics);
    for (uint64_t i = first; parsed && i < expression_length(parsed) && i - first < count; i++)
        add_child(request, list, array, pool_printf(request->pool, "[%" PRIu64 "]", i));
}

json_t *serve_variables(Request *request) {
    uint64_t first = (uint64_t)request_integer(request, request->arguments, "start", 0);
    uint64_t count = (uint64_t)request_integer(request, request->arguments, "count", 0);
    const char *filter = request_text(request, request->arguments, "filter", "");
    Handle parent;
    if (!handle_find(request, "variablesReference", &parent))
        return NULL;
    count = count && count < MAX_ELEMENTS ? count : MAX_ELEMENTS;
    json_t *list = json_array();
    bool is_indexed = parent.kind == HANDLE_ELEMENTS;
    if (strcmp(filter, is_indexed ? "named" : "indexed") == 0)
        return json_pack("{so}", "variables", list);
    if (is_indexed)
        add_elements(request, &list, parent, first, count);
    if (parent.kind == HANDLE_PATHS)
        add_paths(request, &list, parent);
    StringList names = child_names(request, parent);
    for (uint64_t i = first; i < names.count && i - first < count; i++)
        add_child(request, &list, parent, names.items[i]);
    return json_pack("{so}", "variables", list);
}

static bool has_scope(Request *request, Handle scope) {
    if (!scope.op)
        return scope.kind == HANDLE_GLOBALS;
    if (scope.kind == HANDLE_NAMES)
        return function_of(request, scope)->used_names ||
               function_of(request, scope)->variables.count > 0;
    return scope.kind == HANDLE_PATHS || child_names(request, scope).count > 0;
}

json_t *serve_scopes(Request *request) {
    static const struct {
        const char *name, *hint;
    } scopes[] = {
        [HANDLE_NAMES] = {"Names", "locals"},
        [HANDLE_REGISTERS] = {"Registers", "registers"},
        [HANDLE_ARGUMENTS] = {"Arguments", "arguments"},
        [HANDLE_READ_ONLY] = {"Read-only", NULL},
        [HANDLE_PATHS] = {"Paths", NULL},
        [HANDLE_SHARED] = {"Shared", NULL},
        [HANDLE_GLOBALS] = {"Globals", NULL},
    };
    Handle scope;
    if (!handle_find(request, "frameId", &scope))
        return NULL;
    scope.expression = NULL;
    json_t *list = json_array();
    for (scope.kind = HANDLE_NAMES; scope.kind <= HANDLE_GLOBALS; scope.kind++)
        if (has_scope(request, scope))
            json_push(&list,
                      json_pack("{ss ss* sI sb}", "name",
                                scope.kind == HANDLE_NAMES &&
                                        function_of(request, scope)->variables.count > 0
                                    ? "Locals"
                                    : scopes[scope.kind].name,
                                "presentationHint", scopes[scope.kind].hint, "variablesReference",
                                handle_add(request->adapter, scope), "expensive", false));
    return json_pack("{so}", "scopes", list);
}

// The debugger assigns in the lane in focus, so the focus goes there and comes back.
static json_t *assign(Request *request, Handle frame, const char *target) {
    const char *value = request_text(request, request->arguments, "value", NULL);
    Focus before = request->debugger->focus;
    if (has_failed(request) || !parse(request, frame, target, &request->diagnostics) ||
        !focus_on_frame(request, frame))
        return NULL;
    bool assigned = debugger_assign(request->debugger, target, value, &request->diagnostics);
    if (debugger_find_warp(request->debugger, before.warp))
        focus_on_lane(request, before);
    if (!assigned)
        return NULL;
    if (request->adapter->takes_invalidated) // The same value may be shown under other names.
        request->then_event = "invalidated";
    return describe_value(request, frame, target, "value", &request->diagnostics);
}

json_t *serve_set_variable(Request *request) {
    const char *name = request_text(request, request->arguments, "name", NULL);
    Handle parent;
    if (!handle_find(request, "variablesReference", &parent))
        return NULL;
    const char *target = child_expression(request, &parent, name);
    return assign(request, parent, target);
}

json_t *serve_set_expression(Request *request) {
    const char *target = request_text(request, request->arguments, "expression", NULL);
    Handle frame;
    return handle_find_frame(request, &frame) ? assign(request, frame, target) : NULL;
}
