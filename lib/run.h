// One run of a program, and how it ended.
#ifndef LIB_RUN_H
#define LIB_RUN_H

#include "analysis/checker/check.h"
#include "analysis/fault.h"
#include "analysis/profiler/timeline.h"
#include "lib/script.h"

typedef VEC(LaunchStatistics) LaunchList;

// All that a run of one launch would ask its device and its checker, kept so that it can outlast
// the device.
typedef struct {
    LaunchStatistics statistics;
    bool estimates; // The device has --estimate.
    bool was_checked;
} KeptLaunch;

typedef struct {
    const Program *program;
    const Machine *machine;
    Device *device;
    bool timed;
    DeviceStatus status;
    const char *message; // What report_fault said, after a fault or a limit; otherwise NULL.
    Checker *checker;    // NULL if the run is not checked.
    FindingList findings;
    ScriptHost *script;
    // In place of a script, host code of the program's own gives these.
    const LaunchList *launches; // Those that have ended.
    const EngineTimeline *timeline;
    unsigned misuses; // Of CUDA's runtime. They count as findings.
    bool has_exit_code;
    int32_t exit_code;
    const KeptLaunch *kept; // If not NULL, there is no device.
} Run;

// If not, the run is only one launch: the kept one, or else the device's latest.
static inline bool run_has_host(const Run *run) {
    return run->script || run->launches;
}

// Makes the run's device, which device_free frees. False, with errors, if the program does not fit
// the machine or cannot run on it.
bool run_start(Run *run, Pool *pool, const DeviceOptions *options, Diagnostics *diagnostics);

// Large arrays that were read from files can move from the program to the device, and so be held
// once. Call the first of these before run_start and the second after it. The program cannot then
// be run again.
void run_withhold_files(Program *program);
void run_hand_over_files(const Run *run, Program *program);

// How many launches have begun, and the cycles and instructions that they have taken.
size_t run_launch_count(const Run *run);
Moment run_length(const Run *run);
// Of a launch that has begun. The last may be unfinished, and is counted up to now.
LaunchStatistics run_launch_statistics(const Run *run, size_t launch);
// The bytes of a global. They hold every store that has issued once the run has ended. NULL if the
// globals alone are over the memory limit.
const uint8_t *run_global(const Run *run, uint32_t variable);
// What the program gave to exit(). False, with a code of 0, if it gave
// nothing.
bool run_exit_code(const Run *run, int32_t *code);

// Notes how the run ended, and reports the checker's findings and a fault or a limit.
void run_conclude(Run *run, Pool *pool, DeviceStatus status, Diagnostics *diagnostics);

// What --json calls the way that a run ended.
const char *run_status_name(DeviceStatus status, bool has_findings);

#endif
