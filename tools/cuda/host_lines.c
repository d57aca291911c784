#include "tools/cuda/host_lines.h"

#include "support/strings.h"
#include "support/vec.h"
#include "tools/common/paths.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT: not every system's unistd.h declares it.

enum { LARGEST_SOURCE = 1 << 26 };

// Adds a FILE:LINE for each frame, and for each function that was inlined there.
static void run_addr2line(const char *executable, const CallSite *site, Text *lines) {
    Pool *pool = lines->pool;
    const char *words[4 + SITE_FRAMES + 1] = {"addr2line", "-i", "-e", executable};
    for (size_t i = 0; i < SITE_FRAMES && site->frames[i]; i++)
        words[4 + i] = pool_printf(pool, "%x", site->frames[i]);
    int ends[2];
    if (pipe(ends) != 0)
        return;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    bool started = posix_spawnp(&child, words[0], &actions, NULL, (char **)words, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char buffer[4096];
    for (ssize_t count; (count = read(ends[0], buffer, sizeof buffer)) > 0;)
        text_append(lines, buffer, (size_t)count);
    close(ends[0]);
    if (started)
        waitpid(child, NULL, 0);
}

static bool is_library(const char *path) {
    static const char *const marks[] = {
        "/usr/include/", "/usr/lib/",      "/include/c++/", "cuda/include/", "-linux/include/",
        "/cuda_runtime", "/include/cccl/", "/include/crt/", "tmpxft_",       "??"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strstr(path, marks[i]))
            return true;
    return false;
}

static const Source *read_source(Pool *pool, const char *path) {
    Text contents = {.pool = pool};
    if (!file_read(path, LARGEST_SOURCE, &contents))
        return source_new(pool, path, text_string(&contents), contents.length);
    return pool_copy(pool, &(Source){.name = path}, sizeof(Source));
}

Place host_line(Pool *pool, const char *executable, const CallSite *site) {
    Text lines = {.pool = pool};
    if (executable && site->frames[0])
        run_addr2line(executable, site, &lines);
    char *rest = NULL;
    for (char *line = lines.bytes ? strtok_r(lines.bytes, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest)) {
        char *colon = strrchr(line, ':');
        uint32_t number = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
        if (number == 0 || is_library(line))
            continue;
        *colon = '\0';
        return (Place){read_source(pool, path_from_folder(path_real(pool, "."), line)), number, 0};
    }
    return (Place){0};
}
