#include "tools/grader/intake/gather.h"

#include "support/strings.h"
#include "tools/common/paths.h"
#include "tools/common/strings.h"
#include "tools/grader/base/digest.h"
#include "tools/grader/base/tree.h"
#include "tools/grader/intake/archive.h"
#include "tools/grader/intake/site_names.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_NESTED_ARCHIVES = 3, MOST_SEARCHED_BYTES = 1 << 18 };

typedef struct {
    Pool *pool;
    const Assignment *assignment;
    Gathered *gathered;
    unsigned folders_made;
} Gathering;

static bool mentions(const Gathering *gathering, const char *before, const char *name,
                     const char *after) {
    return strstr(gathering->assignment->wording,
                  pool_printf(gathering->pool, "%s%s%s", before, name, after));
}

// The instructor's Makefile may be all that lies beside a student's src/.
static bool overlay_names_folder(const Gathering *gathering, const char *name) {
    Pool *pool = gathering->pool;
    const char *wanted = pool_printf(pool, "%s/", name);
    VEC_FOR_EACH (overlay, &gathering->assignment->overlays) {
        Text text = {.pool = pool};
        file_read(path_join(pool, gathering->assignment->folder, overlay->name),
                  MOST_SEARCHED_BYTES, &text);
        const char *start = text_string(&text);
        for (const char *at = start; (at = strstr(at, wanted)); at++) {
            const char *path = at - start >= 2 && starts_with(at - 2, "./") ? at - 2 : at;
            if (!strchr(overlay->place, '/') && (path == start || strchr(" \t\n\"'=(,", path[-1])))
                return true;
        }
        pool_free(text.bytes);
    }
    return false;
}

// As in `make -C src`, `python3 -m kelp` or `source: src/saxpy.s`.
static bool expects_folder(const Gathering *gathering, const char *name) {
    return mentions(gathering, " ", name, "/") || mentions(gathering, "./", name, "/") ||
           mentions(gathering, " cd ", name, " ") || mentions(gathering, " -C ", name, " ") ||
           mentions(gathering, " -m ", name, " ") || mentions(gathering, " ", "*", "/") ||
           overlay_names_folder(gathering, name);
}

// An assignment's build may do its own unpacking.
static bool should_unpack(const Gathering *gathering, const char *path) {
    return is_archive(path) && !mentions(gathering, " ", "unzip", " ") &&
           !mentions(gathering, " ", "tar", " ");
}

// A new path in the temporary folder, or NULL.
static const char *new_place(Gathering *gathering) {
    Gathered *gathered = gathering->gathered;
    if (!gathered->temporary)
        gathered->temporary = folder_make_temporary(gathering->pool);
    return gathered->temporary ? pool_printf(gathering->pool, "%s/%u", gathered->temporary,
                                             gathering->folders_made++)
                               : NULL;
}

static Outcome cannot_unpack(Pool *pool, Verdict verdict, const char *name, const char *problem) {
    return (Outcome){verdict, pool_printf(pool, "cannot unpack '%s': %s", name, problem)};
}

static const char *only_entry(Pool *pool, const char *folder) {
    StringList names = folder_list(pool, folder);
    const char *only = NULL;
    size_t count = 0;
    VEC_FOR_EACH (name, &names)
        if (!is_clutter(*name) && count++ == 0)
            only = *name;
    return count == 1 ? only : NULL;
}

// Moves `path` into what it stands for, for as long as that is an archive or holds just one folder
// or archive. All that is unpacked on the way shares one limit.
static Outcome unwrap(Gathering *gathering, const char **path, const char *name) {
    Pool *pool = gathering->pool;
    uint64_t bytes_left = gathering->assignment->conditions.limits.disk_bytes;
    for (unsigned depth = 0, archives = 0; depth < TREE_MAX_DEPTH; depth++) {
        if (archives < MOST_NESTED_ARCHIVES && should_unpack(gathering, *path)) {
            Unpacking unpacking = {.most_bytes = bytes_left};
            const char *folder = new_place(gathering);
            const char *problem =
                folder ? archive_unpack(pool, *path, folder, &unpacking) : strerror(errno);
            if (problem)
                return cannot_unpack(
                    pool, !folder || unpacking.is_our_fault ? VERDICT_ERROR : VERDICT_MISSING, name,
                    problem);
            *path = folder;
            archives++;
        }
        name = only_entry(pool, *path);
        const char *inner = name ? path_join(pool, *path, name) : NULL;
        struct stat status;
        if (!inner || lstat(inner, &status) != 0 ||
            (S_ISDIR(status.st_mode) ? expects_folder(gathering, name)
                                     : !should_unpack(gathering, inner)))
            break;
        if (archives > 0 && !S_ISDIR(status.st_mode))
            bytes_left -= min_u64(bytes_left, (uint64_t)status.st_size);
        *path = inner;
    }
    return OUTCOME_GOOD;
}

// Canvas renames a file that a student uploads again. But a name such as pass-1.c may be the
// student's own, and then the assignment or another of their files has it too.
static const char *original_name(const Gathering *gathering, const Submission *submission,
                                 const Upload *upload) {
    unsigned long copy;
    const char *name = name_without_copy_number(gathering->pool, upload->name, &copy);
    bool is_own = copy == 0 || mentions(gathering, "", upload->name, " ");
    VEC_FOR_EACH (other, &submission->uploads) {
        Text text = {.pool = gathering->pool};
        is_own =
            is_own || (other != upload && !file_read(other->path, MOST_SEARCHED_BYTES, &text) &&
                       strstr(text_string(&text), upload->name));
        pool_free(text.bytes);
    }
    return is_own ? upload->name : name;
}

static Outcome add_upload(Gathering *gathering, const Submission *submission, const Upload *upload,
                          const char *folder) {
    Pool *pool = gathering->pool;
    const char *path = upload->path, *problem;
    if (upload->problem)
        return cannot_unpack(pool, VERDICT_MISSING, upload->name ? upload->name : path_name(path),
                             upload->problem);
    if (upload->name && !should_unpack(gathering, path)) {
        const char *name = original_name(gathering, submission, upload);
        struct stat status;
        if (lstat(path, &status) != 0 || S_ISLNK(status.st_mode) || !name[strspn(name, ".")])
            return OUTCOME_GOOD;
        if (ends_with(name, ".s") || ends_with(name, ".ptx") || submission->uploads.count == 1)
            gathering->gathered->stand_in = name;
        tree_remove(path_join(pool, folder, name));
        CopyRules rules = {(uid_t)-1, gathering->assignment->conditions.limits.disk_bytes, true,
                           NULL};
        CopyResult result = tree_copy(pool, path, path_join(pool, folder, name), &rules, &problem);
        return result == COPY_DONE
                   ? OUTCOME_GOOD
                   : cannot_unpack(pool, result == COPY_FAILED ? VERDICT_ERROR : VERDICT_MISSING,
                                   name, problem);
    }
    Outcome outcome = unwrap(gathering, &path, upload->name ? upload->name : path_name(path));
    StringList names =
        outcome.verdict == VERDICT_PASSED ? folder_list(pool, path) : (StringList){0};
    VEC_FOR_EACH (name, &names) {
        tree_remove(path_join(pool, folder, *name));
        if (rename(path_join(pool, path, *name), path_join(pool, folder, *name)) != 0)
            return (Outcome){VERDICT_ERROR, strerror(errno)};
    }
    return outcome;
}

// Uploads of the same moment go by their numbers as copies.
static int by_order(const void *left, const void *right) {
    const Upload *a = left, *b = right;
    int order = compare_u64(a->order, b->order);
    order = order ? order : compare_u64(strlen(a->path), strlen(b->path));
    return order ? order : strcmp(a->path, b->path);
}

// Later uploads are laid over earlier ones, so only the last has to be sound.
static Outcome gather_uploads(Gathering *gathering, const Submission *submission) {
    const char *folder = gathering->gathered->path = new_place(gathering);
    if (!folder || !folder_make(folder, (uid_t)-1))
        return (Outcome){VERDICT_ERROR, strerror(errno)};
    if (submission->uploads.count == 0)
        return (Outcome){VERDICT_MISSING, "no file was handed in"};
    qsort(submission->uploads.items, submission->uploads.count, sizeof(Upload), by_order);
    Outcome outcome = OUTCOME_GOOD;
    VEC_FOR_EACH (upload, &submission->uploads) {
        Outcome own = add_upload(gathering, submission, upload, folder);
        bool is_attempt = is_archive(upload->path) || gathering->gathered->stand_in;
        if (outcome.verdict != VERDICT_ERROR && (own.verdict != VERDICT_PASSED || is_attempt))
            outcome = own;
    }
    return outcome;
}

static Outcome look_at(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return errno == ENOENT ? (Outcome){VERDICT_MISSING, "nothing was handed in"}
                               : (Outcome){VERDICT_ERROR, strerror(errno)};
    if (S_ISLNK(status.st_mode))
        return (Outcome){VERDICT_MISSING, "the submission is a link, and links are not followed"};
    if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
        return (Outcome){VERDICT_MISSING, "the submission is neither a folder nor a regular file"};
    if (access(path, S_ISDIR(status.st_mode) ? R_OK | X_OK : R_OK) != 0)
        return (Outcome){VERDICT_ERROR, "the grader has no permission to read the submission"};
    return OUTCOME_GOOD;
}

Outcome gather(Pool *pool, const Assignment *assignment, const Submission *submission,
               Gathered *gathered) {
    *gathered = (Gathered){.path = submission->path};
    Gathering gathering = {pool, assignment, gathered, 0};
    Outcome outcome = submission->is_from_download ? gather_uploads(&gathering, submission)
                                                   : look_at(submission->path);
    if (outcome.verdict == VERDICT_PASSED)
        outcome = unwrap(&gathering, &gathered->path, path_name(submission->path));
    struct stat status;
    if (outcome.verdict != VERDICT_PASSED || lstat(gathered->path, &status) != 0)
        return outcome;
    gathered->is_folder = S_ISDIR(status.st_mode);
    gathered->shown = gathered->temporary ? NULL : gathered->path;
    if (!gathered->is_folder)
        gathered->stand_in = path_name(gathered->path);
    return gathered->is_folder && folder_list(pool, gathered->path).count == 0
               ? (Outcome){VERDICT_MISSING, "the submission is empty"}
               : outcome;
}

uint64_t gather_digest(Pool *pool, const Assignment *assignment, const Submission *submission) {
    uint64_t most = assignment->conditions.limits.disk_bytes;
    uint64_t digest = submission->is_from_download ? 0 : tree_digest(pool, submission->path, most);
    VEC_FOR_EACH (upload, &submission->uploads) {
        digest_add_string(&digest, upload->name ? upload->name : "");
        digest_add_number(&digest, tree_digest(pool, upload->path, most));
    }
    return digest;
}

const char *find_renamed(Pool *pool, const char *folder, const char *name) {
    const char *inner = path_folder(pool, name), *found = NULL;
    const char *real = path_real(pool, path_join(pool, folder, inner)),
               *top = path_real(pool, folder);
    StringList names =
        real && top && path_is_within(real, top) ? folder_list(pool, real) : (StringList){0};
    unsigned long latest = 0, copy;
    VEC_FOR_EACH (each, &names) {
        if (strcmp(name_without_copy_number(pool, *each, &copy), path_name(name)) == 0 &&
            copy > latest) {
            found = path_join(pool, inner, *each);
            latest = copy;
        }
    }
    return found;
}
