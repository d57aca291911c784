// Finds out what kind of sandbox the host can give, and makes the boxes.
#include "tools/grader/sandbox/sandbox.h"

#include "tools/common/paths.h"
#include "tools/grader/base/lists.h"
#include "tools/grader/base/tasks.h"
#include "tools/grader/base/tree.h"
#include "tools/grader/sandbox/host.h"
#include "tools/grader/sandbox/toolchains.h"
#include "tools/grader/sandbox/view.h"

#include <errno.h>
#include <grp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const sandbox_names[] = {"bubblewrap", "landlock", "user", "none", "auto"};

// Each box has a user of its own, numbered after its process, so that one build can neither signal
// another nor use up its processes. A container may have only the first 65,536 numbers.
static const struct {
    uid_t first, count;
} user_ranges[] = {{1 << 30, 1 << 22}, {61184, 4336}, {65534, 1}};

static uid_t own_user(const Sandbox *sandbox) {
    return sandbox->user_count ? sandbox->first_user + (uid_t)getpid() % sandbox->user_count
                               : NO_USER;
}

bool box_open(Pool *pool, const Sandbox *sandbox, Box *box) {
    char *folder = pool_printf(pool, "%s/XXXXXX", sandbox->folder);
    bool is_made = mkdtemp(folder);
    *box = (Box){.pool = pool,
                 .sandbox = sandbox,
                 .limits = sandbox->limits,
                 .folder = folder,
                 .work = path_join(pool, folder, "work"),
                 .temporary = path_join(pool, folder, "tmp"),
                 .built = path_join(pool, folder, "private/built"),
                 .covers = path_join(pool, folder, "private/covers"),
                 .user = own_user(sandbox)};
    return is_made && mkdir(path_folder(pool, box->built), 0700) == 0 &&
           (box->user == NO_USER || (chown(folder, 0, box->user) == 0 && chmod(folder, 0710) == 0));
}

void box_close(const Box *box) {
    tree_remove(box->folder);
}

bool box_become_user(const Box *box) {
    return box->user == NO_USER ||
           (setgroups(0, NULL) == 0 && setgid(box->user) == 0 && setuid(box->user) == 0);
}

// A trial of something that cannot be undone, made in a process of its own.
typedef struct {
    const Sandbox *sandbox;
    bool (*attempt)(Pool *pool, const Sandbox *sandbox);
    bool succeeded;
} Probe;

static void probe_work(void *context, size_t index, Text *reply) {
    const Probe *probe = context;
    (void)index;
    if (probe->attempt(reply->pool, probe->sandbox))
        text_add(reply, "yes");
}

static void probe_done(void *context, size_t index, TaskEnd end, const Text *reply) {
    (void)index;
    ((Probe *)context)->succeeded = end == TASK_DONE && reply->length > 0;
}

static bool host_can(Pool *pool, const Sandbox *sandbox, bool (*attempt)(Pool *, const Sandbox *)) {
    Probe probe = {sandbox, attempt, false};
    tasks_run(pool, &(Tasks){&probe, 1, 1, probe_work, probe_done, .tidies_up = true});
    return probe.succeeded;
}

static bool change_user(Pool *pool, const Sandbox *sandbox) {
    return box_become_user(&(Box){pool, .user = own_user(sandbox)});
}

static bool forbid_sockets(Pool *pool, const Sandbox *sandbox) {
    (void)pool;
    (void)sandbox;
    return host_forbid_privileges() && host_forbid_sockets();
}

static bool mount_a_folder(Pool *pool, const Sandbox *sandbox) {
    (void)pool;
    return host_own_mounts() && host_bind(sandbox->folder, sandbox->folder, false);
}

static bool run_a_command(Pool *pool, const Sandbox *sandbox) {
    Box box;
    bool ran = box_open(pool, sandbox, &box) && folder_make(box.work, box.user) &&
               box_run(&box, "true").end != COMMAND_NOT_RUN;
    box_close(&box);
    return ran;
}

static void choose_users(Pool *pool, Sandbox *sandbox) {
    for (size_t i = 0; i < COUNT_OF(user_ranges); i++) {
        sandbox->first_user = user_ranges[i].first;
        sandbox->user_count = user_ranges[i].count;
        if (host_can(pool, sandbox, change_user))
            return;
    }
    sandbox->user_count = 0;
}

static bool try_kind(Pool *pool, const SandboxRequest *request, Sandbox *sandbox) {
    sandbox->environment = view_environment(pool, request, sandbox);
    sandbox->prlimit = NULL;
    sandbox->temporary = sandbox->kind == SANDBOX_NONE ? TEMPORARY_ABSENT
                         : sandbox->kind == SANDBOX_BUBBLEWRAP || sandbox->can_mount ? TEMPORARY_OWN
                         : sandbox->user_count ? TEMPORARY_IN_TURN
                                               : TEMPORARY_ABSENT;
    // Without a /tmp some compilers would lose marks, so that too has to be asked for.
    if (sandbox->temporary == TEMPORARY_ABSENT && request->kind == SANDBOX_AUTO &&
        !(request->is_optional && sandbox->kind == SANDBOX_NONE))
        return false;
    switch (sandbox->kind) {
    case SANDBOX_BUBBLEWRAP:
        sandbox->bubblewrap = find_program(pool, "bwrap");
        if (!sandbox->bubblewrap)
            return false;
        sandbox->prlimit = sandbox->user_count ? NULL : find_program(pool, "prlimit");
        if (sandbox->prlimit && host_can(pool, sandbox, run_a_command))
            return true;
        sandbox->prlimit = NULL;
        break;
    case SANDBOX_USER:
        if (sandbox->user_count == 0)
            return false;
        break;
    case SANDBOX_NONE: sandbox->user_count = 0; break;
    default: break;
    }
    return host_can(pool, sandbox, run_a_command);
}

static bool choose_kind(Pool *pool, const SandboxRequest *request, Sandbox *sandbox) {
    for (sandbox->kind = 0; sandbox->kind < SANDBOX_AUTO; sandbox->kind++)
        if ((request->kind == SANDBOX_AUTO || request->kind == sandbox->kind) &&
            try_kind(pool, request, sandbox))
            return true;
    return false;
}

static void report_no_sandbox(const SandboxRequest *request, Diagnostics *diagnostics) {
    if (request->kind != SANDBOX_AUTO) {
        diag_error(diagnostics, NO_SPAN, "the sandbox '%s' does not work on this computer",
                   sandbox_names[request->kind]);
        return;
    }
    diag_error(diagnostics, NO_SPAN,
               "no sandbox works on this computer, so students' code would run as you, with your "
               "files and the hidden tests in its reach");
    diag_hint(diagnostics, "install bubblewrap and allow user namespaces, or grade as root in a "
                           "container; --sandbox none goes without");
}

static void warn_of_fallback(Pool *pool, const Sandbox *sandbox, Diagnostics *diagnostics) {
    static const char *const temporaries[] = {
        [TEMPORARY_OWN] = "",
        [TEMPORARY_IN_TURN] = "; they share /tmp, so they run one at a time",
        [TEMPORARY_ABSENT] = "; they cannot write to /tmp or /dev/shm, which fails some compilers"};
    if (sandbox->kind == SANDBOX_NONE) {
        diag_warning(diagnostics, NO_SPAN,
                     "no bubblewrap sandbox: builds run as you, with resource limits only, and can "
                     "read and change your files");
        return;
    }
    diag_warning(diagnostics, NO_SPAN,
                 "no bubblewrap sandbox, so falling back: builds run as %s, with resource limits; "
                 "%s; sockets are %s%s",
                 sandbox->user_count ? "an unprivileged user" : "you",
                 sandbox->kind == SANDBOX_LANDLOCK ? "Landlock hides your files"
                                                   : "they can read what any user can",
                 host_can(pool, sandbox, forbid_sockets) ? "blocked" : "NOT blocked",
                 temporaries[sandbox->temporary]);
}

static bool make_folder(Pool *pool, Sandbox *sandbox, Diagnostics *diagnostics) {
    const char *wanted = getenv("TMPDIR"), *base = wanted ? path_real(pool, wanted) : NULL;
    if (!base || (sandbox->user_count && view_first_closed(pool, base)))
        base = "/tmp";
    char *folder = pool_printf(pool, "%s/simt-grade-XXXXXX", base);
    if (mkdtemp(folder) && chmod(folder, 0711) == 0 && (sandbox->folder = path_real(pool, folder)))
        return true;
    diag_error(diagnostics, NO_SPAN, "cannot make a folder in '%s': %s", base, strerror(errno));
    return false;
}

bool sandbox_read_options(Pool *pool, const char *kind, const StringList *allowed,
                          SandboxRequest *request, Diagnostics *diagnostics) {
    for (request->kind = 0; strcmp(kind ? kind : "auto", sandbox_names[request->kind]) != 0;) {
        if (request->kind++ == SANDBOX_AUTO) {
            diag_error(diagnostics, NO_SPAN,
                       "--sandbox takes auto, bubblewrap, landlock, user or none, not '%s'", kind);
            return false;
        }
    }
    VEC_FOR_EACH (folder, allowed) {
        const char *real = path_real(pool, *folder);
        struct stat status;
        const char *problem = !real || stat(real, &status) != 0 ? strerror(errno)
                              : geteuid() == 0 && !(status.st_mode & (S_IROTH | S_IXOTH))
                                  ? "builds run as an unprivileged user, who cannot read it"
                                  : NULL;
        if (problem) {
            diag_error(diagnostics, NO_SPAN, "cannot allow '%s': %s", *folder, problem);
            return false;
        }
        const char *companion = toolchain_companion(pool, real);
        if (!list_has(&request->allowed, real))
            VEC_PUSH(pool, &request->allowed, real);
        if (companion && !list_has(&request->allowed, companion))
            VEC_PUSH(pool, &request->allowed, companion);
    }
    return true;
}

static void lay_out(Pool *pool, const SandboxRequest *request, Sandbox *sandbox) {
    sandbox->visible = view_paths(pool, request, sandbox->folder);
    sandbox->can_mount = host_can(pool, sandbox, mount_a_folder);
    VEC_FOR_EACH (folder, &request->allowed) {
        const char *closed = view_first_closed(pool, path_folder(pool, *folder));
        if (closed && sandbox->user_count && !list_has(&sandbox->closed, closed))
            VEC_PUSH(pool, &sandbox->closed, closed);
    }
}

static Permissions *permissions_of(Pool *pool, Sandbox *sandbox) {
    if (!sandbox->permissions)
        sandbox->permissions = permissions_new(pool);
    return sandbox->permissions;
}

Sandbox *sandbox_open(Pool *pool, const SandboxRequest *request, Diagnostics *diagnostics) {
    Sandbox *sandbox = NEW(pool, Sandbox);
    *sandbox = (Sandbox){.limits = request->limits, .allowed = request->allowed};
    if (geteuid() == 0 && request->kind != SANDBOX_NONE && !request->is_for_files)
        choose_users(pool, sandbox);
    if (!make_folder(pool, sandbox, diagnostics))
        return NULL;
    if (request->is_for_files) {
        sandbox->kind = SANDBOX_NONE;
        return sandbox;
    }
    lay_out(pool, request, sandbox);
    bool is_ready =
        sandbox->can_mount || sandbox->user_count == 0 || request->allowed.count == 0 ||
        permissions_open_way(permissions_of(pool, sandbox), &request->allowed, diagnostics);
    if (is_ready && !(is_ready = choose_kind(pool, request, sandbox)) && !tasks_are_stopped())
        report_no_sandbox(request, diagnostics);
    if (is_ready && sandbox->kind != SANDBOX_BUBBLEWRAP)
        warn_of_fallback(pool, sandbox, diagnostics);
    if (is_ready && (sandbox->kind == SANDBOX_USER || sandbox->temporary == TEMPORARY_IN_TURN))
        is_ready = permissions_close(permissions_of(pool, sandbox), &request->secrets, diagnostics);
    if (is_ready)
        return sandbox;
    sandbox_close(sandbox);
    return NULL;
}

void sandbox_close(Sandbox *sandbox) {
    if (!sandbox)
        return;
    tree_remove(sandbox->folder);
    permissions_restore(sandbox->permissions);
}
