// What limits a kernel, in plain sentences.
#ifndef ANALYSIS_PROFILER_REPORT_EXPLAIN_H
#define ANALYSIS_PROFILER_REPORT_EXPLAIN_H

#include "analysis/profiler/lines.h"
#include "support/vec.h"

// A few sentences, the most important first.
StringList section_limits(Pool *pool, const Profile *profile, const Section *section);

#endif
