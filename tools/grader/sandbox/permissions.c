// Several runs may share an assignment, and one may be killed, so the old modes are kept in a
// ledger that all of a host's runs share. A run claims a path by locking a byte of the ledger that
// stands for it. The kernel drops the lock however the run ends, and any run that is ending
// restores the paths that nobody claims.
#include "tools/grader/sandbox/permissions.h"

#include "support/map.h"
#include "tools/common/paths.h"
#include "tools/grader/base/tree.h"
#include "tools/grader/sandbox/view.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Each entry is a mode in octal, a space, a real path and a zero byte.
#define LEDGER "/var/run/simt-grade.modes"

enum {
    EDITING = 0, // The byte that a run locks while it changes modes or the ledger.
    FIRST_CLAIM,
    CLAIM_COUNT = 1 << 30,
    MODE_BITS = 07777,
};

struct Permissions {
    Pool *pool;
    int ledger; // -1 if the host has nowhere to keep it, and then nothing is restored.
    bool is_recorded;
};

static struct flock lock_on(off_t byte, short type) {
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
}

static bool take_lock(int ledger, off_t byte, short type) {
    struct flock lock = lock_on(byte, type);
    return fcntl(ledger, F_SETLKW, &lock) == 0;
}

// Two paths that share a byte only stay closed for longer.
static off_t byte_for(const char *path) {
    return FIRST_CLAIM + (off_t)(hash_bytes(path, strlen(path)) % CLAIM_COUNT);
}

// The folders above are claimed too, since it may be one of them that keeps the secret.
static void claim(const Permissions *permissions, const char *path) {
    for (; path[1]; path = path_folder(permissions->pool, path))
        take_lock(permissions->ledger, byte_for(path), F_RDLCK);
}

static bool is_claimed_by_another(int ledger, const char *path) {
    struct flock lock = lock_on(byte_for(path), F_WRLCK);
    return fcntl(ledger, F_GETLK, &lock) != 0 || lock.l_type != F_UNLCK;
}

static bool add_entry(int ledger, const char *entry) {
    size_t length = strlen(entry) + 1;
    return write(ledger, entry, length) == (ssize_t)length;
}

Permissions *permissions_new(Pool *pool) {
    Permissions *permissions = NEW(pool, Permissions);
    *permissions = (Permissions){
        pool, open(LEDGER, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0600), true};
    return permissions;
}

static bool change_mode(Permissions *permissions, const char *real, mode_t old, mode_t new) {
    permissions->is_recorded &= add_entry(
        permissions->ledger, pool_printf(permissions->pool, "%o %s", (unsigned)old, real));
    return chmod(real, new) == 0;
}

static const char *how_long(const Permissions *permissions) {
    return permissions->is_recorded ? "until grading ends" : "and will stay so";
}

// Counts the file in `count` if its mode had to be changed.
static bool close_one(Permissions *permissions, const char *path, size_t *count,
                      Diagnostics *diagnostics) {
    struct stat status;
    const char *real = path_real(permissions->pool, path);
    if (!real || lstat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return true;
    claim(permissions, real);
    mode_t mode = status.st_mode & MODE_BITS;
    if (!(mode & S_IRWXO))
        return true;
    ++*count;
    if (change_mode(permissions, real, mode, mode & ~S_IRWXO))
        return true;
    diag_error(diagnostics, NO_SPAN, "builds could read '%s', and it cannot be closed: %s", path,
               strerror(errno));
    diag_hint(diagnostics, "move it into a folder that only root can enter");
    return false;
}

bool permissions_close(Permissions *permissions, const StringList *secrets,
                       Diagnostics *diagnostics) {
    Pool *pool = permissions->pool;
    const char *first = NULL;
    size_t count = 0;
    bool are_closed = true;
    take_lock(permissions->ledger, EDITING, F_WRLCK);
    VEC_FOR_EACH (secret, secrets) {
        const char *real = path_real(pool, *secret);
        if (real && view_first_closed(pool, path_folder(pool, real)))
            claim(permissions, real);
        else
            are_closed = are_closed && close_one(permissions, *secret, &count, diagnostics);
        first = !first && count > 0 ? *secret : first;
    }
    take_lock(permissions->ledger, EDITING, F_UNLCK);
    if (are_closed && count > 0)
        diag_note(diagnostics, NO_SPAN,
                  "so that builds cannot read them, '%s' and %zu more are closed to other users "
                  "(chmod o-rwx) %s",
                  first, count - 1, how_long(permissions));
    return are_closed;
}

// Opening it again by name would drop this process's locks.
static Text read_ledger(const Permissions *permissions) {
    Text entries = {.pool = permissions->pool};
    char bytes[1 << 12];
    ssize_t count;
    while ((count = pread(permissions->ledger, bytes, sizeof bytes, (off_t)entries.length)) > 0)
        text_append(&entries, bytes, (size_t)count);
    return entries;
}

// The topmost folder above the path that is closed, or that another run has opened for now.
static const char *first_closed(const Permissions *permissions, const char *path) {
    Pool *pool = permissions->pool;
    const char *first = view_first_closed(pool, path_folder(pool, path));
    Text entries = read_ledger(permissions);
    for (size_t at = 0; at < entries.length; at += strlen(entries.bytes + at) + 1) {
        const char *folder = strchr(entries.bytes + at, '/');
        if (folder && path_is_within(path_folder(pool, path), folder) &&
            (!first || path_is_within(first, folder)))
            first = folder;
    }
    return first;
}

// What else the folder holds is closed before the folder is opened, so it is never in reach.
static bool open_way_through(Permissions *permissions, const char *folder, const StringList *paths,
                             Diagnostics *diagnostics) {
    StringList names = folder_list(permissions->pool, folder);
    VEC_FOR_EACH (name, &names) {
        const char *inner = path_join(permissions->pool, folder, *name);
        bool is_wanted = false, is_on_way = false;
        VEC_FOR_EACH (path, paths) {
            is_wanted |= path_is_within(inner, *path);
            is_on_way |= path_is_within(*path, inner);
        }
        if (!is_wanted && !(is_on_way ? open_way_through(permissions, inner, paths, diagnostics)
                                      : close_one(permissions, inner, &(size_t){0}, diagnostics)))
            return false;
    }
    struct stat status;
    if (stat(folder, &status) == 0 &&
        (status.st_mode & S_IXOTH || change_mode(permissions, folder, status.st_mode & MODE_BITS,
                                                 (status.st_mode & MODE_BITS) | S_IXOTH)))
        return true;
    diag_error(diagnostics, NO_SPAN, "builds cannot enter '%s': %s", folder, strerror(errno));
    return false;
}

bool permissions_open_way(Permissions *permissions, const StringList *paths,
                          Diagnostics *diagnostics) {
    bool is_open = true;
    take_lock(permissions->ledger, EDITING, F_WRLCK);
    VEC_FOR_EACH (path, paths) {
        claim(permissions, *path);
        const char *closed = first_closed(permissions, *path);
        if (closed && is_open &&
            (is_open = open_way_through(permissions, closed, paths, diagnostics)))
            diag_warning(diagnostics, NO_SPAN,
                         "so that builds can reach '%s', other users may pass through '%s' (chmod "
                         "o+x), and the rest of it is closed to them, %s",
                         *path, closed, how_long(permissions));
    }
    take_lock(permissions->ledger, EDITING, F_UNLCK);
    return is_open;
}

// A file whose mode has been changed since is left as its owner wants it.
static void reopen(Pool *pool, const char *path, mode_t mode) {
    struct stat status;
    const char *real = path_real(pool, path);
    if (!real || strcmp(real, path) != 0 || stat(path, &status) != 0)
        return;
    mode_t now = status.st_mode & MODE_BITS;
    if (now == (mode & ~S_IRWXO) || now == (mode | S_IXOTH))
        chmod(path, mode);
}

void permissions_restore(Permissions *permissions) {
    if (!permissions || permissions->ledger < 0)
        return;
    int ledger = permissions->ledger;
    take_lock(ledger, EDITING, F_WRLCK);
    Text entries = read_ledger(permissions);
    bool is_emptied = ftruncate(ledger, 0) == 0;
    for (size_t at = 0; at < entries.length; at += strlen(entries.bytes + at) + 1) {
        char *rest;
        mode_t mode = (mode_t)strtoul(entries.bytes + at, &rest, 8);
        if (*rest != ' ')
            continue;
        if (!is_claimed_by_another(ledger, rest + 1))
            reopen(permissions->pool, rest + 1, mode);
        else if (is_emptied)
            add_entry(ledger, entries.bytes + at);
    }
    close(ledger);
    permissions->ledger = -1;
}
