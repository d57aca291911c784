// An editor may name files by path or by file: URI.
#ifndef TOOLS_DEBUGGER_DAP_URI_H
#define TOOLS_DEBUGGER_DAP_URI_H

#include "support/pool.h"

// The path of a file: URI on this host. Anything else is given back as it is.
const char *path_from_uri(Pool *pool, const char *text);
// The URI of a whole path. A relative one has none, and is given back as it is.
const char *uri_from_path(Pool *pool, const char *path);

#endif
