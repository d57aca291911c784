// The figures of a whole run that are worth comparing between runs.
#ifndef ANALYSIS_PROFILER_REPORT_MEASURES_H
#define ANALYSIS_PROFILER_REPORT_MEASURES_H

#include "analysis/profiler/profile.h"

typedef struct {
    const char *title;
    const char *short_title; // For a sweep's table; NULL if that leaves it out.
    bool is_share;
    double value; // Negative if the run has no such figure.
} Measure;

typedef VEC(Measure) MeasureList;

// Every run has the same list. The first is cycles, and the second warp instructions.
MeasureList profile_measures(Pool *pool, const Profile *profile);
// "" if the run has no such figure.
const char *measure_words(Pool *pool, const Measure *measure);

#endif
