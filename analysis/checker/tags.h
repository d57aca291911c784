// The screen's shadow memory: one tag for each word, which says who touched it last and how, and
// whether anyone else has. It sets the runner's `has_clash` at any access that might race.
#ifndef ANALYSIS_CHECKER_TAGS_H
#define ANALYSIS_CHECKER_TAGS_H

#include "analysis/checker/state.h"

typedef uint32_t Tag;

// A tag's low bits. A store counts as both a load and an atomic.
enum {
    LOADED = 1,
    CHANGED = 2,
    BY_SEVERAL = 4,
    IN_PHASE = LOADED | CHANGED | BY_SEVERAL, // These are about the threads of the tag's phase,
    EVER_SHIFT = 3,
    EVER = IN_PHASE << EVER_SHIFT, // and these, in the same way, about all blocks.
    THREAD_SHIFT = 6,
    TAG_BITS = 32,
};

// Shared memory has one block at a time, so its tags have room for far more phases. They are
// numbered on from block to block, and the tags are cleared only when the numbers wrap.
enum { SHARED_BLOCK_SHIFT = TAG_BITS - 1 };

static inline unsigned bits_to_hold(uint64_t most) {
    return most ? 64 - (unsigned)__builtin_clzll(most) : 0;
}

// False if a tag is too small to name every thread of the launch.
bool tags_lay_out(TagLayout *layout, const LaunchState *launch, unsigned narrowest_write);
// A phase is the time from a block's start, or from a barrier, to the next barrier.
void tags_start_phase(RunnerCheck *check, BlockCheck *block);
void tags_visit_global(RunnerCheck *check, const Access *access, LaneMask lanes, Touch touch);
typedef void TagVisitor(RunnerCheck *check, const Access *access, LaneMask lanes, Touch touch);
DECLARE_BUILDS(TagVisitor, tags_visit_shared);
DECLARE_BUILDS(TagVisitor, tags_visit_global);

static inline TagVisitor *tag_visitor(const RunnerCheck *check, Space space) {
    const SimdLevel level = check->launch->state->code->level;
    return space == SPACE_SHARED ? BUILD_OF(tags_visit_shared, level)
                                 : BUILD_OF(tags_visit_global, level);
}

#endif
