// Profiles as text for a terminal.
#ifndef ANALYSIS_PROFILER_REPORT_TERMINAL_H
#define ANALYSIS_PROFILER_REPORT_TERMINAL_H

#include "analysis/profiler/profile.h"

enum { DEFAULT_PROFILE_LINES = 200 };

// The source of each section with its costs, at most `most_lines` that ran, and what limits it.
void terminal_write_profile(const Profile *profile, size_t most_lines, Text *text);
// Two runs side by side: their totals, their dearest lines, and what limits each.
void terminal_write_comparison(const Profile *first, const Profile *second, Text *text);

#endif
