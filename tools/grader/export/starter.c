// A small assignment that works, for an instructor to change.
#include "tools/grader/export/export.h"

#include "tools/common/paths.h"
#include "tools/common/strings.h"

#include <sys/stat.h>

static const unsigned char starter_assignment[] = {
#include "tools/grader/export/starter.yaml.in.inc"
    0};

static const unsigned char starter_reference[] = {
#include "tools/grader/export/starter.s.in.inc"
    0};

static const unsigned char compiler_assignment[] = {
#include "tools/grader/export/compiler.yaml.in.inc"
    0};

static const unsigned char compiler_script[] = {
#include "support/strings.h"
#include "tools/grader/export/compiler.sh.in.inc"
    0};

typedef struct {
    const char *name;
    const void *contents;
} StarterFile;

// The assignment comes first, and a solution second.
static const StarterFile kernel_files[] = {
    {"assignment.yaml", starter_assignment}, {"reference/saxpy.s", starter_reference}, {0}};

static const StarterFile compiler_files[] = {
    {"assignment.yaml", compiler_assignment},
    {"compiler/compile", compiler_script},
    {"suite/arithmetic.k", "2 3 4 * + print\n7 2 / 10 - print\n"},
    {"suite/arithmetic.out", "14\n-7\n"},
    {"suite/sum.k", "read read + print\n"},
    {"suite/sum.in", "20 22\n"},
    {"suite/sum.out", "42\n"},
    {"endings/exits.k", "read 2 + exit\n"},
    {"endings/divides.k", "1 0 / print\n"},
    {"errors/underflow.k", "1 + print\n"},
    {"errors/unknown.k", "1 2 plus print\n"},
    {0}};

bool export_starter(Pool *pool, const char *place, bool is_for_compilers, Text *advice,
                    Diagnostics *diagnostics) {
    bool is_file = ends_with(place, ".yaml") || ends_with(place, ".yml");
    const char *folder = is_file ? path_folder(pool, place) : place;
    ExportFiles files = {0};
    const StarterFile *starter = is_for_compilers ? compiler_files : kernel_files;
    const char *yaml_name = is_file ? path_name(place) : starter[0].name;
    for (const StarterFile *file = starter; file->name; file++) {
        const char *name = file == starter ? yaml_name : file->name;
        VEC_PUSH(pool, &files,
                 (ExportFile){name, {.pool = pool}, starts_with(file->contents, "#!")});
        text_add(&VEC_LAST(&files)->contents, file->contents);
    }
    VEC_FOR_EACH (file, &files) {
        struct stat status;
        const char *path = path_join(pool, folder, file->name);
        if (lstat(path, &status) == 0) {
            diag_error(diagnostics, NO_SPAN, "'%s' exists already", path);
            return false;
        }
    }
    if (!export_write(pool, &files, folder, diagnostics))
        return false;
    const char *assignment = shell_word(pool, path_join(pool, folder, yaml_name));
    const char *reference = shell_word(pool, path_join(pool, folder, starter[1].name));
    text_printf(advice, "Wrote %s%s and %s. To try them:\n  simt grade %s %s\n", assignment,
                is_for_compilers ? ", its programs" : "", reference, assignment,
                is_for_compilers ? shell_word(pool, path_join(pool, folder, "compiler"))
                                 : reference);
    return true;
}
