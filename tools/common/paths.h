// File names.
#ifndef TOOLS_COMMON_PATHS_H
#define TOOLS_COMMON_PATHS_H

#include "support/text.h"

// `name` itself if it is absolute, or if `folder` is "" or ".".
const char *path_join(Pool *pool, const char *folder, const char *name);
// "." if the path names no folder.
const char *path_folder(Pool *pool, const char *path);
// Absolute, with links resolved. NULL if there is no such file.
const char *path_real(Pool *pool, const char *path);
// Whether `path` is `folder` or lies under it. Both must be real paths.
bool path_is_within(const char *path, const char *folder);

// Whether both exist, and are one file.
bool path_is_same_file(const char *a, const char *b);

#endif
