// The program that a command's operands name.
#ifndef TOOLS_COMMON_OPERANDS_H
#define TOOLS_COMMON_OPERANDS_H

#include "lib/load.h"
#include "tools/common/command.h"

ExitStatus load_exit_status(LoadResult result);

// Reads these operands. One may be "-" for standard input, or a pipe such as <(cc -S ...).
ExitStatus operands_read(Invocation *invocation, const StringList *paths, InputList *inputs);
// If --stdin names such a stream, gives the settings its contents. It is read only once, however
// many programs are made. `paths` are the program's own files.
ExitStatus operands_read_input(Invocation *invocation, const StringList *paths, Settings *settings);
// Reads all of the command's, and makes the program.
ExitStatus operands_load(Invocation *invocation, const Settings *settings, Loaded *loaded);

// Checks that each output can be written, and that none is a file that the program or the machine
// was made from. `machine` may be NULL.
ExitStatus operands_check_outputs(Invocation *invocation, const StringList *paths,
                                  const Loaded *loaded, const char *machine,
                                  const StringList *outputs);
ExitStatus operands_check_output(Invocation *invocation, const Loaded *loaded, const char *path);

#endif
