// libsimt: assemble programs for a small GPU, run them, and count their cycles.
//
//     Simt *simt = simt_new();
//     simt_add_file(simt, "saxpy.s");
//     simt_set(simt, "--machine", "h100");
//     if (simt_run(simt) != SIMT_OK)
//         fputs(simt_messages(simt), stderr);
//     simt_free(simt);
//
// The library has no global state, never prints and never exits. A handle is for one thread at a
// time, and different handles need no locks. It copies what it is given. What it gives back lasts
// until the handle is changed, run again or freed, unless a comment here says otherwise.
//
// Later versions will add functions, options and statistics, and change none of these. The
// functions here will never give a status other than those below.
#ifndef SIMT_H
#define SIMT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The shared library exports these functions and no others.
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

// A program, the settings to run it with, and the results of its last run.
typedef struct Simt Simt;

// The first six are the exit statuses of the simt command.
typedef enum {
    SIMT_OK = 0,
    SIMT_BAD_INPUT = 1, // A source, a binary, a data file or a machine file has an error.
    SIMT_BAD_USAGE = 2, // An option or an argument is wrong, or the call came too early.
    SIMT_FAULT = 3,     // The program faulted. It has results, up to that point.
    SIMT_LIMIT = 4,     // The program reached a limit. It has results, up to that point.
    SIMT_FINDINGS = 5,  // The program ran to its end, and the checker found something.
    SIMT_NO_MEMORY = 6, // The host ran out of memory. A Simt can still be used.
    SIMT_UNFINISHED = 7 // A launch that runs in pieces has more to do.
} SimtStatus;

// Such as "0.1.0". It lasts for ever.
const char *simt_version(void);

// NULL if there is no memory for one. A NULL Simt makes a function fail as SIMT_NO_MEMORY.
Simt *simt_new(void);
void simt_free(Simt *simt);

// The errors and warnings of the last call that gave a SimtStatus, as the command would print
// them; "" if there were none. The text lasts until the next such call.
const char *simt_messages(const Simt *simt);

// Adds assembly or PTX to the program, or gives the whole program as a binary. `name` stands in
// messages, and .include looks beside it.
SimtStatus simt_add_bytes(Simt *simt, const char *name, const void *bytes, size_t length);
SimtStatus simt_add_file(Simt *simt, const char *path);

// Gives an option of `simt run` that says how to assemble or run: ("--launch", "k<<<4, 32>>>(x)"),
// ("--max-cycles", "1000000"), ("--fast", NULL). As there, some options add to a list.
SimtStatus simt_set(Simt *simt, const char *option, const char *value);
// Puts an option back to its default, or empties its list.
SimtStatus simt_unset(Simt *simt, const char *option);

// Reports the program's errors now. The functions below do this first if they need to.
SimtStatus simt_assemble(Simt *simt);
// The program as an ELF file. The option "--strip" leaves out its lines and labels.
SimtStatus simt_get_binary(Simt *simt, const void **bytes, size_t *length);

// Gives a global the bytes that it has when each run starts: all of them, little-endian.
// With NULL for `bytes`, it has the program's own initial value again.
SimtStatus simt_set_global(Simt *simt, const char *name, const void *bytes, size_t length);

// Runs the program from its start to its end, a fault or a limit.
SimtStatus simt_run(Simt *simt);

// The results of the last run. Any of these pointers to results may be NULL, if it is not wanted.
SimtStatus simt_get_global(Simt *simt, const char *name, const void **bytes, size_t *length);
// What the program printed, with a zero byte after it.
SimtStatus simt_get_output(Simt *simt, const char **text, size_t *length);
// What `simt run --json` would write.
SimtStatus simt_get_json(Simt *simt, const char **text);

// One number of that JSON, by a key such as "cycles" or "shared.passes". `launch` counts from 0,
// or is SIMT_WHOLE_RUN, which also has the key "launches". Counts below 2^53 are exact.
SimtStatus simt_get_statistic(Simt *simt, size_t launch, const char *key, double *value);

#define SIMT_WHOLE_RUN ((size_t)-1)

// Gives the bytes of a file, or NULL if there is none. They must last until it is next called, or
// until the library's function returns. It may be asked for one file several times.
typedef const void *SimtFileReader(void *context, const char *path, size_t *length);

// Has every file come from `read` and none from the file system: those of simt_add_file, .include,
// file(), .file and --machine. With NULL, they come from the file system again.
SimtStatus simt_set_file_reader(Simt *simt, SimtFileReader *read, void *context);

// Devices. A Simt runs a whole program from its start each time. A device is a GPU that your own
// code drives, and its memory, L2 and clock last from one launch to the next.
//
// Any pointer to a result may be NULL. After a failure the result is zero. Later versions may add
// members to the end of the structures whose names end in Info.

typedef struct SimtDevice SimtDevice;

// These are numbers that the device checks, so a stale one is an error. 0 is never a good one.
typedef uint64_t SimtModule, SimtKernel;
typedef uint64_t SimtAddress;

// The device takes the machine, the options for running and the limits that `options` has now, and
// errors are in simt_messages(options). The limits are for each launch.
SimtStatus simt_device_new(Simt *options, SimtDevice **device);
void simt_device_free(SimtDevice *device);
// As simt_messages.
const char *simt_device_messages(const SimtDevice *device);

// The machine's name. It lasts as long as the device.
const char *simt_device_name(const SimtDevice *device);
// A number of the machine by its key, such as "sms" or "sm.max_warps"; or "used_bytes", of globals
// and allocations; or "cycle", the device's clock.
SimtStatus simt_device_property(SimtDevice *device, const char *key, double *value);

typedef void SimtWriter(void *context, const char *text, size_t length);

// Has what kernels print go to `write` as they run. With NULL it is kept for simt_launch_output.
SimtStatus simt_device_set_writer(SimtDevice *device, SimtWriter *write, void *context);

// While this is not 0, launches that begin are profiled, for simt_launch_report.
SimtStatus simt_device_set_profiling(SimtDevice *device, int is_on);

// Modules. What these give lasts until the module is unloaded.

typedef struct {
    const char *name;
    const char *type; // Such as "f32"; of a pointer, what it points to; or "struct".
    int is_pointer;
    int type_is_guess; // PTX does not always say.
    size_t bytes;      // How many simt_bytes must give.
} SimtParameterInfo;

typedef struct {
    SimtKernel kernel;
    const char *name, *symbol; // They differ for C++: "scale<float>" and "_Z5scaleIfEvPT_".
    const char *signature;     // "saxpy(i32 n, f32 a, f32 *x, f32 *y)".
    size_t parameter_count;
    const SimtParameterInfo *const *parameters;
    unsigned registers;
    size_t shared_bytes;
} SimtKernelInfo;

typedef struct {
    const char *name, *symbol, *type;
    SimtAddress address;
    size_t bytes;
    unsigned rank; // 0 for a single value.
    const uint32_t *dimensions;
    int type_is_guess;
} SimtGlobalInfo;

typedef struct {
    size_t kernel_count, global_count;
    const SimtKernelInfo *const *kernels;
    const SimtGlobalInfo *const *globals;
    size_t step_count; // Its .launch and .print lines.
} SimtModuleInfo;

// Assembles the program of `program`, and gives its globals memory of their own. Its .launch and
// .print lines are not run. The handle is not changed, and the module does not need it afterwards.
SimtStatus simt_module_load(SimtDevice *device, Simt *program, SimtModule *module);
SimtStatus simt_module_unload(SimtDevice *device, SimtModule module);
SimtStatus simt_module_info(SimtDevice *device, SimtModule module, const SimtModuleInfo **info);

// These take a symbol, or a name that C++ would use.
SimtStatus simt_find_kernel(SimtDevice *device, SimtModule module, const char *name,
                            SimtKernel *kernel);
SimtStatus simt_find_global(SimtDevice *device, SimtModule module, const char *name,
                            const SimtGlobalInfo **info);

SimtStatus simt_kernel_info(SimtDevice *device, SimtKernel kernel, const SimtKernelInfo **info);
// How many blocks of so many threads, and so many more bytes of shared memory, fit an SM at once.
SimtStatus simt_kernel_occupancy(SimtDevice *device, SimtKernel kernel, unsigned threads,
                                 size_t shared_bytes, unsigned *blocks);

// Memory.

// Where memory is kept, which decides what it costs a kernel to reach.
typedef enum { SIMT_IN_DRAM = 0, SIMT_IN_HOST = 1, SIMT_IN_PEER = 2 } SimtHome;

// Gives so many zeros, which faults call by `name`. That may be NULL. No bytes have the address 0,
// which simt_deallocate takes too. The status is SIMT_LIMIT if the device has no room.
SimtStatus simt_allocate(SimtDevice *device, size_t bytes, SimtHome home, const char *name,
                         SimtAddress *address);
SimtStatus simt_deallocate(SimtDevice *device, SimtAddress address);

// The device's bytes must all be in one allocation or global. Copies take no cycles.
SimtStatus simt_copy_in(SimtDevice *device, SimtAddress to, const void *from, size_t bytes);
SimtStatus simt_copy_out(SimtDevice *device, void *to, SimtAddress from, size_t bytes);

// Converts between float types such as "f32", "bf16" and "e4m3", rounding to nearest as cvt does.
SimtStatus simt_convert_floats(const char *to_type, void *to, const char *from_type,
                               const void *from, size_t count);

// Launches.

// A y or z of 0 stands for 1, so that {{4}, {256}} is a shape.
typedef struct {
    uint32_t grid[3], block[3];
    size_t shared_bytes;
} SimtShape;

typedef enum {
    SIMT_INTEGER = 1,
    SIMT_REAL = 2,
    SIMT_ADDRESS = 3,
    SIMT_BYTES = 4,
    SIMT_ARRAY = 5
} SimtArgumentKind;

// A value, which is checked against its parameter's type and converted; or the parameter's bytes.
typedef struct {
    SimtArgumentKind kind;
    int64_t integer; // Or an address.
    double real;
    const void *bytes; // Or the name of an array's type.
    size_t length;
} SimtArgument;

SimtArgument simt_integer(int64_t value);
SimtArgument simt_real(double value);
SimtArgument simt_address(SimtAddress address);
SimtArgument simt_bytes(const void *bytes, size_t length);
// An address for a parameter that points to `type`, such as "f32"; with NULL, for any pointer.
SimtArgument simt_array(SimtAddress address, const char *type);

// Runs a kernel to its end, a fault or a limit. The device can be used again after any of them.
SimtStatus simt_launch(SimtDevice *device, SimtKernel kernel, const SimtShape *shape,
                       const SimtArgument *arguments, size_t count);

// The same in pieces, which changes nothing about the launch. Until it has ended or been stopped,
// the device refuses to touch memory, to load or unload, and to launch.
SimtStatus simt_launch_begin(SimtDevice *device, SimtKernel kernel, const SimtShape *shape,
                             const SimtArgument *arguments, size_t count);
// Issues at most so many warp instructions, and gives SIMT_UNFINISHED or what simt_launch would.
// `done` is the share of the blocks that have ended, from 0 to 1.
SimtStatus simt_launch_continue(SimtDevice *device, uint64_t instructions, double *done);
// Ends an unfinished launch where it is. It does nothing if there is none.
SimtStatus simt_launch_stop(SimtDevice *device);

// Takes one of the module's steps, counted from 0. A .print gives its line, which lasts until the
// next call. A .launch gives "" and SIMT_UNFINISHED, and has begun as by simt_launch_begin; but
// once the program has called exit() it does nothing.
SimtStatus simt_module_step(SimtDevice *device, SimtModule module, size_t step,
                            const char **printed);

// The results of the latest launch, which last until the next one or until its module is unloaded.
// The statistics and the output of an unfinished launch are those so far.

typedef struct {
    const char *kind; // Such as "race".
    const char *message, *hint;
    const char *file; // "" and 0 in a stripped program.
    unsigned line;
    uint64_t count;
} SimtFindingInfo;

SimtStatus simt_launch_statistic(SimtDevice *device, const char *key, double *value);
SimtStatus simt_launch_findings(SimtDevice *device, const SimtFindingInfo *const **findings,
                                size_t *count);
SimtStatus simt_launch_output(SimtDevice *device, const char **text, size_t *length);
// What `simt run --json` would write, if this were the only launch.
SimtStatus simt_launch_json(SimtDevice *device, const char **text);

// Reports. One keeps the results of a launch until it is freed, whatever becomes of the device.

typedef struct SimtReport SimtReport;

typedef enum {
    SIMT_JSON = 0,         // As simt_launch_json, with what `simt profile` adds if it was profiled.
    SIMT_SUMMARY = 1,      // What `simt run` shows.
    SIMT_SUMMARY_HTML = 2, // The same, as a table.
    SIMT_PROFILE = 3,      // What `simt profile` shows, or "" if the launch was not profiled.
    SIMT_PROFILE_HTML = 4  // Its page, or "".
} SimtForm;

SimtStatus simt_launch_report(SimtDevice *device, SimtReport **report);
void simt_report_free(SimtReport *report);
// It lasts as long as the report. NULL if there is no such form, or memory has run out.
const char *simt_report_text(SimtReport *report, SimtForm form);
// SIMT_BAD_USAGE if the launch has no such number.
SimtStatus simt_report_statistic(SimtReport *report, const char *key, double *value);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
