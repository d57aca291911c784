// A GPU that lasts. A host loads modules into it, allocates and copies memory, and launches kernels
// one after another. Memory, L2 and the clock carry over from each launch to the next.
#ifndef VM_DEVICE_H
#define VM_DEVICE_H

#include "vm/events/observer.h"
#include "vm/machines/machine.h"
#include "vm/statistics.h"

typedef struct Device Device;
typedef struct Module Module;

#define NO_LIMIT UINT64_MAX
#define DEFAULT_MAX_INSTRUCTIONS 1000000000U
#define DEFAULT_STACK_MEMORY (1U << 30) // Beyond global memory.
#define DEFAULT_MAX_OUTPUT (1U << 28)

// Zero is the default of every field.
typedef struct {
    bool fast;
    bool estimate; // With `fast`: each launch is timed afterwards, as vm/estimate/estimate.h says.
    unsigned jobs; // Host threads. The default is every runner when timed, and one when fast.
    bool shuffle;  // Run warps and blocks in another legal order.
    uint64_t shuffle_seed;
    bool keep_going; // A load that is out of bounds gives 0, and is noted.
    // The limits are for each launch, or under a Driver for all its steps together.
    uint64_t max_cycles, max_instructions, max_memory, max_output;
    // Takes the kernels' output, in order. What is run again is not written again.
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

// Allocating may unwind to a guard on `pool`, here and below.
Device *device_new(Pool *pool, const Machine *machine, const DeviceOptions *options);
void device_free(Device *device);

// Modules and memory. Call these only between launches.

// Why there is no room for something.
typedef enum {
    SHORT_OF_NOTHING,
    SHORT_OF_DRAM,
    SHORT_OF_LIMIT,     // It would pass max_memory.
    SHORT_OF_ADDRESSES, // No range of free addresses is long enough.
    SHORT_OF_PLACE,     // Something else is where a global has to be.
} ShortageKind;

typedef struct {
    ShortageKind kind;
    uint64_t bytes;           // How many are wanted; of DRAM or the limit, with those in use.
    const Variable *variable; // For SHORT_OF_PLACE.
} Shortage;

// The program must outlive its module. Its globals keep their addresses if those are free. If not,
// all move that are not placed. NULL if there is a shortage, except that a module that is over
// max_memory is loaded without its globals, and the status becomes DEVICE_LIMIT.
Module *device_load(Device *device, const Program *program, Shortage *shortage);
void device_unload(Device *device, Module *module);
// The module's program, with its globals at the addresses that they have on the device.
const Program *module_program(const Module *module);

// Gives the address of so many zeros, with unmapped bytes on each side; 0 if there is a shortage.
// Faults call it by `name`, which may be "".
uint32_t device_allocate(Device *device, uint64_t bytes, Home home, const char *name,
                         Shortage *shortage);
// The same in two steps, for a host that chooses or remembers addresses. The first gives a multiple
// of `alignment`, or 0, and keeps the next allocation from sharing the last such unit with it.
uint32_t device_find_room(Device *device, uint64_t bytes, uint32_t alignment);
bool device_allocate_at(Device *device, uint32_t address, uint64_t bytes, Home home,
                        const char *name, Shortage *shortage);
// Keeps allocations, and globals that may move, from the addresses below this one. Call it first.
void device_allocate_above(Device *device, uint32_t address);
// From now on the caller's memory holds the allocation or global that starts there, so the host may
// change it at any time. It must be as aligned as the address, with 64 bytes to spare after it. No
// snapshot includes it.
void device_keep_at(Device *device, uint32_t address, uint8_t *memory);
// False unless an allocation starts at the address.
bool device_deallocate(Device *device, uint32_t address);

// Global memory, for the host to read or to write until the next launch. NULL unless all the bytes
// are in one allocation, or in one run of globals.
const uint8_t *device_bytes(const Device *device, uint32_t address, uint64_t count);
uint8_t *device_bytes_to_write(Device *device, uint32_t address, uint64_t count);

// Launches.

// Begins a launch, which device_run then runs. It must be one that device_plan finds room for, and
// must last as long as its statistics are wanted.
void device_launch(Device *device, Module *module, const Launch *launch);

#define MOMENT_END ((Moment){NO_LIMIT, NO_LIMIT})

// Runs until the start of the goal's cycle, or until the instruction after the goal's count is
// about to issue, whichever is first. Where a run pauses changes nothing about it.
DeviceStatus device_run(Device *device, Moment goal);
Moment device_now(const Device *device);
// The warps, memory and counts of a timed launch may be ahead of its clock; see
// vm/fastpath/rehearsal/rehearsal.h. This makes those of a paused launch exact from now on, by
// running it again.
void device_settle(Device *device);
// The same for one that is being given up. A long one goes on instead, until its clock catches up.
void device_settle_to_stop(Device *device);
// For when an observer has left: a paused launch that has far to go starts again with a rehearsal.
void device_hasten(Device *device);

// A launch that has paused, faulted or reached a limit stays on the SMs to be looked at. This takes
// it off, so that the device can be used again. Memory keeps every store that has issued. It begins
// with device_settle_to_stop.
void device_clear(Device *device);

// How many launches have begun.
size_t device_launch_count(const Device *device);
// Of the latest launch, up to now.
LaunchStatistics device_statistics(const Device *device);

// A host that does the same each time. The device asks it for its next step whenever no launch is
// running. So device_run goes on through all its launches, and device_restore may cross them.
typedef struct {
    void *context;
    // Takes that step, counted from 0, by device_launch or device_print. False if there is none.
    bool (*take_step)(void *context, size_t step);
    bool limits_each_launch; // And not all the steps together.
} Driver;

// Call it once the modules are loaded.
void device_drive(Device *device, Driver driver);
// Adds the driver's text to the kernels' output, unless its length would pass the limit.
void device_print(Device *device, const char *bytes, size_t length);

#endif
