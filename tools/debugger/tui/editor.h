// The line that is being typed at the screen's prompt, and those typed before it.
#ifndef TOOLS_DEBUGGER_TUI_EDITOR_H
#define TOOLS_DEBUGGER_TUI_EDITOR_H

#include "analysis/debugger/commands/interpreter.h"

// Start one as `LineEditor editor = {.line.pool = p}`.
typedef struct {
    Text line;
    size_t cursor; // In bytes.
    StringList history;
    size_t recalled; // How many lines back in the history it is showing.
} LineEditor;

// Types a byte, or obeys an arrow or one of the control keys that shells have.
void editor_press(LineEditor *editor, int key);
// Empties the line, and gives what it held.
const char *editor_submit(LineEditor *editor);
// Types as much of the word at the cursor as is certain. If that is nothing, gives the choices.
StringList editor_complete(LineEditor *editor, const Interpreter *interpreter, Pool *pool);

#endif
