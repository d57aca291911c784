// Columns of text for a terminal.
#ifndef SUPPORT_TABLE_H
#define SUPPORT_TABLE_H

#include "support/text.h"
#include "support/vec.h"

// Cells are added row by row. A column whose cells below the first row are all "" is left out.
typedef struct {
    Pool *pool;
    const char *alignment; // An 'l' or an 'r' for each column.
    VEC(const char *) cells;
} Table;

void table_add(Table *table, const char *cell);
void table_write(const Table *table, Text *text);

#endif
