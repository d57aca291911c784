// What a sandboxed command can see of the host.
#ifndef TOOLS_GRADER_SANDBOX_VIEW_H
#define TOOLS_GRADER_SANDBOX_VIEW_H

#include "tools/grader/sandbox/sandbox.h"

// The system's folders and the allowed ones, with the secrets and the boxes cut out of them.
StringList view_paths(Pool *pool, const SandboxRequest *request, const char *boxes);
bool view_shows(const Sandbox *sandbox, const char *path);
// "NAME=value" for each variable that commands get, apart from HOME and TMPDIR.
StringList view_environment(Pool *pool, const SandboxRequest *request, const Sandbox *sandbox);
// A variable that is there already keeps its value.
void environment_add(Pool *pool, StringList *environment, const char *name, const char *value);

// Of the folders down to this one, the first that not every user can pass through, or NULL. It must
// be a real path.
const char *view_first_closed(Pool *pool, const char *folder);

// The first program of that name in the grader's PATH, or NULL.
const char *find_program(Pool *pool, const char *name);

#endif
