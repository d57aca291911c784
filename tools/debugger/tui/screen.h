// The full screen: what it remembers between pictures, and the panes that draw it.
#ifndef TOOLS_DEBUGGER_TUI_SCREEN_H
#define TOOLS_DEBUGGER_TUI_SCREEN_H

#include "analysis/debugger/scope.h"
#include "support/map.h"
#include "tools/debugger/tui/editor.h"
#include "tools/debugger/tui/terminal.h"

typedef enum { PANE_SOURCE, PANE_WARPS, PANE_LANES, PANE_MEMORY, PANE_LOG, PANE_COUNT } Pane;

// One register or name, as it was at a stop.
typedef struct {
    const char *name;
    const char *values[WARP_LANES];
    LaneMask changed;
} LaneRow;

// What the warp in focus held at a stop. Comparing it with the next shows what has changed.
typedef struct {
    Pool *pool;
    WarpId warp;
    uint32_t function, frame;
    LaneMask active;
    char format;
    VEC(LaneRow) rows;
} LaneTable;

// Where the memory pane is looking.
typedef struct {
    bool is_known, is_pinned; // Unless it is pinned, it follows the loads and stores.
    uint32_t address;
    Type type;
    char format;
} MemoryView;

typedef struct {
    Pool *pool;
    Debugger *debugger;
    Interpreter *interpreter;
    Terminal *terminal;
    LineEditor editor;
    VEC(int) typed_ahead; // While the run was moving.
    bool is_running, is_done;

    Pane selected;
    int scrolls[PANE_COUNT]; // Rows from where each would be. Drawing keeps them within bounds.
    int pages[PANE_COUNT];   // The rows that each had when it was last drawn.

    Text log;            // Raw bytes: commands, what they showed, and the program's output.
    size_t answer_start; // Where the last command begins in it.
    bool log_may_grow;   // Over the panes, to show the whole of that.

    LaneTable lanes;
    char lane_format;
    MemoryView memory;
} Screen;

// layout.c
void screen_draw(Screen *screen);
// Draws a pane's title, and gives a pen for the rows under it.
Pen pane_begin(Screen *screen, Pane pane, Pen *pen, const char *title);
// The first of `count` rows to show in `height`, so that `wanted` is in the middle until the user
// scrolls.
int64_t pane_first_row(Screen *screen, Pane pane, int64_t count, int height, int64_t wanted);

void draw_source(Screen *screen, Pen *pen);
void draw_warps(Screen *screen, Pen *pen);

// Reads the warp in focus again. If the run `has_moved`, what differs is marked.
void lanes_update(Screen *screen, bool has_moved);
void draw_lanes(Screen *screen, Pen *pen);

void memory_update(Screen *screen);
// Turns the pane to an array, an element or an address. False after an error.
bool memory_show(Screen *screen, const char *expression, Diagnostics *diagnostics);
void draw_memory(Screen *screen, Pen *pen);

void log_add(Screen *screen, const char *bytes, size_t length);
// The same, but starting on a line of its own.
void log_add_lines(Screen *screen, const char *bytes, size_t length);
// Draws the log's last rows at the foot of the pen's box, and gives how many it took.
int draw_log(Screen *screen, const Pen *pen, int usual_height);

#endif
