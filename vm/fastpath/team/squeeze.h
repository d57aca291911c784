// Few lanes act in each warp as a loop over a graph's edges comes to its end. Then the lanes of
// several warps are squeezed into one row, in order, and go through an irregular access as if they
// were one warp.
#ifndef VM_FASTPATH_TEAM_SQUEEZE_H
#define VM_FASTPATH_TEAM_SQUEEZE_H

#include "vm/fastpath/team/tables.h"

typedef struct {
    TeamMask lanes; // Those of each squeezed row. No warp is split between two.
    unsigned rows;
    Row threads[TEAM_WARPS + 1]; // The number in the team of the thread that each stands for.
} Squeeze;

ALWAYS_INLINE bool is_worth_squeezing(const TeamMask *acting) {
    enum { LANES_A_WARP = 8, SETTING_UP = 12 };
    return mask_count(acting) + SETTING_UP <= LANES_A_WARP * count_lanes(mask_warps(acting));
}

ALWAYS_INLINE void plan_squeeze(Squeeze *squeeze, const TeamMask *acting) {
    enum {
        AT_ONCE = 4
    }; // It lists so many lanes whether they are there or not, to spare the host a guess.
    unsigned row = 0, used = 0;
    mask_fill(&squeeze->lanes, 0);
    FOR_EACH_WARP (warp, mask_warps(acting)) {
        uint64_t lanes = acting->warp[warp];
        const unsigned count = count_lanes((LaneMask)lanes);
        row += used + count > WARP_LANES;
        used = used + count > WARP_LANES ? 0 : used;
        for (uint32_t *thread = (uint32_t *)squeeze->threads + row * WARP_LANES + used; lanes;
             thread += AT_ONCE)
            UNROLLED_FOR (unsigned i = 0; i < AT_ONCE; i++, lanes &= lanes - 1)
                thread[i] = warp * WARP_LANES +
                            (unsigned)__builtin_ctzll(lanes | UINT64_C(1) << WARP_LANES);
        used += count;
        squeeze->lanes.warp[row] = (LaneMask)((UINT64_C(1) << used) - 1);
    }
    squeeze->rows = row + 1;
}

// Copies so many words of each lane to the squeezed rows, or back from them.
ALWAYS_INLINE void copy_squeezed(const Squeeze *squeeze, SourceRows rows, unsigned words,
                                 Row (*squeezed)[2], bool goes_back) {
    for (unsigned word = 0; word < words; word++)
        for (unsigned row = 0; row < squeeze->rows; row++)
            for (unsigned i = 0, count = count_lanes(squeeze->lanes.warp[row]); i < count; i++) {
                const uint32_t thread = squeeze->threads[row].lane[i];
                uint32_t *own = &in_warp(rows, thread / WARP_LANES)[word].lane[thread % WARP_LANES];
                if (goes_back)
                    *own = squeezed[row][word].lane[i];
                else
                    squeezed[row][word].lane[i] = *own;
            }
}

// An operand of up to two words, as the squeezed lanes have it.
static inline SourceRows squeeze_operand(const Squeeze *squeeze, SourceRows rows, unsigned words,
                                         Row (*squeezed)[2]) {
    if (rows.stride == 0)
        return rows;
    copy_squeezed(squeeze, rows, words, squeezed, false);
    return (SourceRows){*squeezed, sizeof *squeezed};
}

#endif
