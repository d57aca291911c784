// A team's access with addresses that depend on data. They are formed, checked and counted on the
// host's vectors, with no search for a pattern.
#include "vm/fastpath/team/team_access.h"

#include "vm/fastpath/team/squeeze.h"

// The part of an array that is looked at: up to 1 GiB, with an address well inside.
ALWAYS_INLINE Array window_on(Array array, uint32_t address) {
    enum { REACH = 1 << 29 };
    uint32_t before = address - array.address;
    if (before > REACH && before < array.bytes && array.memory) {
        array.address += before - REACH;
        array.memory += before - REACH;
        array.bytes -= before - REACH;
    }
    array.bytes = min_u64(array.bytes, 2 * REACH);
    return array;
}

// Which parts of an address differ from lane to lane.
enum { BASE_VARIES = 1, INDEX_VARIES = 2 };

// One word of a part of an address. Idle lanes are given the word of the team's first acting lane.
ALWAYS_INLINE VectorU32 part_vector(const Row *row, unsigned at, LaneMask lanes, bool varies,
                                    uint32_t first) {
    return varies ? vector_merge(lanes, at, vector_load(&row->lane[at]), (VectorU32){0} + first)
                  : (VectorU32){0} + first;
}

// Finds the bytes from the array's start to each lane's value. False if any may be outside it or
// misaligned. An address with .a64 has no more than its low word if that and the base are in the
// same 2 GiB, and the index and the offset each add less than 1 GiB.
ALWAYS_INLINE bool find_places(const Op *op, const Parts *parts, const Array *array,
                               unsigned varying, uint32_t first_base, uint32_t first_index,
                               const TeamMask *acting, Row places[TEAM_WARPS]) {
    const A64 a64 = op->instruction->a64;
    const unsigned shift = op->scale_shift, index_bits = 30 - op->instruction->scale_shift;
    const uint32_t index_bias =
        a64.index_addend + (a64_is_signed(a64, SLOT_INDEX) ? 1U << (index_bits - 1) : 0);
    const uint32_t start = array->address, offset = op->offset - start,
                   alignment = op->access_bytes - 1U;
    const uint32_t floor = (uint32_t)min_u64(max_u64(start, 1U << 29) - (1U << 29), 1U << 31);
    if (array->bytes <= alignment || (a64.is_on && (op->a64_offset + (1U << 30) >= 1U << 31 ||
                                                    (floor > 0 && a64_is_signed(a64, SLOT_BASE)))))
        return false;
    const uint32_t last = (uint32_t)array->bytes - op->access_bytes;
    VectorU32 highest = {0}, low_bits = {0}, bases = {0}, indexes = {0};
    FOR_EACH_WARP (warp, mask_warps(acting)) {
        const LaneMask lanes = acting->warp[warp];
        const Row *base_row = in_warp(parts->base, warp), *index_row = in_warp(parts->index, warp);
        FOR_EACH_VECTOR (at) {
            VectorU32 base = part_vector(base_row, at, lanes, varying & BASE_VARIES, first_base);
            VectorU32 index =
                part_vector(index_row, at, lanes, varying & INDEX_VARIES, first_index);
            VectorU32 place = (base + offset) + (index << ((VectorU32){0} + shift));
            vector_store(&places[warp].lane[at], place);
            low_bits |= place ^ (0 - start);
            highest = vector_max(highest, place);
            bases |= base - floor;
            indexes |= (index << ((VectorU32){0} + a64.index_shift)) + index_bias;
        }
    }
    const VectorU32 too_wide = a64.is_on ? bases >> 31 | indexes >> index_bits : (VectorU32){0};
    return !vector_any((VectorU32)(highest > last) | (low_bits & alignment) | too_wide);
}

// Whether the high word of a part is 0 in every acting lane.
ALWAYS_INLINE bool is_one_word(SourceRows part, unsigned words, const TeamMask *acting) {
    if (words < 2 || part.stride == 0)
        return words < 2 || part.first[1].lane[0] == 0;
    LaneMask high = 0;
    FOR_EACH_WARP (warp, mask_warps(acting))
        high |= row_nonzero(in_warp(part, warp) + 1) & acting->warp[warp];
    return !high;
}

// If another host thread has the line, it is much quicker to ask at once for the right to write it.
ALWAYS_INLINE void prefetch_to_write(const uint8_t *byte) {
#if VECTOR_LANES == 8
    __asm__ volatile("prefetchw %0"
                     :
                     : "m"(*byte)); // Compilers give it only with a flag of its own.
#else
    __builtin_prefetch(byte, 1);
#endif
}

ALWAYS_INLINE void prefetch_lanes(const Op *op, const uint8_t *memory, const Row *places) {
    if (op->kind == KIND_LOAD) {
        UNROLLED_FOR (unsigned i = 0; i < WARP_LANES; i++)
            __builtin_prefetch(memory + places->lane[i]);
    } else {
        UNROLLED_FOR (unsigned i = 0; i < WARP_LANES; i++)
            prefetch_to_write(memory + places->lane[i]);
    }
}

ALWAYS_INLINE unsigned cost_of_warps(const Runner *runner, const Op *op, const Array *array,
                                     const Row *places, const TeamMask *acting, Space space) {
    enum { CACHED_BYTES = 1 << 18 };
    const bool is_large = array->bytes > CACHED_BYTES;
    unsigned cost = 0;
    FOR_EACH_WARP (warp, mask_warps(acting)) {
        const Row *own = &places[warp];
        // Scattered lanes will miss the host's cache, which can be fetching while we count.
        if (space == SPACE_GLOBAL && is_large && own->lane[1] - own->lane[0] > 16 * LINE_BYTES)
            prefetch_lanes(op, array->memory, own);
        cost += cost_of(runner, op, space, array->address, own, acting->warp[warp]);
    }
    return cost;
}

// Tells an observer how far the lanes reach.
static bool may_go_ahead_anywhere(const Runner *runner, const Values *values, const Op *op,
                                  const Array *array, const Row *places, WarpMask warps) {
    _Alignas(64) Row moved[TEAM_WARPS];
    VectorU32 highest = {0}, lowest = {0}; // The second is kept as its complement.
    FOR_EACH_WARP (warp, warps)
        FOR_EACH_VECTOR (at) {
            highest = vector_max(highest, vector_load(&places[warp].lane[at]));
            lowest = vector_max(lowest, ~vector_load(&places[warp].lane[at]));
        }
    uint32_t least = UINT32_MAX, most = 0;
    for (unsigned i = 0; i < VECTOR_LANES; i++) {
        least = ~lowest[i] < least ? ~lowest[i] : least;
        most = highest[i] > most ? highest[i] : most;
    }
    FOR_EACH_WARP (warp, warps)
        FOR_EACH_VECTOR (at)
            vector_store(&moved[warp].lane[at], vector_load(&places[warp].lane[at]) - least);
    return may_go_ahead(runner, values, array->address + least, most - least + op->access_bytes,
                        moved);
}

// Finds the array of the first acting lane, and the place of each lane in it.
static bool find_array(const Runner *runner, const Values *values, const Op *op, const Parts *parts,
                       const TeamMask *acting, Array *array, Row places[TEAM_WARPS]) {
    const unsigned warp = lowest_lane(mask_warps(acting)), lane = lowest_lane(acting->warp[warp]);
    const uint32_t base = in_warp(parts->base, warp)->lane[lane],
                   index = in_warp(parts->index, warp)->lane[lane];
    const uint32_t first = base + (index << op->scale_shift) + op->offset;
    *array = window_on(array_near(runner, values, op, first), first);
    if (!is_one_word(parts->base, op->team.words[0], acting) ||
        !is_one_word(parts->index, op->team.words[1], acting))
        return false;
    return parts->base.stride == 0
               ? find_places(op, parts, array, INDEX_VARIES, base, index, acting, places)
           : parts->index.stride == 0
               ? find_places(op, parts, array, BASE_VARIES, base, index, acting, places)
               : find_places(op, parts, array, BASE_VARIES | INDEX_VARIES, base, index, acting,
                             places);
}

// False, with nothing done, unless the lanes are all in one global, which is not too large.
static bool access_squeezed(Runner *runner, const Values *values, const Op *op, const Parts *parts,
                            const Data *data, const TeamMask *acting) {
    enum { LARGEST = 1 << 28, APART = LARGEST + 1021 * SECTOR_BYTES };
    Squeeze squeeze;
    plan_squeeze(&squeeze, acting);
    _Alignas(64) Row base[TEAM_WARPS][2], index[TEAM_WARPS][2], places[TEAM_WARPS];
    const Parts squeezed = {squeeze_operand(&squeeze, parts->base, op->team.words[0], base),
                            squeeze_operand(&squeeze, parts->index, op->team.words[1], index)};
    Array array;
    if (!find_array(runner, values, op, &squeezed, &squeeze.lanes, &array, places) ||
        array.space != SPACE_GLOBAL || array.bytes > LARGEST)
        return false;
    _Alignas(64) Row d[TEAM_WARPS][2];
    const Data moved = {{data->d.first ? *d : NULL, sizeof *d},
                        squeeze_operand(&squeeze, data->a, (op->access_bytes + 3U) / 4, base),
                        squeeze_operand(&squeeze, data->b, 1, index)};
    SIMD_NAME(move_lanes)
    (runner, op, &array, array.memory, places, &moved, &squeeze.lanes, (1U << squeeze.rows) - 1);
    unsigned sectors = 0;
    for (unsigned row = 0; row < squeeze.rows; row++) {
        // Each warp is given its own copy of the array, so that no two seem to share a sector.
        FOR_EACH_VECTOR (at)
            vector_store(&places[row].lane[at],
                         vector_load(&places[row].lane[at]) +
                             vector_load(&squeeze.threads[row].lane[at]) / WARP_LANES * APART);
        sectors += cost_of(runner, op, SPACE_GLOBAL, array.address % SECTOR_BYTES, &places[row],
                           squeeze.lanes.warp[row]);
    }
    copy_squeezed(&squeeze, data->d, data->d.first ? op->result_words : 0, d, true);
    count(&runner->counts, op, op->kind, SPACE_GLOBAL, count_lanes(mask_warps(acting)),
          mask_count(acting), sectors);
    return true;
}

bool SIMD_NAME(access_rows)(Runner *runner, const Values *values, const Op *op, const Parts *parts,
                            const Data *data, const TeamMask *acting) {
    if (is_worth_squeezing(acting) && op->instruction->a64.is_on && op->access_bytes <= 8 &&
        !values->skim && access_squeezed(runner, values, op, parts, data, acting))
        return true;
    const WarpMask warps = mask_warps(acting);
    Array array;
    _Alignas(64) Row places[TEAM_WARPS];
    if (!find_array(runner, values, op, parts, acting, &array, places))
        return false;
    if (array.space == SPACE_LOCAL)
        return !values->skim &&
               SIMD_NAME(access_stacks)(runner, values, op, array.address, places, data, acting);
    if (values->skim && !may_go_ahead_anywhere(runner, values, op, &array, places, warps))
        return false;
    const unsigned cost = array.space == SPACE_GLOBAL
                              ? cost_of_warps(runner, op, &array, places, acting, SPACE_GLOBAL)
                              : cost_of_warps(runner, op, &array, places, acting, SPACE_SHARED);
    SIMD_NAME(move_lanes)(runner, op, &array, array.memory, places, data, acting, warps);
    count(&runner->counts, op, op->kind, array.space, count_lanes(warps), mask_count(acting), cost);
    return true;
}

bool SIMD_NAME(access_anywhere)(Runner *runner, Values *values, const Op *op,
                                const TeamMask *acting) {
    Row *spare = values->spare[2];
    const Parts parts = {read_rows(values, op->base, op->team.words[0], acting, spare),
                         read_rows(values, op->scaled, op->team.words[1], acting, spare + 2)};
    const Data data = data_of(values, op, op->kind, acting);
    if (!SIMD_NAME(access_rows)(runner, values, op, &parts, &data, acting))
        return false;
    note_rows_written(values, op->d, op->result_words, acting);
    return true;
}
