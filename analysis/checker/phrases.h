// What the files that word findings have in common. Strings are in the runner's pools.
#ifndef ANALYSIS_CHECKER_PHRASES_H
#define ANALYSIS_CHECKER_PHRASES_H

#include "analysis/checker/wording.h"
#include "analysis/describe.h"

// Text that lasts as long as the finding.
#define FINDING_TEXT(check, ...) pool_printf((check)->findings->pool, __VA_ARGS__)

// Lower for what happens sooner.
uint64_t present_rank(const RunnerCheck *check);
void count_in(const RunnerCheck *check, Record *record, uint64_t count);
// Counts one more time. The first time only, it gives the record, which the caller must describe.
Record *first_time(RunnerCheck *check, FindingKind kind, uint32_t listed_at, uint32_t other);
void place_finding(const RunnerCheck *check, Finding *finding, uint32_t listed_at, uint32_t other);

// Names an instruction, as briefly as it can be for someone who is looking at the finding's line.
const char *place_name(const RunnerCheck *check, const Finding *finding, uint32_t instruction);
const char *element_name(const RunnerCheck *check, uint32_t address);
const char *register_name(const RunnerCheck *check, unsigned number);
const char *access_name(const RunnerCheck *check, uint32_t at);
// The format says what the lane did.
Sighting sighting(const RunnerCheck *check, Event event, unsigned lane, const char *format, ...)
    PRINTF_LIKE(4);

#endif
