// The inside of a SimtDevice. As for a Simt, each public function packs its arguments into a
// request, whose work is done under a guard.
#ifndef LIB_API_DEVICE_H
#define LIB_API_DEVICE_H

#include "analysis/profiler/record/recorder.h"
#include "lib/api/handle.h"

typedef struct {
    SimtModule handle;
    Pool *pool;
    Module *module;
    const Program *program; // With its globals where the device has them.
    Checker *checker;       // NULL until a launch is checked.
    SimtModuleInfo info;
    const SimtKernelInfo **kernels; // For each function; NULL if it is not a kernel.
    const SimtGlobalInfo **globals; // For each variable; NULL if it is not a global.
} LoadedModule;

struct SimtDevice {
    Pool *pool;
    Device *device;
    Settings settings; // Only those that are numbers or flags.
    VEC(LoadedModule *) modules;
    SimtModule last_handle;
    SimtWriter *write;
    void *write_context;
    bool is_profiling;

    Diagnostics diagnostics;
    bool ran_out_of_memory;
    bool in_call;    // So a call now comes from a callback.
    bool is_fragile; // Unwinding now would leave the device half changed...
    bool is_lost;    // ...and it has.

    struct Latest {
        Pool *pool;
        LoadedModule *module; // NULL if there is no launch to tell of.
        Launch launch;
        Run run;
        bool is_unfinished;
        Recorder *recorder; // These are NULL unless it is profiled.
        const Profile *profile;
        Text output;
        const char *json; // NULL until it is asked for.
        VEC(const SimtFindingInfo *) findings;
    } latest;
};

typedef struct Request {
    SimtStatus (*work)(SimtDevice *device, struct Request *request);
    bool needs_idle; // It is refused during a launch.
    SimtDevice *device;
    Pool *scratch; // Lasts as long as the call.
    // Arguments.
    uint64_t handle, size;
    unsigned number;
    const char *name;
    const void *in;
    const SimtShape *shape;
    void *out;
    // Results, all zero after a failure.
    struct Answer {
        uint64_t number;
        double value;
        const void *pointer;
    } answer;
    SimtStatus status;
} Request;

SimtStatus request_make(SimtDevice *device, Request *request);

// Stores part of a request's answer, if the caller wants it.
#define GIVE(pointer, value) ((pointer) ? (void)(*(pointer) = (value)) : (void)0)

// Reports an error, and gives SIMT_BAD_USAGE.
SimtStatus device_misuse(SimtDevice *device, const char *format, ...) PRINTF_LIKE(2);

// A kernel's handle is its module's, and then its place among the functions.
enum { FUNCTION_BITS = 32 };

// NULL, with an error, unless the handle is a good one.
LoadedModule *module_of(SimtDevice *device, SimtModule handle);
LoadedModule *module_of_kernel(SimtDevice *device, SimtKernel kernel);

// One argument of the host's, and the parameters that are taken from it.
typedef struct {
    const Parameter *parameters;
    const uint32_t *offsets; // Of each, in a struct.
    uint32_t count, bytes;
    bool is_struct;
    Type type; // Of the value, unless it is a struct.
} HostParameter;

size_t host_parameter_count(const Function *kernel);
// `first` is how many parameters the kernel's earlier arguments have.
HostParameter host_parameter(const Function *kernel, size_t index, size_t first);
// Adds to the launch the parameters that are taken from the argument's bytes.
void host_parameter_take(Pool *pool, const HostParameter *host, const uint8_t *bytes,
                         Launch *launch);

// Fills in the module's lists.
void module_describe(LoadedModule *module, Device *device);

// These fill in a launch whose kernel is set. False, with an error, if something does not suit.
bool shape_convert(SimtDevice *device, const SimtShape *shape, Launch *launch);
bool arguments_convert(SimtDevice *device, const LoadedModule *module,
                       const SimtArgument *arguments, size_t count, Pool *pool, Launch *launch);

void latest_forget(SimtDevice *device);
// SIMT_BAD_USAGE, with an error, unless there has been a launch. One that is unfinished is settled.
SimtStatus need_statistics(SimtDevice *device);

#endif
