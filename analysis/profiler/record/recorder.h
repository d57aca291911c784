// Watches a device, and makes the profile of its launches.
#ifndef ANALYSIS_PROFILER_RECORD_RECORDER_H
#define ANALYSIS_PROFILER_RECORD_RECORDER_H

#include "analysis/profiler/profile.h"

typedef struct Recorder Recorder;

// Records each launch from now on, all of which must be of this program. The sections share the
// budget; with NULL, nothing is sampled.
Recorder *recorder_start(Pool *pool, Device *device, const Program *program,
                         const SampleBudget *budget);
// Stops watching. A launch that is still on the SMs is profiled up to where it is.
Profile *recorder_finish(Recorder *recorder, const char *label);

#endif
