// Where the grader can mount, the box's own folder is laid over both. Root in a container cannot,
// so there commands use the host's folders one at a time, and each one's files are swept up.
#include "tools/grader/sandbox/temporary.h"

#include "tools/common/paths.h"
#include "tools/grader/base/lists.h"
#include "tools/grader/base/tree.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const temporary_folders[] = {"/tmp", "/dev/shm", NULL};

// What the box's user has at the top of the host's folders, if commands use those.
static StringList users_files(Pool *pool, const Box *box) {
    StringList paths = {0};
    if (box->sandbox->temporary != TEMPORARY_IN_TURN)
        return paths;
    for (const char *const *folder = temporary_folders; *folder; folder++) {
        StringList names = folder_list(pool, *folder);
        VEC_FOR_EACH (name, &names) {
            struct stat status;
            const char *path = path_join(pool, *folder, *name);
            if (lstat(path, &status) == 0 && status.st_uid == box->user)
                VEC_PUSH(pool, &paths, path);
        }
    }
    return paths;
}

bool temporary_open(const Box *box, Temporary *temporary) {
    *temporary = (Temporary){.turn = -1};
    bool has_turn = true;
    if (box->sandbox->temporary == TEMPORARY_IN_TURN) {
        // Commands cannot read this folder, so they cannot take its lock.
        temporary->turn = open(box->sandbox->folder, O_RDONLY | O_CLOEXEC);
        has_turn = flock(temporary->turn, LOCK_EX) == 0;
    }
    temporary->before = users_files(box->pool, box);
    tree_remove(box->temporary);
    return has_turn && folder_make(box->temporary, box->user);
}

void temporary_close(const Box *box, const Temporary *temporary) {
    StringList paths = users_files(box->pool, box);
    VEC_FOR_EACH (path, &paths)
        if (!list_has(&temporary->before, *path))
            tree_remove(*path);
    if (temporary->turn >= 0)
        close(temporary->turn);
}

uint64_t temporary_bytes(const Box *box) {
    Pool *scratch = pool_new(box->pool);
    uint64_t bytes = tree_bytes(box->temporary);
    StringList paths = users_files(scratch, box);
    VEC_FOR_EACH (path, &paths)
        bytes += tree_bytes(*path);
    pool_destroy(scratch);
    return bytes;
}
