#include "tools/grader/export/export.h"

#include "tools/grader/intake/archive.h"

#include <archive.h>
#include <archive_entry.h>

// 2 January 1980, in the first year that a zip file can hold. A fixed date makes the same zip each
// time.
enum { FIXED_TIME = 315619200 };

static la_ssize_t take_bytes(struct archive *archive, void *zip, const void *bytes, size_t length) {
    (void)archive;
    text_append(zip, bytes, length);
    return (la_ssize_t)length;
}

static bool add_member(struct archive *archive, const ExportFile *file) {
    struct archive_entry *entry = archive_entry_new();
    if (!entry)
        return false;
    archive_entry_set_pathname(entry, file->name);
    archive_entry_set_mode(entry, AE_IFREG | (file->is_executable ? 0755 : 0644));
    archive_entry_set_size(entry, (la_int64_t)file->contents.length);
    archive_entry_set_mtime(entry, FIXED_TIME, 0);
    bool is_added =
        archive_write_header(archive, entry) >= ARCHIVE_WARN &&
        archive_write_data(archive, text_string(&file->contents), file->contents.length) >= 0;
    archive_entry_free(entry);
    return is_added;
}

bool export_zip(const ExportFiles *files, Text *zip, Diagnostics *diagnostics) {
    struct archive *archive = archive_write_new();
    if (!archive)
        pool_exhausted(zip->pool);
    void *names_begun = archive_names_begin();
    bool is_good = archive_write_set_format_zip(archive) == ARCHIVE_OK &&
                   archive_write_set_bytes_per_block(archive, 0) == ARCHIVE_OK &&
                   archive_write_open(archive, zip, NULL, take_bytes, NULL) == ARCHIVE_OK;
    VEC_FOR_EACH (file, files)
        is_good = is_good && add_member(archive, file);
    is_good = is_good && archive_write_close(archive) == ARCHIVE_OK;
    if (!is_good)
        diag_error(diagnostics, NO_SPAN, "cannot make the zip file: %s",
                   archive_error_string(archive) ? archive_error_string(archive) : "out of memory");
    archive_write_free(archive);
    archive_names_end(names_begun);
    return is_good;
}
