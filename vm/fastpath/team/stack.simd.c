// A team's load or store on its threads' stacks, where the same word of a warp's 32 is a row.
#include "vm/fastpath/team/team_access.h"

// The lanes of a warp that have one address.
typedef struct {
    Row *stack;
    LaneMask lanes;
    unsigned warp;
} Group;

bool SIMD_NAME(access_stacks)(Runner *runner, const Values *values, const Op *op, uint32_t start,
                              const Row *places, const Data *data, const TeamMask *acting) {
    if (op->kind == KIND_ATOMIC || op->access_bytes < 4)
        return false;
    Group groups[TEAM_WARPS * WARP_LANES], *end = groups;
    const WarpMask warps = mask_warps(acting);
    unsigned sectors = 0;
    FOR_EACH_WARP (warp, warps) {
        for (LaneMask rest = acting->warp[warp]; rest; rest &= ~end++->lanes) {
            const uint32_t place = places[warp].lane[lowest_lane(rest)];
            VectorU32 differences[ROW_VECTORS];
            FOR_EACH_VECTOR (at)
                differences[at / VECTOR_LANES] = vector_load(&places[warp].lane[at]) ^ place;
            *end = (Group){stack_row(&values->warps[warp].memory, start + place),
                           rest & vectors_zero(differences), warp};
            if (!end->stack)
                return false;
        }
        sectors += count_local_sectors(&places[warp], acting->warp[warp], op->access_bytes);
    }
    for (const Group *group = groups; group < end; group++)
        for (unsigned word = 0; word < op->access_bytes / 4U; word++)
            if (op->kind == KIND_LOAD)
                row_merge(in_warp(data->d, group->warp) + word, &group->stack[word], group->lanes);
            else
                row_merge(&group->stack[word], in_warp(data->a, group->warp) + word, group->lanes);
    count(&runner->counts, op, op->kind, SPACE_LOCAL, count_lanes(warps), mask_count(acting),
          sectors);
    return true;
}
