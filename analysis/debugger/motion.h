// What the parts of the debugger that move the run share. Front ends need none of it.
#ifndef ANALYSIS_DEBUGGER_MOTION_H
#define ANALYSIS_DEBUGGER_MOTION_H

#include "analysis/debugger/scope.h"

// debugger.c

// Forgets why the run last stopped.
void stop_clear(Debugger *debugger);
// The run has stopped. Finds the focus again, or a new one, and reports the end if this is it.
// Gives true, for a motion to return.
bool stop_here(Debugger *debugger, StopReason reason, Diagnostics *diagnostics);
// The same after a replay, which may have been interrupted instead.
bool stop_after(Debugger *debugger, Replay replay, StopReason reason, Diagnostics *diagnostics);
// Goes to just before an instruction, and moves the focus to its warp.
Replay move_to_instruction(Debugger *debugger, uint64_t instruction);
// How many instructions have issued, apart from one that faulted.
uint64_t instructions_done(const Debugger *debugger);
// Tells the host that the run will not go as it did before.
void start_new_future(Debugger *debugger);

// Other SMs may be ahead or behind, so this reads memory as the lane itself would.
static inline Viewpoint issue_viewpoint(const Issue *issue, unsigned lane) {
    return (Viewpoint){NULL, issue->warp, lane, issue->op, .cycle = issue->cycle};
}

// frames.c

// False, with an error, for a register of an outer frame, since that is only a copy.
bool frame_allows(const Debugger *debugger, const Storage *storage, Diagnostics *diagnostics);

// breakpoints.c

// What `watch` or `origin` is asked about, in the lane and the frame in focus.
typedef struct {
    const Expression *expression;
    Storage storage;
    uint32_t depth;
    bool is_located, has_value; // A local may have neither just now.
} Subject;

// False after an error.
bool subject_find(const Debugger *debugger, Pool *pool, const char *text, Subject *subject,
                  Diagnostics *diagnostics);
// A condition that cannot be worked out stops the run. This adds the reason, if so.
void explain_condition(const Expression *condition, Viewpoint viewpoint, Text *message);
// Whether a breakpoint or a watchpoint may stop at it. Any thread may ask.
bool breakpoints_suspect(const Debugger *debugger, const Issue *issue);
// A mark for each instruction that they may stop at, or NULL if that could be any.
static inline const uint8_t *breakpoints_sites(const Debugger *debugger) {
    return debugger->is_watching || debugger->target.checker ? NULL : debugger->is_site;
}
// With the run paused before it: the first breakpoint that stops it, or NULL. If there is one, this
// sets the focus and the stop.
Breakpoint *breakpoints_try(Debugger *debugger, const Issue *issue);
// Counts a hit of the one that stopped the run, and deletes it if it is temporary.
void breakpoints_count_hit(Debugger *debugger);

// findings.c

// Marks the checker's findings so far as old, and optionally those that the last stop showed.
void findings_pass_over(Debugger *debugger, bool and_those_shown);
bool findings_are_new(const Debugger *debugger);
// Goes back to just before the first new one came to light, and stops there.
bool findings_stop(Debugger *debugger, Diagnostics *diagnostics);

// watch.c

// The lanes in which it reads, or else writes, some of the located storage that `owner` has.
LaneMask storage_users(const Storage *storage, Focus owner, const Issue *issue, Uses uses);
// Whether the watchpoint needs to see it issue. Any thread may ask either of these.
bool watch_suspects(const Breakpoint *watch, const Issue *issue);
// Of several lanes that write one place, the last is the one that counts.
unsigned last_writer(const Storage *storage, const Issue *issue, LaneMask writers, unsigned lane);

// Issues the instruction that the run is paused before. True if a watchpoint stops for it, and
// then this sets the focus and the stop.
bool issue_and_watch(Debugger *debugger, const Issue *issue);

// What a step by lines tells apart.
typedef struct {
    Position position;
    uint32_t instruction; // In a stripped program, each instruction is a line.
    uint32_t depth;
} StepPlace;

static inline StepPlace step_place(const Program *program, const Warp *warp) {
    uint32_t instruction = warp_pc(warp)->index;
    return (StepPlace){source_position_of(program, instruction), instruction,
                       warp_call_depth(warp)};
}

static inline bool step_place_differs(StepPlace a, StepPlace b) {
    return a.depth != b.depth || a.position.file != b.position.file ||
           (a.position.file ? a.position.line != b.position.line : a.instruction != b.instruction);
}

// The lanes whose return a `finish` waits for: the one in focus, if it is running.
static inline LaneMask lanes_to_follow(const Warp *warp, unsigned lane) {
    return warp_active_mask(warp) >> lane & 1 ? 1U << lane : warp_active_mask(warp);
}

#endif
