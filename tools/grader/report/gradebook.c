// What the sites take is as their importers have it: lib/gradebook_importer.rb of canvas-lms, and
// mod/assign/feedback/offline/importgradeslib.php of Moodle, whose exports are headed by
// mod/assign/gradingtable.php and grade/export/lib.php. Other assignments' columns are left
// out, so that importing cannot undo a change that was made to them since the export.
#include "tools/grader/report/gradebook.h"

#include "tools/common/strings.h"
#include "tools/grader/report/sheet.h"

#include <stdlib.h>
#include <strings.h>

#define NO_COLUMN SIZE_MAX

struct Gradebook {
    Pool *pool;
    const char *path;
    Sheet sheet;
    size_t kept; // So many columns from the left are written, and then `grade` if it is not among
                 // them.
    size_t grade;
    size_t id;     // Of the number that a download has for each student.
    size_t group;  // Of the student's group, on the worksheet of a group assignment.
    size_t most;   // Of the grade for full marks, on a worksheet.
    size_t points; // The row that has it instead, in Canvas's; otherwise 0.
};

static const char *cell_at(const Gradebook *gradebook, size_t row, size_t column) {
    return column == NO_COLUMN ? "" : gradebook->sheet.rows.items[row].items[column].text;
}

// Canvas heads an assignment's column "Title (123)", and Moodle "Assignment: Title (Real)". NULL
// for any other column.
static const char *title_in(Pool *pool, const char *heading) {
    const char *bracket = strrchr(heading, '(');
    if (!bracket || bracket == heading)
        return NULL;
    size_t digits = strspn(bracket + 1, "0123456789");
    const char *start = strcmp(bracket, "(Real)") == 0 ? strstr(heading, ": ") : NULL;
    if (!start && (digits == 0 || strcmp(bracket + 1 + digits, ")") != 0))
        return NULL;
    start = start ? start + 1 : heading;
    return trim(pool_copy(pool, start, (size_t)(bracket - start)));
}

static bool choose_column(Gradebook *gradebook, const char *column, const char *assignment,
                          Diagnostics *diagnostics) {
    Pool *pool = gradebook->pool;
    const char *wanted = column ? column : assignment;
    StringList headings = {0};
    size_t matches = 0, last = NO_COLUMN;
    for (size_t i = gradebook->kept; i < gradebook->sheet.rows.items[0].count; i++) {
        const char *heading = cell_at(gradebook, 0, i), *title = title_in(pool, heading);
        if (title)
            VEC_PUSH(pool, &headings, pool_printf(pool, "'%s'", cell_at(gradebook, 0, last = i)));
        if (strcasecmp(heading, wanted) == 0 || (title && strcasecmp(title, wanted) == 0)) {
            gradebook->grade = i;
            matches++;
        }
    }
    if (matches == 0 && !column && headings.count == 1)
        gradebook->grade = last;
    else if (matches != 1) {
        Text list = {.pool = pool};
        text_add_list(&list, headings.items, headings.count, " or ");
        diag_error(diagnostics, NO_SPAN, "'%s' has %s column for '%s'", gradebook->path,
                   matches ? "more than one" : "no", wanted);
        if (headings.count > 0)
            diag_hint(diagnostics, "--column picks %s", list.bytes);
        return false;
    }
    return true;
}

Gradebook *gradebook_read(Pool *pool, const char *path, const char *column, const char *assignment,
                          Diagnostics *diagnostics) {
    Gradebook *gradebook = NEW(pool, Gradebook);
    *gradebook = (Gradebook){pool, path, .id = NO_COLUMN, .group = NO_COLUMN, .most = NO_COLUMN};
    const Sheet *sheet = &gradebook->sheet;
    if (!sheet_read(pool, path, &gradebook->sheet, diagnostics))
        return NULL;
    if (sheet_column(sheet, "Identifier") != NO_COLUMN &&
        sheet_column(sheet, "Grade") != NO_COLUMN) {
        gradebook->kept = sheet->rows.items[0].count;
        gradebook->grade = sheet_column(sheet, "Grade");
        gradebook->id = sheet_column(sheet, "Identifier");
        gradebook->group = sheet_column(sheet, "Group");
        gradebook->most = sheet_column(sheet, "Maximum grade");
        return gradebook;
    }
    bool is_canvas =
        sheet_column(sheet, "ID") != NO_COLUMN && sheet_column(sheet, "Section") != NO_COLUMN;
    size_t last = sheet_column(sheet, is_canvas ? "Section" : "Email address");
    if (last == NO_COLUMN) {
        diag_error(diagnostics, NO_SPAN,
                   "'%s' is not a gradebook that Canvas or Moodle exported in English", path);
        diag_hint(diagnostics,
                  "it needs the columns ID and Section, or Identifier and Grade, or Email address");
        return NULL;
    }
    gradebook->kept = last + 1;
    gradebook->id = is_canvas ? sheet_column(sheet, "ID") : NO_COLUMN;
    for (size_t row = 1; row < sheet->rows.count; row++)
        if (strcmp(cell_at(gradebook, row, 0), "Points Possible") == 0)
            gradebook->points = row;
    return choose_column(gradebook, column, assignment, diagnostics) ? gradebook : NULL;
}

// A row as it was, but for a new grade if there is one.
static void add_row(const Gradebook *gradebook, size_t row, const char *grade, Text *text) {
    const SheetRow *cells = &gradebook->sheet.rows.items[row];
    for (size_t i = 0; i < cells->count; i++) {
        Span span = cells->items[i].span;
        if (i >= gradebook->kept && i != gradebook->grade)
            continue;
        if (i > 0)
            text_add_char(text, gradebook->sheet.separator);
        if (i == gradebook->grade && grade)
            text_add(text, grade);
        else
            text_append(text, span.source->text + span.offset, span.length);
    }
    text_add_char(text, '\n');
}

const char *gradebook_heading(const Gradebook *gradebook) {
    Text text = {.pool = gradebook->pool};
    add_row(gradebook, 0, NULL, &text);
    return text.bytes;
}

// Moodle's Identifier is "Participant 123".
static bool has_id(const Gradebook *gradebook, size_t row, const char *id) {
    const char *cell = cell_at(gradebook, row, gradebook->id), *space = strrchr(cell, ' ');
    return strcmp(space ? space + 1 : cell, id) == 0;
}

// As Moodle writes a student's or a group's name in a download.
static const char *as_file_name(Pool *pool, const char *name) {
    Text text = {.pool = pool};
    for (; *name; name++)
        if (!strchr("&<>\"`|':\\/", *name))
            text_add_char(&text, *name == '_' ? ' ' : *name);
    return text_string(&text);
}

// A login, an address or the part of it before the @, or a whole name.
static bool has_name(const Gradebook *gradebook, size_t row, const char *name) {
    static const char *const headings[] = {"Student",  "SIS User ID", "SIS Login ID", "Full name",
                                           "Username", "ID number",   "Email address"};
    size_t length = strlen(name);
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        const char *cell = cell_at(gradebook, row, sheet_column(&gradebook->sheet, headings[i]));
        if (strncasecmp(cell, name, length) == 0 && (!cell[length] || cell[length] == '@'))
            return true;
    }
    size_t first = sheet_column(&gradebook->sheet, "First name");
    if (first >= gradebook->kept - 1)
        return false;
    const char *whole = pool_printf(gradebook->pool, "%s %s", cell_at(gradebook, row, first),
                                    cell_at(gradebook, row, first + 1));
    return strcasecmp(whole, name) == 0 ||
           strcasecmp(as_file_name(gradebook->pool, whole), name) == 0;
}

static const char *without_extension(Pool *pool, const char *name) {
    static const char *const extensions[] = {".s", ".ptx", ".zip", ".tar.gz", ".tgz", ".tar"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (ends_with(name, extensions[i]))
            return pool_copy(pool, name, strlen(name) - strlen(extensions[i]));
    return name;
}

// The rows of one student or of a group's members, or none. In a group assignment the number in a
// download is the group's, and could be some other student's too. Before Moodle 4.1 each member had
// a copy, named GROUP-STUDENT, with their own number.
static IndexList find_rows(const Gradebook *gradebook, const Submission *submission) {
    Pool *pool = gradebook->pool;
    const char *name = without_extension(pool, submission->name);
    bool goes_by_id = submission->id && gradebook->id != NO_COLUMN;
    IndexList members = {0}, students = {0};
    for (uint32_t row = 1; row < gradebook->sheet.rows.count; row++) {
        const char *group = as_file_name(pool, cell_at(gradebook, row, gradebook->group));
        bool is_own =
            gradebook->group == NO_COLUMN || starts_with(name, pool_printf(pool, "%s-", group));
        if (strcmp(group, name) == 0)
            VEC_PUSH(pool, &members, row);
        else if (goes_by_id ? is_own && has_id(gradebook, row, submission->id)
                            : has_name(gradebook, row, name))
            VEC_PUSH(pool, &students, row);
    }
    return members.count == 0 && students.count == 1 ? students : members;
}

static const char *full_marks(const Gradebook *gradebook, size_t row) {
    return gradebook->points ? cell_at(gradebook, gradebook->points, gradebook->grade)
                             : cell_at(gradebook, row, gradebook->most);
}

// The score as a share of the site's full marks, with the same decimal mark. NULL if those are not
// a number.
static const char *grade_for(const Gradebook *gradebook, size_t row, const Submission *submission) {
    Pool *pool = gradebook->pool;
    const char *most = full_marks(gradebook, row), *comma = strrchr(most, ',');
    bool has_decimal_comma = comma && !strchr(comma, '.') && strlen(comma) != strlen(",000");
    most = string_replace(pool, most, has_decimal_comma ? "." : ",", "");
    double full = strtod(string_replace(pool, most, ",", "."), NULL);
    if (most[strspn(most, "0123456789.,")] || full > MOST_POINTS)
        return NULL;
    Points score = submission_score(submission), own_full = submission_max_score(submission);
    if (full > 0 && own_full > 0)
        score = points_from(full * ((double)score / (double)own_full));
    // Canvas keeps two decimals.
    const char *grade = points_short(pool, score + ONE_POINT / 200);
    return has_decimal_comma ? pool_printf(pool, "\"%s\"", string_replace(pool, grade, ".", ","))
                             : grade;
}

void gradebook_write(const Gradebook *gradebook, const Results *results, Text *text,
                     Diagnostics *diagnostics) {
    size_t rows = gradebook->sheet.rows.count;
    const char **grades = NEW_ARRAY(gradebook->pool, const char *, rows);
    bool *is_claimed = NEW_ARRAY(gradebook->pool, bool, rows);
    bool is_scaled = true;
    FOR_EACH_GRADED (submission, results) {
        IndexList own = find_rows(gradebook, submission);
        const char *problem = own.count ? NULL : "no one student there has that name or number";
        VEC_FOR_EACH (row, &own) {
            const char *grade = grade_for(gradebook, *row, submission);
            problem = is_claimed[*row] ? "another submission is the same student's, so neither is"
                      : submission_count(submission, VERDICT_ERROR) > 0 ? "some test has an error"
                      : !grade ? "its full marks there are not a number"
                               : problem;
            is_scaled &= !grade || strpbrk(full_marks(gradebook, *row), "123456789");
            grades[*row] = problem ? NULL : grade;
            is_claimed[*row] = true;
        }
        if (problem)
            diag_warning(diagnostics, NO_SPAN, "the score of '%s' is not in the gradebook: %s",
                         submission->name, problem);
    }
    if (!is_scaled)
        diag_warning(diagnostics, NO_SPAN,
                     "'%s' does not say what full marks are, so the scores are not scaled",
                     gradebook->path);
    for (size_t row = 0; row < rows; row++)
        add_row(gradebook, row, grades[row], text);
}
