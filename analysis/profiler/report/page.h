// The HTML page: one file that holds its own styles, scripts and data.
#ifndef ANALYSIS_PROFILER_REPORT_PAGE_H
#define ANALYSIS_PROFILER_REPORT_PAGE_H

#include "analysis/profiler/profile.h"
#include "support/json.h"

// The samples that the runs of one page share, and the size that it stays under.
enum { SAMPLED_SPANS = 120000, SAMPLED_BLOCKS = 20000, MAX_PAGE_BYTES = 5000000 };

typedef VEC(const Profile *) ProfileList;

// One run, or a run and what it is compared against.
void page_write(const Profile *profile, const Profile *other, Text *page);
// The runs of a sweep. It takes `sweep`, which is a Sweep of page/data.d.ts.
void page_write_runs(const ProfileList *profiles, json_t *sweep, Text *page);

#endif
