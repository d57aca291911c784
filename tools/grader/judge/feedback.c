// The command that a student can paste to repeat a test in the debugger or the profiler.
#include "tools/grader/judge/judge.h"

#include "tools/common/paths.h"
#include "tools/common/strings.h"

#include <inttypes.h>

typedef struct {
    Pool *pool;
    const char *folder;
} Folder;

static const char *in_folder(void *context, const char *name) {
    const Folder *folder = context;
    return path_join(folder->pool, folder->folder, name);
}

static void add_option(Text *text, const char *option, const char *value) {
    text_printf(text, " %s %s", option, shell_word(text->pool, value));
}

static void add_setting(Trial *trial, const Entry *entry, Text *text) {
    const Assignment *assignment = trial->assignment;
    const char *machine = assignment->machine_name;
    Folder folder = {trial->pool, entry->assignment_folder};
    add_option(text, "--machine", machine_builtin(machine) ? machine : in_folder(&folder, machine));
    if (trial_register_cap(trial))
        text_printf(text, " --max-registers %u", trial_register_cap(trial));
    if (trial->run.status == DEVICE_LIMIT)
        text_printf(text,
                    " --max-cycles %" PRIu64 " --max-output %" PRIu64 " --max-memory %" PRIu64,
                    assignment->limits.cycles, assignment->limits.output_bytes,
                    assignment->limits.memory_bytes);
    if (entry->include_folder)
        add_option(text, "-I", entry->include_folder);
    VEC_FOR_EACH (define, &trial->test->defines)
        add_option(text, "-D", *define);
    VEC_FOR_EACH (global, &trial->test->globals)
        add_option(text, "--global", global_with_file(trial->pool, *global, in_folder, &folder));
    VEC_FOR_EACH (launch, &trial->test->launches)
        add_option(text, "--launch", *launch);
}

void feedback_add_command(Trial *trial, const Entry *entry, const char *tool, const char *more) {
    Text *text = &trial->message;
    if (entry->preparation)
        text_printf(text, "  %s\n", entry->preparation);
    text_printf(text, "  simt %s %s%s", tool, entry->shown_path[0] == '-' ? "./" : "",
                shell_word(trial->pool, entry->shown_path));
    add_setting(trial, entry, text);
    text_printf(text, "%s%s\n", more[0] ? " " : "", more);
}
