// The registers of a team in a fast run. Most integers are a scalar plus offsets that depend only
// on threadIdx, as blockIdx.x * 256 + threadIdx.x is, and loop counters have no offsets at all.
// Such a value is kept as that formula, so that one scalar operation does for all 256 threads. A
// condition is kept as a bit for each thread. Rows are filled in only when something needs them.
#ifndef VM_FASTPATH_TEAM_VALUES_H
#define VM_FASTPATH_TEAM_VALUES_H

#include "vm/fastpath/team/tables.h"
#include "vm/fastpath/team/traces.h"

// One word of each thread. It is the size of a row, so that a RowRef finds it too.
typedef struct {
    _Alignas(64) TeamMask known; // The lanes for which this holds. Rows have the rest.
    const Offsets *offsets;      // NULL if it is a truth.
    uint32_t scalar;
    TeamMask stale; // Those of the known lanes that the rows lack.
    TeamMask truth; // The lanes in which it is 1, and not 0.
} Value;

enum { MOST_THREAD_ROWS = 8 };

struct Values {
    TeamMask everyone; // The lanes that have threads.
    Tables *tables;
    Traces *traces;
    Value *first[ROWS_BLOCK];  // Rows of the other kinds are the same in all lanes.
    RowTable rows;             // Those of the team's first warp,
    size_t strides[ROW_KINDS]; // and the bytes from one warp's to the next's.
    size_t chain_stride;       // That of the registers, or of one row if there are none.
    Warp *warps;               // The team's first.
    unsigned number;           // Among the block's teams.
    const Op *held_at;         // Unless this is NULL, all its threads are there. See holding.h.
    bool was_interrupted;      // Its latest batch ran out of rounds.
    unsigned count, registers; // Of its warps, and of their ROWS_WARP.
    // The lanes that act in an access, or more if a guard that depends on data chose those.
    const TeamMask *frame;
    Skim *skim; // Unless it is NULL, an observer must agree to the access before it is done.
    _Alignas(64) Row spare[3][4]; // For each source that is the same in all lanes.
    Value threads[MOST_THREAD_ROWS], own[MAX_REGISTERS + 1];
};

// One host thread has values for one block at a time.
struct TeamTables {
    Block *block;     // NULL if there is none.
    Block *place;     // That of the latest. Shortcuts and traces hold only for blocks in one place.
    bool is_numbered; // The teams' `threads` are those of this launch.
    bool is_settled;  // No register has a stale lane.
    unsigned team_count;
    unsigned waiting; // A bit for each team that is held at a barrier which it has issued.
    Values teams[MOST_TEAMS];
    Tables tables;
    Traces traces;
};

// How a team does an instruction.
typedef enum {
    ROUTE_COMPUTE,
    ROUTE_DIVIDE,   // The same, if the divisor is a scalar other than 0.
    ROUTE_EXCHANGE, // The same, if every live lane acts.
    ROUTE_ACCESS,
    ROUTE_BRANCH,
    ROUTE_BARRIER,
    ROUTE_CONTROL, // A warp at a time, and it names no register but its guard.
    ROUTE_OTHER,   // A warp at a time.
} Route;

// Takes over from any other block, and gives the values of the team that has that warp.
Values *SIMD_NAME(values_of)(TeamTables *tables, Block *block, unsigned warp);
// Sees that every register of the block is in its rows.
void SIMD_NAME(values_settle)(TeamTables *tables);
// Fills in the rows for some stale lanes of the register at that offset.
void SIMD_NAME(value_flush)(Values *values, uint32_t offset, const TeamMask *lanes);
// Lets the instruction's executor work on the rows of the acting lanes.
void SIMD_NAME(values_expose)(Values *values, const Op *op, const TeamMask *acting);

// These are in formulas.simd.c and team_access.simd.c.
void SIMD_NAME(bind_computation)(Op *op, SimdLevel level);
// False if it has done nothing, and leaves the access to the executor. It cannot fault.
bool SIMD_NAME(access_together)(Runner *runner, Values *values, const Op *op,
                                const TeamMask *acting);
// Does one instruction that computes, and any after it that only compute, short of `end`. Gives the
// next, and adds their flops for one lane.
const Op *SIMD_NAME(compute_run)(Values *values, const Op *op, const Op *end,
                                 const TeamMask *acting, uint64_t *flops);

ALWAYS_INLINE RowRef word_of(RowRef operand, unsigned word) {
    return (RowRef){operand.kind, operand.offset + word * (uint32_t)sizeof(Row)};
}

ALWAYS_INLINE Value *value_at(const Values *values, RowRef operand) {
    return (Value *)((char *)values->first[operand.kind] + operand.offset);
}

ALWAYS_INLINE const Offsets *no_offsets(const Values *values) {
    return values->tables->offsets;
}

typedef struct {
    const Offsets *offsets;
    uint64_t scalar;
} Formula;

// False unless one word has a formula in all the acting lanes.
ALWAYS_INLINE bool read_formula(const Values *values, RowRef operand, const TeamMask *acting,
                                Formula *formula) {
    if (same_in_all_lanes(operand)) {
        *formula = (Formula){no_offsets(values), row_at(&values->rows, operand)->lane[0]};
        return true;
    }
    const Value *value = value_at(values, operand);
    *formula = (Formula){value->offsets, value->scalar};
    return mask_covers(&value->known, acting) && value->offsets;
}

// How far a word plus each of the offsets, shifted, is from the ends of the range of its type.
typedef struct {
    int64_t below, above;
} Room;

ALWAYS_INLINE Room room_around(uint32_t word, bool is_signed, const Offsets *offsets,
                               unsigned shift) {
    int64_t place = word ^ (is_signed ? 1U << 31 : 0), scale = INT64_C(1) << shift;
    return (Room){place + offsets->least * scale, UINT32_MAX - (place + offsets->most * scale)};
}

ALWAYS_INLINE bool never_wraps(uint32_t word, bool is_signed, const Offsets *offsets,
                               unsigned shift) {
    const Room room = room_around(word, is_signed, offsets, shift);
    return (room.below | room.above) >= 0;
}

// The same as read_formula, for a pair whose high word is the same in all lanes.
ALWAYS_INLINE bool read_pair(const Values *values, RowRef operand, const TeamMask *acting,
                             Formula *formula) {
    Formula high;
    if (!read_formula(values, operand, acting, formula) ||
        !read_formula(values, word_of(operand, 1), acting, &high) || high.offsets->id != 0)
        return false;
    formula->scalar |= high.scalar << 32;
    return never_wraps((uint32_t)formula->scalar, false, formula->offsets, 0);
}

ALWAYS_INLINE void flush_if_stale(Values *values, RowRef operand, const TeamMask *lanes) {
    if (!same_in_all_lanes(operand) && masks_meet(&value_at(values, operand)->stale, lanes))
        SIMD_NAME(value_flush)(values, operand.offset, lanes);
}

// The same as read_rows, for the register at that offset, which is stale.
SourceRows SIMD_NAME(make_rows)(Values *values, uint32_t offset, unsigned words,
                                const TeamMask *acting, Row *spare);

// Rows that hold a source in the acting lanes. They may be the spare ones.
ALWAYS_INLINE SourceRows read_rows(Values *values, RowRef operand, unsigned words,
                                   const TeamMask *acting, Row *spare) {
    for (unsigned word = 0; !same_in_all_lanes(operand) && word < words; word++)
        if (masks_meet(&value_at(values, word_of(operand, word))->stale, acting))
            return SIMD_NAME(make_rows)(values, operand.offset, words, acting, spare);
    return (SourceRows){row_at(&values->rows, operand), values->strides[operand.kind]};
}

// Whether a formula gives only 0 and 1. If so, finds the lanes in which it is 1.
ALWAYS_INLINE bool formula_truth(Formula formula, TeamMask *truth) {
    const Offsets *offsets = formula.offsets;
    if (formula.scalar > 1 || (int64_t)formula.scalar + offsets->least < 0 ||
        (int64_t)formula.scalar + offsets->most > 1)
        return false;
    FOR_EACH_PART (at)
        vector_store(&truth->warp[at],
                     mask_part(&offsets->nonzero, at) ^ -(uint32_t)formula.scalar);
    return true;
}

// False unless the word is known to be 0 or 1 in each of the acting lanes.
ALWAYS_INLINE bool read_truth(const Values *values, RowRef operand, const TeamMask *acting,
                              TeamMask *truth) {
    Formula formula;
    if (read_formula(values, operand, acting, &formula))
        return formula_truth(formula, truth);
    const Value *value = value_at(values, operand);
    mask_copy(truth, &value->truth);
    return mask_covers(&value->known, acting);
}

// Gives a register for the caller to fill in, once the other lanes are safe in the rows.
ALWAYS_INLINE Value *write_value(Values *values, RowRef d, const TeamMask *acting) {
    Value *value = value_at(values, (RowRef){ROWS_WARP, d.offset});
    if (!mask_covers(acting, &value->stale)) {
        TeamMask others;
        mask_and(&others, &value->stale, acting, ALL_LANES);
        SIMD_NAME(value_flush)(values, d.offset, &others);
    }
    mask_copy(&value->known, acting);
    mask_copy(&value->stale, acting);
    return value;
}

// The same, for a truth.
ALWAYS_INLINE TeamMask *write_truth(Values *values, RowRef d, const TeamMask *acting) {
    Value *value = write_value(values, d, acting);
    value->offsets = NULL;
    return &value->truth;
}

ALWAYS_INLINE void write_formula(Values *values, RowRef d, const TeamMask *acting,
                                 const Offsets *offsets, uint32_t scalar) {
    Value *value = write_value(values, d, acting);
    value->offsets = offsets;
    value->scalar = scalar;
}

// Those lanes have so many words of the result in their rows.
ALWAYS_INLINE void note_rows_written(Values *values, RowRef d, unsigned words,
                                     const TeamMask *lanes) {
    Value *value = value_at(values, (RowRef){ROWS_WARP, d.offset});
    for (const Value *end = value + words; value < end; value++) {
        mask_remove(&value->known, lanes);
        mask_remove(&value->stale, lanes);
    }
}

#endif
