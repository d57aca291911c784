// A chain does several instructions to a warp or two without a return to any dispatcher. Each link
// calls the next as its last act, which compiles to a jump, and hands it one value in the host's
// vector registers. So a result that only the next link wants is never stored.
#ifndef VM_FASTPATH_TEAM_CHAIN_H
#define VM_FASTPATH_TEAM_CHAIN_H

#include "vm/fastpath/team/tables.h"

// Where a link finds an operand that is not held. The plainest forms cost it the least.
typedef enum {
    FORM_REGISTER, // Rows that are as far apart as those of the warps' registers.
    FORM_SCALAR,   // One word, which every lane has.
    FORM_RUNS,     // Each half of a warp has 16 words side by side, as in a block that is 16 wide,
    FORM_SCALARS,  // or one word.
    FORMS
} OperandForm;

typedef struct {
    const uint8_t *first;
    int32_t warp_step, half_step; // In bytes, for the last two forms.
} LinkOperand;

typedef struct ChainLink ChainLink;
// It is given two warps, which may be the same, the bytes from the team's first registers to
// theirs, and the value that is held for them. If the vectors are too short for that, they hold
// only the first warp's.
#define LINK_PARAMETERS                                                                            \
    UNUSED const ChainLink *link, UNUSED ptrdiff_t one, UNUSED ptrdiff_t other,                    \
        UNUSED size_t one_offset, UNUSED size_t other_offset, UNUSED VectorU32 v0,                 \
        UNUSED VectorU32 v1, UNUSED VectorU32 v2, UNUSED VectorU32 v3, UNUSED VectorU32 v4,        \
        UNUSED VectorU32 v5, UNUSED VectorU32 v6, UNUSED VectorU32 v7
typedef void LinkFunction(LINK_PARAMETERS);

struct ChainLink {
    LinkFunction *run;
    // These have FORM_REGISTER. Unless they are NULL, the first is loaded before it, and the second
    // is stored after it.
    const uint8_t *fetched, *kept;
    LinkOperand operands[2]; // The sources that are not held, in order.
    const TeamMask *mask;
    union {
        const Plan *plan;
        TeamMask *nonzero;
    };
    TeamMask *zero;
};

// The links that are not arithmetic, by what they do with the held value.
typedef enum {
    LINK_END,
    LINK_NOTHING,
    LINK_MERGE_NANS,
    LINK_TEST, // It parts the lanes of the mask into those in which it is zero, and the rest.
    // For these, the first operand has FORM_RUNS unless they say otherwise.
    LINK_FETCH,
    LINK_FETCH_SCALARS,
    LINK_FETCH_BYTES, // A byte for each lane, and not a word.
    LINK_PREFETCH,    // It has the host start to fetch the operand.
    LINK_KEEP,
    LINK_KEEP_LANES,  // Only those of the mask.
    LINK_MERGE,       // It stays in the lanes of the mask, and the others get the operand,
    LINK_MERGE_UNDER, // or the other way about.
    // For these, it is the lowest byte of the plan.
    LINK_LOAD_RUNS,
    LINK_LOAD_BROADCASTS,
    LINK_LOAD_WINDOWS,
    LINK_GATHER,
    LINK_SCATTER, // The lanes of the mask.
    LINK_STORE_RUNS,
    LINK_STORE_LANES, // Those of the mask. It writes the words of the others back as they were.
    LINK_KINDS
} LinkKind;

// Those into which a row of behaviours.def is compiled, for 32-bit values. They compute in every
// lane. There is one for each source that may be held and each form of its operands, but only the
// commonest rows take the last two forms.
typedef LinkFunction *LinkTable[3][FORMS][FORMS];
typedef struct {
    const LinkTable *functions; // NULL if there is no such row.
    bool takes_any_form;
    bool leaves_nans; // LINK_MERGE_NANS must follow before anything looks at the result's bits.
} Links;

// A host with AVX-512 has the chains of AVX2.
#if VECTOR_LANES == 8
#define CHAIN_NAME(name) name##_avx2
#else
#define CHAIN_NAME(name) name##_generic
#endif

extern LinkFunction *const CHAIN_NAME(link_functions)[LINK_KINDS];
Links CHAIN_NAME(find_links)(const Instruction *instruction);

// Hosts pass up to eight vectors to a function in registers.
enum { HELD_VECTORS = 8, HELD_WARPS = HELD_VECTORS / ROW_VECTORS };

// Takes the first of the warps through the chain, and gives the rest.
ALWAYS_INLINE WarpMask run_chain(const ChainLink *links, WarpMask warps, size_t stride) {
    const VectorU32 none = {0};
    const ptrdiff_t one = lowest_lane(warps);
    warps &= warps - 1;
    const ptrdiff_t other = HELD_WARPS > 1 && warps ? (ptrdiff_t)lowest_lane(warps) : one;
    links->run(links, one, other, (size_t)one * stride, (size_t)other * stride, none, none, none,
               none, none, none, none, none);
    return HELD_WARPS > 1 ? warps & (warps - 1) : warps;
}

#endif
