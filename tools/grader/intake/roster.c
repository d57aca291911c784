#include "tools/grader/intake/roster.h"

#include "support/arith.h"
#include "support/map.h"
#include "support/strings.h"
#include "tools/common/paths.h"
#include "tools/common/strings.h"
#include "tools/grader/base/lists.h"
#include "tools/grader/base/tree.h"
#include "tools/grader/intake/archive.h"
#include "tools/grader/intake/site_names.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

// A folder of things that a site named.
typedef struct {
    const char *shown, *folder; // As the user knows it, and where it is.
    Holder holder;
    const char *top; // If it was unpacked, the folder that held it in the archive, or "".
    Unpacking unpacking;
} Download;

static bool is_folder(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// The names of what lies directly in `top`, from paths that have a slash after each folder.
static StringList names_under(Pool *pool, const StringList *paths, const char *top) {
    StringList names = {0};
    VEC_FOR_EACH (path, paths) {
        const char *name = *path + strlen(top);
        if (!starts_with(*path, top) || !name[0])
            continue;
        name = pool_copy(pool, name, strcspn(name, "/") + (strchr(name, '/') != NULL));
        if (!list_has(&names, name))
            VEC_PUSH(pool, &names, name);
    }
    return names;
}

// An instructor may have put a few files of their own beside the students'.
static bool are_mostly_a_sites(Pool *pool, Holder holder, const StringList *names) {
    size_t count = 0;
    VEC_FOR_EACH (name, names)
        count += site_name_read(pool, holder, pool_copy(pool, *name, strcspn(*name, "/")),
                                ends_with(*name, "/"), &(SiteName){0});
    return count > 0 && 2 * count >= names->count;
}

// A folder of several repositories and nothing else is a class, whatever it is called. Gives what
// their names all start with, up to a hyphen, or NULL if it is not such a folder.
static const char *slug_of_repositories(Pool *pool, const char *folder, const StringList *names) {
    if (names->count < 2 || access(path_join(pool, folder, ".git"), F_OK) == 0)
        return NULL;
    const char *first = names->items[0];
    size_t length = strlen(first);
    VEC_FOR_EACH (name, names) {
        if (!is_folder(pool_printf(pool, "%s/%s.git", folder, *name)) || !ends_with(*name, "/"))
            return NULL;
        while (length > 0 && (first[length - 1] != '-' || strncmp(*name, first, length) != 0))
            length--;
    }
    return pool_copy(pool, first, length);
}

static bool recognise(Pool *pool, const char *path, Download *download) {
    const char *real = path_real(pool, path), *name = path_name(real ? real : path);
    *download = (Download){path, path, .holder = holder_named(pool, name)};
    StringList paths = {0}, names = {0};
    if (is_folder(path)) {
        paths = folder_list(pool, path);
        VEC_FOR_EACH (inner, &paths)
            if (!is_clutter(*inner))
                VEC_PUSH(pool, &names,
                         pool_printf(pool, "%s%s", *inner,
                                     is_folder(path_join(pool, path, *inner)) ? "/" : ""));
        if (!download->holder.slug)
            download->holder.slug = slug_of_repositories(pool, path, &names);
        return are_mostly_a_sites(pool, download->holder, &names);
    }
    if (!is_archive(path))
        return false;
    paths = archive_peek(pool, path);
    download->holder = holder_named(pool, pool_copy(pool, name, strcspn(name, ".")));
    names = names_under(pool, &paths, download->top = "");
    if (are_mostly_a_sites(pool, download->holder, &names))
        return true;
    if (names.count != 1 || !ends_with(names.items[0], "/"))
        return false;
    download->holder = holder_named(pool, path_folder(pool, download->top = names.items[0]));
    names = names_under(pool, &paths, download->top);
    return are_mostly_a_sites(pool, download->holder, &names);
}

static bool unpack(Roster *roster, Download *download, size_t number) {
    Pool *pool = roster->pool;
    if (!roster->unpacked && !(roster->unpacked = folder_make_temporary(pool))) {
        diag_error(roster->diagnostics, NO_SPAN, "cannot make a temporary folder: %s",
                   strerror(errno));
        return false;
    }
    const char *folder = pool_printf(pool, "%s/%zu", roster->unpacked, number);
    download->unpacking = (Unpacking){roster->most_bytes, .owner_depth = download->top[0] ? 2 : 1};
    download->folder = pool_printf(pool, "%s/%s", folder, download->top);
    const char *problem = archive_unpack(pool, download->shown, folder, &download->unpacking);
    if (problem)
        diag_error(roster->diagnostics, NO_SPAN, "cannot unpack the class in '%s': %s",
                   download->shown, problem);
    return !problem;
}

static const char *problem_with(const Download *download, const char *name) {
    VEC_FOR_EACH (damage, &download->unpacking.damage)
        if (strcmp(path_name(damage->owner), name) == 0)
            return damage->problem;
    return NULL;
}

static uint64_t time_of(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && status.st_mtime > 0 ? (uint64_t)status.st_mtime : 0;
}

static void add_uploads(Pool *pool, const SiteName *read, const char *path, const char *problem,
                        Submission *submission) {
    if (!read->file)
        return;
    if (read->file[0] || !read->id || problem) {
        const char *name = read->file[0] ? read->file : NULL;
        VEC_PUSH(pool, &submission->uploads,
                 (Upload){path, name, problem, read->upload ? read->upload : time_of(path)});
        return;
    }
    StringList names = folder_list(pool, path);
    VEC_FOR_EACH (name, &names) {
        const char *inner = path_join(pool, path, *name);
        if (!is_clutter(*name))
            VEC_PUSH(pool, &submission->uploads, (Upload){inner, *name, NULL, time_of(inner)});
    }
}

// Canvas marks every file of an attempt as late or none, so the two kinds are different attempts.
static void add_entry(Roster *roster, const Download *download, const char *name,
                      Results *attempts) {
    Pool *pool = roster->pool;
    const char *path = path_join(pool, download->folder, name),
               *problem = problem_with(download, name);
    SiteName read;
    if (!site_name_read(pool, download->holder, name, is_folder(path), &read) &&
        !(problem && site_name_read(pool, download->holder, name, true, &read))) {
        if (!is_clutter(name))
            diag_warning(roster->diagnostics, NO_SPAN,
                         "'%s' is not graded, since its name does not say whose it is",
                         path_join(pool, download->shown, name));
        return;
    }
    const char *shown = path_join(
        pool, download->shown, read.id ? pool_printf(pool, "%s_%s", read.student, read.id) : name);
    Submission *submission = NULL;
    VEC_FOR_EACH (other, &attempts->submissions)
        if (other->is_late == read.is_late && strcmp(other->path, shown) == 0)
            submission = other;
    if (!submission) {
        VEC_PUSH(pool, &attempts->submissions,
                 (Submission){name_as_text(pool, read.student), shown, read.id, read.is_late,
                              .digest = ""});
        submission = VEC_LAST(&attempts->submissions);
    }
    // A repository that is on disk is an ordinary folder.
    submission->is_from_download = read.id || download->top;
    if (submission->is_from_download)
        add_uploads(pool, &read, path, problem, submission);
}

static bool add_download(Roster *roster, Download *download, size_t number, Results *attempts) {
    download->holder.is_download = true;
    if (download->top && !unpack(roster, download, number))
        return false;
    StringList names = folder_list(roster->pool, download->folder);
    VEC_FOR_EACH (damage, &download->unpacking.damage)
        if (damage->owner[0] && !list_has(&names, path_name(damage->owner)))
            VEC_PUSH(roster->pool, &names, path_name(damage->owner));
    VEC_FOR_EACH (name, &names)
        add_entry(roster, download, *name, attempts);
    return true;
}

// DOWNLOAD/NAME picks one student. False after an error.
static bool add_one_of(Roster *roster, Download *download, const char *name, size_t number,
                       Results *attempts) {
    Results all = {0};
    if (!add_download(roster, download, number, &all))
        return false;
    size_t before = attempts->submissions.count;
    VEC_FOR_EACH (submission, &all.submissions)
        if (strcmp(path_name(submission->path), name) == 0 || strcmp(submission->name, name) == 0)
            VEC_PUSH(roster->pool, &attempts->submissions, *submission);
    if (attempts->submissions.count == before)
        diag_error(roster->diagnostics, NO_SPAN, "'%s' has no student '%s'", download->shown, name);
    return attempts->submissions.count > before;
}

static uint64_t latest_upload(const Submission *submission) {
    uint64_t order = 0;
    VEC_FOR_EACH (upload, &submission->uploads)
        order = max_u64(order, upload->order);
    return order;
}

// A student's latest attempt counts, and a path that is given twice is graded once.
static void keep_latest(Pool *pool, const Results *attempts, Results *results) {
    Map places = {.pool = pool};
    VEC_FOR_EACH (attempt, &attempts->submissions) {
        const char *key = attempt->id ? pool_printf(pool, "\t%s", attempt->id) : attempt->path;
        const uint64_t *place = map_find(&places, key, strlen(key));
        if (!place) {
            map_put(&places, key, strlen(key), results->submissions.count);
            VEC_PUSH(pool, &results->submissions, *attempt);
        } else if (latest_upload(attempt) >= latest_upload(&results->submissions.items[*place])) {
            results->submissions.items[*place] = *attempt;
        }
    }
}

// One that is not there may be a student who handed nothing in, but if none is there, it is a slip.
static bool check_some_exist(const Roster *roster, const Results *results) {
    StringList absent = {0};
    VEC_FOR_EACH (submission, &results->submissions) {
        struct stat status;
        if (!submission->is_from_download && lstat(submission->path, &status) != 0) {
            const char *reason = strerror(errno);
            VEC_PUSH(roster->pool, &absent,
                     pool_printf(roster->pool, "cannot find the submission '%s': %s",
                                 submission->path, reason));
        }
    }
    bool has_any = absent.count < results->submissions.count;
    VEC_FOR_EACH (message, &absent)
        (has_any ? diag_warning : diag_error)(roster->diagnostics, NO_SPAN, "%s", *message);
    return has_any;
}

// A student could make an archive that looks like a download, to pass for someone else. So
// downloads come first, and nothing is taken for one after the first operand that is not.
bool roster_read(Roster *roster, const StringList *operands, Results *results) {
    Pool *pool = roster->pool;
    Results attempts = {0};
    bool may_be_download = !roster->is_one_student, is_good = true;
    for (size_t i = 0; i < operands->count && is_good; i++) {
        size_t length = strlen(operands->items[i]);
        while (length > 1 && operands->items[i][length - 1] == '/')
            length--;
        const char *path = pool_copy(pool, operands->items[i], length),
                   *folder = path_folder(pool, path);
        bool exists = access(path, F_OK) == 0;
        SiteName read;
        Download download = {.shown = folder, .folder = folder};
        if (exists &&
            site_name_read(pool, download.holder, path_name(path), is_folder(path), &read)) {
            add_entry(roster, &download, path_name(path), &attempts);
            may_be_download = false;
        } else if (may_be_download && recognise(pool, exists ? path : folder, &download)) {
            is_good = exists ? add_download(roster, &download, i, &attempts)
                             : add_one_of(roster, &download, path_name(path), i, &attempts);
        } else {
            VEC_PUSH(pool, &attempts.submissions, (Submission){.path = path, .digest = ""});
            may_be_download = false;
        }
    }
    keep_latest(pool, &attempts, results);
    results_assign_names(pool, results);
    return is_good && check_some_exist(roster, results);
}

void roster_close(const Roster *roster) {
    if (roster->unpacked)
        tree_remove(roster->unpacked);
}
