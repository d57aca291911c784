// A run under the debugger: where it is, why it stopped, and which lane is being looked at. The
// prompt, the full screen and the adapter all drive this. Nothing here reads or writes a terminal.
#ifndef TOOLS_DEBUGGER_DEBUGGER_H
#define TOOLS_DEBUGGER_DEBUGGER_H

#include "isa/disassemble.h"
#include "tools/debugger/expression/expression.h"
#include "tools/debugger/lines.h"
#include "tools/debugger/travel/history.h"
#include "tools/session/session.h"
#include "vm/check/check.h"

// Names a warp at any time. A Warp pointer lasts only until the run next moves.
typedef struct {
    const Launch *launch; // NULL for no warp.
    uint64_t block;
    uint32_t index;
} WarpId;

static inline WarpId warp_id(const Warp *warp) {
    return (WarpId){warp->block->launch->launch, warp->block->index, warp->index};
}

static inline bool warp_is(const Warp *warp, WarpId id) {
    return warp->index == id.index && warp->block->index == id.block &&
           warp->block->launch->launch == id.launch;
}

typedef struct {
    WarpId warp;
    unsigned lane;
} Focus;

// One of the calls that a lane is in. They are numbered from 0, the innermost.
typedef struct {
    unsigned number;
    // Only of an outer one: the call that it is making, and its warp's registers just before that.
    const Op *call;
    const Row *registers;
} CallFrame;

// An instruction at which a breakpoint stops, and its condition as it reads there, or NULL.
typedef struct {
    uint32_t instruction;
    const Expression *condition;
} Site;

typedef struct {
    Pool *pool;
    unsigned number;
    bool is_watch, enabled, temporary;
    const char *text;      // The location or the watched expression, as it was typed.
    const char *condition; // NULL if it has none.
    uint64_t hits;
    VEC(Site) sites;
    // Of a watchpoint. Only a global belongs to no block, warp or lane.
    Storage storage;
    Focus owner;
} Breakpoint;

typedef enum {
    STOP_START, // Before the first instruction, or before a warp's first: nothing is earlier.
    STOP_STEP,  // A step, tick or goto has arrived.
    STOP_BREAKPOINT,
    STOP_WATCHPOINT,
    STOP_ORIGIN,
    STOP_FINDING, // The checker found something.
    STOP_WARP_EXITED,
    STOP_INTERRUPTED,
    STOP_FINISHED,
    STOP_FAULT,
    STOP_LIMIT,
} StopReason;

typedef struct {
    StopReason reason;
    unsigned breakpoint; // Its number, for a breakpoint or a watchpoint.
    WarpId warp;         // The one that it stopped for, if any.
    Text message;        // Whole lines that say why, with raw text of the user's. It may be empty.
} Stop;

// What a front end supplies. It may change these at any time, and either call may be NULL.
typedef struct {
    void *context;
    // Takes the program's output. Without it, that goes to standard output.
    void (*write)(void *context, const char *bytes, size_t length);
    // Asked several times a second while the run moves. True stops it, with STOP_INTERRUPTED.
    bool (*interrupted)(void *context);
} FrontEnd;

// Front ends read these fields, and change only `front_end`.
typedef struct {
    Pool *pool;
    Session *session;
    const Program *program;
    Device *device;
    const Disassembler *disassembler;
    History *history;
    FrontEnd front_end;
    bool started; // False until the first motion.
    Focus focus;
    Warp *warp;      // The one in focus, or NULL.
    CallFrame frame; // Of the lane in focus. Any move makes it the innermost again.
    Pool *frame_pool;
    Stop stop;
    uint64_t changes; // Goes up whenever the run moves or is changed, or the focus moves.
    VEC(Breakpoint) breakpoints;
    unsigned last_breakpoint;
    uint8_t *is_site;      // For each instruction, whether an enabled breakpoint is there.
    bool is_watching;      // Whether any watchpoint is enabled.
    bool is_looking_ahead; // The run will come back, so its output is held.
    size_t findings_passed, findings_shown; // Counts of the checker's findings.
    Sighting earlier; // The other end of the last one shown. It has no text if there is none.
    // What `simt run` would exit with, as of the last time that the run reached its end.
    ExitStatus status;
    bool has_ended;
} Debugger;

// After session_start. It pauses before the first instruction. Close it before the session.
Debugger *debugger_open(Session *session, Number history_bytes, FrontEnd front_end);
void debugger_close(Debugger *debugger);

// Looking (debugger.c).

// NULL if it is not on the machine now. One that has exited is there until its block ends.
Warp *debugger_find_warp(const Debugger *debugger, WarpId id);
Warp *debugger_warp(const Debugger *debugger); // The one in focus.
// False, with an error, if that lane is not on the machine now.
bool debugger_set_focus(Debugger *debugger, uint64_t block, uint64_t warp, uint64_t lane,
                        Diagnostics *diagnostics);
// The instruction that the warp in focus is at, or NO_INDEX.
uint32_t debugger_instruction(const Debugger *debugger);
// Where that warp is, or in an outer frame, the call. There must be a warp in focus.
const Op *debugger_frame_op(const Debugger *debugger);
// The file that a line number alone refers to, as in Position; 0 in a stripped program.
uint32_t debugger_current_file(const Debugger *debugger);

// These are for a lane of the warp in focus, in the frame that is chosen.
Scope debugger_scope(const Debugger *debugger, unsigned lane);
Viewpoint debugger_viewpoint(const Debugger *debugger, unsigned lane);
// Adds an expression's value in that lane. See expression_format.
bool debugger_evaluate(const Debugger *debugger, const char *expression, unsigned lane, char format,
                       Text *text, Diagnostics *diagnostics);
// `set var target = value`, in the lane in focus. It starts a new future. False after an error.
bool debugger_assign(Debugger *debugger, const char *target, const char *value,
                     Diagnostics *diagnostics);

// Frames (travel/frames.c). Both give false after an error.

// Fills in the frame of that number, for any lane on the machine. Warp pointers do not outlast it.
bool debugger_find_frame(Debugger *debugger, Pool *pool, Focus focus, CallFrame *frame,
                         Diagnostics *diagnostics);
bool debugger_choose_frame(Debugger *debugger, uint64_t number, Diagnostics *diagnostics);

// Breakpoints and watchpoints (breakpoints.c). A pointer lasts until one is added or deleted.

// These give NULL after an error. `condition` may be NULL. See lines.h for locations.
Breakpoint *debugger_break(Debugger *debugger, const char *location, const char *condition,
                           Diagnostics *diagnostics);
Breakpoint *debugger_watch(Debugger *debugger, const char *expression, const char *condition,
                           Diagnostics *diagnostics);
Breakpoint *debugger_find_breakpoint(const Debugger *debugger, uint64_t number);
bool debugger_set_condition(Debugger *debugger, Breakpoint *breakpoint, const char *condition,
                            Diagnostics *diagnostics);
void debugger_enable(Debugger *debugger, Breakpoint *breakpoint, bool enabled);
void debugger_delete(Debugger *debugger, Breakpoint *breakpoint);

// Moving (travel/). Each sets `stop` and `focus`, or else gives false with an error
// and leaves the run where it was. On reaching the end, it writes the files of --json and --save,
// and adds to `diagnostics` what `simt run` would say: the fault, and the summary.

typedef enum {
    STEP_INSTRUCTION,
    STEP_OVER_INSTRUCTION,
    STEP_LINE,
    STEP_OVER_LINE,
    STEP_OUT,
} StepKind;

// Goes to just before the first instruction, and drops every `set var`.
bool debugger_start(Debugger *debugger, Diagnostics *diagnostics);
// The same, and then continues. A breakpoint on the first instruction stops it.
bool debugger_run(Debugger *debugger, Diagnostics *diagnostics);
bool debugger_continue(Debugger *debugger, Diagnostics *diagnostics);
bool debugger_step(Debugger *debugger, StepKind kind, uint64_t count, Diagnostics *diagnostics);
bool debugger_go_to_cycle(Debugger *debugger, uint64_t cycle, Diagnostics *diagnostics);

// To just before an instruction, counted from 0 over the whole run. Its warp takes the focus.
bool debugger_go_to_instruction(Debugger *debugger, uint64_t instruction, Diagnostics *diagnostics);

// Runs ahead to the next load, store or atomic of the warp in focus, describes it and comes back.
void debugger_describe_next_access(Debugger *debugger, Text *text);

bool debugger_reverse_continue(Debugger *debugger, Diagnostics *diagnostics);
bool debugger_reverse_step(Debugger *debugger, StepKind kind, uint64_t count,
                           Diagnostics *diagnostics);
// Goes back to just before the instruction that last wrote a register or something in memory.
bool debugger_origin(Debugger *debugger, const char *expression, Diagnostics *diagnostics);
// Goes to the other access of the last finding, or to where its value came from.
bool debugger_origin_of_finding(Debugger *debugger, Diagnostics *diagnostics);

#endif
