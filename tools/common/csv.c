#include "tools/common/csv.h"

#include "support/words.h"
#include "tools/common/strings.h"

// A spreadsheet would run a cell that starts like a formula, even in quotes, so it gets a ' first.
void csv_add_text(Text *csv, const char *string) {
    const char *cell = words_printable(csv->pool, string), *start = cell + strspn(cell, " ");
    bool looks_like_formula = *start && strchr("=+-@", *start);
    const char *quote = strpbrk(cell, "\",;") ? "\"" : "";
    text_printf(csv, "%s%s%s%s", quote, looks_like_formula ? "'" : "",
                string_replace(csv->pool, cell, "\"", "\"\""), quote);
}
