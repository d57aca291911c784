// The /tmp and /dev/shm of a command. They are empty of other students' files when it starts.
#ifndef TOOLS_GRADER_SANDBOX_TEMPORARY_H
#define TOOLS_GRADER_SANDBOX_TEMPORARY_H

#include "tools/grader/sandbox/sandbox.h"

// The list ends with NULL.
extern const char *const temporary_folders[];

typedef struct {
    int turn;          // The lock that a command holds while it uses the host's folders, or -1.
    StringList before; // What the box's user had there already.
} Temporary;

// Before each command. False with errno set. Close it either way.
bool temporary_open(const Box *box, Temporary *temporary);
void temporary_close(const Box *box, const Temporary *temporary);
// The disk that the running command has filled there.
uint64_t temporary_bytes(const Box *box);

#endif
