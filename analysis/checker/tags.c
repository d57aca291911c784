// Only barriers and the order of one thread's instructions count as order here. A word clashes if
// it is written, or both loaded and changed atomically, and either several threads touch it in one
// phase or several blocks ever do. A phase's number may wrap, which can only add a clash.
#include "analysis/checker/tags.h"

#include <string.h>

// Blocks are numbered from 1, so that a tag of 0 is nobody's.
bool tags_lay_out(TagLayout *layout, const LaunchState *launch, unsigned narrowest_write) {
    unsigned phase_shift = THREAD_SHIFT + bits_to_hold(launch->warps_per_block * WARP_LANES - 1);
    unsigned block_bits = bits_to_hold(launch->block_count);
    *layout = (TagLayout){bits_to_hold(narrowest_write - 1), phase_shift, TAG_BITS - block_bits};
    return block_bits > 0 && phase_shift + block_bits <= TAG_BITS;
}

void tags_start_phase(RunnerCheck *check, BlockCheck *block) {
    enum { OVERHANG = 16 }; // Of a load.partial.
    const TagLayout *layout = &check->launch->tags;
    size_t count = (check->launch->state->shared_extent + OVERHANG) >> layout->cell_shift;
    if (!block->shared_tags)
        block->shared_tags = NEW_ARRAY(check->pool, Tag, count);
    if (++block->phase % (1U << (SHARED_BLOCK_SHIFT - layout->phase_shift)) == 0)
        memset(block->shared_tags, 0, count * sizeof(Tag));
}
