// The data that the page's scripts draw. analysis/profiler/page/data.d.ts describes it.
#ifndef ANALYSIS_PROFILER_REPORT_PAGE_DATA_H
#define ANALYSIS_PROFILER_REPORT_PAGE_DATA_H

#include "analysis/profiler/profile.h"
#include "support/json.h"

// The runs of a page share its room. With a `shrink` of 2, half as much detail is kept.
json_t *page_run_json(Pool *pool, const Profile *profile, size_t run_count, size_t shrink);
// Null if the section has no samples.
json_t *page_samples_json(Pool *pool, const Profile *profile, const Section *section,
                          size_t shrink);
// Adds the line that an instruction is on in each listing.
void page_put_place(json_t **object, const Program *program, uint32_t instruction);

#endif
