// Whether a table's decimal mark is a point or a comma. Where one is the mark, the other may set
// thousands apart, so 1.234 or 1,234 on its own could be either of two numbers.
#include "formats/cell_number.h"
#include "formats/table.h"

#include <string.h>

enum { POINT, COMMA };

static const char marks[] = {[POINT] = '.', [COMMA] = ','};

// For each mark, the first cell...
typedef struct {
    Span needing[2];  // ...that is a number only if that is the decimal mark;
    Span allowing[2]; // ...that holds just that mark, and is a number either way.
    bool has_groups;  // Some cell certainly uses a mark for its thousands.
} Evidence;

static bool holds(Span cell, char character) {
    return memchr(cell.source->text + cell.offset, character, cell.length) != NULL;
}

static void weigh(Evidence *evidence, Span cell) {
    if (!holds(cell, '.') && !holds(cell, ','))
        return;
    Numeral number;
    bool by_point = cell_read_number(cell, '.', &number);
    bool by_comma = cell_read_number(cell, ',', &number);
    Span *first = NULL;
    if (by_point && by_comma) {
        first = &evidence->allowing[holds(cell, ',') ? COMMA : POINT];
    } else if (by_point || by_comma) {
        first = &evidence->needing[by_comma ? COMMA : POINT];
        evidence->has_groups |= holds(cell, by_comma ? '.' : ',');
    }
    if (first && !first->source)
        *first = cell;
}

static Evidence gather_evidence(const Table *table) {
    Evidence evidence = {0};
    for (uint32_t row = table->first_row; row <= table->source->line_count; row++)
        for (Cells cells = table_cells(table, row); cells_next_filled(&cells);)
            weigh(&evidence, cells.cell);
    return evidence;
}

static bool refuse_mixture(const Table *table, const Span needing[2]) {
    int later = needing[COMMA].offset > needing[POINT].offset ? COMMA : POINT;
    table_refuse(table, needing[later],
                 later == COMMA ? "has a decimal comma, but an earlier number has a decimal point"
                                : "has a decimal point, but an earlier number has a decimal comma");
    diag_note(table->reading->diagnostics, needing[!later], "this is the earlier number");
    return false;
}

static bool refuse_ambiguous(const Table *table, Span cell) {
    table_refuse(table, cell, "is ambiguous: its mark may begin a fraction or set thousands apart");
    diag_hint(table->reading->diagnostics,
              "save the numbers with decimal points and without thousands separators");
    return false;
}

static bool is_digits(Span cell, size_t skipped) {
    return cell.length > skipped &&
           strspn(cell.source->text + cell.offset + skipped, "0123456789") + skipped >= cell.length;
}

// Whether every row is like 12,5, which is two whole numbers or else one with a decimal comma.
static bool has_only_pairs(const Table *table, bool *has_leading_zero) {
    const char *text = table->source->text;
    for (uint32_t row = table->first_row; row <= table->source->line_count; row++) {
        Cells cells = table_cells(table, row);
        if (!cells_next_filled(&cells))
            continue;
        Span left = cells.cell;
        if (!cells_next(&cells) || !cells.is_done || !is_digits(cells.cell, 0) ||
            !is_digits(left, text[left.offset] == '-') ||
            cells.cell.offset != left.offset + left.length + 1)
            return false;
        *has_leading_zero |= cells.cell.length > 1 && text[cells.cell.offset] == '0';
    }
    return true;
}

static void note_doubt(const Table *table, const char *taken, const char *other) {
    table->reading->array->doubt = pool_printf(
        table->reading->pool, "row %u of '%s' and those after it were read as %s, not as %s",
        table->first_row, table->reading->name, taken, other);
}

// Rows of pairs are read as two columns, unless something suggests that they are one.
static bool check_pairs(const Table *table) {
    bool has_leading_zero = false;
    if (table->separator != ',' || !type_table[table->reading->type].is_float ||
        (table->heading && table_row_shape(table, table->heading).cells > 1) ||
        !has_only_pairs(table, &has_leading_zero))
        return true;
    bool has_one_heading = table->heading && table->heading + 1 == table->first_row &&
                           !holds(source_line(table->source, table->heading), ' ');
    if (!has_one_heading && !has_leading_zero) {
        note_doubt(table, "two columns", "one with decimal commas");
        return true;
    }
    table_refuse(table, source_line(table->source, table->first_row),
                 "is ambiguous: it may be two numbers, or one with a decimal comma");
    diag_hint(table->reading->diagnostics,
              "write 1.5 for one number, or '1, 5' with a space for two");
    return false;
}

// Whether the row is one number if spaces set its thousands apart, but is being read as several.
static bool is_one_spaced_number(const Table *table, uint32_t row, bool *has_leading_zero) {
    Cells whole = cells_of_row(table->source, row, '|'), parts = table_cells(table, row);
    if (!cells_next_filled(&whole) || !cell_is_number(whole.cell))
        return false;
    while (cells_next_filled(&parts))
        *has_leading_zero |= parts.column > 1 && table->source->text[parts.cell.offset] == '0';
    return true;
}

// A column such as 1 234 and 2 000 looks like two, and only a group that starts with 0 hints that
// it is not.
static void check_spaced_thousands(const Table *table) {
    bool has_leading_zero = false;
    for (uint32_t row = table->first_row; row <= table->source->line_count; row++)
        if (!table_row_shape(table, row).is_blank &&
            !is_one_spaced_number(table, row, &has_leading_zero))
            return;
    if (has_leading_zero)
        note_doubt(table, "several columns", "one with spaces between thousands");
}

// With nothing else to go on, semicolons suggest a country whose decimal mark is the comma.
static bool guess_between_semicolons(Table *table, const Span allowing[2]) {
    Span cell = allowing[allowing[COMMA].source ? COMMA : POINT];
    if (!cell.source)
        return true;
    if (!type_table[table->reading->type].is_float ||
        (allowing[POINT].source && allowing[COMMA].source))
        return refuse_ambiguous(table, cell);
    if (allowing[COMMA].source)
        table->decimal_mark = ',';
    else
        diag_warning(table->reading->diagnostics, cell,
                     "this point is read as a decimal point, not as setting thousands apart");
    return true;
}

bool table_find_decimal_mark(Table *table) {
    Evidence evidence = gather_evidence(table);
    bool needs_point = evidence.needing[POINT].source, needs_comma = evidence.needing[COMMA].source;
    if (needs_point && needs_comma)
        return refuse_mixture(table, evidence.needing);
    int mark = needs_comma ? COMMA : POINT;
    table->decimal_mark = marks[mark];
    if (!needs_point && !needs_comma && table->separator == ';')
        return guess_between_semicolons(table, evidence.allowing);
    // A spreadsheet puts "1,234" in quotes beside a plain 5.5, which leaves no doubt.
    bool may_group = evidence.has_groups || (needs_point && table->separator == ',');
    if (evidence.allowing[!mark].source && !may_group)
        return refuse_ambiguous(table, evidence.allowing[!mark]);
    if (needs_comma && table->separator == SEPARATOR_BLANKS && table->last_column == 1)
        note_doubt(table, "one column with decimal commas", "two");
    if (table->separator == SEPARATOR_BLANKS && table->last_column > 1)
        check_spaced_thousands(table);
    return check_pairs(table);
}
