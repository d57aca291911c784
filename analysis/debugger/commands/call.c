#include "analysis/debugger/commands/call.h"

#include "support/strings.h"

#include <inttypes.h>
#include <string.h>

const char *call_take(Call *call, size_t length) {
    const char *word = pool_copy(call->pool, call->arguments, length);
    call->arguments = trim(call->arguments + length);
    return word;
}

const char *call_take_word(Call *call) {
    return call_take(call, strcspn(call->arguments, " \t"));
}

bool call_fail(Call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = pool_vprintf(call->pool, format, arguments);
    va_end(arguments);
    diag_error(call->diagnostics, NO_SPAN, "%s", message);
    return false;
}

bool call_fail_usage(Call *call) {
    const Verb *verb = call->verb;
    return call_fail(call, "'%s' takes %s", verb->name,
                     *verb->arguments ? verb->arguments : "no arguments");
}

bool call_needs_warp(Call *call) {
    if (debugger_warp(call->debugger))
        return true;
    call_fail(call, "no warp is running");
    diag_hint(call->diagnostics,
              "globals can still be printed; 'origin' or 'reverse-stepi' goes back");
    return false;
}

const Expression *call_parse(Call *call, const char *text) {
    Scope scope = debugger_scope(call->debugger, call->debugger->focus.lane);
    return expression_parse(call->pool, &scope, text, call->diagnostics);
}

bool call_count(Call *call, const char *text, uint64_t *count) {
    const Expression *expression = call_parse(call, text);
    Viewpoint viewpoint = debugger_viewpoint(call->debugger, call->debugger->focus.lane);
    int64_t value;
    if (!expression || !expression_integer(expression, &viewpoint, &value, call->diagnostics))
        return false;
    *count = (uint64_t)value;
    return value >= 0 ||
           call_fail(call, "expected a number that is not negative, not %" PRId64, value);
}

bool call_show_value(Call *call, const char *expression, char format, Diagnostics *diagnostics) {
    Text value = {.pool = call->pool};
    if (!debugger_evaluate(call->debugger, expression, call->debugger->focus.lane, format, &value,
                           diagnostics))
        return false;
    text_printf(call->out, "%s = %s\n", expression, text_string(&value));
    return true;
}

void call_show_value_or_none(Call *call, const char *expression, char format) {
    if (!call_show_value(call, expression, format, &(Diagnostics){.text.pool = call->pool}))
        text_printf(call->out, "%s = <no value>\n", expression);
}

bool call_optional_count(Call *call, uint64_t *count) {
    *count = 1;
    return !*call->arguments || call_count(call, call->arguments, count);
}
