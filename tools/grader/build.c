#include "tools/grader/build.h"

#include "tools/common/paths.h"
#include "tools/common/strings.h"
#include "tools/grader/sandbox/toolchains.h"
#include "tools/grader/tree.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

// In the copy of the build, this holds the source to be compiled and gets the output.
#define TEST_FOLDER "simt-test"

enum { MOST_NAMES_LISTED = 12 };

static const Outcome success = {VERDICT_PASSED, NULL};

static Outcome graders_fault(const Box *box, const char *problem) {
    return (Outcome){VERDICT_ERROR,
                     pool_printf(box->pool, "the grader could not run a command: %s", problem)};
}

static Outcome copy_in(const Box *box, const char *from, const char *to, bool is_submission) {
    CopyRules rules = {box->user, box->sandbox->limits->disk_bytes, is_submission};
    const char *problem;
    CopyResult result = tree_copy(box->pool, from, to, &rules, &problem);
    if (result == COPY_BAD_SOURCE)
        return (Outcome){VERDICT_BUILD,
                         pool_printf(box->pool, "cannot copy the %s: %s",
                                     is_submission ? "submission" : "build", problem)};
    return result == COPY_DONE ? success : graders_fault(box, problem);
}

static Outcome failure(const Box *box, Verdict verdict, const char *reason, const char *log) {
    return (Outcome){verdict, pool_printf(box->pool, "the %s %s%s%s%s",
                                          verdict == VERDICT_BUILD ? "build" : "compiler", reason,
                                          log[0] ? ". It printed:\n" : "", log,
                                          toolchain_hint(box->pool, box->sandbox, log))};
}

static Outcome outcome_of(const Box *box, Verdict verdict, CommandResult result) {
    if (result.end == COMMAND_NOT_RUN)
        return graders_fault(box, result.log);
    return result.end == COMMAND_FAILED ? failure(box, verdict, result.reason, result.log)
                                        : success;
}

Outcome build_submission(const Box *box, const Assignment *assignment, const char *path,
                         bool is_folder) {
    if (!is_folder && !folder_make(box->work, box->user))
        return graders_fault(box, strerror(errno));
    const char *copy = is_folder ? box->work : path_join(box->pool, box->work, path_name(path));
    Outcome outcome = copy_in(box, path, copy, true);
    if (outcome.verdict == VERDICT_PASSED && assignment->build)
        outcome = outcome_of(box, VERDICT_BUILD, box_run(box, assignment->build));
    // Its copies will be where it was made, so the paths that the build recorded stay true.
    if (outcome.verdict == VERDICT_PASSED &&
        (chmod(box->work, 0700) != 0 ||
         (assignment->compile && rename(box->work, box->built) != 0)))
        return graders_fault(box, strerror(errno));
    return outcome;
}

// Puts each path in as one word, even where the instructor has already quoted its placeholder.
static const char *fill_in(Pool *pool, const char *pattern, const char *source,
                           const char *output) {
    enum { PLACEHOLDER_LENGTH = sizeof "{source}" - 1 };
    Text command = {.pool = pool};
    char open_quote[2] = "";
    for (const char *at = pattern; *at; at++) {
        const char *path = strncmp(at, "{source}", PLACEHOLDER_LENGTH) == 0   ? source
                           : strncmp(at, "{output}", PLACEHOLDER_LENGTH) == 0 ? output
                                                                              : NULL;
        if (path) {
            const char *word = shell_word(pool, path);
            const char *quote = strcmp(word, path) == 0 ? "" : open_quote;
            text_printf(&command, "%s%s%s", quote, word, quote);
            at += PLACEHOLDER_LENGTH - 1;
            continue;
        }
        text_add_char(&command, *at);
        if (*at == '\\' && at[1] && open_quote[0] != '\'')
            text_add_char(&command, *++at);
        else if (*at == open_quote[0])
            open_quote[0] = '\0';
        else if (!open_quote[0] && strchr("'\"", *at))
            open_quote[0] = *at;
    }
    return text_string(&command);
}

// A command that does not name its source gets it on standard input, and likewise its output.
static const char *compile_command(Pool *pool, const char *pattern, const char *source,
                                   const char *output) {
    if (!strstr(pattern, "{source}"))
        pattern = pool_printf(pool, "exec < {source}; %s", pattern);
    if (!strstr(pattern, "{output}"))
        pattern = pool_printf(pool, "exec > {output}; %s", pattern);
    return fill_in(pool, pattern, source, output);
}

static Outcome fresh_copy(const Box *box, const char *original, const char *source) {
    tree_remove(box->work);
    Outcome outcome = copy_in(box, box->built, box->work, false);
    if (outcome.verdict != VERDICT_PASSED)
        return outcome;
    const char *folder = path_folder(box->pool, source), *problem = "cannot make a folder";
    tree_remove(folder);
    if (!folder_make(folder, box->user) ||
        tree_copy(box->pool, original, source, &(CopyRules){box->user, UINT64_MAX, false},
                  &problem) != COPY_DONE)
        return graders_fault(box, problem);
    return success;
}

static bool is_file_inside(Pool *pool, const char *folder, const char *name, struct stat *status) {
    const char *real_folder = path_real(pool, folder);
    const char *real = path_real(pool, path_join(pool, folder, name));
    return real_folder && real && path_is_within(real, real_folder) && stat(real, status) == 0 &&
           S_ISREG(status->st_mode);
}

static Outcome check_output(const Box *box, const char *output, const char *log) {
    uint64_t most = box->sandbox->limits->assembly_bytes;
    struct stat status;
    if (!is_file_inside(box->pool, box->work, output, &status) || status.st_size == 0 ||
        (box->user != NO_USER && status.st_uid != box->user))
        return failure(box, VERDICT_COMPILE, "wrote no assembly", log);
    if ((uint64_t)status.st_size > most)
        return failure(
            box, VERDICT_COMPILE,
            pool_printf(box->pool, "wrote more than %" PRIu64 " bytes of assembly", most), log);
    return success;
}

const char *copied_source(const Box *box, const Test *test) {
    return pool_printf(box->pool, "%s/" TEST_FOLDER "/%s", box->work, path_name(test->source));
}

Outcome compile_test(const Box *box, const Assignment *assignment, const Test *test,
                     const char **output) {
    Pool *pool = box->pool;
    const char *name = path_name(test->source);
    const char *source = copied_source(box, test);
    const char *extension = strrchr(name, '.');
    *output = pool_printf(pool, TEST_FOLDER "/%.*s%s",
                          (int)(extension ? (size_t)(extension - name) : strlen(name)), name,
                          ends_with(name, ".s") ? ".out.s" : ".s");
    Outcome outcome = fresh_copy(box, path_join(pool, assignment->folder, test->source), source);
    if (outcome.verdict != VERDICT_PASSED)
        return outcome;
    CommandResult result = box_run(box, compile_command(pool, assignment->compile, source,
                                                        path_join(pool, box->work, *output)));
    outcome = outcome_of(box, VERDICT_COMPILE, result);
    return outcome.verdict == VERDICT_PASSED ? check_output(box, *output, result.log) : outcome;
}

Outcome find_source(Pool *pool, const char *folder, const char *name) {
    struct stat status;
    if (is_file_inside(pool, folder, name, &status))
        return success;
    if (lstat(path_join(pool, folder, name), &status) == 0)
        return (Outcome){
            VERDICT_MISSING,
            pool_printf(pool, "'%s' is not a regular file inside the submission", name)};
    Text message = {.pool = pool};
    StringList names = folder_list(pool, folder);
    text_printf(&message, "the submission has no file '%s'", name);
    for (size_t i = 0; i < names.count && i <= MOST_NAMES_LISTED; i++)
        text_printf(&message, "%s%s", i == 0 ? "; it holds " : ", ",
                    i < MOST_NAMES_LISTED ? names.items[i] : "...");
    return (Outcome){VERDICT_MISSING, message.bytes};
}
