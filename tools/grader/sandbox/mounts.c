#include "tools/grader/sandbox/mounts.h"

#include "tools/common/paths.h"
#include "tools/grader/base/tree.h"
#include "tools/grader/sandbox/host.h"
#include "tools/grader/sandbox/temporary.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// If `path` lies under `folder`, makes it appear at the same place under `cover`.
static bool show_through(Pool *pool, const char *folder, const char *cover, const char *path,
                         bool is_writable) {
    struct stat status;
    if (!path_is_within(path, folder) || lstat(path, &status) != 0)
        return true;
    const char *place = pool_printf(pool, "%s%s", cover, path + strlen(folder));
    folders_make_for(pool, place);
    if (S_ISLNK(status.st_mode))
        return link_copy(path, place) || lstat(place, &status) == 0;
    if (S_ISDIR(status.st_mode))
        mkdir(place, 0755);
    else
        close(open(place, O_WRONLY | O_CREAT, 0644));
    return host_bind(path, place, is_writable);
}

static bool show_all_through(const Box *box, const char *folder, const char *cover) {
    VEC_FOR_EACH (path, &box->sandbox->visible)
        if (!show_through(box->pool, folder, cover, *path, false))
            return false;
    return show_through(box->pool, folder, cover, box->work, true);
}

static bool cover_closed_folder(const Box *box, const char *folder) {
    const char *cover = pool_printf(box->pool, "%s%s", box->covers, folder);
    folders_make_for(box->pool, cover);
    mkdir(cover, 0755);
    return show_all_through(box, folder, cover) && host_bind(cover, folder, true);
}

// The box is usually in one of these folders, so the second is covered with the first.
static bool cover_temporary_folders(const Box *box) {
    const char *cover = box->temporary;
    for (const char *const *folder = temporary_folders; *folder; folder++)
        if (!show_all_through(box, *folder, cover))
            return false;
    for (const char *const *folder = temporary_folders; *folder; cover = *folder++)
        if (access(*folder, F_OK) == 0 && !host_bind(cover, *folder, true))
            return false;
    return true;
}

bool mounts_arrange(const Box *box) {
    const Sandbox *sandbox = box->sandbox;
    bool needs_temporary = sandbox->kind != SANDBOX_BUBBLEWRAP;
    if (!sandbox->can_mount || sandbox->kind == SANDBOX_NONE ||
        (!needs_temporary && sandbox->closed.count == 0))
        return true;
    if (!host_own_mounts())
        return false;
    VEC_FOR_EACH (folder, &sandbox->closed)
        if (!cover_closed_folder(box, *folder))
            return false;
    return !needs_temporary || cover_temporary_folders(box);
}
