// The regular expressions that a compiler's message is held to.
#ifndef TOOLS_GRADER_BASE_REGEXP_H
#define TOOLS_GRADER_BASE_REGEXP_H

#include "support/text.h"

// NULL, or else why it is not one.
const char *regexp_problem(Pool *pool, const char *pattern);
bool regexp_finds(Pool *pool, const char *pattern, const char *text);

#endif
