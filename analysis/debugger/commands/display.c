// `display`: expressions that are shown each time the run stops.
#include "analysis/debugger/commands/call.h"

#include <string.h>

// One that means nothing here, such as a variable of another function, is left out.
static void show_display(Call *call, const Display *display) {
    Diagnostics ignored = {.text.pool = call->pool};
    Scope scope = debugger_scope(call->debugger, call->debugger->focus.lane);
    if (!expression_parse(call->pool, &scope, display->expression, &ignored))
        return;
    text_printf(call->out, "%u: ", display->number);
    call_show_value_or_none(call, display->expression, display->format);
}

void call_show_displays(Call *call) {
    VEC_FOR_EACH (display, &call->interpreter->displays)
        show_display(call, display);
}

bool command_display(Call *call) {
    Interpreter *interpreter = call->interpreter;
    Pool *pool = call->debugger->pool;
    char format;
    if (!*call->arguments) {
        call_show_displays(call);
        return true;
    }
    if (!call_take_format(call, &format) || !call_parse(call, call->arguments))
        return false;
    VEC_PUSH(pool, &interpreter->displays,
             (Display){++interpreter->last_display, format, pool_string(pool, call->arguments)});
    show_display(call, VEC_LAST(&interpreter->displays));
    return true;
}

bool command_undisplay(Call *call) {
    Displays *displays = &call->interpreter->displays;
    if (!*call->arguments)
        displays->count = 0;
    while (*call->arguments) {
        const char *word = call_take_word(call);
        size_t i = 0;
        while (i < displays->count &&
               strcmp(word, pool_printf(call->pool, "%u", displays->items[i].number)) != 0)
            i++;
        if (i == displays->count)
            return call_fail(call, "there is no display number '%s'", word);
        memmove(&displays->items[i], &displays->items[i + 1],
                (--displays->count - i) * sizeof(Display));
    }
    return true;
}

bool command_info_display(Call *call) {
    if (call->interpreter->displays.count == 0)
        text_add(call->out, "Nothing is displayed.\n");
    VEC_FOR_EACH (display, &call->interpreter->displays)
        text_printf(call->out, "%u: %s%s\n", display->number,
                    display->format ? pool_printf(call->pool, "/%c ", display->format) : "",
                    display->expression);
    return true;
}
