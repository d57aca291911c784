// Where file permissions are the only defence: closes the secrets to other users for the length of
// a run, and opens them again after it.
#ifndef TOOLS_GRADER_SANDBOX_PERMISSIONS_H
#define TOOLS_GRADER_SANDBOX_PERMISSIONS_H

#include "support/diagnostics.h"
#include "support/vec.h"

typedef struct Permissions Permissions;

Permissions *permissions_new(Pool *pool);

// Each of these two says what it has changed, and is false after an error.

// Takes other users' access away from each secret that they could reach.
bool permissions_close(Permissions *permissions, const StringList *secrets,
                       Diagnostics *diagnostics);
// Lets other users pass through closed folders, such as /root, to these real paths and no others.
bool permissions_open_way(Permissions *permissions, const StringList *paths,
                          Diagnostics *diagnostics);

// Undoes both, except where another run still needs the change. That run will undo it.
void permissions_restore(Permissions *permissions);

#endif
