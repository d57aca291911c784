// The one engine: runs a program's launches and prints, with or without the timing model.
#ifndef VM_DEVICE_H
#define VM_DEVICE_H

#include "vm/machine/machine.h"
#include "vm/statistics.h"

typedef struct Device Device;

#define NO_LIMIT UINT64_MAX
#define DEFAULT_MAX_INSTRUCTIONS 1000000000U
#define DEFAULT_STACK_MEMORY (1U << 30) // Beyond the globals.
#define DEFAULT_MAX_OUTPUT (1U << 28)

// Zero is the default of every field.
typedef struct {
    bool fast;
    unsigned jobs; // Host threads. The default is every core when timed, and one when fast.
    bool shuffle;  // Run warps and blocks in another legal order.
    uint64_t shuffle_seed;
    uint64_t max_cycles, max_instructions, max_memory, max_output;
    // Takes the program's output, in order. A stretch that is run again is not written again.
    void (*write)(void *context, const char *bytes, size_t length);
    void *context;
} DeviceOptions;

typedef enum {
    DEVICE_PAUSED,  // It reached the goal, or has not begun.
    DEVICE_STOPPED, // An observer stopped it before an instruction.
    DEVICE_DONE,
    DEVICE_FAULT,
    DEVICE_LIMIT,
} DeviceStatus;

// NULL, with errors, if the program does not fit the machine or cannot run on it. The program
// must outlive the engine. Allocating may unwind to a guard on `pool`, here and below.
Device *device_new(Pool *pool, const Program *program, const Machine *machine,
                   const DeviceOptions *options, Diagnostics *diagnostics);
void device_free(Device *device);

// A moment of the run. Instructions are numbered in (cycle, SM) order.
typedef struct {
    uint64_t cycle;        // Always 0 when fast.
    uint64_t instructions; // How many have issued.
} Moment;

#define MOMENT_END ((Moment){NO_LIMIT, NO_LIMIT})

// Runs until the start of the goal's cycle, or until the instruction after the goal's count is
// about to issue, whichever is first. Where a run pauses changes nothing about it.
DeviceStatus device_run(Device *device, Moment goal);
Moment device_now(const Device *device);

// The launches that have begun. The last may be unfinished, and is counted up to now.
size_t device_launch_count(const Device *device);
LaunchStatistics device_launch_statistics(const Device *device, size_t launch);

// Of the latest launch, up to now.
LaunchStatistics device_statistics(const Device *device);

// The bytes of a global. They hold every store that has issued once the run has ended. NULL if the
// globals alone are over the memory limit.
const uint8_t *device_global(const Device *device, uint32_t variable);

// After DEVICE_FAULT or DEVICE_LIMIT: reports what happened and where.
void report_fault(const Device *device, Diagnostics *diagnostics);

#endif
