// A profile's lines for other programs to read.
#ifndef ANALYSIS_PROFILER_REPORT_LAUNCH_JSON_H
#define ANALYSIS_PROFILER_REPORT_LAUNCH_JSON_H

#include "analysis/profiler/profile.h"
#include "support/json.h"

// What a profile adds to a launch in --json: `lines`, `loc_lines`, `stalls` and `limits`.
json_t *profile_launch_json(Pool *parent, const Profile *profile, size_t number);

#endif
