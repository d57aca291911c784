// A profile's samples in the Trace Event format, which ui.perfetto.dev and chrome://tracing open.
#ifndef ANALYSIS_PROFILER_REPORT_PERFETTO_H
#define ANALYSIS_PROFILER_REPORT_PERFETTO_H

#include "analysis/profiler/profile.h"

void perfetto_write(const Profile *profile, Text *text);

#endif
