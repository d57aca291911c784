#include "tools/common/output_file.h"

#include "support/strings.h"
#include "tools/common/console.h"
#include "tools/common/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_PATH_BYTES = 4096 };

// The functions here that give an int give 0, or else the errno of what went wrong.

static bool is_open_as(const char *path, int descriptor) {
    struct stat named, opened;
    return stat(path, &named) == 0 && fstat(descriptor, &opened) == 0 &&
           named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

bool output_is_stdout(const char *path) {
    return strcmp(path, "-") == 0 || is_open_as(path, STDOUT_FILENO);
}

bool output_is_stream(const char *path) {
    struct stat status;
    return output_is_stdout(path) || is_open_as(path, STDERR_FILENO) ||
           (stat(path, &status) == 0 && !S_ISDIR(status.st_mode) &&
            (!S_ISREG(status.st_mode) || strncmp(path, "/dev/fd/", 8) == 0));
}

static int folder_length(const char *path) {
    return (int)(path_name(path) - path);
}

// It is the file that a link leads to that is replaced, whether or not it exists yet.
static const char *follow_links(Pool *pool, const char *path) {
    for (int i = 0; i < MAX_LINKS; i++) {
        char target[MAX_PATH_BYTES];
        ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0)
            break;
        path = pool_printf(pool, "%.*s%.*s", target[0] == '/' ? 0 : folder_length(path), path,
                           (int)length, target);
    }
    return path;
}

int write_all(int file, const Text *contents) {
    for (size_t done = 0; done < contents->length;) {
        size_t left = contents->length - done;
        ssize_t written = write(file, contents->bytes + done, left < INT_MAX ? left : INT_MAX);
        if (written < 0 && errno != EINTR)
            return errno;
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

static int write_and_close(int file, const Text *contents) {
    int error = write_all(file, contents);
    return close(file) != 0 && !error ? errno : error;
}

static int create_beside(const char *path, char temporary[MAX_PATH_BYTES]) {
    for (unsigned attempt = 0;; attempt++) {
        snprintf(temporary, MAX_PATH_BYTES, "%.*s.simt-%ld-%u", folder_length(path), path,
                 (long)getpid(), attempt);
        int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file >= 0 || errno != EEXIST || attempt == 1000)
            return file;
    }
}

// Writes a new file beside the old one and renames it. With no contents, it is only a rehearsal.
static int replace(const char *path, const Text *contents) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT)
        return errno;
    if (exists ? S_ISDIR(old.st_mode) : !path[folder_length(path)])
        return EISDIR;
    if (exists && access(path, W_OK) != 0)
        return errno;

    char temporary[MAX_PATH_BYTES];
    int file = create_beside(path, temporary);
    if (file < 0)
        return errno;
    if (exists)
        fchmod(file, old.st_mode & 0777);
    int error = write_and_close(file, contents ? contents : &(Text){0});
    if (contents && !error && rename(temporary, path) != 0)
        error = errno;
    if (!contents || error)
        unlink(temporary);
    return error;
}

static volatile sig_atomic_t put_off_signal;

static void put_off(int number) {
    put_off_signal = number;
}

// A signal that ended the process now would leave the temporary file behind, so it has to wait.
static int replace_undisturbed(const char *path, const Text *contents) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction old[COUNT_OF(signals)], action = {.sa_handler = put_off};
    sigemptyset(&action.sa_mask);
    put_off_signal = 0;
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, &old[i]);
    int error = replace(path, contents);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &old[i], NULL);
    if (put_off_signal)
        raise(put_off_signal);
    return error;
}

static bool succeeded(const char *path, int error, Diagnostics *diagnostics) {
    if (error)
        diag_error(diagnostics, NO_SPAN, "cannot write '%s': %s", path,
                   error == ENOENT ? "its folder does not exist" : strerror(error));
    return !error;
}

bool output_check(Pool *pool, const char *path, Diagnostics *diagnostics) {
    return output_is_stream(path) ||
           succeeded(path, replace_undisturbed(follow_links(pool, path), NULL), diagnostics);
}

bool output_write(const char *path, const Text *contents, Diagnostics *diagnostics) {
    if (output_is_stdout(path)) {
        console_write_text(contents->pool, contents->bytes, contents->length);
        return console_finish(diagnostics);
    }
    int error;
    if (is_open_as(path, STDERR_FILENO)) {
        error = write_all(STDERR_FILENO, contents);
    } else if (output_is_stream(path)) {
        int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        error = file < 0 ? errno : write_and_close(file, contents);
    } else {
        error = replace_undisturbed(follow_links(contents->pool, path), contents);
    }
    return succeeded(path, error, diagnostics);
}

// Files that do not exist yet are the same if they have one name in one folder.
static bool same_file(Pool *pool, const char *a, const char *b) {
    if (access(a, F_OK) == 0 && access(b, F_OK) == 0)
        return path_is_same_file(a, b);
    a = follow_links(pool, a);
    b = follow_links(pool, b);
    return strcmp(path_name(a), path_name(b)) == 0 &&
           path_is_same_file(path_folder(pool, a), path_folder(pool, b));
}

bool outputs_are_distinct(Pool *pool, const StringList *outputs, const StringList *inputs,
                          Diagnostics *diagnostics) {
    VEC_FOR_EACH (output, outputs) {
        if (output_is_stream(*output))
            continue;
        VEC_FOR_EACH (input, inputs) {
            if (access(*input, F_OK) == 0 && same_file(pool, *output, *input)) {
                diag_error(diagnostics, NO_SPAN, "writing '%s' would overwrite the input '%s'",
                           *output, *input);
                return false;
            }
        }
        for (const char **other = outputs->items; other < output; other++) {
            if (same_file(pool, *output, *other)) {
                diag_error(diagnostics, NO_SPAN, "two outputs would both be written to '%s'",
                           *output);
                return false;
            }
        }
    }
    return true;
}
