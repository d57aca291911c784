#include "asm/core/files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *join(Assembler *as, const char *folder, size_t length, const char *name) {
    if (name[0] == '/' || length == 0)
        return name;
    return pool_printf(as->pool, "%.*s%s%s", (int)length, folder,
                       folder[length - 1] == '/' ? "" : "/", name);
}

static const char *beside(Assembler *as, const LineReading *line, const char *name) {
    if (line->file->is_option) {
        const char *folder = as->options->option_folder;
        return folder ? join(as, folder, strlen(folder), name) : name;
    }
    const char *file = line->source->name, *slash = strrchr(file, '/');
    return join(as, file, slash ? (size_t)(slash - file) + 1 : 0, name);
}

// The i-th place to look, or NULL if there are no more.
static const char *candidate(Assembler *as, const Expr *name, size_t i) {
    const StringList *folders = &as->options->include_folders;
    if (i == 0)
        return beside(as, name->at.line, name->text);
    if (i <= folders->count)
        return join(as, folders->items[i - 1], strlen(folders->items[i - 1]), name->text);
    return i == folders->count + 1 && !name->at.line->file->is_option ? name->text : NULL;
}

static bool is_inside(const char *folder, const char *path) {
    char real_folder[PATH_MAX], real_path[PATH_MAX];
    if (!realpath(folder, real_folder) || !realpath(path, real_path))
        return false;
    size_t length = strlen(real_folder);
    return strncmp(real_folder, real_path, length) == 0 &&
           (real_path[length] == '/' || real_folder[length - 1] == '/');
}

// False if there is no such file. A reader's files have only their paths to tell them apart.
static bool identify(FileReader reader, const char *path, uint64_t identity[2]) {
    if (reader.read) {
        identity[0] = hash_bytes(path, strlen(path));
        return reader.read(reader.context, path, &(size_t){0}) != NULL;
    }
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    identity[0] = status.st_dev;
    identity[1] = status.st_ino;
    return true;
}

FoundFile file_find(Assembler *as, const Expr *name) {
    const AssembleOptions *options = as->options;
    bool trusted = name->at.line->file->is_option;
    if (!trusted && options->forbid_files)
        return (FoundFile){.error = "this program may not read files"};
    if (strlen(name->text) != name->length)
        return (FoundFile){.error = "its name holds a zero byte"};

    const char *confine_to = trusted ? NULL : options->confine_to;
    const char *path;
    for (size_t i = 0; (path = candidate(as, name, i)) != NULL; i++) {
        FoundFile file = {.path = path};
        if ((confine_to && !is_inside(confine_to, path)) ||
            !identify(options->reader, path, file.identity))
            continue;
        if (options->files_read)
            VEC_PUSH(as->caller_pool, options->files_read, pool_string(as->caller_pool, path));
        return file;
    }
    // Missing and forbidden files get one message, so an untrusted source cannot probe.
    return (FoundFile){.error = confine_to ? "there is no such file inside the submission"
                                           : strerror(ENOENT)};
}

const Source *file_load(Assembler *as, FoundFile *file, size_t max_bytes) {
    if (!file->path)
        return NULL;
    Text contents = {.pool = as->pool};
    file->error = file_read_through(as->options->reader, file->path, max_bytes, &contents);
    const Source *source =
        file->error ? NULL
                    : source_new(as->pool, file->path, text_string(&contents), contents.length);
    pool_free(contents.bytes);
    return source;
}
