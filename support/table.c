#include "support/table.h"

#include "support/arith.h"
#include "support/words.h"

#include <string.h>

void table_add(Table *table, const char *cell) {
    VEC_PUSH(table->pool, &table->cells, cell);
}

// 0 for a column that is left out.
static size_t column_width(const Table *table, size_t column, size_t columns) {
    size_t width = 0;
    for (size_t i = column + columns; i < table->cells.count; i += columns)
        width = max_u64(width, words_width(table->cells.items[i]));
    return width > 0 ? max_u64(width, words_width(table->cells.items[column])) : 0;
}

static void write_row(const Table *table, const char *const *cells, const size_t *widths,
                      Text *text) {
    size_t owed = 0; // Spaces are put off until something follows them.
    for (size_t column = 0; table->alignment[column]; column++) {
        if (widths[column] == 0)
            continue;
        size_t slack = widths[column] - words_width(cells[column]);
        bool to_right = table->alignment[column] == 'r';
        owed += to_right ? slack : 0;
        if (*cells[column]) {
            text_printf(text, "%*s%s", (int)owed, "", cells[column]);
            owed = 0;
        }
        owed += 2 + (to_right ? 0 : slack);
    }
    text_add_char(text, '\n');
}

void table_write(const Table *table, Text *text) {
    size_t columns = strlen(table->alignment);
    size_t *widths = NEW_ARRAY(table->pool, size_t, columns);
    for (size_t column = 0; column < columns; column++)
        widths[column] = column_width(table, column, columns);
    for (size_t first = 0; first < table->cells.count; first += columns)
        write_row(table, &table->cells.items[first], widths, text);
}
