// What particular languages' tools need, to work in a sandbox as they do outside it.
#ifndef TOOLS_GRADER_SANDBOX_TOOLCHAINS_H
#define TOOLS_GRADER_SANDBOX_TOOLCHAINS_H

#include "tools/grader/sandbox/sandbox.h"

// Adds the variables that fit runtimes to the limits rather than to the host.
void toolchains_add_variables(Pool *pool, const Limits *limits, StringList *environment);
// A command's log, without the lines that only announce those variables.
const char *toolchains_quiet_log(Pool *pool, const Limits *limits, const char *log);

// Whether the log shows that a program crashed. Many runtimes then exit with an ordinary status.
bool toolchains_see_crash(const char *log);

// The folder that an allowed one is of no use without, or NULL.
const char *toolchain_companion(Pool *pool, const char *folder);
// The folder of programs in an allowed one, or NULL.
const char *toolchain_programs(Pool *pool, const char *folder);
// If a command failed for want of a program that it could not see, a line that says how to show it
// the program. Otherwise "".
const char *toolchain_hint(Pool *pool, const Sandbox *sandbox, const char *log);

#endif
