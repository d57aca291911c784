// Arithmetic on formulas.
//
// A result's scalar is what the team's first thread computes. Its offsets are found by running the
// instruction in all the threads once, and are then remembered. So nothing here says what an
// instruction computes, only when its offsets must be the same as before.
#ifndef VM_FASTPATH_TEAM_FORMULAS_H
#define VM_FASTPATH_TEAM_FORMULAS_H

#include "vm/fastpath/team/values.h"

// Which scalars of its sources a result's offsets depend on.
typedef enum {
    RULE_UNWANTED, // They would be of no use, as with floats.
    RULE_ALL,
    RULE_SUM,      // None.
    RULE_PRODUCT,  // A factor's, if the other factor varies.
    RULE_SCALE,    // Only b's, if that does not vary.
    RULE_SELECT,   // Only the condition's, if that does not vary.
    RULE_COMPARE,  // If the ranges of a and b are apart, every thread gets the same,
    RULE_EXTREME,  // or chooses the same source.
    RULE_BITWISE,  // If b does not vary, only those bits of a that reach as high as b's.
    RULE_SHIFT,    // If b does not vary, only the bits of a that are shifted out.
    RULE_QUOTIENT, // If b does not vary, only the remainder of a.
} OffsetRule;

enum { A, B, C, SOURCES };

ALWAYS_INLINE bool varies(Formula formula) {
    return formula.offsets->id != 0;
}

ALWAYS_INLINE RowRef source_of(const Op *op, unsigned source) {
    return source == A ? op->a : source == B ? op->b : op->c;
}

ALWAYS_INLINE bool extends_sign(const Op *op, unsigned source) {
    return op->team.signed_words >> source & 1;
}

// In an instruction with 64-bit values, each source is its scalar plus its offsets, with no wrap.
// This makes one from its low word, and is false if that wraps. One word has a `high` of 0.
ALWAYS_INLINE bool widen_source(const Op *op, unsigned source, uint32_t high, Formula *formula) {
    const uint32_t low = (uint32_t)formula->scalar;
    const bool is_signed = extends_sign(op, source);
    formula->scalar = is_signed ? (uint64_t)(int32_t)low : low | (uint64_t)high << 32;
    return never_wraps(low, is_signed, formula->offsets, 0);
}

// A bit for each source whose scalar may change the offsets of the result.
ALWAYS_INLINE unsigned scalars_that_matter(const Op *op, Formula a, Formula b) {
    const OffsetRule rule = op->team.rule;
    if (rule == RULE_SUM)
        return 0;
    if (rule == RULE_PRODUCT)
        return (unsigned)varies(b) << A | (unsigned)varies(a) << B;
    if (rule == RULE_SCALE && !varies(b))
        return 1U << B;
    return rule == RULE_SELECT && !varies(a) ? 1U << A : (1U << SOURCES) - 1;
}

// Whether the offsets repeat as a's scalar grows, so that only part of it matters.
ALWAYS_INLINE bool is_periodic(const Op *op, Formula b, bool is_wide) {
    return op->team.rule >= RULE_BITWISE && !varies(b) && !is_wide;
}

// The least and the most of a source's values, shifted so that they compare as unsigned numbers.
typedef struct {
    uint64_t least, most;
} Extent;

ALWAYS_INLINE Extent extent_of(const Op *op, Formula formula, bool is_wide) {
    uint64_t all = is_wide ? UINT64_MAX : UINT32_MAX;
    uint64_t first =
        formula.scalar + (type_table[op->instruction->type].is_signed ? all / 2 + 1 : 0);
    return (Extent){(first + formula.offsets->least) & all, (first + formula.offsets->most) & all};
}

// Whether every value of one source is below every value of the other.
ALWAYS_INLINE bool ranges_are_apart(const Op *op, Formula a, Formula b, bool is_wide) {
    const Extent x = extent_of(op, a, is_wide), y = extent_of(op, b, is_wide);
    return x.least <= x.most && y.least <= y.most && (x.most < y.least || y.most < x.least);
}

// Whether an `and` with that mask clears the same bits in every thread, as it does to the index of
// a ring buffer until that wraps.
ALWAYS_INLINE bool mask_keeps_offsets(Formula a, uint64_t mask) {
    const uint64_t below = (mask & -mask) - 1, up_to = mask | below;
    const int64_t first = (int64_t)(a.scalar & up_to);
    return up_to <= UINT32_MAX && !(up_to & (up_to + 1)) && !(a.offsets->bits & below) &&
           first + a.offsets->least >= 0 && first + a.offsets->most <= (int64_t)up_to;
}

// Finds the offsets of a result if they are a source's, or none. `varying` has a bit for each
// source.
ALWAYS_INLINE bool is_obvious(const Values *values, const Op *op, const Formula sources[SOURCES],
                              unsigned varying, uint64_t result, bool is_wide,
                              const Offsets **offsets) {
    const Formula a = sources[A], b = sources[B];
    if (!(varying & (varying - 1)) && (varying & op->team.passed))
        *offsets = varying == 1U << A   ? a.offsets
                   : varying == 1U << B ? b.offsets
                                        : sources[C].offsets;
    else if (op->team.rule == RULE_COMPARE && ranges_are_apart(op, a, b, is_wide))
        *offsets = no_offsets(values);
    else if (op->team.rule == RULE_EXTREME && ranges_are_apart(op, a, b, is_wide))
        *offsets = result == a.scalar ? a.offsets : b.offsets;
    else if (op->team.rule == RULE_BITWISE && varying == 1U << A &&
             op->instruction->opcode == OP_AND && mask_keeps_offsets(a, b.scalar))
        *offsets = a.offsets;
    else
        return false;
    return true;
}

// These three are in derive.simd.c.
OffsetRule SIMD_NAME(rule_of)(const Instruction *instruction);
// For an instruction with no scalar form.
uint64_t SIMD_NAME(compute_in_one_warp)(Values *values, const Op *op, uint64_t a, uint64_t b,
                                        uint64_t c);
// The offsets of a result, some of whose sources vary. NULL if they are not worth knowing.
const Offsets *SIMD_NAME(derive)(Values *values, const Op *op, const Formula sources[SOURCES],
                                 bool is_wide);

// False if the result is no formula.
ALWAYS_INLINE bool evaluate(Values *values, const Op *op, const Formula sources[SOURCES],
                            unsigned varying, bool is_wide, Formula *result) {
    if (varying && op->team.rule == RULE_UNWANTED)
        return false;
    uint64_t a = sources[A].scalar, b = sources[B].scalar, c = sources[C].scalar;
    uint64_t scalar = op->team.scalar ? op->team.scalar(a, b, c)
                                      : SIMD_NAME(compute_in_one_warp)(values, op, a, b, c);
    const Offsets *offsets = sources[A].offsets;
    if (varying && !is_obvious(values, op, sources, varying, scalar, is_wide, &offsets))
        offsets =
            SIMD_NAME(derive)(values, op, (Formula[]){sources[A], sources[B], sources[C]}, is_wide);
    *result = (Formula){offsets, scalar};
    bool is_pair = is_wide && op->result_words == 2;
    return offsets && (!is_pair || never_wraps((uint32_t)scalar, false, offsets, 0));
}

#endif
