// The commands that show a value or change it.
#include "analysis/debugger/commands/call.h"
#include "support/arith.h"

#include <string.h>

enum { WIDEST_ROW = 80 };

bool call_take_format(Call *call, char *format) {
    const char *word = *call->arguments == '/' ? call_take_word(call) : NULL;
    *format = word ? word[1] : '\0';
    if (word && (strlen(word) != 2 || !strchr(EXPRESSION_FORMATS, *format)))
        return call_fail(call, "'%s' is not a format: use one letter of %s", word,
                         EXPRESSION_FORMATS);
    return *call->arguments || call_fail_usage(call);
}

bool command_print(Call *call) {
    char format;
    if (!call_take_format(call, &format))
        return false;
    if (call_show_value(call, call->arguments, format, call->diagnostics))
        return true;
    const Warp *warp = debugger_warp(call->debugger);
    unsigned lane = call->debugger->focus.lane;
    if (warp && warp_active_mask(warp) && !(warp_active_mask(warp) >> lane & 1))
        diag_hint(call->diagnostics, "lane %u is not where the warp is; 'focus lane %u' is active",
                  lane, lowest_lane(warp_active_mask(warp)));
    return false;
}

// False if the lane has no value to show.
static bool fill_cell(Call *call, unsigned lane, char format, Text *cell) {
    const Warp *warp = debugger_warp(call->debugger);
    const char *marks = warp_active_mask(warp) >> lane & 1  ? ""
                        : warp_live_lanes(warp) >> lane & 1 ? "()"
                                                            : "[]";
    text_add(cell, lane == call->debugger->focus.lane ? "*" : "");
    text_printf(cell, "%.1s", marks);
    bool known = warp_lanes(warp) >> lane & 1 &&
                 debugger_evaluate(call->debugger, call->arguments, lane, format, cell,
                                   &(Diagnostics){.text.pool = call->pool});
    text_add(cell, known ? "" : "-");
    text_add(cell, *marks ? marks + 1 : "");
    return known;
}

bool command_lanes(Call *call) {
    char format;
    if (!call_take_format(call, &format) || !call_needs_warp(call))
        return false;
    Text cells[WARP_LANES];
    size_t width = 0;
    bool any_known = false;
    for (unsigned lane = 0; lane < WARP_LANES; lane++) {
        cells[lane] = (Text){.pool = call->pool};
        any_known |= fill_cell(call, lane, format, &cells[lane]);
        width = max_u64(width, cells[lane].length);
    }
    if (!any_known)
        return call_show_value(call, call->arguments, format, call->diagnostics); // To say why not.
    unsigned columns = 8;
    while (columns > 1 && sizeof "lane 31:" + columns * (width + 2) > WIDEST_ROW)
        columns /= 2;
    for (unsigned lane = 0; lane < WARP_LANES; lane++) {
        if (lane % columns == 0)
            text_printf(call->out, "lane %2u:", lane);
        text_printf(call->out, "  %*s%s", (int)width, text_string(&cells[lane]),
                    (lane + 1) % columns == 0 ? "\n" : "");
    }
    return true;
}

// The first '=' that is not part of a comparison, or NULL.
static char *find_assignment(char *text) {
    for (char *at = strchr(text, '='); at; at = strchr(at + 1, '='))
        if (at > text && !strchr("=!<>", at[-1]) && at[1] != '=')
            return at;
    return NULL;
}

bool command_set(Call *call) {
    char *whole = pool_string(call->pool, call->arguments);
    const char *word = call_take_word(call);
    // Scripts written for gdb begin with these. This debugger never pages and never asks.
    if ((strcmp(word, "pagination") == 0 || strcmp(word, "confirm") == 0) &&
        strcmp(call->arguments, "off") == 0)
        return true;
    bool has_keyword =
        (strcmp(word, "var") == 0 || strcmp(word, "variable") == 0) && *call->arguments != '=';
    char *target = has_keyword ? call->arguments : whole, *equals = find_assignment(target);
    if (!equals)
        return call_fail_usage(call);
    *equals = '\0';
    return debugger_assign(call->debugger, target, equals + 1, call->diagnostics);
}
