// The names that Canvas, Moodle and GitHub Classroom give to the things in a download of a class.
#ifndef TOOLS_GRADER_INTAKE_SITE_NAMES_H
#define TOOLS_GRADER_INTAKE_SITE_NAMES_H

#include "support/text.h"

typedef struct {
    const char *student;
    const char *id; // NULL for GitHub Classroom.
    const char
        *file; // The student's own name for it; "" for a folder of files; NULL for text or a link.
    uint64_t upload; // Canvas's number for the file, which is larger for a later one. Otherwise 0.
    bool is_late;
} SiteName;

// What is known of the folder or archive that holds a name.
typedef struct {
    const char *slug; // If it is GitHub Classroom's, what comes before each login. Otherwise NULL.
    bool is_download; // So a name that could be anyone's own is a site's.
} Holder;

// `title` is its own name, without an extension.
Holder holder_named(Pool *pool, const char *title);

// False if no site names things so.
bool site_name_read(Pool *pool, Holder holder, const char *name, bool is_folder, SiteName *read);

// saxpy.s for the saxpy-1.s of Canvas or the "saxpy (1).s" of a browser, which give a number to a
// file whose name is taken. `copy` gets the number, or 0.
const char *name_without_copy_number(Pool *pool, const char *name, unsigned long *copy);

#endif
