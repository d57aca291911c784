#include "tools/grader/keep.h"

#include "isa/spelling.h"
#include "support/strings.h"
#include "tools/common/output_file.h"
#include "tools/common/paths.h"
#include "tools/common/strings.h"
#include "tools/grader/base/overwrite.h"
#include "tools/grader/base/tree.h"

#include <stdio.h>
#include <unistd.h>

// It comes last, so that lines keep their numbers, and it is a comment in PTX too.
#define MARK "// Saved by simt grade --keep, which may replace it.\n"

const char *kept_path(Pool *pool, const char *folder, const Test *test) {
    return pool_printf(pool, "%s/%s%s.s", folder, string_replace(pool, test->name, "/", "_"),
                       test->is_twin ? ".twin" : "");
}

bool keep_check(Pool *pool, const char *folder, const Assignment *assignment,
                Diagnostics *diagnostics) {
    VEC_FOR_EACH (test, &assignment->tests)
        for (const Test *each = test; each; each = each->twin)
            if (!each->hidden && !overwrite_check(pool, kept_path(pool, folder, each),
                                                  &(FileKind){"--keep", "", {MARK}}, diagnostics))
                return false;
    return true;
}

static const char *quoted(Pool *pool, const char *path) {
    Text text = {.pool = pool};
    spell_text(path, strlen(path), &text);
    return text.bytes;
}

// A compiler may name its source in full, from where it ran, or by its last part alone.
static const char *with_real_paths(Pool *pool, const KeptFiles *files, const char *line) {
    const char *source = files->source ? path_real(pool, files->source) : NULL;
    const char *submission = files->submission ? path_real(pool, files->submission) : NULL;
    if (source) {
        const char *names[] = {files->copied, files->copied + strlen(files->work) + 1,
                               path_name(files->copied)};
        for (size_t i = 0; i < COUNT_OF(names); i++)
            line = string_replace(pool, line, pool_printf(pool, "\"%s\"", names[i]),
                                  quoted(pool, source));
    }
    if (!submission)
        return line;
    char *start = pool_string(pool, quoted(pool, submission));
    start[strlen(start) - 1] = '\0';
    return string_replace(pool, line, pool_printf(pool, "\"%s", files->work), start);
}

void keep_assembly(Pool *pool, const Test *test, const KeptFiles *files, const char *path) {
    Text contents = {.pool = pool}, kept = {.pool = pool};
    if (file_read(files->assembly, test->conditions.limits.assembly_bytes, &contents))
        return;
    const Source *source = source_new(pool, path, text_string(&contents), contents.length);
    for (uint32_t number = 1; number <= source->line_count; number++) {
        Span span = source_line(source, number);
        const char *line = source->text + span.offset, *first = line + strspn(line, " \t");
        if (starts_with(first, ".file") || starts_with(first, ".include"))
            text_add(&kept, with_real_paths(pool, files, pool_copy(pool, line, span.length)));
        else
            text_append(&kept, line, span.length);
        text_add_char(&kept, '\n');
    }
    text_add(&kept, MARK);
    Diagnostics diagnostics = {.text.pool = pool};
    folders_make_for(pool, path);
    if (!output_write(path, &kept, &diagnostics))
        dprintf(STDERR_FILENO, "%s", diagnostics.text.bytes);
}
