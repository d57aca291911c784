// The inside of a device, for the files of this folder.
#ifndef VM_STATE_H
#define VM_STATE_H

#include "support/map.h"
#include "vm/inspect.h"
#include "vm/launch/timed.h"
#include "vm/launch/untimed.h"

struct Module {
    Pool *pool;
    const Program *program;
    Code *code;
    NeedsFinder *needs;
    NeedsFinder *spare_needs; // For planning while the launch on the SMs uses the first.
    Cautions *cautions;       // For each kernel: what its rehearsals have been found to need.
};

// How far the device has got.
typedef struct {
    Moment now;
    Budget budget;
    uint64_t output_bytes;
    size_t launch_count;
} Progress;

// All that changes as a device runs. It is in one pool, so a snapshot of that holds it.
typedef struct {
    GlobalMemory *memory;
    uint64_t refused_bytes; // Of globals that were over the memory limit.
    Pool *system_pool;
    MemorySystem *system; // Made for the first launch.
    DeviceStatus status;
    Fault fault;
    Progress progress;
    size_t next_step; // Of the driver.
    void *observer_state;

    // Where the limits fall.
    Moment limit;
    uint64_t output_limit;
    uint64_t empty_warps; // Launched for kernels that have no instructions.

    // The latest launch. While it is on the SMs it has a grid, and one of the two ways of running.
    Module *module;
    LaunchStatistics statistics;
    Progress at_launch;
    Grid *grid;
    Timed *timed;
    Rehearsal *rehearsal; // A timed launch may have one.
    Untimed *untimed;
    bool is_counted; // --estimate has completed its statistics.
} State;

struct DeviceSnapshot {
    PoolSnapshot *blocks;
    State *state; // Where it will be.
};

struct Device {
    Pool *pool, *state_pool;
    State *state;
    Machine machine;
    DeviceOptions options; // With defaults filled in, except for max_memory.
    SimdLevel level;
    VEC(Module *) modules;
    uint32_t first_address;
    Driver driver;
    Observers observers;
    uint64_t written_bytes;
    BadLoads *bad_loads; // NULL unless it keeps going.

    // These are kept from launch to launch only because they are slow to make.
    Fastpath *fastpath; // NULL under SIMT_CPU=plain.
    UndoLog *undo;
    VEC(Occupancy) occupancies;
    Map occupancy_indexes;

    // After SMs overshot: the run is replayed to this many instructions, and from there it is kept
    // in order until this cycle.
    uint64_t replay_to, in_order_until;
    uint64_t in_order_from; // It is always kept in order after this many instructions.
    bool halts_after_issue; // During device_issue.
};

// Throws the state away, and makes that of a device that has only had its modules loaded.
void device_reset(Device *device);
// Has the limits count from now.
void device_renew_limits(Device *device);
// Gives a module's globals their memory, or if they are over the limit, reaches it.
void device_map(Device *device, const Module *module);

// In the order of the launch that is on the SMs, the first block that has not started.
uint64_t device_first_unstarted(const Device *device);
// Times the launch whose fast run has just finished. False if that ended it early.
bool device_estimate_launch(Device *device);
void device_end_launch(Device *device);
void device_end_early(Device *device, Fault fault);
// Goes back to the start of the launch in progress, whose memory must have an undo log.
void device_restart_launch(Device *device, Cautions cautions);
// Tells the observers that the device has gone back.
void device_notify_restart(const Device *device);

// Writes what blocks have printed and no earlier block can still precede; or else everything.
void device_write_output(Device *device, bool everything);

#endif
