// The ways to drive the debugger, among which tools/debug.c chooses.
#ifndef TOOLS_DEBUGGER_FRONT_ENDS_H
#define TOOLS_DEBUGGER_FRONT_ENDS_H

#include "analysis/debugger/commands/interpreter.h"
#include "tools/session/session.h"

// What debug_command.groups fills in.
typedef struct {
    SessionOptions session;
    StringList commands;
    Number history;
    bool batch, tui, dap;
} DebugOptions;

// A command from -ex or -x.
typedef struct {
    const char *text;
    Place place; // It has no source if it came from -ex.
} ScriptLine;

typedef VEC(ScriptLine) Script;

// After session_start. Close it before the session.
Debugger *debugger_attach(Session *session, Number history_bytes);

// Runs the script, and then, unless `batch`, commands from standard input. False if the last
// command of a batch failed.
bool prompt_run(Debugger *debugger, const Script *script, bool batch);

// The same script, and then the full screen. False, with an error, if there is no terminal for it.
bool tui_run(Debugger *debugger, const Script *script, Invocation *invocation);

// Serves an editor on standard input and output. The editor names the program.
ExitStatus dap_run(Invocation *invocation);

#endif
