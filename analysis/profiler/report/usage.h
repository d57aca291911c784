// How busy each part of the machine was.
#ifndef ANALYSIS_PROFILER_REPORT_USAGE_H
#define ANALYSIS_PROFILER_REPORT_USAGE_H

#include "analysis/profiler/profile.h"

typedef struct {
    const char *name; // As a sentence would have it: "DRAM", "the f32 unit".
    bool is_bandwidth;
    double share; // Of the most that it could have done in section_work_seconds.
} Usage;

typedef VEC(Usage) UsageList;

// The parts that were used, busiest first. Empty without the timing model, or on a serial machine.
UsageList section_usage(Pool *pool, const Profile *profile, const Section *section);

// The time over which every rate is taken. Work is counted when it issues, so a launch that is cut
// short may have issued more than the machine could yet do. Then this is the time that the busiest
// part needs for it, and otherwise the section's own time.
double section_work_seconds(Pool *pool, const Profile *profile, const Section *section);

// The bytes that a level of memory moved, by its LevelFigures name.
uint64_t section_level_bytes(const Profile *profile, const Section *section, const char *level);

#endif
