// How tracing, profiling, checking and debugging watch a device. With no observer, the device makes
// none of these calls.
#ifndef VM_EVENTS_OBSERVER_H
#define VM_EVENTS_OBSERVER_H

#include "vm/decode/launch.h"

typedef struct Access Access;
typedef struct Meeting Meeting;
typedef struct DeviceSnapshot DeviceSnapshot;
typedef struct TimingObserver TimingObserver;

// A moment in the device's life. Instructions are numbered in (cycle, SM) order.
typedef struct {
    uint64_t cycle;        // Always 0 when fast.
    uint64_t instructions; // How many have issued.
} Moment;

// An instruction that is about to issue. Its warp's registers still hold what it will read.
typedef struct {
    uint64_t cycle; // Always 0 when fast, and in a rehearsal.
    const Warp *warp;
    const Op *op;         // op->index is its place in the program's code.
    LaneMask active;      // The warp's mask.
    LaneMask acting;      // The active lanes that its guard lets act.
    const Access *access; // Where a load, store or atomic goes, if any lane acts; else NULL.
    uint32_t origin; // The access's addresses are counted from this, which is 0 but in a rehearsal.
} Issue;

// What some warps of a fast run have just issued: one instruction, or several that only compute.
// The runner's counts of memory and of divergence include them.
typedef struct {
    const Runner *runner;
    const Op *op;
    unsigned warps, active_lanes, acting_lanes;
    Warp *const *members; // Those warps, and the active mask with which each issued it.
    const LaneMask *active;
    unsigned length;
} Tally;

// An instruction that some warps of one block of a fast run are about to issue, in order of warp.
typedef struct {
    const Op *op;
    unsigned
        length; // If this is more than 1, they then issue those after it, and all only compute.
    const Warp *warps;
    uint32_t members;                // A bit for each of those that issues it,
    const LaneMask *active, *acting; // and for each of those, its lanes as an Issue has them.
    // If it is an access in which any lane acts, they are all in one global or in shared memory.
    // They are within `span` bytes from `lowest`, each at its place from there. With no `places`,
    // they are all at `lowest`.
    uint32_t lowest, span;
    const Row *places;
} Skim;

// Any call may be NULL. As a rule they are made on the thread that called device_run.
typedef struct {
    void *context;
    // Whether it needs events in (cycle, SM) order. If no observer does, each SM runs ahead alone
    // for up to sync_cycles, which is faster, and only one SM's events are in order.
    bool ordered;
    // Whether the calls that concern one SM may be made on other threads, several at once.
    bool on_any_thread;
    // Whether its `quantum_end` may refuse a launch that is fast or has one runner.
    bool may_go_back;
    // If not NULL, `stops` and `issue` may be left out for the instructions that it does not mark.
    const uint8_t *only_at;
    // True stops the run before this instruction, and is asked again when the run goes on. If an
    // SM was running ahead, the device goes back and asks again in order, so decide from the
    // machine's state alone.
    bool (*stops)(void *context, const Issue *issue);
    // Once for each instruction that issues, just before it takes effect.
    void (*issue)(void *context, const Issue *issue);
    // In a fast run that nothing else watches, this is called instead of `stops`, `issue` and
    // `barrier`, which is much quicker.
    void (*tally)(void *context, const Tally *tally);
    // In a fast run that nothing else watches, and with no `stops` or `atomic`, this may be asked
    // first. It must not look at the warps' registers or pcs. It gives how many of the instructions
    // need no call of `issue`.
    unsigned (*skims)(void *context, const Skim *skim);
    // When an atomic takes effect, which for a global one in a timed run is at the next
    // multiple of sync_cycles. Atomics on one word come in the order in which they happen.
    void (*atomic)(void *context, const Warp *warp, const Op *op, const Access *access);
    // Just before a shuffle, vote or barrier.warp with .sync takes effect, which may be long after
    // some of its lanes issued it.
    void (*meeting)(void *context, const Meeting *meeting);
    void (*barrier)(void *context, const Block *block); // As its warps are let through.
    void (*block_begin)(void *context, const Block *block, uint64_t cycle);
    void (*block_end)(void *context, const Block *block, uint64_t cycle);
    void (*launch_begin)(void *context, const LaunchState *launch);
    void (*launch_end)(void *context, const LaunchState *launch);
    // With --estimate, between those two and after the fast run: some or all of the blocks begin
    // again, in the timing model. Only an observer that has this call hears of that run. If it is
    // made twice, the first run was of no use.
    void (*timing_begin)(void *context, const LaunchState *launch);
    // Now and then during a launch, while no SM is running; see device_longest_quantum. False has
    // the device go back, as below, so that the observer can watch the run again in another way.
    bool (*quantum_end)(void *context);
    // When a fault or a stop falls while SMs are running ahead, the device goes back to find its
    // exact place among them. As a rule it goes to the start of the launch, which begins again
    // without having ended. If an observer has this, it restores what this gives instead, which
    // must be no later than `moment`.
    const DeviceSnapshot *(*checkpoint)(void *context, Moment moment);
    // It has gone back. Every event since then will come again, so forget them.
    void (*restart)(void *context);
    const TimingObserver *timing; // See timing_observer.h.
} Observer;

enum { MAX_OBSERVERS = 4 };

typedef struct {
    const Observer *list[MAX_OBSERVERS];
    unsigned count;
    const uint8_t *only_at; // As in an observer that is the only one.
    bool replaying;         // Nothing may stop a quantum that is only being run again.
} Observers;

#define NOTIFY(observers, event, ...)                                                              \
    for (unsigned each = 0; each < (observers)->count; each++)                                     \
        if ((observers)->list[each]->event)                                                        \
    (observers)->list[each]->event((observers)->list[each]->context, __VA_ARGS__)

// Asks the observers about an instruction, and unless one of them stops it, tells them that it
// issues.
static inline bool observers_allow(const Observers *observers, const Issue *issue) {
    if (issue->op->kind == KIND_FUNCTION_END) // It is no instruction of the program.
        return true;
    for (unsigned i = 0; i < observers->count && !observers->replaying; i++)
        if (observers->list[i]->stops &&
            observers->list[i]->stops(observers->list[i]->context, issue))
            return false;
    NOTIFY(observers, issue, issue);
    return true;
}

#endif
