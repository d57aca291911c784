// The debugger's command language. It reads a line and writes text, so any front end can offer it.
#ifndef ANALYSIS_DEBUGGER_COMMANDS_INTERPRETER_H
#define ANALYSIS_DEBUGGER_COMMANDS_INTERPRETER_H

#include "analysis/debugger/debugger.h"

#define DEBUGGER_PROMPT "(simt) "

typedef struct Interpreter Interpreter;

Interpreter *interpreter_new(Debugger *debugger);

typedef enum { COMMAND_DONE, COMMAND_FAILED, COMMAND_QUIT } CommandResult;

// What the command shows goes to `out`, which may then hold a user's raw bytes. Errors, faults and
// the summary go to `diagnostics`, and belong before `out` on a screen. An empty line does nothing.
CommandResult interpreter_execute(Interpreter *interpreter, const char *line, Text *out,
                                  Diagnostics *diagnostics);
// The same for a line that a person typed: an empty one repeats the last, where that makes sense.
CommandResult interpreter_execute_typed(Interpreter *interpreter, const char *line, Text *out,
                                        Diagnostics *diagnostics);

// The words that could finish the last word of `line`, sorted. That word begins at `*start`.
StringList interpreter_complete(const Interpreter *interpreter, Pool *pool, const char *line,
                                size_t *start);

// How many bytes all of those words start with. There must be at least one.
size_t completions_agree(const StringList *words);

#endif
