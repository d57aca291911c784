#include "tools/grader/tree.h"

#include "support/source.h"
#include "tools/common/output_file.h"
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
#include <strings.h>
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

static void times_of(const struct stat *status, struct timespec *modified,
                     struct timespec *changed) {
#ifdef __APPLE__
    *modified = status->st_mtimespec;
    *changed = status->st_ctimespec;
#else
    *modified = status->st_mtim;
    *changed = status->st_ctim;
#endif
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

static bool is_script_by_name(const Copy *copy, const char *path) {
    const char *name = path_name(path), *commands = copy->rules->commands;
    return ends_with(name, ".sh") || ends_with(name, ".mk") || strcasecmp(name, "makefile") == 0 ||
           (commands && (strstr(commands, pool_printf(copy->pool, "sh %s ", name)) ||
                         strstr(commands, pool_printf(copy->pool, "sh ./%s ", name))));
}

// Drops each CR that comes before a newline, if the first line has one. Gives the new length.
static size_t mend_line_ends(char *bytes, size_t length) {
    const char *newline = memchr(bytes, '\n', length);
    if (!newline || newline == bytes || newline[-1] != '\r')
        return length;
    size_t kept = 0;
    for (size_t i = 0; i < length; i++)
        if (bytes[i] != '\r' || i + 1 == length || bytes[i + 1] != '\n')
            bytes[kept++] = bytes[i];
    return kept;
}

static bool copy_contents(const Copy *copy, const char *path, int from, int to,
                          const struct stat *status) {
    static char bytes[1 << 20];
    mode_t mode = (status->st_mode & 0777) | 0600;
    ssize_t count;
    for (bool is_first = true; (count = read(from, bytes, sizeof bytes)) > 0; is_first = false) {
        Text piece = {.bytes = bytes, .length = (size_t)count};
        size_t mark = count >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        bool has_interpreter = piece.length >= mark + 2 && memcmp(bytes + mark, "#!", 2) == 0;
        if (is_first && copy->rules->is_submission &&
            (has_interpreter || is_script_by_name(copy, path))) {
            mode |= has_interpreter || ends_with(path, ".sh") ? S_IXUSR : 0;
            if (count == status->st_size)
                piece = (Text){.bytes = bytes + mark,
                               .length = mend_line_ends(bytes + mark, piece.length - mark)};
        }
        if ((errno = write_all(to, &piece)))
            return false;
    }
    struct timespec times[2];
    times_of(status, &times[1], &times[0]);
    return count == 0 && fchmod(to, mode) == 0 && futimens(to, times) == 0;
}

static CopyResult copy_file(Copy *copy, const char *from, const char *to,
                            const struct stat *status) {
    int source = open(from, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (source < 0)
        return fail(copy, COPY_BAD_SOURCE, from);
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    CopyResult result = target >= 0 && copy_contents(copy, from, source, target, status)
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
    copy->bytes += TREE_ENTRY_BYTES + (S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0);
    if (copy->bytes > copy->rules->most_bytes || depth > TREE_MAX_DEPTH) {
        copy->problem =
            pool_printf(copy->pool, "it has more than %" PRIu64 " bytes, or folders %d deep",
                        copy->rules->most_bytes, TREE_MAX_DEPTH);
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
        times_of(&status, &times[0], &times[1]);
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
