// Compares an access with what each cell that it touches remembers, and adds it to them.
#ifndef ANALYSIS_CHECKER_CELLS_H
#define ANALYSIS_CHECKER_CELLS_H

#include "analysis/checker/wording.h"

enum { MOST_CONFLICTS = 64 };

// The issuing instruction, in shared or in global memory.
typedef struct {
    RunnerCheck *check;
    const Access *access;
    AccessKind kind;
    const Row *values;    // Of a store.
    bool by_lane;         // Lanes count as separate threads.
    bool trusts_lockstep; // It is a relaxed load of shared memory that no loop repeats.
    bool is_global;
    History *history;
    Event event;
    Stamp stamp; // 0 until a cell wants to remember it.
    // Gathered first, so that a lane counts once however many cells and layers it meets.
    unsigned conflict_count;
    Conflict conflicts[MOST_CONFLICTS];
} Visit;

// Neighbouring bytes of one page that it touches, lane after lane.
typedef struct {
    Page *page;
    uint32_t address;    // Of the first.
    unsigned start, end; // In the page.
    unsigned first_lane;
    LaneMask duplicates;   // More lanes that do just what the one lane of the strip does.
    const uint8_t *values; // What a store writes.
} Strip;

void cells_visit(Visit *visit, const Strip *strip);

#endif
