// A profile's lines for other programs to read: as JSON, and as CSV.
#ifndef TOOLS_PROFILE_REPORT_EXPORT_H
#define TOOLS_PROFILE_REPORT_EXPORT_H

#include "tools/profile/profile.h"

// What a profile adds to a launch in --json: `lines`, `loc_lines`, `stalls` and `limits`.
json_t *export_launch_json(Pool *pool, const Profile *profile, size_t launch);
// A row for each line of each launch.
void export_lines_csv(const Profile *profile, Text *csv);

#endif
