// Reads .zip and .tar.gz files that students made, through libarchive.
#ifndef TOOLS_GRADER_INTAKE_ARCHIVE_H
#define TOOLS_GRADER_INTAKE_ARCHIVE_H

#include "support/vec.h"

// What archivers and version control leave beside a student's files.
bool is_clutter(const char *name);

// Whether a regular file is an archive by its first bytes, or claims to be one by its name.
bool is_archive(const char *path);
// The paths of its first entries, without clutter. A folder's ends with a slash.
StringList archive_peek(Pool *pool, const char *path);

// What went wrong with one owner's part of an archive.
typedef struct {
    const char *owner, *problem;
} Damage;

typedef struct {
    uint64_t most_bytes; // For each owner.
    // How many leading parts of a path name its owner. With 0, the archive has only one.
    unsigned owner_depth;
    VEC(Damage) damage; // If there are several owners, the others' files are still unpacked.
    bool is_our_fault;  // The problem is the host's, such as a full disk.
} Unpacking;

// Unpacks into a new folder, and writes nothing outside it. Gives NULL, or else why it could not.
const char *archive_unpack(Pool *pool, const char *path, const char *folder, Unpacking *unpacking);

// Has libarchive take names as UTF-8 between these two, whatever the user's locale is.
void *archive_names_begin(void);
void archive_names_end(void *begun);

#endif
