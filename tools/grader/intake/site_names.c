// The forms are those that these write: lib/content_zipper.rb of canvas-lms,
// mod/assign/classes/downloader.php of Moodle, and `gh classroom clone student-repos`.
#include "tools/grader/intake/site_names.h"

#include "tools/common/strings.h"

#include <stdlib.h>

#define DIGITS "0123456789"

static const char *part(Pool *pool, const char *start, const char *end) {
    return pool_copy(pool, start, (size_t)(end - start));
}

// What follows the student's number: UPLOAD_FILE, text.html or link.html. Numbers as short as a
// month's or a day's are, outside a download, more likely to be part of someone's own name for a
// file.
static bool read_canvas_file(Holder holder, const char *rest, SiteName *read) {
    size_t digits = strspn(rest, DIGITS);
    if (strcmp(rest, "text.html") == 0 || strcmp(rest, "link.html") == 0)
        return true;
    if (digits < (holder.is_download ? 1 : 3) || rest[0] == '0' || rest[digits] != '_' ||
        !rest[digits + 1])
        return false;
    read->upload = strtoull(rest, NULL, 10);
    read->file = rest + digits + 1;
    return true;
}

// NAME[_LATE]_ID_..., or [LATE_]anon_ID_... where grading is anonymous.
static bool read_canvas(Pool *pool, Holder holder, const char *name, SiteName *read) {
    const char *anonymous = name + (starts_with(name, "LATE_") ? strlen("LATE_") : 0);
    const char *id_end =
        starts_with(anonymous, "anon_") ? strchr(anonymous + strlen("anon_"), '_') : NULL;
    if (id_end) {
        read->student = read->id = part(pool, anonymous, id_end);
        read->is_late = anonymous != name;
        return read_canvas_file(holder, id_end + 1, read);
    }
    for (const char *at = name; (at = strchr(at, '_')); at++) {
        id_end = at + 1 + strspn(at + 1, DIGITS);
        if (at == name || id_end == at + 1 || *id_end != '_')
            continue;
        const char *student = part(pool, name, at);
        read->is_late = ends_with(student, "_LATE") || ends_with(student, "_late");
        read->student = part(pool, name, at - (read->is_late ? strlen("_LATE") : 0));
        read->id = part(pool, at + 1, id_end);
        return read_canvas_file(holder, id_end + 1, read);
    }
    return false;
}

// FULL NAME_ID_assignsubmission_PLUGIN, which is a folder or else has _FILE after it.
static bool read_moodle(Pool *pool, const char *name, bool is_folder, SiteName *read) {
    const char *mark = strstr(name, "_assignsubmission_"), *id = mark;
    while (id && id > name && strchr(DIGITS, id[-1]))
        id--;
    if (!mark || id == mark || id < name + 2 || id[-1] != '_')
        return false;
    const char *plugin = mark + strlen("_assignsubmission_");
    *read = (SiteName){part(pool, name, id - 1), .id = part(pool, id, mark)};
    if (starts_with(plugin, "file") && is_folder)
        read->file = "";
    else if (starts_with(plugin, "file_") && plugin[strlen("file_")])
        read->file = plugin + strlen("file_");
    return true;
}

static bool read_classroom(const char *slug, const char *name, SiteName *read) {
    if (!slug || !starts_with(name, slug) || !name[strlen(slug)] ||
        strcmp(name + strlen(slug), "submissions") == 0)
        return false;
    *read = (SiteName){name + strlen(slug), .file = ""};
    return true;
}

// Classroom's folder SLUG-submissions holds a repository SLUG-LOGIN for each student. Canvas calls
// its download submissions.zip.
Holder holder_named(Pool *pool, const char *title) {
    return (Holder){ends_with(title, "-submissions")
                        ? pool_copy(pool, title, strlen(title) - strlen("submissions"))
                        : NULL,
                    starts_with(title, "submissions")};
}

bool site_name_read(Pool *pool, Holder holder, const char *name, bool is_folder, SiteName *read) {
    *read = (SiteName){0};
    return read_moodle(pool, name, is_folder, read) ||
           (is_folder ? read_classroom(holder.slug, name, read)
                      : read_canvas(pool, holder, name, read));
}

const char *name_without_copy_number(Pool *pool, const char *name, unsigned long *copy) {
    const char *dot = strrchr(name, '.'),
               *extension = dot && dot != name ? dot : name + strlen(name);
    const char *end = extension - (extension > name && extension[-1] == ')'), *start = end;
    while (start > name && strchr(DIGITS, start[-1]))
        start--;
    *copy = 0;
    if (start == end || start < name + 2 || start[-1] != (end == extension ? '-' : '('))
        return name;
    *copy = strtoul(start, NULL, 10);
    return pool_printf(pool, "%s%s", trim(pool_copy(pool, name, (size_t)(start - 1 - name))),
                       extension);
}
