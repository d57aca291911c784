// From the command line to the list of submissions. A download from Canvas, Moodle or GitHub
// Classroom stands for all of the students in it.
#ifndef TOOLS_GRADER_INTAKE_ROSTER_H
#define TOOLS_GRADER_INTAKE_ROSTER_H

#include "tools/grader/results/results.h"

// The caller fills in the first four members.
typedef struct {
    Pool *pool;
    Diagnostics *diagnostics;
    uint64_t most_bytes; // Of each student's part of a download.
    bool is_one_student; // The operand is a student's own upload, whatever it looks like.

    const char *unpacked; // The folder into which downloads were unpacked, or NULL.
} Roster;

// False after an error. Close it either way, once the submissions have been graded.
bool roster_read(Roster *roster, const StringList *operands, Results *results);
void roster_close(const Roster *roster);

#endif
