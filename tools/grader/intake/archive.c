#include "tools/grader/intake/archive.h"

#include "support/map.h"
#include "tools/common/output_file.h"
#include "tools/common/paths.h"
#include "tools/common/strings.h"
#include "tools/grader/base/tasks.h"
#include "tools/grader/base/tree.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <locale.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_BYTES = 1 << 16, MOST_PEEKED_ENTRIES = 2000, MOST_PEEKED_BYTES = 1 << 26 };

bool is_clutter(const char *name) {
    return strcmp(name, "__MACOSX") == 0 || strcmp(name, ".DS_Store") == 0 ||
           strcmp(name, "Thumbs.db") == 0 || strcmp(name, "desktop.ini") == 0 ||
           strcmp(name, ".git") == 0 || starts_with(name, "._");
}

static bool has_extension(const char *path, const char *extension) {
    size_t length = strlen(path), wanted = strlen(extension);
    return length >= wanted && strcasecmp(path + length - wanted, extension) == 0;
}

// A .jar is a zip file too, but is meant to be run as it is.
bool is_archive(const char *path) {
    static const char *const extensions[] = {".zip", ".tar.gz", ".tgz", ".tar", ".7z", ".rar"};
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode) || has_extension(path, ".jar"))
        return false;
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (has_extension(path, extensions[i]))
            return true;
    char start[4] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool is_read = file >= 0 && read(file, start, sizeof start) == sizeof start;
    if (file >= 0)
        close(file);
    return is_read && (memcmp(start, "PK\3\4", 4) == 0 || memcmp(start, "\x1f\x8b\x08", 3) == 0);
}

void *archive_names_begin(void) {
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (utf8)
        uselocale(utf8);
    return utf8;
}

void archive_names_end(void *begun) {
    uselocale(LC_GLOBAL_LOCALE);
    if (begun)
        freelocale(begun);
}

// NULL if it is not an archive.
static struct archive *open_archive(Pool *pool, const char *path) {
    struct archive *archive = archive_read_new();
    if (!archive)
        pool_exhausted(pool);
    archive_read_support_filter_gzip(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    if (archive_read_open_filename(archive, path, BLOCK_BYTES) == ARCHIVE_OK)
        return archive;
    archive_read_free(archive);
    return NULL;
}

// An entry's name as a path that cannot leave its folder, or "" if it is clutter. As unzip does,
// this drops any "..". Archivers on Windows may write backslashes.
static const char *safe_name(Pool *pool, const char *name) {
    Text path = {.pool = pool};
    char *rest, *parts = pool_string(pool, name ? name : "");
    for (char *part = strtok_r(parts, "/\\", &rest); part; part = strtok_r(NULL, "/\\", &rest)) {
        if (is_clutter(part))
            return "";
        if (strcmp(part, ".") != 0 && strcmp(part, "..") != 0)
            text_printf(&path, "%s%s", path.length > 0 ? "/" : "", part);
    }
    return text_string(&path);
}

StringList archive_peek(Pool *pool, const char *path) {
    void *names_begun = archive_names_begin();
    struct archive *archive = open_archive(pool, path);
    struct archive_entry *entry;
    StringList names = {0};
    for (int i = 0; archive && i < MOST_PEEKED_ENTRIES; i++) {
        int status = archive_read_next_header(archive, &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            break;
        const char *name = safe_name(pool, archive_entry_pathname(entry));
        if (name[0])
            VEC_PUSH(pool, &names,
                     archive_entry_filetype(entry) == AE_IFDIR ? pool_printf(pool, "%s/", name)
                                                               : name);
        // To pass over an entry of a .tar.gz is to decompress it.
        if (archive_filter_count(archive) > 1 &&
            archive_filter_bytes(archive, 0) + archive_entry_size(entry) > MOST_PEEKED_BYTES)
            break;
    }
    archive_read_free(archive);
    archive_names_end(names_begun);
    return names;
}

typedef struct {
    Pool *pool;
    const char *folder;
    Unpacking *unpacking;
    struct archive *archive;
    Map used;        // The bytes of each owner.
    uint64_t *bytes; // Those of the present entry's owner.
} Unpacker;

// More than any limit, so that nothing more of a damaged part is unpacked.
#define GIVEN_UP (UINT64_MAX / 2)

static const char *charge(Unpacker *unpacker, uint64_t bytes) {
    uint64_t most = unpacker->unpacking->most_bytes;
    if (bytes <= most && (*unpacker->bytes += bytes) <= most)
        return NULL;
    return pool_printf(unpacker->pool, "it holds more than %" PRIu64 " bytes", most);
}

static const char *damaged(Unpacker *unpacker) {
    const char *reason = archive_error_string(unpacker->archive);
    return pool_printf(unpacker->pool, "it is damaged (%s)",
                       reason ? trim(pool_string(unpacker->pool, reason)) : "it ends too soon");
}

static const char *cannot_write(Unpacker *unpacker, const char *name) {
    unpacker->unpacking->is_our_fault |=
        errno != ENAMETOOLONG && errno != EILSEQ && errno != ENOENT;
    return pool_printf(unpacker->pool, "cannot write '%.100s': %s", name, strerror(errno));
}

// The size in a header may be a lie, so it is the bytes that come out that count.
static const char *unpack_file(Unpacker *unpacker, struct archive_entry *entry, const char *path,
                               const char *name) {
    static char bytes[BLOCK_BYTES];
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                    archive_entry_perm(entry) & S_IXUSR ? 0755 : 0644);
    if (file < 0)
        return cannot_write(unpacker, name);
    const char *problem = NULL;
    for (ssize_t count;
         !problem && (count = archive_read_data(unpacker->archive, bytes, sizeof bytes)) != 0;) {
        problem = count < 0 ? damaged(unpacker) : charge(unpacker, (uint64_t)count);
        if (!problem && (errno = write_all(file, &(Text){.bytes = bytes, .length = (size_t)count})))
            problem = cannot_write(unpacker, name);
    }
    struct timespec time = {archive_entry_mtime(entry), archive_entry_mtime_nsec(entry)};
    futimens(file, (struct timespec[]){time, time});
    close(file);
    return problem;
}

static size_t count_slashes(const char *path) {
    size_t count = 0;
    for (; *path; path++)
        count += *path == '/';
    return count;
}

// A link that an earlier entry made is never followed, since folder_make_room removes it.
static const char *unpack_entry(Unpacker *unpacker, struct archive_entry *entry, const char *name,
                                Pool *pool) {
    uint64_t size = (uint64_t)archive_entry_size(entry);
    if (!name[0])
        return archive_filter_count(unpacker->archive) > 1 ? charge(unpacker, size) : NULL;
    if (archive_entry_is_encrypted(entry))
        return "it needs a password";
    if (count_slashes(name) >= TREE_MAX_DEPTH)
        return "its folders are too deep";
    const char *path = path_join(pool, unpacker->folder, name);
    bool is_folder = archive_entry_filetype(entry) == AE_IFDIR;
    size_t new_names = access(path_folder(pool, path), F_OK) == 0 ? 1 : count_slashes(name) + 1;
    const char *problem = charge(
        unpacker, size > unpacker->unpacking->most_bytes ? size : TREE_ENTRY_BYTES * new_names);
    if (problem)
        return problem;
    if (!folder_make_room(pool, unpacker->folder, is_folder ? pool_printf(pool, "%s/", name) : name,
                          (uid_t)-1))
        return cannot_write(unpacker, name);
    if (archive_entry_hardlink(entry)) {
        const char *other = safe_name(pool, archive_entry_hardlink(entry));
        bool is_made = !is_file_inside(pool, unpacker->folder, other) ||
                       link(path_real(pool, path_join(pool, unpacker->folder, other)), path) == 0;
        return is_made || errno == EMLINK ? NULL : cannot_write(unpacker, name);
    }
    if (archive_entry_filetype(entry) == AE_IFLNK)
        return !archive_entry_symlink(entry) || symlink(archive_entry_symlink(entry), path) == 0
                   ? NULL
                   : cannot_write(unpacker, name);
    return archive_entry_filetype(entry) == AE_IFREG ? unpack_file(unpacker, entry, path, name)
                                                     : NULL;
}

static const char *owner_of(Pool *pool, const char *name, unsigned depth) {
    size_t length = 0;
    for (unsigned i = 0; i < depth && name[length]; i++)
        length += (i > 0) + strcspn(name + length + (i > 0), "/");
    return pool_copy(pool, name, length);
}

// Reads entries from the one numbered `next`, until the end or until one of them fails. libarchive
// cannot go on after that, so `next` is then where to start again; at the end it is 0.
static const char *unpack_from(Unpacker *unpacker, size_t *next, Pool *scratch) {
    Unpacking *unpacking = unpacker->unpacking;
    struct archive_entry *entry;
    for (size_t i = 0; !tasks_are_stopped(); i++) {
        int status = archive_read_next_header(unpacker->archive, &entry);
        if (status == ARCHIVE_EOF) {
            *next = 0;
            return NULL;
        }
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return damaged(unpacker);
        pool_empty(scratch);
        const char *name = safe_name(scratch, archive_entry_pathname(entry));
        const char *owner = owner_of(scratch, name, unpacking->owner_depth);
        if (!map_find(&unpacker->used, owner, strlen(owner)))
            map_put(&unpacker->used, owner, strlen(owner), 0);
        unpacker->bytes = map_find(&unpacker->used, owner, strlen(owner));
        const char *problem = i < *next || *unpacker->bytes == GIVEN_UP
                                  ? NULL
                                  : unpack_entry(unpacker, entry, name, scratch);
        if (!problem)
            continue;
        if (unpacking->owner_depth == 0 || unpacking->is_our_fault)
            return problem;
        VEC_PUSH(unpacker->pool, &unpacking->damage,
                 (Damage){pool_string(unpacker->pool, owner), problem});
        *unpacker->bytes = GIVEN_UP;
        *next = i + 1;
        return NULL;
    }
    unpacking->is_our_fault = true;
    return "grading was stopped";
}

const char *archive_unpack(Pool *pool, const char *path, const char *folder, Unpacking *unpacking) {
    Unpacker unpacker = {pool, folder, unpacking, .used.pool = pool};
    if (!folder_make(folder, (uid_t)-1))
        return cannot_write(&unpacker, folder);
    void *names_begun = archive_names_begin();
    Pool *scratch = pool_new(pool);
    const char *problem;
    size_t next = 0;
    do {
        unpacker.archive = open_archive(pool, path);
        problem = unpacker.archive ? unpack_from(&unpacker, &next, scratch)
                                   : "it is damaged, or is neither a .zip nor a .tar.gz file";
        archive_read_free(unpacker.archive);
    } while (!problem && next > 0);
    pool_destroy(scratch);
    archive_names_end(names_begun);
    return problem;
}
