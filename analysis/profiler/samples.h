// The bounded part of a launch that is kept in detail, for the page and the trace.
#ifndef ANALYSIS_PROFILER_SAMPLES_H
#define ANALYSIS_PROFILER_SAMPLES_H

#include "analysis/profiler/cost.h"
#include "vm/device.h"
#include "vm/lanes/row.h"

enum { TIMELINE_SMS = 4, FOLLOWED_STEPS = 512 };

// How much to keep of one launch.
typedef struct {
    size_t spans, blocks;
    uint64_t from;          // Cycles to let pass, after the launch begins.
    bool is_for_one_launch; // So the program's own launches need no share.
} SampleBudget;

// Some cycles that one warp spent in one state.
typedef struct {
    uint64_t begin, cycles;
    uint64_t block;
    uint32_t instruction;    // The one that issued or was ready to, or else the cause of the stall.
    LaneMask active, acting; // If it issued.
    uint16_t slot;
    uint8_t warp, activity;
} WarpSpan;

// What the warps of one SM did, whole, from one cycle until another.
typedef struct {
    uint64_t from, until; // `until` is NO_LIMIT if the launch ended first.
    VEC(WarpSpan) spans;  // One warp's are in order.
} Timeline;

typedef struct {
    uint64_t block, begin, end;
    uint32_t sm, place;
} BlockStay;

typedef struct {
    uint32_t instruction;
    LaneMask active, acting;
} LaneStep;

// The instructions of a warp, from just before it first lost a lane.
typedef struct {
    uint64_t block;
    uint32_t warp;
    VEC(LaneStep) steps;
} FollowedWarp;

// The dearest access that an instruction made.
typedef struct {
    Row address;
    LaneMask lanes[SPACE_COUNT];
    uint32_t instruction, bytes, sectors, passes, warp;
    uint64_t block;
} AccessSample;

static inline uint32_t access_price(const AccessSample *sample) {
    return sample->sectors + sample->passes;
}

// Of a whole launch.
typedef struct {
    Timeline timelines[TIMELINE_SMS];
    VEC(BlockStay) blocks;
    FollowedWarp divergent; // It has no steps if no warp lost a lane.
    VEC(AccessSample) accesses;
} Samples;

#endif
