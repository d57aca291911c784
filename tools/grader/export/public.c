// --public: writes the students' copy into a folder.
#include "tools/grader/export/export.h"

#include "formats/data.h"
#include "support/map.h"
#include "tools/common/output_file.h"
#include "tools/common/paths.h"
#include "tools/grader/assignment/nodes.h"
#include "tools/grader/base/overwrite.h"
#include "tools/grader/base/tree.h"
#include "tools/grader/export/yaml_writer.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
        if (file->is_executable)
            chmod(path, 0755);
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
    bool has_copy = paths->count > 0 && !file_read(paths->items[0], YAML_MAX_BYTES, &earlier) &&
                    is_students_copy(&earlier);
    for (size_t i = 0; i < paths->count; i++) {
        const ExportFile *file = &files->items[i];
        Text old = {.pool = pool}, name = {.pool = pool};
        yaml_write(node_of_text(pool, NO_SPAN, file->name), &name);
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
