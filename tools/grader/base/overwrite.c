#include "tools/grader/base/overwrite.h"

#include "tools/common/output_file.h"
#include "tools/common/strings.h"

#include <sys/stat.h>

enum { MAX_FILE_BYTES = 1 << 30 };

static bool holds(const Text *contents, const char *mark) {
    size_t length = mark ? strlen(mark) : 0;
    for (size_t at = 0; mark && at + length <= contents->length; at++)
        if (memcmp(contents->bytes + at, mark, length) == 0)
            return true;
    return !mark;
}

bool file_is_of_kind(const Text *contents, const FileKind *kind) {
    return starts_with(text_string(contents), kind->start) && holds(contents, kind->marks[0]) &&
           holds(contents, kind->marks[1]);
}

// An empty file may be from mktemp or touch, and then nothing is lost. An empty program is still
// somebody's submission.
static bool is_placeholder(const char *path, const Text *contents) {
    const char *text = text_string(contents);
    return (contents->length == 0 || strcmp(text, "{}") == 0 || strcmp(text, "{}\n") == 0) &&
           !ends_with(path, ".s") && !ends_with(path, ".ptx");
}

void overwrite_refuse(const char *path, const char *option, Diagnostics *diagnostics) {
    diag_error(diagnostics, NO_SPAN, "%s would overwrite '%s', which %s did not write", option,
               path, option);
    diag_hint(diagnostics, "give it another name, or remove that file first");
}

bool overwrite_check(Pool *pool, const char *path, const FileKind *kind, Diagnostics *diagnostics) {
    struct stat status;
    if (output_is_stream(path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    Text contents = {.pool = pool};
    bool is_ours = !file_read(path, MAX_FILE_BYTES, &contents) &&
                   (is_placeholder(path, &contents) || file_is_of_kind(&contents, kind));
    pool_free(contents.bytes);
    if (!is_ours)
        overwrite_refuse(path, kind->option, diagnostics);
    return is_ours;
}
