// `info`, and `backtrace`.
#include "analysis/debugger/commands/call.h"
#include "analysis/debugger/scope.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static bool show_warp(Call *call, void (*view)(const Debugger *debugger, Text *text)) {
    if (!call_needs_warp(call))
        return false;
    view(call->debugger, call->out);
    return true;
}

bool command_backtrace(Call *call) {
    return show_warp(call, view_backtrace);
}

bool command_info_paths(Call *call) {
    return show_warp(call, view_simt_stack);
}

bool command_info_access(Call *call) {
    if (!call_needs_warp(call))
        return false;
    view_access(call->debugger, call->out);
    return true;
}

bool command_info_breakpoints(Call *call) {
    view_breakpoints(call->debugger, call->out);
    return true;
}

bool command_info_cycle(Call *call) {
    view_cycle(call->debugger, call->out);
    return true;
}

bool command_info_warps(Call *call) {
    if (*call->arguments && strcmp(call->arguments, "block") != 0)
        return call_fail_usage(call);
    view_warps(call->debugger, !*call->arguments, call->out);
    return true;
}

bool command_info_history(Call *call) {
    const History *history = call->debugger->history;
    size_t count = history_snapshot_count(history);
    text_printf(call->out, "%zu snapshot%s in %" PRIu64 " bytes\n", count, plural(count),
                history_bytes(history));
    return true;
}

static StringList parameters_of(Pool *pool, const Scope *scope, bool only_recent) {
    (void)only_recent;
    StringList names = {0};
    VEC_FOR_EACH (parameter, &scope->program->functions.items[scope->function].parameters)
        if (parameter->name)
            VEC_PUSH(pool, &names, parameter->name);
    return names;
}

// A source variable is listed even where it has no value, since the user knows it to be there.
static bool show_values(Call *call, StringList (*list)(Pool *, const Scope *, bool)) {
    if (!call_needs_warp(call))
        return false;
    Scope scope = debugger_scope(call->debugger, call->debugger->focus.lane);
    bool are_variables =
        list == scope_locals && scope.program->functions.items[scope.function].variables.count > 0;
    StringList names = list(call->pool, &scope, false);
    size_t start = call->out->length;
    VEC_FOR_EACH (name, &names) {
        if (are_variables)
            call_show_value_or_none(call, *name, '\0');
        else
            call_show_value(call, *name, '\0', &(Diagnostics){.text.pool = call->pool});
    }
    text_add(call->out, call->out->length > start ? "" : "None holds a value here.\n");
    return true;
}

bool command_info_args(Call *call) {
    return show_values(call, parameters_of);
}

bool command_info_locals(Call *call) {
    return show_values(call, scope_locals);
}

bool command_info_names(Call *call) {
    return show_values(call, scope_names);
}

static bool show_register(Call *call, const char *name, const char *holder,
                          Diagnostics *diagnostics) {
    // With a $, it is the register even if a source variable has the same name.
    bool is_number = name[0] == 'r' && isdigit((unsigned char)name[1]);
    const char *expression = is_number ? pool_printf(call->pool, "$%s", name) : name;
    Text forms[3];
    static const char formats[] = "zdf";
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        forms[i] = (Text){.pool = call->pool};
        if (!debugger_evaluate(call->debugger, expression, call->debugger->focus.lane, formats[i],
                               &forms[i], diagnostics))
            return false;
    }
    text_printf(call->out, "%-5s %s %11s %14s%s%s\n", name, forms[0].bytes, forms[1].bytes,
                forms[2].bytes, holder ? "  " : "", holder ? holder : "");
    return true;
}

bool command_info_registers(Call *call) {
    if (!call_needs_warp(call))
        return false;
    if (*call->arguments) {
        while (*call->arguments)
            if (!show_register(call, call_take_word(call), NULL, call->diagnostics))
                return false;
        return true;
    }
    const Warp *warp = debugger_warp(call->debugger);
    Scope scope = debugger_scope(call->debugger, call->debugger->focus.lane);
    text_printf(call->out, "%-5s %10s %11s %14s\n", "", "hex", "i32", "f32");
    bool is_placed = debugger_viewpoint(call->debugger, call->debugger->focus.lane).op &&
                     scope.instruction < scope.program->functions.items[scope.function].end;
    for (unsigned number = 0; number < warp->block->launch->needs.registers; number++) {
        const char *name = pool_printf(call->pool, "r%u", number);
        const char *holder =
            is_placed ? register_name_at(call->pool, scope.program, scope.instruction, number)
                      : NULL;
        if (!show_register(call, name, holder, &(Diagnostics){.text.pool = call->pool}))
            text_printf(call->out, "%-5s has yet to come from L2\n", name);
    }
    const SavedRegisters *saved = call->debugger->frame.registers;
    text_printf(
        call->out, "sp    0x%08x\npc    0x%08x\nmask  0x%08x\n",
        (saved ? &saved->rows[REGISTER_SP] : warp_sp(warp))->lane[call->debugger->focus.lane],
        code_address(scope.function, scope.instruction), warp_active_mask(warp));
    return true;
}
