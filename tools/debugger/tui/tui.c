// simt debug --tui: reads keys, runs commands and draws the screen again.
#include "tools/common/clock.h"
#include "tools/common/console.h"
#include "tools/debugger/front_ends.h"
#include "tools/debugger/tui/screen.h"

#include <string.h>

// A run that takes longer than this gives the screen to its output.
enum { PATIENCE_MS = 1000, MOST_TYPED_AHEAD = 1 << 16 };

static const char KEYS_HELP[] =
    "F5 continue   F6 reverse-continue   F7 reverse-step   F8 step   F10 next\n"
    "Shift-Left, Shift-Right   the lane before, the lane after\n"
    "Shift-Up, Shift-Down      the warp before, the warp after\n"
    "Ctrl-O, PgUp, PgDn        choose a [pane], and scroll it\n"
    "Esc                       put away a long answer such as this\n"
    "Ctrl-C, Ctrl-D            stop the run; leave\n"
    "memory[/FMT] [EXPR]       pin the memory pane, or let it follow loads and stores\n"
    "registers[/FMT]           show the lanes in that format, such as /f or /x\n"
    "=> is the warp's line, .. is where other lanes wait, and * is a breakpoint.\n"
    "In the mask, # is active, . waits and x has exited. A value with * has changed.\n"
    "'help' lists the debugger's commands.\n";

static const char *const function_keys[] = {
    [1] = "keys",         [5] = "continue", [6] = "reverse-continue",
    [7] = "reverse-step", [8] = "step",     [10] = "next",
};

typedef struct {
    Screen screen;
    const Script *script;
    uint64_t waiting_since_ms;
    size_t next_typed; // The first of `typed_ahead` that has not been obeyed.
} Tui;

static void take_console(void *screen, bool is_note, const char *bytes, size_t length) {
    (is_note ? log_add_lines : log_add)(screen, bytes, length);
}

static bool is_interrupted(void *context) {
    Tui *tui = context;
    Screen *screen = &tui->screen;
    for (int key; (key = terminal_read_key(false)) != PRESS_NOTHING;) {
        if (key == CONTROL('C')) {
            screen->typed_ahead.count = tui->next_typed = 0;
            return true;
        }
        if (screen->typed_ahead.count < MOST_TYPED_AHEAD)
            VEC_PUSH(screen->pool, &screen->typed_ahead, key);
    }
    if (clock_ms() - tui->waiting_since_ms >= PATIENCE_MS) {
        screen->is_running = true;
        screen_draw(screen);
        tui->waiting_since_ms = clock_ms();
    }
    return false;
}

// Whether `line` is the command `name`. If so, moves past it and its "/FMT".
static bool take_command(const char **line, const char *name, char *format,
                         Diagnostics *diagnostics) {
    const char *at = *line + strspn(*line, " \t");
    if (strcspn(at, " \t/") != strlen(name) || strncmp(at, name, strlen(name)) != 0)
        return false;
    at += strlen(name);
    size_t length = strcspn(at, " \t");
    if (length > 0 && (length != 2 || !strchr(EXPRESSION_FORMATS, at[1])))
        diag_error(diagnostics, NO_SPAN, "'%.*s' is not a format; the letters are %s", (int)length,
                   at, EXPRESSION_FORMATS);
    *format = length == 2 ? at[1] : 0;
    *line = at + length + strspn(at + length, " \t");
    return true;
}

// False if the line is not one of the screen's own commands.
static bool run_screen_command(Screen *screen, const char *line, Text *out,
                               Diagnostics *diagnostics) {
    char format;
    if (take_command(&line, "keys", &format, diagnostics)) {
        text_add(out, KEYS_HELP);
    } else if (take_command(&line, "registers", &format, diagnostics)) {
        if (*line)
            diag_error(diagnostics, NO_SPAN, "'registers' takes only a format, as in registers/x");
        if (diagnostics->errors == 0)
            screen->lane_format = format;
    } else if (take_command(&line, "memory", &format, diagnostics)) {
        if (diagnostics->errors == 0 && (!*line || memory_show(screen, line, diagnostics))) {
            screen->memory.is_pinned = *line;
            screen->memory.format = format;
            screen->scrolls[PANE_MEMORY] = 0;
        }
    } else {
        return false;
    }
    return true;
}

static void update_panes(Screen *screen, bool has_moved) {
    lanes_update(screen, has_moved);
    memory_update(screen);
}

static void recentre(Screen *screen) {
    screen->scrolls[PANE_SOURCE] = screen->scrolls[PANE_WARPS] = screen->scrolls[PANE_LANES] = 0;
    if (!screen->memory.is_pinned)
        screen->scrolls[PANE_MEMORY] = 0;
}

static void carry_out(Tui *tui, const char *line) {
    Screen *screen = &tui->screen;
    const Debugger *debugger = screen->debugger;
    Pool *pool = pool_new(screen->pool);
    Text out = {.pool = pool};
    Diagnostics diagnostics = {.text.pool = pool};
    const char *echo = pool_printf(pool, DEBUGGER_PROMPT "%s\n", line);
    screen->answer_start = screen->log.length;
    log_add_lines(screen, echo, strlen(echo));
    screen->scrolls[PANE_LOG] = 0;
    screen->log_may_grow = false;

    Point before = history_now(debugger->history);
    uint64_t changes = debugger->changes;
    tui->waiting_since_ms = clock_ms();
    if (!run_screen_command(screen, line, &out, &diagnostics))
        screen->is_done = interpreter_execute_typed(screen->interpreter, line, &out,
                                                    &diagnostics) == COMMAND_QUIT;
    screen->is_running = false;
    log_add_lines(screen, diagnostics.text.bytes, diagnostics.text.length);
    log_add_lines(screen, out.bytes, out.length);

    // After an ordinary stop, the panes say more than the log does.
    bool has_moved = point_compare(before, history_now(debugger->history)) != 0;
    screen->log_may_grow = !has_moved || diagnostics.text.length > 0;
    if (debugger->changes != changes)
        recentre(screen);
    update_panes(screen, has_moved);
    pool_destroy(pool);
}

// Moves the focus by a lane or a warp, if there is one that way.
static void shift_focus(Screen *screen, int lanes, int warps) {
    Debugger *debugger = screen->debugger;
    const Warp *warp = debugger_warp(debugger);
    if (!warp)
        return;
    Pool *pool = pool_new(screen->pool);
    BlockList blocks = device_blocks(pool, debugger->device);
    size_t per_block = warp->block->launch->warps_per_block, place = warp->index + (size_t)warps;
    for (size_t i = 0; i < blocks.count && blocks.items[i] != warp->block; i++)
        place += per_block;
    if (place < blocks.count * per_block) {
        const Warp *next = &blocks.items[place / per_block]->warps[place % per_block];
        unsigned lane = warps ? warp_first_lane(next) : debugger->focus.lane + (unsigned)lanes;
        debugger_set_focus(debugger, next->block->index, next->index, lane,
                           &(Diagnostics){.text.pool = pool});
    }
    if (warps)
        recentre(screen);
    update_panes(screen, false);
    pool_destroy(pool);
}

static void complete(Screen *screen) {
    Pool *pool = pool_new(screen->pool);
    StringList choices = editor_complete(&screen->editor, screen->interpreter, pool);
    Text list = {.pool = pool};
    VEC_FOR_EACH (choice, &choices)
        text_printf(&list, "%s%s", *choice, choice == VEC_LAST(&choices) ? "\n" : "  ");
    log_add_lines(screen, list.bytes, list.length);
    pool_destroy(pool);
}

// A long answer that covers the panes is what the user means to scroll.
static void scroll_page(Screen *screen, int direction) {
    Pane pane =
        screen->log_may_grow || !screen->pages[screen->selected] ? PANE_LOG : screen->selected;
    screen->scrolls[pane] += direction * (screen->pages[pane] > 1 ? screen->pages[pane] - 1 : 1);
}

static void select_next_pane(Screen *screen) {
    screen->log_may_grow = false;
    do
        screen->selected = (screen->selected + 1) % PANE_COUNT;
    while (screen->selected != PANE_LOG && screen->pages[screen->selected] == 0);
}

static void obey(Tui *tui, int key) {
    Screen *screen = &tui->screen;
    size_t function = (size_t)(key - PRESS_F0);
    if (function < COUNT_OF(function_keys) && function_keys[function]) {
        carry_out(tui, function_keys[function]);
        return;
    }
    switch (key) {
    case '\n': carry_out(tui, editor_submit(&screen->editor)); break;
    case '\t': complete(screen); break;
    case ESCAPE: screen->log_may_grow = false; break;
    case CONTROL('O'): select_next_pane(screen); break;
    case PRESS_PAGE_UP: scroll_page(screen, -1); break;
    case PRESS_PAGE_DOWN: scroll_page(screen, 1); break;
    case PRESS_SHIFT_LEFT: shift_focus(screen, -1, 0); break;
    case PRESS_SHIFT_RIGHT: shift_focus(screen, 1, 0); break;
    case PRESS_SHIFT_UP: shift_focus(screen, 0, -1); break;
    case PRESS_SHIFT_DOWN: shift_focus(screen, 0, 1); break;
    default:
        screen->is_done =
            key == PRESS_HANG_UP || (key == CONTROL('D') && screen->editor.line.length == 0);
        editor_press(&screen->editor, key);
    }
}

static int next_key(Tui *tui) {
    Screen *screen = &tui->screen;
    if (tui->next_typed < screen->typed_ahead.count)
        return screen->typed_ahead.items[tui->next_typed++];
    screen->typed_ahead.count = tui->next_typed = 0;
    return terminal_read_key(true);
}

static void interact(void *context) {
    Tui *tui = context;
    Screen *screen = &tui->screen;
    update_panes(screen, false);
    screen_draw(screen);
    VEC_FOR_EACH (line, tui->script)
        if (!screen->is_done && line->text[strspn(line->text, " \t")]) // Here, blank is no repeat.
            carry_out(tui, line->text);
    while (!screen->is_done) {
        screen_draw(screen);
        obey(tui, next_key(tui));
    }
}

bool tui_run(Debugger *debugger, const Script *script, Invocation *invocation) {
    Pool *pool = debugger->pool;
    Tui tui = {.script = script,
               .screen = {.pool = pool,
                          .debugger = debugger,
                          .interpreter = interpreter_new(debugger),
                          .editor.line.pool = pool,
                          .log.pool = pool,
                          .terminal = terminal_open(pool, &invocation->diagnostics)}};
    if (!tui.screen.terminal)
        return false;
    debugger->interrupt = (Interrupt){is_interrupted, &tui};
    console_divert(take_console, &tui.screen);
    // The terminal must be put right before anyone is told that memory has run out.
    bool had_memory = pool_guard(invocation->pool, interact, &tui);
    console_divert(NULL, NULL);
    debugger->interrupt = (Interrupt){0};
    terminal_close(tui.screen.terminal);
    if (!had_memory)
        pool_exhausted(pool);
    return true;
}
