// A profile as CSV.
#ifndef TOOLS_PROFILE_LINES_CSV_H
#define TOOLS_PROFILE_LINES_CSV_H

#include "analysis/profiler/profile.h"

// A row for each line of each launch.
void lines_write_csv(const Profile *profile, Text *csv);

#endif
