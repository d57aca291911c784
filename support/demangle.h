// The names that C++ programmers write, from the symbols that their compilers make of them.
#ifndef SUPPORT_DEMANGLE_H
#define SUPPORT_DEMANGLE_H

#include "support/diagnostics.h"
#include "support/vec.h"

// C++ compilers mangle names, so that `scale<float>` in namespace `ops` is _ZN3ops5scaleIfEEvPT_.
// This finds a symbol by a name that its author would type: `scale`, `ops::scale`, or either with
// `<float>`. Use it once the name has failed to match exactly: start one as
// `PlainName search = {.pool = p, .name = typed}`, and offer every symbol of the wanted kind.
typedef struct {
    Pool *pool;
    const char *name;
    VEC(const char *) matches;
} PlainName;

void plain_name_offer(PlainName *search, const char *symbol);
// The one symbol that matched, or NULL. If several did, it reports an error that lists them; if
// none did (`matches.count` is 0), it reports nothing.
const char *plain_name_choose(const PlainName *search, Span span, Diagnostics *diagnostics);

// The name as its author wrote it, `ops::scale<float>`, with no parameters, return type or ABI
// tags. A symbol that is not mangled is given back.
const char *demangle(Pool *pool, const char *symbol);

#endif
