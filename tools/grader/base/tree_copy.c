// Copies a submission or a build.
#include "tools/grader/base/tree.h"

#include "support/strings.h"
#include "tools/common/output_file.h"
#include "tools/common/paths.h"
#include "tools/common/strings.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <strings.h>
#include <unistd.h>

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
    file_times(status, &times[1], &times[0]);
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
