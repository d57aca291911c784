// The command and option tables as text for people and for other programs.
#ifndef TOOLS_HELP_HELP_H
#define TOOLS_HELP_HELP_H

#include "tools/common/command.h"

#define HELP_TAGLINE "assemble, run and time programs for a small GPU"

// What each ExitStatus means.
extern const char *const exit_status_meanings[STATUS_FINDINGS + 1];

void help_overview(Text *text);
void help_for_command(const Command *command, Text *text);
void help_man_page(Text *text);
void help_bash_completion(Text *text);

#endif
