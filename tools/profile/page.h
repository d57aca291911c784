// The HTML page: one file that holds its own styles, scripts and data.
#ifndef TOOLS_PROFILE_PAGE_H
#define TOOLS_PROFILE_PAGE_H

#include "tools/profile/sweep.h"

enum { MAX_PAGE_BYTES = 5000000 };

// One run, or a run and what it is compared against.
void page_write(const Profile *profile, const Profile *other, Text *page);
void page_write_sweep(const Sweep *sweep, Text *page);

#endif
