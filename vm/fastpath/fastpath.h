// What only makes the host quick. None of it is part of the GPU, and none of it changes a result, a
// cycle or a statistic: each piece does work that it can prove equal to the plain model's, and
// otherwise calls that. SIMT_CPU=plain leaves it all out. docs/host-speed.md is the overview.
#ifndef VM_FASTPATH_FASTPATH_H
#define VM_FASTPATH_FASTPATH_H

#include "vm/timing/gpu.h"

// A device's host threads, and what each of them remembers.
typedef struct Fastpath Fastpath;

// `threads` includes the caller's. None starts until there is work for it.
Fastpath *fastpath_new(Pool *pool, unsigned threads);
unsigned fastpath_threads(const Fastpath *fastpath);
// These four take NULL.
// Makes what a fast run needs besides.
void fastpath_prepare_teams(Fastpath *fastpath);
void fastpath_stop(Fastpath *fastpath);
// What is remembered holds good for one launch only. It has so many runners.
void fastpath_forget(Fastpath *fastpath, size_t runners);
// For a runner on the caller's thread.
struct Shortcuts *fastpath_shortcuts(Fastpath *fastpath);

// Replaces the executors of the instructions for which there is a quicker one.
typedef void CodeBinder(Code *code);
DECLARE_BUILDS(CodeBinder, fastpath_bind);

// One runner's part of a quantum.
typedef struct Turn Turn;
typedef Halt TurnRunner(Turn *turn);
struct Turn {
    Runner *runner;
    void *context;
    TurnRunner *run;
    uint64_t until; // A cycle.
    // These are for fastpath_run_turns.
    uint64_t allowance;
    Budget share;
    Halt halt;
    bool out_of_memory;
};

// Runs each turn by itself, with its allowance and an equal share of the budget, on up to `threads`
// host threads. False if the host ran out of memory.
bool fastpath_run_turns(Fastpath *fastpath, Turn *turns, size_t count, size_t threads,
                        Budget *budget);

// The same as sm_run, for a turn whose context is the Sm, and as gpu_serve_requests.
DECLARE_BUILDS(TurnRunner, run_sm_quickly);
typedef void RequestServer(Gpu *gpu);
DECLARE_BUILDS(RequestServer, serve_requests_quickly);

#endif
