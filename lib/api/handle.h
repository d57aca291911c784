// The inside of a Simt. Each public function packs its arguments into a Call, and call_make does
// the work under a guard, so that running out of memory is only a status.
#ifndef LIB_API_HANDLE_H
#define LIB_API_HANDLE_H

#include "lib/load.h"
#include "lib/run.h"
#include "lib/simt.h"

typedef struct {
    Settings settings;
    bool strip;
    const char *names_from;
} LibraryOptions;

struct Simt {
    Pool *pool;
    InputList inputs;
    InputList globals; // From simt_set_global.
    LibraryOptions options;
    Diagnostics diagnostics;
    bool ran_out_of_memory;

    // What follows from the above has pools of its own, so that it can be thrown away.
    struct Built {
        Pool *pool;
        Program *program;
        Text binary;
    } built;
    struct Results {
        Pool *pool;
        Machine machine;
        Run run;
        Text output, json;
    } results;
};

typedef struct Call {
    SimtStatus (*work)(Simt *simt, struct Call *call);
    Simt *simt;
    Pool *scratch; // Lasts as long as the call.
    const char *name, *text;
    const void *bytes; // An argument or a result, as are the three below.
    size_t length, launch;
    double value;
    SimtStatus status;
} Call;

#define OUT_OF_MEMORY_MESSAGE "error: this computer ran out of memory\n"

// As pool_guard, but in the library's own locale and floating-point mode.
bool guard_call(Pool *pool, void (*work)(void *context), void *context);

SimtStatus call_make(Simt *simt, Call *call);
// The same for a call whose result is `bytes` and `length`. Either pointer may be NULL.
SimtStatus call_for_bytes(Simt *simt, Call *call, const void **bytes, size_t *length);

// Makes a new copy of the program in the pool, which needs nothing of the handle's.
SimtStatus handle_assemble(const Simt *simt, Pool *pool, Program **program,
                           Diagnostics *diagnostics);
// Assembles the program, unless that has been done since the last change.
SimtStatus handle_build(Simt *simt, Call *call);
void handle_forget_results(Simt *simt);
// The results go with it.
void handle_forget_program(Simt *simt);
// Reports the message, and gives SIMT_BAD_USAGE.
SimtStatus handle_misuse(Simt *simt, const char *message);

static inline SimtStatus status_of_load(LoadResult result) {
    return result == LOAD_OK ? SIMT_OK : result == LOAD_BAD_FILE ? SIMT_BAD_INPUT : SIMT_BAD_USAGE;
}

static inline SimtStatus status_of_run(const Run *run) {
    return run->status == DEVICE_FAULT   ? SIMT_FAULT
           : run->status == DEVICE_LIMIT ? SIMT_LIMIT
           : run->findings.count > 0     ? SIMT_FINDINGS
                                         : SIMT_OK;
}

// One number of run_statistics, by its key.
SimtStatus run_get_statistic(const Run *run, size_t launch, const char *key, double *value,
                             Diagnostics *diagnostics);

#endif
