// Tags the words that an access touches, a vector of lanes at a time.
#define MOST_VECTOR_LANES 8
#include "analysis/checker/tags.h"

#include "support/arith.h"
#include "vm/lanes/alike.h"

#include <string.h>

// An access by one warp.
typedef struct {
    Tag lane_0; // Whose it is, and how it touches.
    Tag block_bits, phase_bits, thread_bits;
    unsigned cell_shift;
    unsigned cells_shift; // Each lane covers 2 to this many tags.
} Tagger;

static inline Tagger tagger_for(const RunnerCheck *check, const Access *access, Touch touch,
                                uint32_t block, unsigned block_shift) {
    const TagLayout *layout = &check->launch->tags;
    const WarpCheck *warp = check->warp;
    Tag how = touch == TOUCH_LOAD ? LOADED : touch == TOUCH_ATOMIC ? CHANGED : LOADED | CHANGED;
    Tag phase_bits = (1U << block_shift) - (1U << layout->phase_shift);
    return (Tagger){
        .lane_0 = block << block_shift | (warp->block->phase << layout->phase_shift & phase_bits) |
                  warp->warp->index * WARP_LANES << THREAD_SHIFT | how << EVER_SHIFT | how,
        .block_bits = UINT32_MAX << block_shift,
        .phase_bits = phase_bits,
        .thread_bits = (1U << layout->phase_shift) - (1U << THREAD_SHIFT),
        .cell_shift = layout->cell_shift,
        .cells_shift = bits_to_hold((access->bytes - 1) >> layout->cell_shift)};
}

// Gives the new tags of a vector of lanes.
ALWAYS_INLINE VectorU32 retag(const Tagger *tagger, VectorU32 old, VectorU32 lanes) {
    const VectorU32 own = tagger->lane_0 + (lanes << THREAD_SHIFT), differs = old ^ own;
    const VectorU32 same_phase =
        (VectorU32)((differs & (tagger->block_bits | tagger->phase_bits)) == 0);
    const VectorU32 other_thread = ~(VectorU32)((differs & tagger->thread_bits) == 0) & BY_SEVERAL;
    const VectorU32 other_block =
        ~((VectorU32)((differs & tagger->block_bits) == 0) | (VectorU32)(old == 0));
    return own | (old & EVER) | (same_phase & ((old & IN_PHASE) | other_thread)) |
           (other_block & BY_SEVERAL << EVER_SHIFT);
}

// Not zero in the lanes whose tags show a clash.
ALWAYS_INLINE VectorU32 clashes_in(VectorU32 tags) {
    return tags & tags >> 1 & tags >> 2 & (LOADED | LOADED << EVER_SHIFT);
}

// The tags from `tags` on are those of lane 0, lane 1 and so on. True if there is a clash.
ALWAYS_INLINE bool retag_run(Tagger tagger, Tag *tags, LaneMask lanes, unsigned cells_shift) {
    VectorU32 clashes = {0};
    for (unsigned row = 0; row < 1U << cells_shift; row++, tags += WARP_LANES)
        FOR_EACH_VECTOR (at) {
            const VectorU32 owners = vector_lane_numbers(row * WARP_LANES + at) >> cells_shift,
                            old = vector_load(tags + at);
            const VectorU32 acts = lanes == ALL_LANES ? ~(VectorU32){0} : 0 - (lanes >> owners & 1);
            const VectorU32 new = retag(&tagger, old, owners);
            vector_store(tags + at, lanes == ALL_LANES ? new : vector_select(acts, new, old));
            clashes |= clashes_in(new) & acts;
        }
    return vector_any(clashes);
}

// The same for lanes whose tags are anywhere from `tags` on. Those that share a tag must take
// turns.
static bool retag_lanes(const Tagger *tagger, Tag *tags, const Row *cells, LaneMask lanes) {
    VectorU32 clashes = {0};
    for (unsigned turns = 0; lanes && turns < 2; turns++) { // A third would add nothing to a tag.
        const LaneMask turn = distinct_lanes(cells, lanes);
        lanes &= ~turn;
        for (Tag *first = tags; first < tags + (1U << tagger->cells_shift); first++) {
            Row row = {{0}};
            FOR_EACH_LANE (lane, turn)
                row.lane[lane] = first[cells->lane[lane]];
            FOR_EACH_VECTOR (at) {
                const VectorU32 new =
                    retag(tagger, vector_load(&row.lane[at]), vector_lane_numbers(at));
                vector_store(&row.lane[at], new);
                clashes |= clashes_in(new) & vector_from_mask(turn, at);
            }
            FOR_EACH_LANE (lane, turn)
                first[cells->lane[lane]] = row.lane[lane];
        }
    }
    return vector_any(clashes);
}

// The same for a lane alone, as most are when they are scattered over many pages.
static bool retag_lane(const Tagger *tagger, Tag *tags, unsigned lane) {
    uint32_t clashes = 0;
    for (Tag *tag = tags; tag < tags + (1U << tagger->cells_shift); tag++) {
        const VectorU32 new = retag(tagger, (VectorU32){0} + *tag, (VectorU32){0} + lane);
        *tag = new[0];
        clashes |= clashes_in(new)[0];
    }
    return clashes;
}

// `tags` are those of so many bytes from `start`, which hold all the lanes.
static bool retag_access(const Tagger *tagger, Tag *tags, uint32_t start, uint32_t bytes,
                         const Access *access, LaneMask lanes) {
    const unsigned lowest = lowest_lane(lanes);
    if (lanes == 1U << lowest)
        return retag_lane(
            tagger, tags + ((access->address.lane[lowest] - start) >> tagger->cell_shift), lowest);
    const uint32_t first = access->address.lane[lowest] - lowest * access->bytes - start;
    Row cells;
    VectorU32 astray = {0};
    FOR_EACH_VECTOR (at) {
        const VectorU32 places = vector_load(&access->address.lane[at]) - start;
        astray |= (places ^ (first + vector_lane_numbers(at) * access->bytes)) &
                  vector_from_mask(lanes, at);
        vector_store(&cells.lane[at], places >> tagger->cell_shift);
    }
    if (vector_any(astray) || !(access->bytes >> tagger->cell_shift) ||
        (uint64_t)first + WARP_LANES * access->bytes > bytes)
        return retag_lanes(tagger, tags, &cells, lanes);
    tags += first >> tagger->cell_shift;
    return lanes == ALL_LANES && tagger->cells_shift == 0
               ? retag_run(*tagger, tags, ALL_LANES, 0)
               : retag_run(*tagger, tags, lanes, tagger->cells_shift);
}

void SIMD_NAME(tags_visit_shared)(RunnerCheck *check, const Access *access, LaneMask lanes,
                                  Touch touch) {
    const Tagger tagger = tagger_for(check, access, touch, 1, SHARED_BLOCK_SHIFT);
    check->has_clash |= retag_access(&tagger, check->warp->block->shared_tags, ADDRESS_SHARED,
                                     check->launch->state->shared_extent, access, lanes);
}

void SIMD_NAME(tags_visit_global)(RunnerCheck *check, const Access *access, LaneMask lanes,
                                  Touch touch) {
    LaunchCheck *launch = check->launch;
    const Tagger tagger =
        tagger_for(check, access, touch, check->warp->block->index + 1, launch->tags.block_shift);
    for (LaneMask here; lanes; lanes &= ~here) {
        const uint32_t start = access->address.lane[lowest_lane(lanes)] / PAGE_BYTES * PAGE_BYTES;
        here = 0;
        FOR_EACH_VECTOR (at)
            here |= vector_to_mask((VectorU32)((vector_load(&access->address.lane[at]) &
                                                -PAGE_BYTES) == start),
                                   at) &
                    lanes;
        Page *page = history_page(&launch->global_history, &check->arena, start);
        Tag *tags = page_tags(page, &check->arena, tagger.cell_shift);
        if (launch->among_threads)
            page_lock(page);
        check->has_clash |= retag_access(&tagger, tags, start, PAGE_BYTES, access, here);
        if (launch->among_threads)
            page_unlock(page);
    }
}
