// The cases that are worth doing a warp at a time are here: every lane in one run of globals, in
// shared memory, or at one address of the stack. transfer.c does the rest.
#include "vm/exec/load_store.h"

#include "vm/exec/addresses.h"
#include "vm/exec/memory.h"
#include "vm/exec/transfer.h"
#include "vm/exec/word_moves.h"

ALWAYS_INLINE bool repeats(const Pattern *pattern, uint64_t shape, const Addresses *addresses) {
    return same_offsets(pattern, addresses) && pattern->shape == shape &&
           footing_holds(pattern->footing, addresses->first);
}

// Spells out the core's access, as far as its pattern tells.
ALWAYS_INLINE const Pattern *record_access(Core *core, const Warp *warp, const Op *op,
                                           LaneMask acting) {
    Addresses addresses = form_addresses(&warp->banks, address_form(op), acting);
    uint32_t first = addresses.first;
    const Pattern *pattern = pattern_guess(core->patterns, op, acting, first);
    if (!repeats(pattern, pattern_shape(op->access_bytes, acting, op->kind == KIND_ATOMIC),
                 &addresses)) {
        Row offsets;
        FOR_EACH_VECTOR (at)
            vector_store(&offsets.lane[at], addresses.offsets[at / VECTOR_LANES]);
        pattern = pattern_find(core, op, &offsets, acting, first);
    }

    Access *access = &core->access;
    FOR_EACH_VECTOR (at)
        vector_store(&access->address.lane[at], vector_load(&pattern->offsets.lane[at]) + first);
    memset(&access->mask, 0, sizeof *access - offsetof(Access, mask));
    access->mask = acting;
    access->first = first;
    access->bytes = op->access_bytes;
    access->consecutive = pattern->consecutive;
    access->uniform = pattern->uniform;
    if (pattern->space == SPACE_GLOBAL) {
        access->lanes[SPACE_GLOBAL] = acting;
        access->memory = pattern->memory + (first - pattern->footing.lowest);
        if (pattern->consecutive)
            prefetch_following(access->memory, pattern->traffic.bytes);
        access->global_sectors = (uint32_t)pattern->traffic.sectors;
        access->l1_bank_passes = pattern->bank_passes;
        access->line_count = pattern->line_count;
        access->lines = pattern->lines;
        access->first_line = first / LINE_BYTES;
    } else if (pattern->space == SPACE_SHARED) {
        access->lanes[SPACE_SHARED] = acting;
        access->memory = shared_memory_at(warp, first);
        access->shared_passes = pattern->bank_passes;
    } else if (pattern->space == SPACE_LOCAL) {
        access->lanes[SPACE_LOCAL] = acting;
        access->local_sectors = (uint32_t)pattern->traffic.sectors;
    }
    return pattern;
}

// Patterns know only the low words of addresses, so they serve only if that is all there is.
ALWAYS_INLINE bool passes_32_bits(const Warp *warp, const Op *op, LaneMask acting) {
    if (!op->instruction->a64.is_on || surely_within_32_bits(&warp->banks, 1, op))
        return false;
    uint64_t bits = 0;
    FOR_EACH_LANE (lane, acting)
        bits |= lane_address(warp, op, lane);
    return bits > UINT32_MAX;
}

bool SIMD_NAME(foresee_access)(Core *core, const Warp *warp, const Op *op, LaneMask acting) {
    return (record_access(core, warp, op, acting)->space != SPACE_COUNT &&
            !passes_32_bits(warp, op, acting)) ||
           transfer_resolve(core, warp, op) == WARP_LANES;
}

ALWAYS_INLINE void count_access(Counts *counts, OpKind kind, const Access *access) {
    counts->shared.requests += access->lanes[SPACE_SHARED] != 0;
    counts->shared.passes += access->shared_passes;
    counts->shared.bytes += count_lanes(access->lanes[SPACE_SHARED]) * access->bytes;
    unsigned global = count_lanes(access->lanes[SPACE_GLOBAL]),
             local = count_lanes(access->lanes[SPACE_LOCAL]);
    if (global > 0)
        add_traffic(counts, SPACE_GLOBAL, kind,
                    &(Traffic){1, global, global * access->bytes, access->global_sectors});
    if (local > 0)
        add_traffic(counts, SPACE_LOCAL, kind,
                    &(Traffic){1, local, local * access->bytes, access->local_sectors});
}

static bool access_lane_by_lane(Core *core, Warp *warp, const Op *op) {
    const Access *access = &core->access;
    unsigned lane = transfer_resolve(core, warp, op);
    if (lane != WARP_LANES) {
        uint64_t address = lane_address(warp, op, lane);
        return warp_fault(warp,
                          address <= UINT32_MAX && address % access->bytes ? FAULT_MISALIGNED
                                                                           : FAULT_UNMAPPED,
                          lane, address);
    }
    count_access(&core->counts, op->kind, access);
    return transfer_execute(core, warp, op);
}

// Any load, store or atomic.
static bool access_memory(Core *core, Warp *warp, const Op *op, LaneMask acting) {
    const Access *access = &core->access;
    const Pattern *pattern = record_access(core, warp, op, acting);
    if (pattern->space == SPACE_COUNT || passes_32_bits(warp, op, acting))
        return access_lane_by_lane(core, warp, op);
    count_access(&core->counts, op->kind, access);

    Row *stack = pattern->space == SPACE_LOCAL ? stack_row(warp, access->first) : NULL;
    // Only transfer.c knows of pending writes, and of saving what a store overwrites.
    bool is_tracked =
        pattern->space == SPACE_GLOBAL &&
        (op->kind == KIND_LOAD ? core->pending && pending_may_overlap(core->pending, access)
                               : core->pending || core->launch->memory->undo);
    if (is_tracked || op->access_bytes < 4 || op->kind == KIND_ATOMIC || !(access->memory || stack))
        return transfer_execute(core, warp, op);
    Row *rows = moved_rows(warp, op, op->kind);
    for (unsigned word = 0; word < op->access_bytes / 4U; word++) {
        if (stack)
            move_stack_word(op->kind, &rows[word], &stack[word], acting);
        else
            move_word(op->kind, &rows[word], access->memory + 4 * word, pattern, pattern->spread,
                      acting);
    }
    return true;
}

// A short cut for the commonest access of a timed run: a word a lane, in shared memory, in the same
// pattern as last time.
ALWAYS_INLINE bool access_word(Core *core, Warp *warp, const Op *op, LaneMask acting, OpKind kind) {
    if (acting != ALL_LANES)
        return access_memory(core, warp, op, acting);
    Addresses addresses = form_addresses(&warp->banks, address_form(op), ALL_LANES);
    const Pattern *pattern = pattern_guess(core->patterns, op, ALL_LANES, addresses.first);
    if (pattern->space != SPACE_SHARED ||
        !repeats(pattern, pattern_shape(4, ALL_LANES, false), &addresses))
        return access_memory(core, warp, op, acting);
    core->access.mask = core->access.lanes[SPACE_SHARED] = ALL_LANES;
    core->access.shared_passes = pattern->bank_passes;
    core->counts.shared.requests++;
    core->counts.shared.bytes += sizeof(Row);
    core->counts.shared.passes += pattern->bank_passes;
    move_word(kind, moved_rows(warp, op, kind), shared_memory_at(warp, addresses.first), pattern,
              pattern->spread, ALL_LANES);
    return true;
}

static bool load_word(Core *core, Warp *warp, const Op *op, LaneMask acting) {
    return access_word(core, warp, op, acting, KIND_LOAD);
}

static bool store_word(Core *core, Warp *warp, const Op *op, LaneMask acting) {
    return access_word(core, warp, op, acting, KIND_STORE);
}

void SIMD_NAME(access_bind)(Op *op) {
    op->execute = access_memory;
    if (op->access_bytes == 4 && op->kind != KIND_ATOMIC) {
        if (!op->instruction->a64.is_on)
            op->execute = op->kind == KIND_LOAD ? load_word : store_word;
        op->repeat_access =
            op->kind == KIND_LOAD ? SIMD_NAME(repeat_load) : SIMD_NAME(repeat_store);
    }
}
