// A table of findings, each counted under its kind and its pair of lines.
#ifndef ANALYSIS_CHECKER_FINDINGS_H
#define ANALYSIS_CHECKER_FINDINGS_H

#include "analysis/checker/check.h"
#include "analysis/checker/events.h"
#include "support/map.h"

// Of all the times that a finding happens, it describes the first that has the greatest reach.
typedef struct {
    Finding finding;
    Distance reach;    // Of a race: how far apart its accesses are.
    uint64_t rank;     // Lower for a time that came sooner.
    bool reads_shared; // It is about shared memory that was read before it was written.
    uint32_t load;     // Of a race between a load and an atomic, the load; otherwise NO_INDEX.
} Record;

typedef struct {
    Pool *pool;
    const Program *program;
    VEC(Record) records; // In the order that they came to light.
    Map indexes;
    VEC(uint32_t) guesses; // For each line that starts a compare-and-swap loop, one of its loads.
} Findings;

// A number for an instruction's line; in a stripped program, for the instruction.
uint64_t line_key(const Program *program, uint32_t instruction);

Findings findings_empty(Pool *pool, const Program *program);
// A new one has only its kind and `load`.
Record *findings_record(Findings *findings, FindingKind kind, uint32_t instruction, uint32_t other,
                        uint32_t load);
// The races of this load's line with atomics are not listed, even those that are already recorded.
void findings_add_guess(Findings *findings, uint32_t load);
bool findings_is_guess(const Findings *findings, uint32_t load);
// Adds the counts, and copies each description that is better than the one that it has.
void findings_add(Findings *findings, const Findings *more);
// As checker_findings.
FindingList findings_list(const Findings *findings);

#endif
