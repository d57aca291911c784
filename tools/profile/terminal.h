// Profiles as text: for a terminal, and as CSV.
#ifndef TOOLS_PROFILE_TERMINAL_H
#define TOOLS_PROFILE_TERMINAL_H

#include "analysis/profiler/profile.h"

// The source of each section with its costs, at most `most_lines` that ran, and what limits it.
void terminal_write_profile(const Profile *profile, size_t most_lines, Text *text);
// Two runs side by side: their totals, their dearest lines, and what limits each.
void terminal_write_comparison(const Profile *first, const Profile *second, Text *text);
// A row for each line of each launch.
void lines_write_csv(const Profile *profile, Text *csv);

#endif
