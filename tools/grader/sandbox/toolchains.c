#include "tools/grader/sandbox/toolchains.h"

#include "support/strings.h"
#include "tools/common/paths.h"
#include "tools/common/strings.h"
#include "tools/grader/sandbox/view.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

// A collector sizes its heap and its threads by the host, and on a large one it would let garbage
// pile up past the limit.
static uint64_t heap_bytes(const Limits *limits) {
    return limits->build_memory_bytes / 4 * 3;
}

static const char *java_options(Pool *pool, const Limits *limits) {
    return pool_printf(pool, "-Xmx%" PRIu64 "k -XX:ActiveProcessorCount=2",
                       heap_bytes(limits) / 1024);
}

void toolchains_add_variables(Pool *pool, const Limits *limits, StringList *environment) {
    environment_add(pool, environment, "JAVA_TOOL_OPTIONS", java_options(pool, limits));
    environment_add(pool, environment, "DOTNET_GCHeapHardLimit",
                    pool_printf(pool, "%" PRIx64, heap_bytes(limits)));
    // Otherwise .NET reserves a file of 2 TB for its code, which passes any limit on a file's size.
    environment_add(pool, environment, "DOTNET_EnableWriteXorExecute", "0");
}

const char *toolchains_quiet_log(Pool *pool, const Limits *limits, const char *log) {
    const char *line =
        pool_printf(pool, "Picked up JAVA_TOOL_OPTIONS: %s\n", java_options(pool, limits));
    return string_replace(pool, log, line, "");
}

bool toolchains_see_crash(const char *log) {
    static const char *const signs[] = {
        "Traceback (most recent call last)", // Python
        "Exception in thread \"",            // The JVM
        " panicked at ",                     // Rust
        "Fatal error: exception ",           // OCaml
        "CallStack (from HasCallStack)",     // Haskell
        "\ngoroutine ",                      // Go
        "Unhandled exception",               // .NET
        "\nNode.js v",
        "ERROR: AddressSanitizer",
        "terminate called ",
        "Segmentation fault",
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(log, signs[i]))
            return true;
    return false;
}

// The programs in .cargo only start those in .rustup.
const char *toolchain_companion(Pool *pool, const char *folder) {
    return strcmp(path_name(folder), ".cargo") == 0
               ? path_real(pool, path_join(pool, path_folder(pool, folder), ".rustup"))
               : NULL;
}

// opam's programs are in a switch, and its first switch is named default.
const char *toolchain_programs(Pool *pool, const char *folder) {
    const char *programs =
        path_join(pool, folder, strcmp(path_name(folder), ".opam") == 0 ? "default/bin" : "bin");
    return access(programs, X_OK) == 0 ? programs : NULL;
}

// The program that dash, bash, make or env says it cannot find, or NULL.
static const char *missing_program(Pool *pool, const char *log) {
    static const char *const complaints[] = {": not found", ": command not found",
                                             ": No such file or directory"};
    for (size_t i = 0; i < COUNT_OF(complaints); i++) {
        const char *end = strstr(log, complaints[i]), *start = end;
        while (end && start > log && !isspace((unsigned char)start[-1]))
            start--;
        if (start == end)
            continue;
        const char *name = pool_copy(pool, start, (size_t)(end - start));
        return string_replace(pool, string_replace(pool, name, "\u2018", ""), "\u2019", "");
    }
    return NULL;
}

static const char *find_in_home(Pool *pool, const char *home, const char *name) {
    static const char *const toolchains[] = {".cargo", ".opam", ".ghcup"};
    for (size_t i = 0; home && i < COUNT_OF(toolchains); i++) {
        const char *programs = toolchain_programs(pool, path_join(pool, home, toolchains[i]));
        if (programs && access(path_join(pool, programs, name), X_OK) == 0)
            return path_join(pool, programs, name);
    }
    return NULL;
}

// The hidden folder that holds the program, such as ~/.opam, or else the one above its bin.
static const char *folder_to_allow(Pool *pool, const char *program) {
    const char *folder = path_folder(pool, program), *hidden = strstr(folder, "/.");
    if (hidden)
        return pool_copy(pool, folder, (size_t)(hidden - folder) + 1 + strcspn(hidden + 1, "/"));
    const char *above = path_folder(pool, folder), *home = getenv("HOME");
    return ends_with(folder, "/bin") && !(home && path_is_same_file(above, home)) ? above : folder;
}

// Only the grader's own PATH and the usual toolchains are searched, since the log is the student's
// to write, and must not become a way to ask which files the host has.
const char *toolchain_hint(Pool *pool, const Sandbox *sandbox, const char *log) {
    const char *name = sandbox->kind == SANDBOX_NONE ? NULL : missing_program(pool, log);
    if (!name)
        return "";
    bool is_path = strchr(name, '/');
    const char *program = find_program(pool, path_name(name));
    program = program ? program : find_in_home(pool, getenv("HOME"), path_name(name));
    if (program && (!is_path || strcmp(name, program) == 0) && !view_shows(sandbox, program))
        return pool_printf(pool, "hint: builds cannot see %s; grade with --allow %s\n", program,
                           shell_word(pool, folder_to_allow(pool, program)));
    return program || is_path || !strstr(log, "not found")
               ? ""
               : pool_printf(pool,
                             "hint: builds cannot see '%s'; a toolchain in a home folder needs "
                             "--allow DIR\n",
                             name);
}
