// Figures and users' text as a reader sees them.
#ifndef SUPPORT_WORDS_H
#define SUPPORT_WORDS_H

#include "support/text.h"

#include <stdint.h>

enum { TERMINAL_COLUMNS = 80 };

const char *words_count(Pool *pool, uint64_t count);
// "1 cycle", "2 cycles".
const char *words_plural(Pool *pool, uint64_t count, const char *noun);
// "4", "3.91", "1250": three figures, but never an exponent for a large number.
const char *words_figure(Pool *pool, double value);
// "75%". Only none is 0%, and only all is 100%.
const char *words_share(Pool *pool, double share);
// Safe on a terminal, on one line, with spaces for tabs, and no wider than `columns`.
const char *words_fit(Pool *pool, const char *bytes, size_t length, size_t columns);
const char *words_printable(Pool *pool, const char *string);
// The columns that printable text takes.
size_t words_width(const char *string);
// Adds lines of at most `columns`, of which the first has been begun up to `indent`. A newline in
// `words` starts a paragraph.
void words_wrap(Text *text, const char *words, size_t indent, size_t columns);

#endif
