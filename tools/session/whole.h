// The steps of a session whose program is a whole CUDA program, with host code of its own.
#ifndef TOOLS_SESSION_WHOLE_H
#define TOOLS_SESSION_WHOLE_H

#include "tools/session/session.h"

bool has_cuda_source(const StringList *operands);
// Whether they are CUDA source or an executable.
bool is_cuda_program(const StringList *operands);
// Whether the operands are CUDA source, or an executable, that is to be run from its main.
bool is_whole_program(const StringList *operands, const Settings *settings);

// Builds it if need be, and runs its host code until that first needs its device code.
ExitStatus whole_open(Session *session);
DeviceStatus whole_run(Session *session);
// In place of run_conclude.
void whole_conclude(Session *session);
// Its own, unless simt has something to report.
ExitStatus whole_exit_status(const Session *session);
void whole_close(Session *session);

#endif
