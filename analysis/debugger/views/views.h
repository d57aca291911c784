// The state of a paused run, in words. The text may hold a user's raw bytes: see
// text_add_printable.
#ifndef ANALYSIS_DEBUGGER_VIEWS_VIEWS_H
#define ANALYSIS_DEBUGGER_VIEWS_VIEWS_H

#include "analysis/debugger/debugger.h"

// These add part of a line.

// "0-3, 8, 16-31", or "none".
void view_lane_set(LaneMask lanes, Text *text);
// "cycle 12, block 0, warp 1, lane 5"
void view_focus(const Debugger *debugger, Text *text);
// "ready", "exited", "waits for r4 from memory until cycle 610"...
void view_warp_state(const Debugger *debugger, const Warp *warp, Text *text);

// These add whole lines.

// Why the run stopped, the focus, and the line that it is at.
void view_stop(const Debugger *debugger, Text *text);
// The last two of those.
void view_place(const Debugger *debugger, Text *text);
void view_warps(const Debugger *debugger, bool all, Text *text);
void view_cycle(const Debugger *debugger, Text *text);
void view_breakpoint(const Debugger *debugger, const Breakpoint *breakpoint, Text *text);
void view_breakpoints(const Debugger *debugger, Text *text);
// These need a warp in focus.
void view_simt_stack(const Debugger *debugger, Text *text);
void view_frame(const Debugger *debugger, Text *text); // The one that is chosen.
void view_backtrace(const Debugger *debugger, Text *text);
// Its next load, store or atomic, which the run goes ahead to and comes back from.
void view_access(Debugger *debugger, Text *text);

// An instruction's line of source, and the instruction too if that line is not just it.
void view_current_line(const Debugger *debugger, uint32_t instruction, Text *text);
void view_source(const Debugger *debugger, uint32_t file, uint32_t first, uint32_t last,
                 Text *text);
// Instructions from `first` up to `end`, with their labels and .loc lines.
void view_code(const Debugger *debugger, uint32_t first, uint32_t end, Text *text);

#endif
