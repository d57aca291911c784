// A copy of an assignment that needs no references. It is written afresh from what was read, so
// the original's comments stay behind too.
#include "tools/grader/export/export.h"

#include "formats/data.h"
#include "support/map.h"
#include "support/unicode.h"
#include "tools/common/output_file.h"
#include "tools/common/paths.h"
#include "tools/common/strings.h"
#include "tools/grader/judge/speed.h"
#include "tools/grader/overwrite.h"
#include "tools/grader/tree.h"
#include "vm/machine/keys.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum { LONGEST_INLINE_OUTPUT = 400 };

typedef struct {
    Pool *pool;
    const Assignment *assignment;
    Diagnostics *diagnostics;
    ExportFiles *files;
    Map names;  // Those in use.
    Map copied; // From a name as the original has it to its index among the files.
    Text yaml;
} Export;

static void add_quoted(Text *yaml, const char *bytes, size_t length) {
    text_add_char(yaml, '"');
    for (const char *end = bytes + length; bytes < end;) {
        Character character = utf8_decode(bytes, end);
        if (character.code == '\n')
            text_add(yaml, "\\n");
        else if (character.code == '"' || character.code == '\\')
            text_printf(yaml, "\\%c", *bytes);
        else if (character.code >= ' ' && character.code <= '~')
            text_add_char(yaml, *bytes);
        else
            text_printf(yaml, "\\U%08" PRIx32, character.code);
        bytes += character.length;
    }
    text_add_char(yaml, '"');
}

static void add_string(Text *yaml, const char *string) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-";
    if (string[0] && string[0] != '-' && !string[strspn(string, plain)] &&
        strcasecmp(string, "null") != 0)
        text_add(yaml, string);
    else
        add_quoted(yaml, string, strlen(string));
}

static void add_node(Text *yaml, const YamlNode *node) {
    if (node->kind == YAML_NOTHING) {
        text_add(yaml, "null");
    } else if (node->kind == YAML_TEXT) {
        add_string(yaml, node->text);
    } else {
        text_add_char(yaml, node->kind == YAML_MAP ? '{' : '[');
        VEC_FOR_EACH (entry, &node->entries) {
            text_add(yaml, entry == node->entries.items ? "" : ", ");
            if (entry->key) {
                add_string(yaml, entry->key->text);
                text_add(yaml, ": ");
            }
            add_node(yaml, entry->value);
        }
        text_add_char(yaml, node->kind == YAML_MAP ? '}' : ']');
    }
}

static void add_field(Text *yaml, const char *start, const char *value) {
    text_add(yaml, start);
    add_string(yaml, value);
    text_add_char(yaml, '\n');
}

// `keys` ends with NULL.
static void copy_keys(Text *yaml, const char *indent, const YamlNode *map,
                      const char *const *keys) {
    for (; *keys; keys++) {
        const YamlNode *node = yaml_find(map, *keys);
        if (!node)
            continue;
        text_printf(yaml, "%s%s: ", indent, *keys);
        add_node(yaml, node);
        text_add_char(yaml, '\n');
    }
}

// Adds an empty file, with a name as near to the one wanted as is free and stays inside the copy.
static ExportFile *add_file(Export *export, const char *wanted) {
    for (const char *up; (up = strstr(wanted, "../"));)
        wanted = up + strlen("../");
    while (wanted[0] == '/' || strncmp(wanted, "./", 2) == 0)
        wanted++;
    const char *name = wanted;
    for (unsigned number = 2; map_find(&export->names, name, strlen(name)); number++)
        name = pool_printf(export->pool, "%u/%s", number, wanted);
    map_put(&export->names, name, strlen(name), 0);
    VEC_PUSH(export->pool, export->files, (ExportFile){name, .contents.pool = export->pool});
    return VEC_LAST(export->files);
}

// Gives the name that the file has in the copy.
static const char *copy_file(void *context, const char *name) {
    Export *export = context;
    const uint64_t *index = map_find(&export->copied, name, strlen(name));
    if (index)
        return export->files->items[*index].name;
    map_put(&export->copied, name, strlen(name), export->files->count);
    ExportFile *file = add_file(export, name[0] == '/' ? path_name(name) : name);
    const char *path = path_join(export->pool, export->assignment->folder, name);
    const char *problem = file_read(path, MAX_DATA_FILE_BYTES, &file->contents);
    if (problem)
        diag_error(export->diagnostics, NO_SPAN, "cannot read '%s': %s", path, problem);
    return file->name;
}

static ExportFile *add_expected_file(Export *export, const Test *test, const char *name,
                                     const char *extension) {
    const char *stem = pool_printf(export->pool, "%s.%s", test->name, name);
    return add_file(export, pool_printf(export->pool, "expected/%s.%s",
                                        string_replace(export->pool, stem, "/", "_"), extension));
}

static bool suits_a_line(const Expectation *output) {
    for (size_t i = 0; i < output->length; i++)
        if (output->wanted[i] > '~')
            return false;
    return output->length <= LONGEST_INLINE_OUTPUT;
}

static void add_expectation(Export *export, const Test *test, const Expectation *expectation) {
    Text *yaml = &export->yaml;
    const Variable *variable = expectation->variable;
    text_add(yaml, "      ");
    add_string(yaml, expectation->name);
    if (variable) {
        const char *extension = data_write_error("any.npy", variable) ? "bin" : "npy";
        ExportFile *file = add_expected_file(export, test, expectation->name, extension);
        data_write(file->name, variable, expectation->wanted, &file->contents);
        add_field(yaml, ": ", file->name);
    } else if (suits_a_line(expectation)) {
        text_add(yaml, ": ");
        add_quoted(yaml, (const char *)expectation->wanted, expectation->length);
        text_add_char(yaml, '\n');
    } else {
        ExportFile *file = add_expected_file(export, test, expectation->name, "txt");
        text_append(&file->contents, expectation->wanted, expectation->length);
        add_field(yaml, ":\n        file: ", file->name);
    }
}

static void add_speed(Text *yaml, const Test *test) {
    text_add(yaml, "    speed:\n");
    copy_keys(yaml, "      ", yaml_find(test->node, "speed"),
              (const char *const[]){"points", "full", "zero", NULL});
    text_printf(yaml, "      cycles: %" PRIu64 "\n      statistics: {", test->speed.cycles);
    const StatisticList *list = &test->speed.statistics;
    const char *separator = "";
    for (const Statistic *each = list->items; each < list->items + list->count; each++) {
        if (speed_shows(each->key)) {
            text_printf(yaml, "%s%s: %" PRIu64, separator, each->key, each->count);
            separator = ", ";
        }
    }
    text_add(yaml, "}\n");
}

static void add_test(Export *export, const Test *test) {
    Text *yaml = &export->yaml;
    add_field(yaml, "  - name: ", test->name);
    add_field(yaml, "    source: ",
              export->assignment->compile ? copy_file(export, test->source) : test->source);
    text_add(yaml, test->globals.count ? "    globals:\n" : "");
    VEC_FOR_EACH (global, &test->globals)
        add_field(yaml, "      - ", global_with_file(export->pool, *global, copy_file, export));
    copy_keys(
        yaml, "    ", test->node,
        (const char *const[]){"defines", "launch", "tolerance", "points", "max", "hidden", NULL});
    text_add(yaml, "    expect:\n");
    VEC_FOR_EACH (expectation, &test->expectations)
        add_expectation(export, test, expectation);
    if (test->speed.points)
        add_speed(yaml, test);
}

bool export_copy(Pool *pool, const Assignment *assignment, bool with_hidden, ExportFiles *files,
                 Diagnostics *diagnostics) {
    unsigned errors = diagnostics->errors;
    Export export = {pool,           assignment,     diagnostics,   files,
                     {.pool = pool}, {.pool = pool}, {.pool = pool}};
    Text *yaml = &export.yaml;
    add_file(&export, path_name(assignment->path));
    text_printf(yaml, "format: %d\n", ASSIGNMENT_FORMAT);
    add_field(yaml, "name: ", assignment->name);
    const char *machine = assignment->machine_name;
    if (!machine_builtin(machine)) {
        ExportFile *file = add_file(&export, machine[0] == '/' ? path_name(machine) : machine);
        machine_print_yaml(&assignment->machine, &file->contents);
        machine = file->name;
    }
    add_field(yaml, "machine: ", machine);
    copy_keys(yaml, "", assignment->root,
              (const char *const[]){"build", "compile", "rules", "limits", NULL});
    text_add(yaml, "tests:\n");
    size_t count = 0;
    VEC_FOR_EACH (test, &assignment->tests) {
        if (with_hidden || !test->hidden) {
            add_test(&export, test);
            count++;
        }
    }
    if (count == 0)
        diag_error(diagnostics, NO_SPAN,
                   "every test is hidden, so there is nothing to make public");
    files->items[0].contents = *yaml;
    return diagnostics->errors == errors;
}

// Half a handout could pass for a whole one, so after a failure the new files are taken away.
bool export_write(Pool *pool, const ExportFiles *files, const char *folder,
                  Diagnostics *diagnostics) {
    StringList made = {0};
    VEC_FOR_EACH (file, files) {
        const char *path = path_join(pool, folder, file->name);
        bool is_new = access(path, F_OK) != 0;
        folders_make_for(pool, path);
        if (!output_write(path, &file->contents, diagnostics)) {
            VEC_FOR_EACH (other, &made)
                unlink(*other);
            return false;
        }
        if (is_new)
            VEC_PUSH(pool, &made, path);
    }
    return true;
}

// A test may have been hidden since the last time, and its answers must not go out with the rest.
static void warn_of_leftovers(Pool *pool, const StringList *written, const char *folder,
                              Diagnostics *diagnostics) {
    Map is_written = {.pool = pool};
    VEC_FOR_EACH (path, written)
        map_put(&is_written, *path, strlen(*path), 0);
    const char *expected = path_join(pool, folder, "expected");
    StringList names = folder_list(pool, expected);
    VEC_FOR_EACH (name, &names) {
        const char *path = path_join(pool, expected, *name);
        if (!map_find(&is_written, path, strlen(path)))
            diag_warning(diagnostics, NO_SPAN, "'%s' belongs to no public test; remove it", path);
    }
}

// A copy for students has the layout that export_copy gives it, and nothing of an instructor's.
static bool is_students_copy(const Text *yaml) {
    static const char *const originals[] = {"\n#", "reference:", "hidden: true", "twin:"};
    for (size_t i = 0; i < COUNT_OF(originals); i++)
        if (strstr(text_string(yaml), originals[i]))
            return false;
    return file_is_of_kind(yaml,
                           &(FileKind){"", "format: ", {"\nmachine: ", "\ntests:\n  - name: "}});
}

// A file may be replaced by the same bytes, or if it belongs to an earlier copy for students.
static bool check_replacements(Pool *pool, const ExportFiles *files, const StringList *paths,
                               Diagnostics *diagnostics) {
    Text earlier = {.pool = pool};
    bool has_copy =
        !file_read(paths->items[0], YAML_MAX_BYTES, &earlier) && is_students_copy(&earlier);
    for (size_t i = 0; i < files->count; i++) {
        const ExportFile *file = &files->items[i];
        Text old = {.pool = pool}, name = {.pool = pool};
        add_string(&name, file->name);
        if (access(paths->items[i], F_OK) != 0 ||
            (has_copy &&
             (i == 0 || strstr(earlier.bytes, file->name) || strstr(earlier.bytes, name.bytes))))
            continue;
        if (file_read(paths->items[i], MAX_DATA_FILE_BYTES, &old) ||
            old.length != file->contents.length ||
            memcmp(text_string(&old), text_string(&file->contents), old.length) != 0) {
            overwrite_refuse(paths->items[i], "--public", diagnostics);
            return false;
        }
    }
    return true;
}

bool export_public(Pool *pool, const Assignment *assignment, const char *folder,
                   Diagnostics *diagnostics) {
    ExportFiles files = {0};
    if (!export_copy(pool, assignment, false, &files, diagnostics))
        return false;
    StringList paths = {0};
    VEC_FOR_EACH (file, &files)
        VEC_PUSH(pool, &paths, path_join(pool, folder, file->name));
    if (!outputs_are_distinct(pool, &paths, &assignment->files, diagnostics) ||
        !check_replacements(pool, &files, &paths, diagnostics))
        return false;
    warn_of_leftovers(pool, &paths, folder, diagnostics);
    return export_write(pool, &files, folder, diagnostics);
}
