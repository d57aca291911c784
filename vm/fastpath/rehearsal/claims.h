// Finds out whether the order of a rehearsal's accesses could matter.
//
// A warp claims each word before it touches it. A claim fails if another warp has written the word,
// or has touched a word that this one would write: anywhere in the launch for a global, and since
// the last barrier for shared memory. It may also fail needlessly, which costs only time.
#ifndef VM_FASTPATH_REHEARSAL_CLAIMS_H
#define VM_FASTPATH_REHEARSAL_CLAIMS_H

#include "vm/fastpath/rehearsal/rehearsal.h"
#include "vm/fastpath/warp/pattern.h"

enum { CLAIM_WORDS = 32 };

// Of so many adjacent words, with a bit for each.
typedef struct {
    uint32_t warp;        // The last to claim any.
    uint32_t its, others; // What it has touched, and what warps before it had.
    uint32_t written;
} Claim;

// Atomics of one family may share a word with each other, though with nothing else. Those that
// commute have a family for each opcode and type, and all that are done on time are one.
enum { FAMILY_ON_TIME = 1 };

static inline uint32_t atomic_family(const Op *op) {
    return op->commutes ? (uint32_t)op->instruction->opcode << 8 | op->instruction->type
                        : FAMILY_ON_TIME;
}

// The first atomic chooses the family of a whole array, or of shared memory until the next barrier.
bool claim_family(uint32_t *family, uint32_t wanted);

typedef struct {
    uint32_t family;
    Claim words[];
} SharedClaims;

ALWAYS_INLINE bool claim_words(Claim *claim, bool is_same_warp, uint32_t words, OpKind kind) {
    uint32_t its = claim->its & -(uint32_t)is_same_warp;
    uint32_t others = claim->others | (claim->its ^ its);
    uint32_t barred = kind == KIND_ATOMIC
                          ? its | others
                          : (claim->written & ~its) | (kind == KIND_STORE ? others : 0);
    claim->its = kind == KIND_ATOMIC ? its : its | words;
    claim->others = others;
    claim->written |= kind == KIND_LOAD ? 0 : words;
    return !(words & barred);
}

// For the words of a Stripe, counted from `first_word` of a block's shared memory.
ALWAYS_INLINE bool claim_shared(SharedClaims *claims, uint32_t warp, uint32_t first_word,
                                Stripe stripe, OpKind kind) {
    uint32_t word = first_word + (uint32_t)stripe.offset;
    Claim *claim = &claims->words[word / CLAIM_WORDS];
    bool holds = true;
    for (uint64_t words = (uint64_t)stripe.words << word % CLAIM_WORDS; words;
         words >>= CLAIM_WORDS, claim++) {
        holds &= claim_words(claim, claim->warp == warp, (uint32_t)words, kind);
        claim->warp = warp;
    }
    return holds;
}

// Lists the words that those lanes touch, counted from the one at `origin`. Gives how many stripes.
unsigned find_stripes(const Row *addresses, LaneMask lanes, unsigned bytes, uint32_t origin,
                      Stripe *stripes);

// What the launch has done with an array. Most arrays need no claims, since they are only read, or
// have only atomics. Loads and stores that follow atomics which are done on time are so too.
typedef enum { USE_NONE, USE_READ, USE_READ_ONLY, USE_WRITTEN, USE_ATOMIC } ArrayUse;

// Any host thread may use this, through the functions below.
typedef struct {
    uint32_t use, family;
    uint32_t reads; // Stripes, while it is USE_READ.
    Claim **pages;  // Each is NULL until it is needed, and so is the list.
} ArrayClaims;

static inline ArrayUse array_use(const ArrayClaims *array) {
    return (ArrayUse)__atomic_load_n(&array->use, __ATOMIC_RELAXED);
}

// Notes a kind of access, and gives the array's use. If that cannot serve for it, the rehearsal has
// failed: that is USE_READ_ONLY for a store, and anything but USE_ATOMIC for an atomic.
ArrayUse array_begin_access(ArrayClaims *array, OpKind kind);
// For an array that is USE_READ or USE_WRITTEN. `warp` is its number in the launch, and the stripes
// are counted from the word at `origin`.
bool array_claim(ArrayClaims *array, const Region *region, Pool *pool, uint32_t warp,
                 uint32_t origin, const Stripe *stripes, unsigned count, OpKind kind);
// After so many reads with no write, an array is taken to be read-only.
void array_note_reads(ArrayClaims *array, unsigned stripes);

#endif
