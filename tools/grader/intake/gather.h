// Gets one submission's files into the shape that the assignment expects: unpacked, under the names
// that the student gave them, and out of any folder that only wraps them.
#ifndef TOOLS_GRADER_INTAKE_GATHER_H
#define TOOLS_GRADER_INTAKE_GATHER_H

#include "tools/grader/assignment/assignment.h"
#include "tools/grader/results/results.h"

typedef struct {
    const char *path; // A folder, or one file.
    bool is_folder;
    const char *shown;     // The same as the user knows it, or NULL if it is only in `temporary`.
    const char *stand_in;  // The file that is taken for a source that is not there, or NULL.
    const char *temporary; // To be removed afterwards, or NULL.
} Gathered;

Outcome gather(Pool *pool, const Assignment *assignment, const Submission *submission,
               Gathered *gathered);
// Of what was handed in, as it is.
uint64_t gather_digest(Pool *pool, const Assignment *assignment, const Submission *submission);

// The file in the folder that has that name but for a copy's number, or NULL. The latest copy
// counts.
const char *find_renamed(Pool *pool, const char *folder, const char *name);

#endif
