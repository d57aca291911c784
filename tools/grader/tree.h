// Folders that students filled. Nothing here follows a link, and each copes with any depth.
#ifndef TOOLS_GRADER_TREE_H
#define TOOLS_GRADER_TREE_H

#include "support/vec.h"

#include <stdint.h>
#include <sys/types.h>

// The names in a folder, sorted; none if it cannot be read.
StringList folder_list(Pool *pool, const char *path);
// A private folder. An `owner` of -1 leaves it ours. False with errno set.
bool folder_make(const char *path, uid_t owner);
// Makes the folders that lead to a file, for anyone whom the umask allows.
void folders_make_for(Pool *pool, const char *file);
// Makes another symbolic link to the same target. False with errno set.
bool link_copy(const char *from, const char *to);

typedef struct {
    uid_t owner; // Of the copy; -1 leaves it ours.
    uint64_t most_bytes;
    // A submission's copy leaves out .git, and links that lead outside it. A build's keeps its
    // links, and leaves out hard links to files that are not its owner's.
    bool is_submission;
} CopyRules;

typedef enum { COPY_DONE, COPY_BAD_SOURCE, COPY_FAILED } CopyResult;

// Copies a file or a folder to `to`, which must not exist. Unless it is done, `problem` says why.
CopyResult tree_copy(Pool *pool, const char *from, const char *to, const CopyRules *rules,
                     const char **problem);
// Roughly the disk that it takes. It may be changing meanwhile.
uint64_t tree_bytes(const char *path);
// Of the names and contents, without .git. Past `most_bytes`, a file's size and time stand for it.
uint64_t tree_digest(Pool *pool, const char *path, uint64_t most_bytes);
void tree_remove(const char *path);

#endif
