// The commands that move the run, forwards or backwards.
#include "analysis/debugger/commands/call.h"
#include "support/strings.h"

static bool show_stop_if(bool moved, Call *call) {
    if (moved)
        view_stop(call->debugger, call->out);
    if (moved && call->debugger->stop.reason != STOP_FINISHED)
        call_show_displays(call);
    return moved;
}

bool command_run(Call *call) {
    return show_stop_if(debugger_run(call->debugger, call->diagnostics), call);
}

bool command_start(Call *call) {
    return show_stop_if(debugger_start(call->debugger, call->diagnostics), call);
}

static bool go_to_stop(Call *call, bool (*go)(Debugger *debugger, Diagnostics *diagnostics)) {
    const Stop *stop = &call->debugger->stop;
    uint64_t count;
    bool moved = call_optional_count(call, &count) && go(call->debugger, call->diagnostics);
    for (;
         moved && count > 1 && (stop->reason == STOP_BREAKPOINT || stop->reason == STOP_WATCHPOINT);
         count--)
        go(call->debugger, call->diagnostics);
    return show_stop_if(moved, call);
}

bool command_continue(Call *call) {
    return go_to_stop(call, debugger_continue);
}

bool command_reverse_continue(Call *call) {
    return go_to_stop(call, debugger_reverse_continue);
}

static bool take_steps(Call *call, StepKind kind, bool backwards) {
    uint64_t count;
    return show_stop_if(call_optional_count(call, &count) &&
                            (backwards ? debugger_reverse_step : debugger_step)(
                                call->debugger, kind, count, call->diagnostics),
                        call);
}

#define STEP_COMMANDS(name, kind)                                                                  \
    bool command_##name(Call *call) {                                                              \
        return take_steps(call, kind, false);                                                      \
    }                                                                                              \
    bool command_reverse_##name(Call *call) {                                                      \
        return take_steps(call, kind, true);                                                       \
    }

STEP_COMMANDS(stepi, STEP_INSTRUCTION)
STEP_COMMANDS(nexti, STEP_OVER_INSTRUCTION)
STEP_COMMANDS(step, STEP_LINE)
STEP_COMMANDS(next, STEP_OVER_LINE)
STEP_COMMANDS(finish, STEP_OUT)

static bool advance(Call *call, bool any_depth) {
    return show_stop_if(
        debugger_advance(call->debugger, call->arguments, any_depth, call->diagnostics), call);
}

bool command_until(Call *call) {
    return *call->arguments ? advance(call, false) : take_steps(call, STEP_PAST_LINE, false);
}

bool command_advance(Call *call) {
    return *call->arguments ? advance(call, true) : call_fail_usage(call);
}

bool command_tick(Call *call) {
    uint64_t count, now = device_now(call->debugger->device).cycle;
    if (!call_optional_count(call, &count))
        return false;
    return show_stop_if(
        count == 0 || debugger_go_to_cycle(call->debugger, now + count, call->diagnostics), call);
}

bool command_goto(Call *call) {
    uint64_t count;
    if (!*call->arguments)
        return call_fail_usage(call);
    bool by_instruction = starts_with(call->arguments, "instruction ");
    if (by_instruction)
        call_take_word(call);
    return show_stop_if(call_count(call, call->arguments, &count) &&
                            (by_instruction ? debugger_go_to_instruction : debugger_go_to_cycle)(
                                call->debugger, count, call->diagnostics),
                        call);
}

bool command_origin(Call *call) {
    if (!*call->arguments)
        return show_stop_if(debugger_origin_of_finding(call->debugger, call->diagnostics), call);
    return show_stop_if(debugger_origin(call->debugger, call->arguments, call->diagnostics), call);
}
