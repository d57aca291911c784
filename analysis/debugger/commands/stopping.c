// The commands for breakpoints and watchpoints.
#include "analysis/debugger/commands/call.h"
#include "support/strings.h"

#include <ctype.h>
#include <string.h>

// Cuts "if EXPR" from the arguments, and gives EXPR, or NULL.
static const char *take_condition(Call *call) {
    char *text = call->arguments;
    for (char *at = strstr(text, "if"); at; at = strstr(at + 1, "if"))
        if ((at == text || isspace((unsigned char)at[-1])) &&
            (!at[2] || isspace((unsigned char)at[2]) || at[2] == '(')) {
            *at = '\0';
            call->arguments = trim(text);
            return trim(at + 2);
        }
    return NULL;
}

static bool add_breakpoint(Call *call, bool temporary) {
    const char *condition = take_condition(call), *location = call->arguments;
    if (!*location) {
        uint32_t here = debugger_instruction(call->debugger);
        if (here == NO_INDEX)
            return call_fail(call, "no warp is running, so say where: a label, LINE or FILE:LINE");
        location =
            pool_printf(call->pool, "*%u", instruction_address(call->debugger->program, here));
    }
    Breakpoint *breakpoint = debugger_break(call->debugger, location, condition, call->diagnostics);
    if (!breakpoint)
        return false;
    breakpoint->temporary = temporary;
    view_breakpoint(call->debugger, breakpoint, call->out);
    return true;
}

bool command_break(Call *call) {
    return add_breakpoint(call, false);
}

bool command_tbreak(Call *call) {
    return add_breakpoint(call, true);
}

static bool add_watchpoint(Call *call, Uses uses) {
    const char *condition = take_condition(call);
    if (!*call->arguments)
        return call_fail_usage(call);
    Breakpoint *watch =
        debugger_watch(call->debugger, uses, call->arguments, condition, call->diagnostics);
    if (!watch)
        return false;
    view_breakpoint(call->debugger, watch, call->out);
    return true;
}

bool command_watch(Call *call) {
    return add_watchpoint(call, USES_WRITE);
}

bool command_rwatch(Call *call) {
    return add_watchpoint(call, USES_READ);
}

bool command_awatch(Call *call) {
    return add_watchpoint(call, USES_READ | USES_WRITE);
}

// NULL after an error.
static Breakpoint *take_breakpoint(Call *call) {
    const char *word = call_take_word(call);
    VEC_FOR_EACH (breakpoint, &call->debugger->breakpoints)
        if (strcmp(word, pool_printf(call->pool, "%u", breakpoint->number)) == 0)
            return breakpoint;
    call_fail(call, "there is no breakpoint or watchpoint number '%s'", word);
    return NULL;
}

bool command_condition(Call *call) {
    if (!*call->arguments)
        return call_fail_usage(call);
    Breakpoint *breakpoint = take_breakpoint(call);
    return breakpoint &&
           debugger_set_condition(call->debugger, breakpoint,
                                  *call->arguments ? call->arguments : NULL, call->diagnostics);
}

typedef enum { DELETE, DISABLE, ENABLE } Action;

// Does nothing unless every number is right.
static bool act_on_breakpoints(Call *call, Action action) {
    Debugger *debugger = call->debugger;
    IndexList numbers = {0};
    for (size_t i = 0; !*call->arguments && i < debugger->breakpoints.count; i++)
        VEC_PUSH(call->pool, &numbers, debugger->breakpoints.items[i].number);
    while (*call->arguments) {
        const Breakpoint *breakpoint = take_breakpoint(call);
        if (!breakpoint)
            return false;
        VEC_PUSH(call->pool, &numbers, breakpoint->number);
    }
    VEC_FOR_EACH (number, &numbers) {
        Breakpoint *breakpoint = debugger_find_breakpoint(debugger, *number);
        if (breakpoint && action == DELETE)
            debugger_delete(debugger, breakpoint);
        else if (breakpoint)
            debugger_enable(debugger, breakpoint, action == ENABLE);
    }
    return true;
}

bool command_delete(Call *call) {
    return act_on_breakpoints(call, DELETE);
}

bool command_disable(Call *call) {
    return act_on_breakpoints(call, DISABLE);
}

bool command_enable(Call *call) {
    return act_on_breakpoints(call, ENABLE);
}
