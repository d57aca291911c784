// Where a table's numbers begin, what separates them, and whether what is above them is only text.
#include "formats/cell_number.h"
#include "formats/table.h"

#include <string.h>

RowShape table_row_shape(const Table *table, uint32_t row) {
    RowShape shape = {0};
    Cells cells = table_cells(table, row);
    while (cells_next_filled(&cells)) {
        shape.first = shape.filled++ == 0 ? cells.column : shape.first;
        shape.last = cells.column;
    }
    shape.cells = cells.column;
    // A row of just "" is how a table of one column shows a missing value.
    shape.is_blank = shape.filled == 0 && !(shape.cells == 1 && cells.is_quoted);
    return shape;
}

// What a row holds.
typedef struct {
    Span first_word;                     // The first cell that is not a number, if there is one.
    bool has_number, begins_with_number; // Or something that resembles a number.
    uint32_t filled, words;              // Words are the cells that do not even resemble a number.
} RowContents;

static RowContents contents_of(Cells cells) {
    RowContents contents = {0};
    while (cells_next_filled(&cells)) {
        bool is_number = cell_is_number(cells.cell);
        bool is_word = !is_number && !cell_resembles_number(cells.cell);
        contents.has_number |= !is_word;
        contents.words += is_word;
        if (contents.filled++ == 0)
            contents.begins_with_number = contents.has_number;
        if (!is_number && !contents.first_word.source)
            contents.first_word = cells.cell;
    }
    return contents;
}

static bool splits(const Table *table, uint32_t row, char separator) {
    Cells cells = cells_of_row(table->source, row, separator);
    return cells_next(&cells) && !cells.is_done;
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

// A comma with a digit on each side may be a decimal mark, but any other must be a separator.
static bool has_bare_comma(const Table *table) {
    Cells cells = cells_of_row(table->source, table->first_row, SEPARATOR_ANY);
    for (const char *start = cells.at; cells_next(&cells) && !cells.is_done;)
        if (cells.at[-1] == ',' &&
            (cells.at - 1 == start || !is_digit(cells.at[-2]) || !is_digit(cells.at[0])))
            return true;
    return false;
}

// Tabs are separators in their own right, with empty cells between, unless spaces are used too.
static bool has_only_tabs(const Table *table) {
    for (uint32_t row = table->first_row; row <= table->source->line_count; row++) {
        Cells by_tabs = cells_of_row(table->source, row, '\t');
        Cells by_blanks = cells_of_row(table->source, row, SEPARATOR_BLANKS);
        while (cells_next_filled(&by_tabs) && cells_next_filled(&by_blanks))
            if (by_tabs.cell.length != by_blanks.cell.length)
                return false;
    }
    return true;
}

static char find_separator(const Table *table) {
    uint32_t row = table->first_row;
    if (splits(table, row, ';'))
        return ';';
    if (splits(table, row, '|'))
        return '|';
    if (has_bare_comma(table))
        return ',';
    if (contents_of(cells_of_row(table->source, row, SEPARATOR_BLANKS)).filled > 1)
        return splits(table, row, '\t') && has_only_tabs(table) ? '\t' : SEPARATOR_BLANKS;
    return splits(table, row, ',') ? ',' : SEPARATOR_BLANKS;
}

// Excel reads the separator from a first line such as "sep=;".
static char stated_separator(const Source *source) {
    if (source_line(source, 1).length != 5 || strncmp(source->text, "sep=", 4) != 0)
        return 0;
    return strchr(",;|\t", source->text[4]) ? source->text[4] : 0;
}

bool table_find_numbers(Table *table) {
    const Source *source = table->source;
    Span culprit = NO_SPAN; // If no row is all numbers: a word in the first that was meant to be.
    bool is_after_text = true;
    for (uint32_t row = 1; row <= source->line_count; row++) {
        RowContents contents = contents_of(cells_of_row(source, row, SEPARATOR_ANY));
        if (contents.filled == 0)
            continue;
        if (!contents.first_word.source) {
            table->first_row = row;
            table->separator = stated_separator(source);
            table->is_separator_stated = table->separator != 0;
            if (!table->is_separator_stated)
                table->separator = find_separator(table);
            return true;
        }
        if (contents.has_number && is_after_text)
            culprit = contents.first_word;
        is_after_text = !contents.has_number;
    }
    if (culprit.source)
        return table_refuse(table, culprit, "is not a number");
    return reading_error(table->reading, "the file holds no numbers");
}

// Tells a first row of data with a mistake in it from a title such as "Run 3" or "2024 results".
static bool is_spoilt_data(const Table *table, uint32_t row, RowContents contents) {
    uint32_t width = table->last_column - table->first_column + 1;
    bool is_last = row == table->heading;
    if (!contents.has_number)
        return false;
    if (contents.begins_with_number)
        return contents.filled == width || (is_last && contents.filled > 1);
    if (table->separator == SEPARATOR_BLANKS && 2 * contents.words > contents.filled)
        return false;
    bool is_under_text = row > 1 && table_row_shape(table, row - 1).filled > 0;
    if (is_last && is_under_text && row + 1 == table->first_row)
        return true;
    bool may_be_a_phrase = table->separator == SEPARATOR_BLANKS && row + 1 < table->first_row;
    return contents.filled == width && is_last && !may_be_a_phrase;
}

// The headings show an empty last column, which the numbers alone do not.
static bool check_column_names(const Table *table) {
    RowShape names = table_row_shape(table, table->heading);
    RowShape values = table_row_shape(table, table->first_row);
    Cells cells = table_cells(table, table->first_row);
    if (names.last <= table->last_column || names.cells != values.cells)
        return true;
    while (cells.column <= table->last_column)
        cells_next(&cells);
    diag_error(table->reading->diagnostics, cells.cell,
               "row %u: column %u has a heading but is empty", table->first_row, cells.column);
    return false;
}

bool table_check_headings(Table *table) {
    uint32_t top = table->is_separator_stated ? 2 : 1;
    for (uint32_t row = top; row < table->first_row; row++)
        if (table_row_shape(table, row).filled > 0)
            table->heading = row;
    for (uint32_t row = top; row <= table->heading; row++) {
        RowContents contents = contents_of(table_cells(table, row));
        if (contents.first_word.source && is_spoilt_data(table, row, contents)) {
            table_refuse(table, contents.first_word, "is not a number");
            diag_hint(table->reading->diagnostics,
                      "if the row is a title or headings, begin it with '# '");
            return false;
        }
    }
    return table->heading == 0 || table->separator == SEPARATOR_BLANKS || check_column_names(table);
}
