// A team's access with addresses that depend on data. They are formed, checked and counted on the
// host's vectors, with no search for a pattern.
#include "vm/fastpath/team_access.h"

#include "vm/fastpath/lane_moves.h"

ALWAYS_INLINE void move_lanes(const Runner *runner, const Op *op, const Array *array,
                              uint8_t *memory, const Row *places, const Data *data, unsigned warp,
                              LaneMask lanes) {
    const int32_t *starts = (const int32_t *)places->lane;
    bool is_global = array->space == SPACE_GLOBAL;
    bool in_runs = lanes == ALL_LANES && places->lane[1] - places->lane[0] == 4 &&
                   op->access_bytes == 4 && op->kind != KIND_ATOMIC &&
                   steps_by(places, ALL_LANES, starts, VECTOR_LANES, 4);
    if (array->area) {
        LaneMask firsts = in_runs ? ALL_LANES / ((1U << VECTOR_LANES) - 1) : lanes;
        FOR_EACH_LANE (lane, firsts)
            undo_save(runner->launch->memory->undo, array->area, memory + places->lane[lane],
                      in_runs ? sizeof(VectorU32) : op->access_bytes);
    }
    if (op->kind == KIND_LOAD && in_runs)
        move_runs(KIND_LOAD, memory, starts, VECTOR_LANES, in_warp(data->d, warp), ALL_LANES);
    else if (op->kind == KIND_LOAD)
        gather(op, in_warp(data->d, warp), memory, places, lanes);
    else if (in_runs)
        move_runs(KIND_STORE, memory, starts, VECTOR_LANES, in_warp(data->a, warp), ALL_LANES);
    else if (op->kind == KIND_STORE)
        scatter(op, memory, places, in_warp(data->a, warp), lanes);
    else
        update_words(op, &(Update){memory, places, in_warp(data->a, warp), in_warp(data->b, warp),
                                   in_warp(data->d, warp), lanes, is_global,
                                   is_global && runner->shortcuts->runners > 1});
}

void SIMD_NAME(move_lanes)(const Runner *runner, const Op *op, const Array *array, uint8_t *memory,
                           const Row *places, const Data *data, unsigned warp, LaneMask lanes) {
    move_lanes(runner, op, array, memory, places, data, warp, lanes);
}

// The part of an array that is looked at: up to 1 GiB, with an address well inside.
ALWAYS_INLINE Array window_on(Array array, uint32_t address) {
    enum { REACH = 1 << 29 };
    uint32_t before = address - array.address;
    if (before > REACH && before < array.bytes) {
        array.address += before - REACH;
        array.memory += before - REACH;
        array.bytes -= before - REACH;
    }
    array.bytes = min_u64(array.bytes, 2 * REACH);
    return array;
}

// Finds the bytes from the array's start to each lane's value. False if any may be outside it or
// misaligned. An address with .a64 has no more than its low word if that and the base are in the
// same 2 GiB, and the index and the offset each add less than 1 GiB.
ALWAYS_INLINE bool find_places(const Op *op, const Parts *parts, const Array *array, bool is_a64,
                               const TeamMask *acting, Row places[TEAM_WARPS]) {
    const A64 a64 = op->instruction->a64;
    const unsigned shift = op->scale_shift, index_bits = 30 - op->instruction->scale_shift;
    const uint32_t index_bias =
        a64.index_addend + (a64_is_signed(a64, SLOT_INDEX) ? 1U << (index_bits - 1) : 0);
    const uint32_t start = array->address, offset = op->offset - start,
                   alignment = op->access_bytes - 1U;
    const uint32_t floor = (uint32_t)min_u64(max_u64(start, 1U << 29) - (1U << 29), 1U << 31);
    const bool base_is_pair = op->team.words[0] == 2, index_is_pair = op->team.words[1] == 2;
    if (array->bytes <= alignment || (is_a64 && (op->a64_offset + (1U << 30) >= 1U << 31 ||
                                                 (floor > 0 && a64_is_signed(a64, SLOT_BASE)))))
        return false;
    const uint32_t last = (uint32_t)array->bytes - op->access_bytes;
    VectorU32 doubts = {0}; // In the top bit.
    VectorU32 low_bits = {0}, indexes = {0}, high_words = {0};
    FOR_EACH_WARP (warp, mask_warps(acting)) {
        const Row *bases = in_warp(parts->base, warp), *scaled = in_warp(parts->index, warp);
        FOR_EACH_VECTOR (at) {
            VectorU32 acts = vector_from_mask(acting->warp[warp], at);
            VectorU32 base = vector_load(&bases->lane[at]), index = vector_load(&scaled->lane[at]);
            VectorU32 place = (base + (index << shift) + offset) & acts;
            vector_store(&places[warp].lane[at], place);
            low_bits |= (place + start) & acts;
            doubts |= place | (last - place);
            if (!is_a64)
                continue;
            doubts |= (base - floor) & acts;
            indexes |= ((index << a64.index_shift) + index_bias) & acts;
            if (base_is_pair)
                high_words |= vector_load(&bases[1].lane[at]) & acts;
            if (index_is_pair)
                high_words |= vector_load(&scaled[1].lane[at]) & acts;
        }
    }
    return !vector_any(doubts >> 31 | (low_bits & alignment) | indexes >> index_bits | high_words);
}

bool SIMD_NAME(access_rows)(Runner *runner, const Values *values, const Op *op, const Parts *parts,
                            const Data *data, const TeamMask *acting) {
    enum { CACHED_BYTES = 1 << 18 };
    const WarpMask warps = mask_warps(acting);
    unsigned first_warp = lowest_lane(warps), lane = lowest_lane(acting->warp[first_warp]);
    uint32_t first = in_warp(parts->base, first_warp)->lane[lane] +
                     (in_warp(parts->index, first_warp)->lane[lane] << op->scale_shift) +
                     op->offset;
    const Array array = window_on(array_near(runner, values, op, first), first);
    _Alignas(64) Row places[TEAM_WARPS];
    if (!(op->instruction->a64.is_on ? find_places(op, parts, &array, true, acting, places)
                                     : find_places(op, parts, &array, false, acting, places))) {
        return false;
    }
    unsigned cost = 0;
    FOR_EACH_WARP (warp, warps) {
        // Scattered lanes will miss the host's cache, which can be fetching while we count.
        if (array.bytes > CACHED_BYTES &&
            places[warp].lane[1] - places[warp].lane[0] > 4 * LINE_BYTES)
            UNROLLED_FOR (unsigned i = 0; i < WARP_LANES; i++)
                __builtin_prefetch(array.memory + places[warp].lane[i]);
        cost += cost_of(runner, op, array.space, array.address, &places[warp], acting->warp[warp]);
    }
    FOR_EACH_WARP (warp, warps)
        move_lanes(runner, op, &array, array.memory, &places[warp], data, warp, acting->warp[warp]);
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
