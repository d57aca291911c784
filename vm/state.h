// The inside of an engine, for the files of this folder.
#ifndef VM_STATE_H
#define VM_STATE_H

#include "support/pool_snapshot.h"
#include "vm/exec/fast.h"
#include "vm/timing/gpu.h"

// All that changes as a program runs. It is in one pool, so a snapshot of that holds it.
typedef struct {
    GlobalMemory *memory;
    MemorySystem *system;
    DeviceStatus status;
    Fault fault;
    Moment now;
    Budget budget;
    uint64_t output_bytes;
    uint64_t empty_warps; // Launched for kernels that have no instructions.
    size_t next_step;
    void *observer_state;
    VEC(LaunchStatistics) launches;
    // The launch in progress, if any, and one of the two ways of running it.
    Grid *grid;
    Gpu *gpu;
    Fast *fast;
} State;

struct DeviceSnapshot {
    PoolSnapshot *blocks;
    State *state; // Where it will be.
};

struct Device {
    Pool *pool, *state_pool;
    State *state;
    const Program *program;
    Machine machine;
    DeviceOptions options; // With defaults filled in.
    SimdLevel level;
    Code *code;
    LaunchState *launches; // For each step that is one.
    uint64_t global_bytes;
    Observers observers;
    Workers *workers;
    uint64_t written_bytes;

    // After SMs overshot: the run is replayed to this many instructions, and from there it is kept
    // in order until this cycle.
    uint64_t replay_to, in_order_until;
    uint64_t in_order_from; // It is always kept in order after this many instructions.
    bool halts_after_issue; // During device_issue.
};

// Throws the state away, and makes that of a run that has not begun.
void device_start_run(Device *device);

// Begins the next launch, does the next print, or ends the run.
void device_take_step(Device *device);
void device_end_launch(Device *device);
void device_end_early(Device *device, Fault fault);
// Writes what blocks have printed and no earlier block can still precede; or else everything.
void device_write_output(Device *device, bool everything);

// Works out what each launch needs. False, with errors, if one cannot run on the machine.
bool device_plan_launches(Device *device, Diagnostics *diagnostics);

// plan.c and report.c still use these names.
#define Engine Device
#define EngineOptions DeviceOptions
#define engine_plan_launches device_plan_launches
#define engine_blocks device_blocks
#define engine_launch device_present_launch
#define engine_report report_fault

#endif
