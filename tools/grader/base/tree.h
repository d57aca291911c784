// Folders that students filled. Nothing here follows a link, and each copes with any depth.
#ifndef TOOLS_GRADER_BASE_TREE_H
#define TOOLS_GRADER_BASE_TREE_H

#include "support/vec.h"

#include <stdint.h>
#include <sys/stat.h>

enum {
    TREE_MAX_DEPTH = 64,
    TREE_ENTRY_BYTES = 4096, // What each name counts for, so that empty files are not free.
};

// The names in a folder, sorted; none if it cannot be read.
StringList folder_list(Pool *pool, const char *path);
// A private folder. An `owner` of -1 leaves it ours. False with errno set.
bool folder_make(const char *path, uid_t owner);
// Makes the folders that lead to a file, for anyone whom the umask allows.
void folders_make_for(Pool *pool, const char *file);
// Clears the way for a new file under `folder`: whatever else is in its place, or in the place of a
// folder that leads to it, is removed. A name that ends in a slash is made as a folder. False with
// errno set.
bool folder_make_room(Pool *pool, const char *folder, const char *name, uid_t owner);
// Whether the folder holds a regular file of that name, and not a link that leads out.
bool is_file_inside(Pool *pool, const char *folder, const char *name);
// A new private folder in $TMPDIR, or NULL with errno set.
const char *folder_make_temporary(Pool *pool);
void file_times(const struct stat *status, struct timespec *modified, struct timespec *changed);
// Makes another symbolic link to the same target. False with errno set.
bool link_copy(const char *from, const char *to);

typedef struct {
    uid_t owner; // Of the copy; -1 leaves it ours.
    uint64_t most_bytes;
    // A submission's copy leaves out .git, and links that lead outside it. A build's keeps its
    // links, and leaves out hard links to files that are not its owner's.
    bool is_submission;
    const char *commands; // The assignment's, which may name a script to be mended. Or NULL.
} CopyRules;

typedef enum { COPY_DONE, COPY_BAD_SOURCE, COPY_FAILED } CopyResult;

// Uploading loses the mark that lets a script run, and Windows gives it line ends that sh takes for
// part of a word, so a submission's scripts have both mended.
//
// Copies a file or a folder to `to`, which must not exist. Unless it is done, `problem` says why.
CopyResult tree_copy(Pool *pool, const char *from, const char *to, const CopyRules *rules,
                     const char **problem);
// Roughly the disk that it takes. It may be changing meanwhile.
uint64_t tree_bytes(const char *path);
// Of the names and contents, without .git. Past `most_bytes`, a file's size and time stand for it.
uint64_t tree_digest(Pool *pool, const char *path, uint64_t most_bytes);
// A number that changes if anything under the folder does, but for the folder's own times.
uint64_t tree_stamp(const char *path);
void tree_remove(const char *path);

#endif
