// Holds functions and their callers to the calling convention: sp and r16 up come back as they
// were, a promised result is given, and what a caller had in r0 to r15 or below sp is lost.
#ifndef ANALYSIS_CHECKER_CONVENTION_H
#define ANALYSIS_CHECKER_CONVENTION_H

#include "analysis/checker/state.h"

// The detail of EVENT_LOST_IN_CALL.
typedef struct {
    unsigned number;
    bool may_be_result; // With no signature to say, it is if it is read in one piece with r0.
    uint32_t writer;    // 1 + the instruction that overwrote it, if any did.
} Lost;

static inline uint32_t lost_detail(Lost lost) {
    return lost.writer << 5 | (uint32_t)lost.may_be_result << 4 | lost.number;
}

static inline Lost lost_in(Event event) {
    return (Lost){event.detail % 16, event.detail >> 4 & 1, event.detail >> 5};
}

void convention_start_warp(RunnerCheck *check, WarpCheck *warp);
void convention_keep_events(const WarpCheck *warp, Events *events);

// These are what the issuing instruction does.
void convention_write(RunnerCheck *check);
void convention_store(RunnerCheck *check);
void convention_call(RunnerCheck *check);
void convention_return(RunnerCheck *check);
// The issuing ret leaves no result in the registers from `first` on.
void convention_return_nothing(RunnerCheck *check, unsigned first, LaneMask lanes);

#endif
