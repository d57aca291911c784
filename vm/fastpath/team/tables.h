// What one host thread remembers of how values and addresses vary across a team. Entries say
// nothing of any one instruction or launch, so they last until a table fills up.
#ifndef VM_FASTPATH_TEAM_TABLES_H
#define VM_FASTPATH_TEAM_TABLES_H

#include "vm/fastpath/team/team_mask.h"

// What each thread of a team has, less what its first thread has. No two entries are alike.
typedef struct {
    uint16_t id, next;
    uint32_t warps, hash;
    int32_t least, most;
    uint32_t bits; // All of them, ored together.
    TeamMask nonzero;
    _Alignas(64) Row rows[TEAM_WARPS];
} Offsets;

// The offsets that a lane function gives, from its sources' and from those scalars that matter.
typedef struct {
    LaneFunction *function;
    uint64_t sources; // Their ids.
    uint64_t scalars[3];
} DerivationKey;

typedef struct {
    DerivationKey key;
    const Offsets *result;
    uint16_t next;
} Derivation;

enum { WINDOW_BYTES = 64 };

// An access by some lanes of a team, as the model has measured it.
typedef struct {
    _Alignas(64) TeamMask acting;
    uint64_t key; // All else that decides its cost, and where its lanes are beside each other.
    uint16_t next;
    bool is_aligned;
    uint8_t requests;
    uint16_t lanes, cost; // The cost is in sectors or passes.
    int32_t lowest;       // From the first thread's address to the lowest that any lane asks for,
    uint32_t span;        // and the bytes from there to the end of the highest.
    // The warps in which each vector of lanes wants consecutive words, those in which it wants
    // one address, and those in which it loads from within WINDOW_BYTES.
    uint8_t runs, broadcasts, windows;
    uint8_t underrun; // How far below the lowest address the idle lanes of a run reach.
    // These count from the lowest address: that of each vector of lanes, and that of each lane. An
    // idle lane has one that acts in its vector, or else 0.
    int32_t starts[TEAM_WARPS * WARP_LANES / 4];
    Row places[TEAM_WARPS];
    int32_t lows[TEAM_WARPS],
        ends[TEAM_WARPS]; // The bytes that each warp asks for are within these.
} Plan;

// A global, the block's shared memory, or the stack, which has no `memory`.
typedef struct {
    Space space;
    uint32_t address;
    uint64_t bytes;
    uint8_t *memory;
    const UndoArea *area; // NULL unless what is overwritten must be saved first.
} Array;

// The plan that an instruction last followed with about those lanes and offsets, and where it may
// follow it again with nothing more to check.
typedef struct {
    _Alignas(64) const Op *op;
    const Plan *plan;
    uint32_t launch;      // As the tables had it.
    uint16_t base, index; // The ids of the address's offsets.
    ValidRange range;     // Of the first thread's address.
    Array array;
    bool is_scalar; // It loads from one address. The plan is that of one lane.
} Shortcut;

enum { MOST_OFFSETS = 512, MOST_DERIVATIONS = 2048, MOST_PLANS = 1024, BUCKETS = 2048 };
enum { DEBTORS = 2048, SHORTCUTS = 512 };

// Each table is chained from its buckets by index. Entry 0 ends a chain.
typedef struct {
    unsigned offset_count, derivation_count, plan_count; // Not counting entry 0.
    uint16_t offset_buckets[BUCKETS], derivation_buckets[BUCKETS], plan_buckets[BUCKETS];
    uint16_t debts[DEBTORS];
    uint32_t launch; // Changes whenever the shortcuts are to be forgotten.
    Shortcut shortcuts[SHORTCUTS];
    Offsets offsets[MOST_OFFSETS]; // Entry 0 is that of a value that is the same in every thread.
    Derivation derivations[MOST_DERIVATIONS];
    Plan plans[MOST_PLANS];
} Tables;

ALWAYS_INLINE unsigned bucket_of(uint64_t hash) {
    return (unsigned)(hash * UINT64_C(0x9e3779b97f4a7c15) >> 40) % BUCKETS;
}

// Then nothing more is added. That leaves room for the offsets of each team's threadIdx and so on.
ALWAYS_INLINE bool tables_are_full(const Tables *tables) {
    return tables->offset_count + 64 >= MOST_OFFSETS ||
           tables->derivation_count + 1 >= MOST_DERIVATIONS || tables->plan_count + 1 >= MOST_PLANS;
}

// An entry costs several times what it saves on one use. So an instruction runs up a debt by making
// entries and pays it off by finding them, and one whose values never repeat soon makes few.
enum { ENTRY_DEBT = 64, FINDING_CREDIT = 8, MOST_DEBT = 64 * ENTRY_DEBT };

ALWAYS_INLINE void tables_note_found(Tables *tables, unsigned debtor) {
    uint16_t *debt = &tables->debts[debtor % DEBTORS];
    if (*debt >= FINDING_CREDIT)
        *debt -= FINDING_CREDIT;
}

ALWAYS_INLINE bool tables_admit(Tables *tables, unsigned debtor) {
    uint16_t *debt = &tables->debts[debtor % DEBTORS];
    bool admits = *debt < MOST_DEBT && !tables_are_full(tables);
    *debt += admits ? ENTRY_DEBT : *debt > 0 ? -1 : 0;
    return admits;
}

void SIMD_NAME(tables_clear)(Tables *tables);
// The entry for one word of so many warps, whose rows are `stride` bytes apart.
const Offsets *SIMD_NAME(offsets_of)(Tables *tables, const Row *rows, size_t stride,
                                     unsigned warps);

#endif
