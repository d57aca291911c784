// The mounts that a command gets from the grader itself, and not from bubblewrap.
#ifndef TOOLS_GRADER_SANDBOX_MOUNTS_H
#define TOOLS_GRADER_SANDBOX_MOUNTS_H

#include "tools/grader/sandbox/sandbox.h"

// In the process that will become the command: covers the closed folders that hold allowed ones,
// and gives it its own /tmp and /dev/shm. False with errno set.
bool mounts_arrange(const Box *box);

#endif
