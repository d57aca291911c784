// Which lanes of a row hold the same value. Each lane is compared with all those below it, by
// sliding a copy of the row past itself, so the time does not depend on the values.
#ifndef VM_LANES_ALIKE_H
#define VM_LANES_ALIKE_H

#include "vm/lanes/narrow_lanes.h"

// The divisors are powers of two.
ALWAYS_INLINE Row row_divided(const Row *row, uint32_t divisor) {
    Row result;
    FOR_EACH_VECTOR (at)
        vector_store(&result.lane[at], vector_load(&row->lane[at]) >> __builtin_ctz(divisor));
    return result;
}

ALWAYS_INLINE Row row_modulo(const Row *row, uint32_t divisor) {
    Row result;
    FOR_EACH_VECTOR (at)
        vector_store(&result.lane[at], vector_load(&row->lane[at]) & (divisor - 1));
    return result;
}

// The values of some lanes, less that of the lowest. The other lanes are given 0, as that one is.
typedef struct {
    VectorU32 differences[ROW_VECTORS];
} Differences;

ALWAYS_INLINE Differences differences_of(const Row *values, LaneMask lanes) {
    Differences result;
    uint32_t first = values->lane[lowest_lane(lanes)];
    FOR_EACH_VECTOR (at)
        result.differences[at / VECTOR_LANES] =
            (vector_load(&values->lane[at]) - first) & vector_from_mask(lanes, at);
    return result;
}

// Whether they all fit in a signed number of so many bits, and so differ only if those bits do.
ALWAYS_INLINE bool differences_fit(const Differences *of, unsigned bits) {
    VectorU32 all = {0};
    FOR_EACH_VECTOR (at)
        all |= of->differences[at / VECTOR_LANES] + (1U << (bits - 1));
    return !vector_any(all >> bits);
}

// How many different values their lowest five bits have.
ALWAYS_INLINE unsigned count_low_bits(const Differences *of) {
    VectorU32 seen = {0};
    FOR_EACH_VECTOR (at)
        seen |= 1U << (of->differences[at / VECTOR_LANES] & 31);
    return count_lanes(vector_or(seen));
}

// The lanes whose difference is neither 0 nor that of a lower lane. Twice as many halves as words
// fit in a vector, and the low halves are usually enough to tell.
ALWAYS_INLINE LaneMask find_new(const Differences *of, bool needs_high_halves) {
    enum { HALF_ROW = ROW_VECTORS / 2, HALF_LANES = 2 * VECTOR_LANES };
    VectorU32 low[1 + HALF_ROW] = {0}, high[1 + HALF_ROW] = {0}; // Each starts with zeros.
    UNROLLED_FOR (unsigned i = 0; i < HALF_ROW; i++) {
        const VectorU32 *pair = &of->differences[2 * i];
        low[1 + i] = vector_low_halves(pair[0], pair[1]);
        high[1 + i] = vector_low_halves(pair[0] >> 16, pair[1] >> 16);
    }
    LaneMask repeats = 0;
    UNROLLED_FOR (unsigned own = 1; own <= HALF_ROW; own++) {
        VectorU16 repeated[2] = {0};
        UNROLLED_FOR (unsigned lane = 0; lane < own * HALF_LANES; lane++) {
            VectorU16 same =
                (VectorU16)((VectorU16)low[own] == (VectorU16)vector_at(low, 2 * lane));
            if (needs_high_halves)
                same &= (VectorU16)((VectorU16)high[own] == (VectorU16)vector_at(high, 2 * lane));
            repeated[lane % 2] |= same;
        }
        repeats |= vector_halves_to_mask((VectorU32)(repeated[0] | repeated[1]))
                   << (own - 1) * HALF_LANES;
    }
    return ~repeats;
}

__attribute__((noinline, unused)) static LaneMask find_new_words(const Row *values,
                                                                 LaneMask lanes) {
    Differences differences = differences_of(values, lanes);
    return find_new(&differences, true);
}

ALWAYS_INLINE LaneMask find_distinct(const Row *values, const Differences *of, LaneMask lanes) {
    bool halves_tell = differences_fit(of, 16);
    LaneMask lowest = lanes & -lanes, distinct = find_new(of, false) | lowest;
    return halves_tell || distinct == lanes ? distinct : find_new_words(values, lanes) | lowest;
}

// One of the lanes for each value that they hold.
ALWAYS_INLINE LaneMask distinct_lanes(const Row *values, LaneMask lanes) {
    if (!lanes)
        return 0;
    Differences differences = differences_of(values, lanes);
    return count_low_bits(&differences) == count_lanes(lanes)
               ? lanes
               : find_distinct(values, &differences, lanes);
}

// If the values only go up from lane to lane, as the rows of a sparse matrix do, this gives how
// many there are. Otherwise it gives 0. Each is compared with the most that any lower lane has.
ALWAYS_INLINE unsigned count_if_ascending(const Differences *of) {
    enum { HALF_ROW = ROW_VECTORS / 2 };
    VectorU32 bits = {0}, own[HALF_ROW], most[2 * HALF_ROW] = {0}; // It starts with zeros.
    UNROLLED_FOR (unsigned i = 0; i < ROW_VECTORS; i++)
        bits |= of->differences[i];
    if (vector_any(bits >> 16))
        return 0;
    UNROLLED_FOR (unsigned i = 0; i < HALF_ROW; i++)
        most[HALF_ROW + i] = own[i] =
            vector_low_halves(of->differences[2 * i], of->differences[2 * i + 1]);
    UNROLLED_FOR (unsigned reach = 1; reach < WARP_LANES; reach *= 2)
        UNROLLED_FOR (unsigned i = 2 * HALF_ROW; i-- > HALF_ROW;)
            most[i] = vector_max_halves(most[i], vector_at(most, i * VECTOR_BYTES - 2 * reach));
    VectorU32 astray = {0};
    unsigned repeats = 0;
    UNROLLED_FOR (unsigned i = 0; i < HALF_ROW; i++) {
        const VectorU16 value = (VectorU16)own[i], highest = (VectorU16)most[HALF_ROW + i];
        const VectorU16 before = (VectorU16)vector_at(most, (HALF_ROW + i) * VECTOR_BYTES - 2);
        astray |= (VectorU32)(value & (VectorU16)(value != highest));
        repeats += count_lanes(vector_halves_to_mask((VectorU32)(highest == before)));
    }
    return vector_any(astray) ? 0 : WARP_LANES + 1 - repeats;
}

// How many values the lanes hold. There is at least one lane.
ALWAYS_INLINE unsigned count_distinct(const Row *values, LaneMask lanes) {
    Differences differences = differences_of(values, lanes);
    if (differences_fit(&differences, 5))
        return count_low_bits(&differences);
    const unsigned count = count_if_ascending(&differences);
    return count > 0 ? count : count_lanes(find_distinct(values, &differences, lanes));
}

static inline unsigned find_most_alike(const Row *values, LaneMask lanes) {
    // The other lanes get values of their own, and the first vector has one that no lane has.
    enum { BYTE_ROW = WARP_LANES / VECTOR_BYTES };
    VectorU32 keys[ROW_VECTORS], bytes[1 + BYTE_ROW] = {~(VectorU32){0}};
    FOR_EACH_VECTOR (at)
        keys[at / VECTOR_LANES] =
            vector_merge(lanes, at, vector_load(&values->lane[at]), vector_lane_numbers(at) + 128);
    row_low_bytes(&bytes[1], keys);
    uint8_t others[WARP_LANES], most = 0;
    UNROLLED_FOR (unsigned own = 1; own <= BYTE_ROW; own++) {
        VectorU8 count = {0};
        UNROLLED_FOR (unsigned lane = 1; lane < own * VECTOR_BYTES; lane++)
            count -= (VectorU8)((VectorU8)bytes[own] == (VectorU8)vector_at(bytes, lane));
        vector_store(&others[(own - 1) * VECTOR_BYTES], (VectorU32)count);
    }
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        most = others[lane] > most ? others[lane] : most;
    return most + 1U;
}

// The most of the lanes that hold any one value. The values are below 128.
ALWAYS_INLINE unsigned most_alike(const Row *values, LaneMask lanes) {
    if (!lanes)
        return 0;
    Differences differences = differences_of(values, lanes);
    return count_low_bits(&differences) == count_lanes(lanes) ? 1 : find_most_alike(values, lanes);
}

#endif
