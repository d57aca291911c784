#include "tools/grader/tree.h"

#include "support/source.h"
#include "tools/common/paths.h"
#include "tools/common/strings.h"
#include "tools/grader/digest.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_DEPTH = 64,
    ENTRY_BYTES = 4096, // What each name counts for, so that empty files are not free.
};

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

typedef struct {
    Pool *pool;
    const CopyRules *rules;
    const char *root; // The real path of what is being copied.
    uint64_t bytes;
    const char *problem;
} Copy;

static CopyResult fail(Copy *copy, CopyResult result, const char *path) {
    copy->problem = pool_printf(copy->pool, "'%s': %s", path_name(path), strerror(errno));
    return errno == ENAMETOOLONG ? COPY_BAD_SOURCE : result;
}

// Uploading loses the mark that lets a script run, so a submission's scripts get it back.
static bool copy_contents(const Copy *copy, int from, int to, const struct stat *status) {
    static char bytes[1 << 16];
    mode_t mode = (status->st_mode & 0777) | 0600;
    if (copy->rules->is_submission && pread(from, bytes, 2, 0) == 2 && memcmp(bytes, "#!", 2) == 0)
        mode |= 0100;
    ssize_t count;
    while ((count = read(from, bytes, sizeof bytes)) > 0)
        if (write(to, bytes, (size_t)count) != count)
            return false;
#ifdef __APPLE__
    struct timespec times[2] = {status->st_mtimespec, status->st_mtimespec};
#else
    struct timespec times[2] = {status->st_mtim, status->st_mtim};
#endif
    return count == 0 && fchmod(to, mode) == 0 && futimens(to, times) == 0;
}

static CopyResult copy_file(Copy *copy, const char *from, const char *to,
                            const struct stat *status) {
    int source = open(from, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (source < 0)
        return fail(copy, COPY_BAD_SOURCE, from);
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    CopyResult result = target >= 0 && copy_contents(copy, source, target, status)
                            ? COPY_DONE
                            : fail(copy, COPY_FAILED, to);
    close(source);
    if (target >= 0)
        close(target);
    return result;
}

bool link_copy(const char *from, const char *to) {
    char target[PATH_MAX] = {0};
    return readlink(from, target, sizeof target - 1) > 0 && symlink(target, to) == 0;
}

static bool is_left_out(const Copy *copy, const char *path, const struct stat *status) {
    const CopyRules *rules = copy->rules;
    if (!S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode) && !S_ISLNK(status->st_mode))
        return true;
    if (!rules->is_submission)
        return rules->owner != (uid_t)-1 && status->st_uid != rules->owner;
    const char *real = S_ISLNK(status->st_mode) ? path_real(copy->pool, path) : NULL;
    return (real && !path_is_within(real, copy->root)) || strcmp(path_name(path), ".git") == 0;
}

static CopyResult copy_entry(Copy *copy, const char *from, const char *to, unsigned depth) {
    struct stat status;
    if (lstat(from, &status) != 0)
        return fail(copy, COPY_BAD_SOURCE, from);
    if (depth > 0 && is_left_out(copy, from, &status))
        return COPY_DONE;
    copy->bytes += ENTRY_BYTES + (S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0);
    if (copy->bytes > copy->rules->most_bytes || depth > MAX_DEPTH) {
        copy->problem =
            pool_printf(copy->pool, "it has more than %" PRIu64 " bytes, or folders %d deep",
                        copy->rules->most_bytes, MAX_DEPTH);
        return COPY_BAD_SOURCE;
    }
    CopyResult result = COPY_DONE;
    if (S_ISREG(status.st_mode))
        result = copy_file(copy, from, to, &status);
    else if (S_ISLNK(status.st_mode) ? !link_copy(from, to) : mkdir(to, 0700) != 0)
        result = fail(copy, COPY_FAILED, to);
    StringList names = S_ISDIR(status.st_mode) ? folder_list(copy->pool, from) : (StringList){0};
    for (size_t i = 0; i < names.count && result == COPY_DONE; i++)
        result = copy_entry(copy, path_join(copy->pool, from, names.items[i]),
                            path_join(copy->pool, to, names.items[i]), depth + 1);
    if (result == COPY_DONE && lchown(to, copy->rules->owner, copy->rules->owner) != 0)
        return fail(copy, COPY_FAILED, to);
    return result;
}

CopyResult tree_copy(Pool *pool, const char *from, const char *to, const CopyRules *rules,
                     const char **problem) {
    Pool *scratch = pool_new(pool);
    Copy copy = {scratch, rules, .root = path_real(scratch, from)};
    CopyResult result =
        copy.root ? copy_entry(&copy, copy.root, to, 0) : fail(&copy, COPY_BAD_SOURCE, from);
    *problem = copy.problem ? pool_string(pool, copy.problem) : NULL;
    pool_destroy(scratch);
    return result;
}

static uint64_t measure(int parent, const char *name, unsigned depth) {
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return 0;
    uint64_t bytes = ENTRY_BYTES + (uint64_t)status.st_blocks * 512;
    if (!S_ISDIR(status.st_mode))
        return bytes;
    if (depth > MAX_DEPTH)
        return UNMEASURABLE;
    DIR *folder = open_folder(parent, name, O_NOFOLLOW);
    if (!folder)
        return bytes;
    for (const char *inner; bytes < UNMEASURABLE && (inner = next_name(folder));)
        bytes += measure(dirfd(folder), inner, depth + 1);
    closedir(folder);
    return bytes;
}

uint64_t tree_bytes(const char *path) {
    return measure(AT_FDCWD, path, 0);
}

static void add_to_digest(Pool *pool, const char *path, unsigned depth, uint64_t *bytes_left,
                          uint64_t *digest) {
    struct stat status;
    if (lstat(path, &status) != 0 || depth > MAX_DEPTH)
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
    if (is_folder && depth > MAX_DEPTH) {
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
