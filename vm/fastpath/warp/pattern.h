// Most instructions ask for the same pattern of addresses every time, at another place. So the
// model is asked once what a pattern costs, and then one comparison covers the whole warp.
#ifndef VM_FASTPATH_WARP_PATTERN_H
#define VM_FASTPATH_WARP_PATTERN_H

#include "vm/timing/memory_unit.h"

// How the host can move a word for each lane.
typedef enum {
    SPREAD_ROW,     // They are 32 words side by side.
    SPREAD_COMPACT, // Each host vector of lanes stays within the vector from its `group_low`.
    SPREAD_ANYHOW,
} Spread;

// The first addresses at which a pattern is aligned, stays in bounds and costs the same.
typedef struct {
    uint32_t lowest, length;
    uint32_t phase_bits, phase; // The low bits that matter, and their value.
} ValidRange;

static inline bool is_in_range(ValidRange range, uint32_t first) {
    return first - range.lowest <= range.length && (first & range.phase_bits) == range.phase;
}

// Some of 32 adjacent words, with a bit for each.
typedef struct {
    int32_t offset; // In words.
    uint32_t words;
} Stripe;

typedef struct {
    // As the model measured it, but with addresses and lines counted from those of the lowest lane
    // that acts. Its `memory` is that of `range.lowest`, in a global.
    _Alignas(64) Access access;
    uint64_t shape; // See pattern_shape. No access has that of an unused pattern.
    ValidRange range;
    uint8_t space; // SPACE_COUNT if the lanes must be taken one at a time.
    uint8_t spread;
    uint8_t stripe_count;   // 0 until a rehearsal needs them.
    DemandSize demand;      // In a timed run.
    uint32_t region;        // Of global memory, if that is its space.
    int32_t low, high;      // The lowest offset and the highest.
    int32_t group_low[4];   // The lowest offset in each host vector of lanes.
    _Alignas(64) Row picks; // If it is compact, which of its group's words each lane wants.
    LineUse lines[WARP_LANES];
    Stripe stripes[WARP_LANES]; // Counted from the first address.
} Pattern;

enum { PATTERNS = 64, PATTERN_HINTS = 4096 };

// What was found out about an instruction in order to tell the observers of it.
typedef struct {
    LaneMask acting;
    const Pattern *pattern; // Of an access that has one.
} Announced;

typedef struct TeamTables TeamTables;

// What one host thread remembers during one launch.
typedef struct Shortcuts {
    Pattern known[PATTERNS];
    Pattern passing;                // That of an access whose instruction does not repeat any.
    uint16_t misses[PATTERN_HINTS]; // By instruction.
    uint8_t hints[PATTERN_HINTS];   // See pattern_guess.
    uint64_t in_use;                // A bit for each pattern.
    unsigned made;
    bool among_threads;  // Other host threads may be running the launch too.
    unsigned thread;     // Its number.
    size_t runners;      // How many the launch has.
    const Cache *l1;     // In a timed run, that of the SM whose turn it is.
    TeamTables *tables;  // NULL until there is a fast run.
    Announced announced; // In a timed run, the instruction that is about to issue.
} Shortcuts;

static inline void shortcuts_forget(Shortcuts *shortcuts, size_t runners) {
    for (; shortcuts->in_use; shortcuts->in_use &= shortcuts->in_use - 1)
        shortcuts->known[__builtin_ctzll(shortcuts->in_use)].shape = 0;
    shortcuts->runners = runners;
}

// All but the addresses.
static inline uint64_t pattern_shape(unsigned bytes, LaneMask acting, bool is_atomic) {
    return acting | (uint64_t)bytes << 32 | (uint64_t)is_atomic << 40;
}

// Moving an access's first address moves each of its lines by as much as it moves this.
static inline uint32_t pattern_first_line(Space space, uint32_t first) {
    return space == SPACE_LOCAL ? -(first / 4) : first / LINE_BYTES;
}

// The lines of an access that has the pattern at that first address.
static inline void place_lines(const Pattern *pattern, uint32_t first, LineUse *lines) {
    uint32_t first_line = pattern_first_line(pattern->space, first);
    for (unsigned i = 0; i < pattern->access.line_count + pattern->access.local_line_count; i++)
        lines[i] = (LineUse){pattern->lines[i].line + first_line, pattern->lines[i].sectors};
}

// access_count, told which of its cases applies.
ALWAYS_INLINE void count_pattern(const Pattern *pattern, OpKind kind, Counts *counts) {
    const Access *access = &pattern->access;
    if (pattern->space == SPACE_SHARED)
        access_count(&(Access){.lanes[SPACE_SHARED] = access->mask,
                               .bytes = access->bytes,
                               .shared_passes = access->shared_passes},
                     (RequestKind)kind, counts);
    else
        access_count(access, (RequestKind)kind, counts);
}

// A loop often takes an instruction round the sectors of a line, or through a few sets of lanes.
static inline unsigned pattern_hint_slot(const Op *op, LaneMask acting, uint32_t first) {
    enum { SCATTER = 37 * LINE_SECTORS }; // Keeps other sets of lanes clear of nearby instructions.
    return (op->index * LINE_SECTORS + first / SECTOR_BYTES % LINE_SECTORS +
            count_lanes(~acting) * SCATTER) %
           PATTERN_HINTS;
}

// The pattern that the instruction made when it last had about those lanes and that first address.
static inline const Pattern *pattern_guess(const Shortcuts *shortcuts, const Op *op,
                                           LaneMask acting, uint32_t first) {
    return &shortcuts->known[shortcuts->hints[pattern_hint_slot(op, acting, first)]];
}

// For when the guess is wrong. The pattern lasts until the next call.
typedef const Pattern *PatternFinder(const Runner *runner, const Op *op, const Row *offsets,
                                     LaneMask acting, uint32_t first);
DECLARE_BUILDS(PatternFinder, pattern_find);

#endif
