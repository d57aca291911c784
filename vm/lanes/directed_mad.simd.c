// mad.rz, mad.rm and mad.rp. A host with AVX2 can be told to round so, and any other is taken to
// round only to nearest.
#define WIDTH 64
#include "isa/floats.h"
#include "vm/lanes/families.h"
#include "vm/lanes/float_math.h"

#if VECTOR_LANES > 4

// The ordinary mad is in another file, so no compiler can move its arithmetic past the change of
// mode.
static void mad_in_mode(unsigned mode, const Instruction *mad, Row *d, const Row *a, const Row *b,
                        const Row *c, const LaneMask *masks, const Strides *strides) {
    LaneFunction *compute =
        (mad->type == TYPE_F64 ? SIMD_NAME(find_behaviour_64) : SIMD_NAME(find_behaviour_32))(mad)
            .lanes;
    const unsigned before = _mm_getcsr();
    _mm_setcsr(before | mode);
    compute(d, a, b, c, masks, strides);
    _mm_setcsr(before);
}

#define DEFINE_MAD(name, mode, ...)                                                                \
    static void name(Row *d, const Row *a, const Row *b, const Row *c, const LaneMask *masks,      \
                     const Strides *strides) {                                                     \
        static const Instruction mad = {OP_MAD, __VA_ARGS__};                                      \
        mad_in_mode(mode, &mad, d, a, b, c, masks, strides);                                       \
    }
#define MODE_TO_ZERO _MM_ROUND_TOWARD_ZERO
#define MODE_DOWN _MM_ROUND_DOWN
#define MODE_UP _MM_ROUND_UP
#define DEFINE_MADS(rounding)                                                                      \
    DEFINE_MAD(mad_f32_##rounding, MODE_##rounding, .type = TYPE_F32)                              \
    DEFINE_MAD(mad_ftz_##rounding, MODE_##rounding, .type = TYPE_F32, .flushes = true)             \
    DEFINE_MAD(mad_f64_##rounding, MODE_##rounding, .type = TYPE_F64)

#else

// Terms that cancel give -0 when rounding down, and +0 otherwise. Working out the negated sum and
// negating that has just this effect.
ALWAYS_INLINE Unsigned mad_f32(Unsigned a, Unsigned b, Unsigned c, Rounding rounding) {
    if (rounding == ROUND_DOWN)
        return round_to_f32(negate(mad_to_odd(a ^ 1U << 31, b, c ^ 1U << 31)), rounding);
    return round_to_f32(mad_to_odd(a, b, c), rounding);
}

// The f32 is in each lane's low word.
ALWAYS_INLINE Unsigned flush_f32(Unsigned a) {
    return CHOOSE((a & 0x7f800000) == 0, a & 0x80000000, a);
}

// Something with the sign of a * b + c - nearest (Boldo and Muller's exact error of an FMA).
ALWAYS_INLINE Float mad_error(Float a, Float b, Float c, Float nearest) {
    Float product = a * b;
    Exact small = exact_sum(c, fused(a, b, negate(product)));
    Exact large = exact_sum(product, small.rounded);
    return (large.rounded - nearest) + large.error + small.error;
}

ALWAYS_INLINE Signed is_moderate(Float a) {
    return (magnitude(a) > 0x1p-800) & (magnitude(a) < 0x1p800);
}

ALWAYS_INLINE Signed is_finite(Float a) {
    return magnitude(a) < __builtin_inf();
}

static Float mad_f64(Float a, Float b, Float c, Rounding rounding) {
    Float nearest =
        rounding == ROUND_DOWN ? negate(fused(negate(a), b, negate(c))) : fused(a, b, c);
    Unsigned result = (Unsigned)redirect(nearest, mad_error(a, b, c, nearest), rounding);
    // Near the ends of the range the error itself may overflow or underflow, so use integers.
    Signed rounds = is_finite(a) & is_finite(b) & is_finite(c) & (a != 0) & (b != 0);
    Signed extreme = rounds & ~(is_moderate(a * b) & (is_moderate(c) | (c == 0)));
    if (vector_to_mask((VectorU32)extreme, 0)) {
        for (unsigned i = 0; i < WIDE_LANES; i++)
            if (extreme[i])
                result[i] =
                    float_mad(((Unsigned)a)[i], ((Unsigned)b)[i], ((Unsigned)c)[i], rounding);
    }
    return one_nan((Float)result);
}

#define DEFINE_MADS(rounding)                                                                      \
    DEFINE_LANE_FUNCTION(mad_f32_##rounding, Unsigned, ((OperandRows){1, 1, 1, 1}),                \
                         mad_f32(a, b, c, ROUND_##rounding))                                       \
    DEFINE_LANE_FUNCTION(                                                                          \
        mad_ftz_##rounding, Unsigned, ((OperandRows){1, 1, 1, 1}),                                 \
        flush_f32(mad_f32(flush_f32(a), flush_f32(b), flush_f32(c), ROUND_##rounding)))            \
    DEFINE_LANE_FUNCTION(mad_f64_##rounding, Float, ((OperandRows){2, 2, 2, 2}),                   \
                         mad_f64(a, b, c, ROUND_##rounding))

#endif

DEFINE_MADS(TO_ZERO)
DEFINE_MADS(DOWN)
DEFINE_MADS(UP)

LaneFunction *SIMD_NAME(find_directed_mad)(const Instruction *instruction) {
    static LaneFunction *const mads[ROUNDING_COUNT][3] = {
        [ROUND_TO_ZERO] = {mad_f32_TO_ZERO, mad_ftz_TO_ZERO, mad_f64_TO_ZERO},
        [ROUND_DOWN] = {mad_f32_DOWN, mad_ftz_DOWN, mad_f64_DOWN},
        [ROUND_UP] = {mad_f32_UP, mad_ftz_UP, mad_f64_UP},
    };
    return mads[instruction->rounding][instruction->type == TYPE_F64 ? 2 : instruction->flushes];
}
