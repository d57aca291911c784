// Sharing the screen among the panes. As it shrinks, the less needed ones give way.
#include "tools/debugger/tui/screen.h"

#include "analysis/debugger/views/views.h"

enum {
    LEAST_ROWS_FOR_PANES = 14,
    LEAST_ROWS_FOR_MEMORY = 20,
    LEAST_COLUMNS_FOR_PANES = 40,
    LEAST_COLUMNS_FOR_WARPS = 70,
    MOST_WARP_COLUMNS = 56,
};

static int64_t clamp(int64_t value, int64_t least, int64_t most) {
    return value < least || most < least ? least : value > most ? most : value;
}

Pen pane_begin(Screen *screen, Pane pane, Pen *pen, const char *title) {
    pen_rule(pen);
    pen_go(pen, 0, 1);
    pen_printf(pen, STYLE_TITLE, screen->selected == pane ? "[%s]" : " %s ", title);
    screen->pages[pane] = pen->box.height - 1;
    return pen_inside(pen, (Box){1, 0, pen->box.height - 1, pen->box.width});
}

int64_t pane_first_row(Screen *screen, Pane pane, int64_t count, int height, int64_t wanted) {
    int64_t usual = clamp(wanted - (height - 1) / 2, 0, count - height);
    int64_t first = clamp(usual + screen->scrolls[pane], 0, count - height);
    screen->scrolls[pane] = (int)(first - usual);
    return first;
}

static void draw_in(Screen *screen, const Pen *whole, Box box, void (*draw)(Screen *, Pen *)) {
    Pen pen = pen_inside(whole, box);
    if (box.height > 0 && box.width > 0)
        draw(screen, &pen);
}

static void draw_panes(Screen *screen, const Pen *whole, int height) {
    int rows = whole->box.height, width = whole->box.width;
    int memory = rows < LEAST_ROWS_FOR_MEMORY ? 0 : 1 + (int)clamp(rows / 12, 2, 8);
    int lanes = 2 + (int)clamp((height - memory - 3) * 2 / 5, 2, 32);
    int source = height - memory - lanes;
    int warps =
        width < LEAST_COLUMNS_FOR_WARPS ? 0 : (int)clamp(width * 3 / 8, 0, MOST_WARP_COLUMNS);
    draw_in(screen, whole, (Box){0, 0, source, width - warps}, draw_source);
    draw_in(screen, whole, (Box){0, width - warps, source, warps}, draw_warps);
    draw_in(screen, whole, (Box){source, 0, lanes, width}, draw_lanes);
    draw_in(screen, whole, (Box){source + lanes, 0, memory, width}, draw_memory);
}

static const char *stop_word(const Debugger *debugger) {
    static const char *const words[] = {
        [STOP_START] = "at the start",
        [STOP_STEP] = "stopped",
        [STOP_BREAKPOINT] = "breakpoint",
        [STOP_WATCHPOINT] = "watchpoint",
        [STOP_ORIGIN] = "origin",
        [STOP_FINDING] = "finding",
        [STOP_WARP_EXITED] = "warp exited",
        [STOP_INTERRUPTED] = "interrupted",
        [STOP_FINISHED] = "finished",
        [STOP_FAULT] = "fault",
        [STOP_LIMIT] = "limit",
    };
    return debugger->started ? words[debugger->stop.reason] : "not started";
}

static void draw_status(Screen *screen, Pen *pen) {
    Text focus = {.pool = pen->pool};
    if (!screen->is_running)
        view_focus(screen->debugger, &focus);
    pen_fill(pen, STYLE_BAR);
    pen_go(pen, 0, pen->box.width - 9);
    pen_printf(pen, STYLE_BAR, "F1 keys");
    pen_go(pen, 0, 0);
    pen_printf(pen, STYLE_BAR, screen->selected == PANE_LOG ? "[%s] %s " : " %s  %s ",
               screen->is_running ? "running" : stop_word(screen->debugger),
               screen->is_running ? "Ctrl-C stops it" : text_string(&focus));
}

// A line too long for the screen slides left, to keep the cursor in sight.
static void draw_prompt(const Screen *screen, Pen *pen) {
    const LineEditor *editor = &screen->editor;
    const char *line = text_string(&editor->line);
    int cursor = (int)sizeof DEBUGGER_PROMPT - 1 + pen_measure(pen, line, editor->cursor);
    int slide = (int)clamp(cursor + 1 - pen->box.width, 0, cursor);
    pen_go(pen, 0, -slide);
    pen_printf(pen, STYLE_STRONG, DEBUGGER_PROMPT);
    pen_write(pen, STYLE_PLAIN, line, editor->line.length);
    pen_go(pen, 0, cursor - slide);
}

// While the run is moving, the machine may be part of the way through a replay, and is not read.
void screen_draw(Screen *screen) {
    Pool *pool = pool_new(screen->pool);
    Pen whole = terminal_begin(screen->terminal, pool);
    int rows = whole.box.height, width = whole.box.width;
    bool has_panes =
        rows >= LEAST_ROWS_FOR_PANES && width >= LEAST_COLUMNS_FOR_PANES && !screen->is_running;
    int log = has_panes ? (int)clamp(rows / 6, 3, 16) : rows - 2;
    for (Pane pane = 0; pane < PANE_COUNT; pane++)
        screen->pages[pane] = 0;
    if (has_panes)
        draw_panes(screen, &whole, rows - 2 - log);
    Pen above_prompt = whole;
    above_prompt.box = (Box){1, 0, rows - 2, width};
    log = rows > 2 ? draw_log(screen, &above_prompt, log) : 0;
    draw_in(screen, &whole, (Box){rows - 2 - log, 0, rows > 1, width}, draw_status);
    Pen prompt = pen_inside(&whole, (Box){rows - 1, 0, 1, width});
    if (!screen->is_running)
        draw_prompt(screen, &prompt);
    terminal_show(&prompt);
    pool_destroy(pool);
}
