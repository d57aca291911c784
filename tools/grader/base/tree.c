#include "tools/grader/base/tree.h"

#include "support/source.h"
#include "tools/common/paths.h"
#include "tools/common/strings.h"
#include "tools/grader/base/digest.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// More than any limit, and small enough to add up.
#define UNMEASURABLE ((uint64_t)1 << 56)

static DIR *open_folder(int parent, const char *name, int flags) {
    int file = openat(parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC | flags);
    DIR *folder = file < 0 ? NULL : fdopendir(file);
    if (file >= 0 && !folder)
        close(file);
    return folder;
}

static const char *next_name(DIR *folder) {
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

StringList folder_list(Pool *pool, const char *path) {
    StringList names = {0};
    DIR *folder = open_folder(AT_FDCWD, path, 0);
    if (!folder)
        return names;
    for (const char *name; (name = next_name(folder));)
        VEC_PUSH(pool, &names, pool_string(pool, name));
    closedir(folder);
    if (names.count > 0)
        qsort(names.items, names.count, sizeof *names.items, compare_strings);
    return names;
}

bool folder_make(const char *path, uid_t owner) {
    return mkdir(path, 0700) == 0 && chown(path, owner, owner) == 0;
}

void folders_make_for(Pool *pool, const char *file) {
    const char *folder = path_folder(pool, file);
    if (access(folder, F_OK) != 0 && strcmp(folder, file) != 0) {
        folders_make_for(pool, folder);
        mkdir(folder, 0777);
    }
}

bool folder_make_room(Pool *pool, const char *folder, const char *name, uid_t owner) {
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++) {
        const char *path = pool_printf(pool, "%s/%.*s", folder, (int)(slash - name), name);
        struct stat status;
        if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            continue;
        unlink(path);
        if (!folder_make(path, owner))
            return false;
    }
    if (!ends_with(name, "/"))
        tree_remove(path_join(pool, folder, name));
    return true;
}

bool is_file_inside(Pool *pool, const char *folder, const char *name) {
    struct stat status;
    const char *real_folder = path_real(pool, folder);
    const char *real = path_real(pool, path_join(pool, folder, name));
    return real_folder && real && path_is_within(real, real_folder) && stat(real, &status) == 0 &&
           S_ISREG(status.st_mode);
}

const char *folder_make_temporary(Pool *pool) {
    const char *wanted = getenv("TMPDIR"), *base = wanted ? path_real(pool, wanted) : NULL;
    return mkdtemp(pool_printf(pool, "%s/simt-files-XXXXXX", base ? base : "/tmp"));
}

void file_times(const struct stat *status, struct timespec *modified, struct timespec *changed) {
#ifdef __APPLE__
    *modified = status->st_mtimespec;
    *changed = status->st_ctimespec;
#else
    *modified = status->st_mtim;
    *changed = status->st_ctim;
#endif
}

typedef struct {
    uint64_t bytes, stamp;
} Survey;

static void survey(int parent, const char *name, unsigned depth, Survey *found) {
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    found->bytes +=
        depth > TREE_MAX_DEPTH ? UNMEASURABLE : TREE_ENTRY_BYTES + (uint64_t)status.st_blocks * 512;
    struct timespec times[2] = {0};
    if (depth > 0)
        file_times(&status, &times[0], &times[1]);
    uint64_t stamp = hash_bytes(times, sizeof times);
    digest_add_string(&stamp, name);
    digest_add_number(&stamp, status.st_ino);
    digest_add_number(&stamp, status.st_mode);
    found->stamp += splitmix64(&stamp);
    DIR *folder = S_ISDIR(status.st_mode) ? open_folder(parent, name, O_NOFOLLOW) : NULL;
    if (!folder)
        return;
    for (const char *inner; found->bytes < UNMEASURABLE && (inner = next_name(folder));)
        survey(dirfd(folder), inner, depth + 1, found);
    closedir(folder);
}

uint64_t tree_bytes(const char *path) {
    Survey found = {0};
    survey(AT_FDCWD, path, 0, &found);
    return found.bytes;
}

uint64_t tree_stamp(const char *path) {
    Survey found = {0};
    survey(AT_FDCWD, path, 0, &found);
    return found.stamp;
}

static void add_to_digest(Pool *pool, const char *path, unsigned depth, uint64_t *bytes_left,
                          uint64_t *digest) {
    struct stat status;
    if (lstat(path, &status) != 0 || depth > TREE_MAX_DEPTH)
        return;
    digest_add_number(digest, status.st_mode & (S_IFMT | S_IXUSR));
    Text contents = {.pool = pool};
    if (S_ISLNK(status.st_mode)) {
        char target[PATH_MAX] = {0};
        digest_add_string(digest, readlink(path, target, sizeof target - 1) > 0 ? target : "");
    } else if (S_ISDIR(status.st_mode)) {
        StringList names = folder_list(pool, path);
        VEC_FOR_EACH (name, &names) {
            if (strcmp(*name, ".git") == 0)
                continue;
            digest_add_string(digest, *name);
            add_to_digest(pool, path_join(pool, path, *name), depth + 1, bytes_left, digest);
        }
        digest_add_string(digest, "/");
    } else if ((uint64_t)status.st_size <= *bytes_left &&
               !file_read(path, *bytes_left, &contents)) {
        digest_add_bytes(digest, text_string(&contents), contents.length);
        *bytes_left -= contents.length;
    } else {
        digest_add_number(digest, (uint64_t)status.st_size);
        digest_add_number(digest, (uint64_t)status.st_mtime);
    }
    pool_free(contents.bytes);
}

uint64_t tree_digest(Pool *pool, const char *path, uint64_t most_bytes) {
    Pool *scratch = pool_new(pool);
    uint64_t digest = 0;
    add_to_digest(scratch, path, 0, &most_bytes, &digest);
    pool_destroy(scratch);
    return digest;
}

typedef struct {
    int top;
    unsigned long lifted;
    bool made_progress;
} Removal;

// A folder that lies too deep is lifted to the top, to be removed in a later pass.
static void remove_entry(Removal *removal, int parent, const char *name, unsigned depth) {
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    bool is_folder = S_ISDIR(status.st_mode);
    if (is_folder && (status.st_mode & S_IRWXU) != S_IRWXU &&
        fchmodat(parent, name, S_IRWXU, 0) != 0)
        return;
    if (is_folder && depth > TREE_MAX_DEPTH) {
        char lifted[64];
        snprintf(lifted, sizeof lifted, "lifted-%ld-%lu", (long)getpid(), removal->lifted++);
        removal->made_progress |= renameat(parent, name, removal->top, lifted) == 0;
        return;
    }
    DIR *folder = is_folder ? open_folder(parent, name, O_NOFOLLOW) : NULL;
    if (folder) {
        if (depth == 0)
            removal->top = dirfd(folder);
        for (const char *inner; (inner = next_name(folder));)
            remove_entry(removal, dirfd(folder), inner, depth + 1);
        closedir(folder);
    }
    removal->made_progress |= unlinkat(parent, name, is_folder ? AT_REMOVEDIR : 0) == 0;
}

void tree_remove(const char *path) {
    Removal removal = {0};
    do {
        removal.made_progress = false;
        remove_entry(&removal, AT_FDCWD, path, 0);
    } while (removal.made_progress);
}
