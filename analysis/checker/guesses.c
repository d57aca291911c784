#include "analysis/checker/guesses.h"

static bool share_a_word(const RecentLoad *load, const Access *swap) {
    FOR_EACH_LANE (lane, load->lanes & swap->mask) {
        uint64_t loaded = load->address.lane[lane], swapped = swap->address.lane[lane];
        if (loaded / 4 <= (swapped + swap->bytes - 1) / 4 &&
            swapped / 4 <= (loaded + load->bytes - 1) / 4)
            return true;
    }
    return false;
}

void guesses_follow(RunnerCheck *check) {
    const Access *access = check->issue->access;
    WarpCheck *warp = check->warp;
    LaneMask lanes = access->mask & ~access->lanes[SPACE_LOCAL];
    if (!warp->recent_loads)
        warp->recent_loads = NEW_ARRAY(check->pool, RecentLoad, RECENT_LOADS);
    if (check->issue->op->kind == KIND_LOAD && lanes)
        warp->recent_loads[warp->load_count++ % RECENT_LOADS] =
            (RecentLoad){access->address, lanes, access->bytes, check->issue->op->index};
    if (issuing(check)->opcode != OP_ATOM_CAS)
        return;
    for (unsigned i = 0; i < RECENT_LOADS && i < warp->load_count; i++) {
        RecentLoad *load = &warp->recent_loads[i];
        if (share_a_word(load, access)) {
            findings_add_guess(check->findings, load->instruction);
            load->lanes = 0;
        }
    }
}
