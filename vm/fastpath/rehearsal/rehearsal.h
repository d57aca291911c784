// Timing a launch from a rehearsal.
//
// A timed run goes from warp to warp at every instruction, so the host would have to keep the
// registers of thousands at hand. But what a warp does seldom depends on when it does it. So as a
// block starts it is run ahead, a warp at a time from barrier to barrier, and what the timing model
// will need is recorded (recording.h). The model then issues from the recording, by the same rules.
//
// An instruction that does depend on time, such as an atomic whose result is used, is done "on
// time": its warp's rehearsal stops there, and goes on when it issues. A race would make a load or
// a store depend on time too, so claims.h looks out for those. If it finds one, or the launch
// faults, the device goes back to the start of the launch and runs it with more caution.
#ifndef VM_FASTPATH_REHEARSAL_REHEARSAL_H
#define VM_FASTPATH_REHEARSAL_REHEARSAL_H

#include "support/arena.h"
#include "vm/fastpath/fastpath.h"

// A set of these is a Cautions.
enum {
    CAUTION_CLAIM_READS = 1, // No array is taken to be read-only.
    CAUTION_GLOBALS_ON_TIME = 2,
    CAUTION_SHARED_ON_TIME = 4,
    // With either of these there is no rehearsal.
    CAUTION_NEVER = 8,  // It does what a rehearsal cannot.
    CAUTION_STOPS = 16, // Someone will look at the launch where it stops.
};
typedef uint8_t Cautions;

typedef struct Rehearsal Rehearsal;

// Finds the atomics that commute, once for each module.
void rehearsal_bind(Code *code);

// NULL if the launch cannot be rehearsed, or is too small to gain by it.
Rehearsal *rehearsal_new(Pool *pool, const LaunchState *launch, const Fastpath *fastpath,
                         Cautions cautions);
// Has the SM's blocks rehearsed. Its turns must then be run by replay_sm.
void rehearsal_add_sm(Rehearsal *rehearsal, Sm *sm, Arena *arena);
// If this is not 0, the run so far is wrong, and must start again with these cautions besides.
Cautions rehearsal_failure(const Rehearsal *rehearsal);

// From now on everything is done on time, so the clock soon catches up.
void rehearsal_wind_down(Rehearsal *rehearsal);
bool rehearsal_is_winding_down(const Rehearsal *rehearsal);

DECLARE_BUILDS(TurnRunner, replay_sm);

#endif
