// Reads `files`: the instructor's files that are laid over a submission.
#include "tools/grader/assignment/reader.h"

#include "support/strings.h"
#include "tools/common/paths.h"
#include "tools/common/strings.h"
#include "tools/grader/base/tree.h"

#include <sys/stat.h>

static bool leaves_its_folder(Pool *pool, const char *path) {
    return path[0] == '/' || strstr(pool_printf(pool, "/%s/", path), "/../");
}

// A folder stands for the files in it, so that it joins a folder of that name in the submission.
static void add_overlay(AssignmentReader *reader, Span span, Overlay overlay, OverlayList *list) {
    Pool *pool = reader->pool;
    const char *path = path_join(pool, reader->assignment->folder, overlay.name);
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
        if (strcmp(overlay.place, ".") == 0 || ends_with(overlay.place, "/"))
            overlay.place = path_join(pool, overlay.place, path_name(overlay.name));
        if (read_named_file(reader, node_of_text(pool, span, overlay.name), NULL))
            VEC_PUSH(pool, list, overlay);
        return;
    }
    if (path_is_same_file(path, reader->assignment->folder)) {
        diag_error(reader->diagnostics, span, "this would show students' code every test");
        return;
    }
    StringList names = folder_list(pool, path);
    VEC_FOR_EACH (name, &names)
        if (strcmp(*name, ".git") != 0)
            add_overlay(reader, span,
                        (Overlay){path_join(pool, overlay.place, *name),
                                  path_join(pool, overlay.name, *name)},
                        list);
}

static void add_placed(AssignmentReader *reader, const YamlEntry *entry, OverlayList *list) {
    Overlay overlay = {.place = entry->key->text};
    if (!overlay.place[0] || leaves_its_folder(reader->pool, overlay.place))
        diag_error(reader->diagnostics, entry->key->span, "this lies outside a submission");
    else if (yaml_text(entry->value, "a file's name", &overlay.name, reader->diagnostics))
        add_overlay(reader, entry->value->span, overlay, list);
}

OverlayList read_overlays(AssignmentReader *reader, const YamlNode *map) {
    OverlayList list = {0};
    const YamlNode *node = optional_key(map, "files");
    if (node && node->kind == YAML_MAP) {
        VEC_FOR_EACH (entry, &node->entries)
            add_placed(reader, entry, &list);
        return list;
    }
    NodeList texts = optional_texts(reader, map, "files");
    VEC_FOR_EACH (text, &texts) {
        StringList names = is_pattern(reader, (*text)->text) ? matching_files(reader, (*text)->text)
                                                             : (StringList){0};
        if (names.count == 0)
            VEC_PUSH(reader->pool, &names, (*text)->text);
        VEC_FOR_EACH (name, &names) {
            const char *place = leaves_its_folder(reader->pool, *name) ? path_name(*name) : *name;
            add_overlay(reader, (*text)->span,
                        (Overlay){place[0] && strcmp(place, "..") != 0 ? place : ".", *name},
                        &list);
        }
    }
    return list;
}
