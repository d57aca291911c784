// Finds or makes the pattern of one warp's access, in a run that is timed or watched.
#define MOST_VECTOR_LANES 8 // For vm/lanes/alike.h.
#include "vm/fastpath/warp/pattern.h"

#include "vm/memory/measure.h"

// What a new pattern is worked out from.
typedef struct {
    const Runner *runner;
    const Row *offsets;
    int64_t low, end;     // The offsets of the first byte and of the one after the last.
    uint32_t offset_bits; // All the offsets, ored together.
} Sample;

static void find_extent(Pattern *pattern, Sample *sample) {
    Access *access = &pattern->access;
    uint32_t bytes = access->bytes, bits = 0, out_of_step = 0;
    int32_t low = 0, high = 0;
    for (unsigned lane = 0; lane < WARP_LANES; lane++) { // The compiler vectorises this.
        uint32_t offset = sample->offsets->lane[lane];
        low = (int32_t)offset < low ? (int32_t)offset : low;
        high = (int32_t)offset > high ? (int32_t)offset : high;
        bits |= offset;
        out_of_step |= offset ^ lane * bytes;
    }
    sample->low = pattern->low = low;
    pattern->high = high;
    sample->end = (int64_t)high + bytes;
    sample->offset_bits = bits;
    access->span = low == 0 && sample->end <= UINT16_MAX ? (uint16_t)sample->end : 0;
    access->uniform = bits == 0;
    access->consecutive = out_of_step == 0 && access->mask == ALL_LANES;
    pattern->spread = access->consecutive && bytes == 4 ? SPREAD_ROW : SPREAD_ANYHOW;
}

// If the pattern is compact, finds which words each lane picks. The generic build has no use for
// that.
static bool find_picks(Pattern *pattern, SimdLevel level) {
    unsigned size = level == LEVEL_AVX512 ? 16 : 8; // The lanes in a host vector.
    for (unsigned first = 0; first < WARP_LANES; first += size) {
        const uint32_t *offsets = &pattern->access.address.lane[first];
        int32_t low = INT32_MAX, high = INT32_MIN;
        for (unsigned i = 0; i < size; i++) {
            low = (int32_t)offsets[i] < low ? (int32_t)offsets[i] : low;
            high = (int32_t)offsets[i] > high ? (int32_t)offsets[i] : high;
        }
        if ((int64_t)high - low >= 4 * size)
            return false;
        pattern->group_low[first / size] = low;
        for (unsigned i = 0; i < size; i++)
            pattern->picks.lane[first + i] = (offsets[i] - (uint32_t)low) / 4;
    }
    return true;
}

// Whether every lane is within those bytes. If so, notes how far the pattern can move among them.
static bool fits_within(Pattern *pattern, const Sample *sample, uint32_t start, uint64_t bytes) {
    int64_t lowest = start - sample->low, highest = start + (int64_t)bytes - sample->end;
    pattern->range.lowest = (uint32_t)lowest;
    pattern->range.length = (uint32_t)(highest - lowest);
    return lowest <= pattern->access.first && pattern->access.first <= highest;
}

static bool fits_a_global(Pattern *pattern, const Sample *sample) {
    Access *access = &pattern->access;
    const Region *region = region_before(sample->runner->launch->memory, access->first);
    if (!region || !fits_within(pattern, sample, region->address, region->bytes))
        return false;
    access->memory = region->memory - sample->low;
    pattern->region = (uint32_t)(region - sample->runner->launch->memory->regions.items);
    // Scattered lanes will miss the host's cache, which can be fetching while we count.
    if (sample->end - sample->low > 4 * LINE_BYTES)
        UNROLLED_FOR (unsigned lane = 0; lane < WARP_LANES; lane++)
            __builtin_prefetch(region->memory + (access->address.lane[lane] - region->address));

    // Moving by less than the lowest bit of any offset takes no lane into another sector.
    // Any other move within a line may, so the bits from that one up are part of the phase.
    uint32_t steps = sample->offset_bits | SECTOR_BYTES;
    pattern->range.phase_bits |= (LINE_BYTES - 1) & -(steps & -steps);
    return true;
}

// The one space that all the lanes are in, or SPACE_COUNT. In the stack they must agree.
static Space find_space(Pattern *pattern, const Sample *sample) {
    const LaunchState *launch = sample->runner->launch;
    uint32_t first = pattern->access.first, stack_bytes = launch->code->program->stack_bytes;
    if (first < ADDRESS_CODE)
        return fits_a_global(pattern, sample) ? SPACE_GLOBAL : SPACE_COUNT;
    if (first < ADDRESS_SHARED_END)
        return fits_within(pattern, sample, ADDRESS_SHARED, launch->shared_extent) ? SPACE_SHARED
                                                                                   : SPACE_COUNT;
    bool fits = pattern->access.uniform &&
                fits_within(pattern, sample, ADDRESS_STACK_TOP - stack_bytes, stack_bytes);
    return fits ? SPACE_LOCAL : SPACE_COUNT;
}

static void work_out(Pattern *pattern, Sample *sample) {
    Access *access = &pattern->access;
    uint32_t first = access->first, alignment_bits = access->bytes - 1;
    FOR_EACH_VECTOR (at)
        vector_store(&access->address.lane[at], vector_load(&sample->offsets->lane[at]) + first);
    find_extent(pattern, sample);
    // Narrow lanes share words in a way that depends on where in a word they start.
    pattern->range.phase_bits = alignment_bits | (sample->offset_bits % 4 != 0 ? 3 : 0);
    bool is_aligned = !((first | sample->offset_bits) & alignment_bits);
    pattern->space = is_aligned ? find_space(pattern, sample) : SPACE_COUNT;
    pattern->range.phase = first & pattern->range.phase_bits;
    if (pattern->space == SPACE_COUNT) {
        pattern->shape = 0;
        return;
    }
    access->lanes[pattern->space] = access->mask;
    access_measure(access, sample->runner->launch->machine, sample->runner->pending);
    access->address = *sample->offsets;
    if (sample->runner->pending)
        pattern->demand = demand_size(sample->runner->launch->machine, access);
    else // Only the timing model needs the lines themselves.
        access->local_line_count = 0;
    for (unsigned i = 0; i < access->line_count + access->local_line_count; i++)
        pattern->lines[i].line -= pattern_first_line(pattern->space, first);
}

static void make(Pattern *pattern, const Runner *runner, const Op *op, const Row *offsets,
                 LaneMask acting, uint32_t first) {
    Access *access = &pattern->access;
    memset(&access->mask, 0, sizeof *access - offsetof(Access, mask));
    access->mask = acting;
    access->first = first;
    access->bytes = op->access_bytes;
    access->kind = (RequestKind)op->kind;
    access->lines = pattern->lines;
    pattern->stripe_count = 0;
    pattern->shape = pattern_shape(op->access_bytes, acting, op->kind == KIND_ATOMIC);
    work_out(pattern, &(Sample){runner, offsets, 0, 0, 0});
}

// Instructions share patterns, so an unrolled loop needs few. One may be in any slot of the set
// that its hash picks, and new ones take each in turn.
const Pattern *SIMD_NAME(pattern_find)(const Runner *runner, const Op *op, const Row *offsets,
                                       LaneMask acting, uint32_t first) {
    enum { WAYS = 4 };
    // An instruction that has made so many in a row looks again only now and then. Meanwhile it
    // pushes out no other's.
    enum { HOPELESS = 64, RETRIES = 16, RETRY_EVERY = 256 };
    Shortcuts *shortcuts = runner->shortcuts;
    uint16_t *misses = &shortcuts->misses[op->index % PATTERN_HINTS];
    if (++*misses > HOPELESS) {
        *misses = *misses == RETRY_EVERY ? HOPELESS - RETRIES : *misses;
        make(&shortcuts->passing, runner, op, offsets, acting, first);
        return &shortcuts->passing;
    }
    uint64_t shape = pattern_shape(op->access_bytes, acting, op->kind == KIND_ATOMIC);
    uint32_t hash = acting + op->access_bytes;
    const Region *region =
        first < ADDRESS_CODE ? region_before(runner->launch->memory, first) : NULL;
    if (region)
        hash += (first % LINE_BYTES << 8) + region->address * 31;
    for (unsigned lane = 1; lane < WARP_LANES; lane += 10)
        hash = (hash ^ hash >> 15) * 0x9e3779b1U + offsets->lane[lane];
    Pattern *set = &shortcuts->known[(hash * 0x9e3779b1U >> 16) % (PATTERNS / WAYS) * WAYS];

    Pattern *pattern = NULL;
    for (Pattern *known = set; known < set + WAYS && !pattern; known++)
        if (known->shape == shape && is_in_range(known->range, first) &&
            memcmp(&known->access.address, offsets, sizeof *offsets) == 0)
            pattern = known;
    if (!pattern) {
        pattern = &set[shortcuts->made++ % WAYS];
        shortcuts->in_use |= UINT64_C(1) << (pattern - shortcuts->known);
        make(pattern, runner, op, offsets, acting, first);
        if (pattern->space != SPACE_COUNT && pattern->spread == SPREAD_ANYHOW &&
            find_picks(pattern, runner->launch->code->level))
            pattern->spread = SPREAD_COMPACT;
    } else {
        *misses = 0;
    }
    shortcuts->hints[pattern_hint_slot(op, acting, first)] = (uint8_t)(pattern - shortcuts->known);
    return pattern;
}
