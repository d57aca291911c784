// A team's access with an address that is a formula. A plan, made when the team first asks for
// those offsets, gives its bounds and its cost without a look at any lane.
#include "vm/fastpath/team_access.h"

ALWAYS_INLINE bool read_address(const Values *values, const Op *op, bool is_a64,
                                const TeamMask *acting, Address *address) {
    bool base_is_pair = is_a64 && op->team.words[0] == 2;
    bool index_is_pair = is_a64 && op->team.words[1] == 2;
    Formula base, index;
    if (!(index_is_pair ? read_pair(values, op->scaled, acting, &index)
                        : read_formula(values, op->scaled, acting, &index)) ||
        !(base_is_pair ? read_pair(values, op->base, acting, &base)
                       : read_formula(values, op->base, acting, &base)))
        return false;
    return address_of(op, is_a64, base, index, address);
}

__attribute__((noinline)) static void follow_mixed(Runner *runner, Values *values, const Op *op,
                                                   const Shortcut *shortcut, uint32_t first,
                                                   uint8_t *memory, const TeamMask *acting) {
    SIMD_NAME(count_planned)(&runner->counts, runner, shortcut, first, acting);
    const Array array = array_near(runner, values, op, first);
    const Data data = data_of(values, op, op->kind, acting);
    SIMD_NAME(move_planned)(runner, op, shortcut->plan, &array, memory, &data, acting);
    note_rows_written(values, op->d, op->result_words, acting);
}

ALWAYS_INLINE void follow(Runner *runner, Values *values, const Op *op, OpKind kind,
                          const Shortcut *shortcut, uint32_t first, const TeamMask *acting) {
    const Plan *plan = shortcut->plan;
    const uint32_t moved = first - shortcut->range.lowest;
    uint8_t *memory =
        (shortcut->is_shared ? values->warps->memory.shared : shortcut->memory) + moved;
    Space space = shortcut->is_shared ? SPACE_SHARED : SPACE_GLOBAL;
    if (kind == KIND_LOAD && shortcut->way == WAY_SCALAR) {
        unsigned requests = count_lanes(mask_warps(acting));
        count(&runner->counts, op, kind, space, requests, mask_count(acting),
              requests * plan->cost);
        for (unsigned word = 0; word < op->result_words; word++)
            write_formula(values, word_of(op->d, word), acting, no_offsets(values),
                          read_piece(memory + 4 * word, op->access_bytes));
        return;
    }
    if (kind == KIND_ATOMIC || shortcut->way == WAY_MIXED || !mask_covers(acting, &plan->acting)) {
        follow_mixed(runner, values, op, shortcut, first, memory, acting);
        return;
    }
    count(&runner->counts, op, kind, space, plan->requests, plan->lanes, plan->cost);
    const Data data = data_of(values, op, kind, acting);
    const SourceRows rows = kind == KIND_LOAD ? data.d : data.a;
    const int32_t *end = &plan->starts[plan->requests * ROW_VECTORS];
    if (kind == KIND_STORE || shortcut->way == WAY_RUNS) {
        if (kind == KIND_LOAD)
            note_rows_written(values, op->d, 1, acting);
        Row *row = in_warp(rows, 0);
        for (const int32_t *starts = plan->starts; starts < end;
             starts += ROW_VECTORS, row = row_after(row, rows.stride))
            move_runs(kind, memory, starts, 1, row, ALL_LANES);
        if (shortcut->prefetches) {
            uint32_t *last = &values->tables->last_addresses[op->index % DEBTORS];
            prefetch_next(plan, memory, (int32_t)(first - *last));
            *last = first;
        }
        return;
    }
    note_rows_written(values, op->d, op->result_words, acting);
    for (unsigned word = 0, words = op->result_words; word < words; word++, memory += 4) {
        Row *row = in_warp(rows, 0) + word;
        for (const int32_t *starts = plan->starts; starts < end;
             starts += ROW_VECTORS, row = row_after(row, rows.stride))
            broadcast(row, memory, starts, ALL_LANES);
    }
}

// Whole words at one address of the stack are a row in each warp.
static bool access_stack(Runner *runner, Values *values, const Op *op, uint32_t address,
                         const TeamMask *acting) {
    if (op->kind == KIND_ATOMIC || op->access_bytes < 4 || address % op->access_bytes != 0 ||
        space_of(&values->warps->memory, address, op->access_bytes) != SPACE_LOCAL)
        return false;
    const WarpMask warps = mask_warps(acting);
    Row *stacks[TEAM_WARPS];
    FOR_EACH_WARP (warp, warps) {
        stacks[warp] = stack_row(&values->warps[warp].memory, address);
        if (!stacks[warp])
            return false;
    }
    const Data data = data_of(values, op, op->kind, acting);
    unsigned sectors = 0;
    FOR_EACH_WARP (warp, warps) {
        LaneMask lanes = acting->warp[warp];
        if (values->stack_lanes != lanes || values->stack_bytes != op->access_bytes) {
            Row addresses;
            row_fill(&addresses, address);
            unsigned lines = coalesce_local(&addresses, lanes, op->access_bytes, runner->lines);
            values->stack_sectors = count_sectors(runner->lines, lines);
            values->stack_lanes = lanes;
            values->stack_bytes = op->access_bytes;
        }
        sectors += values->stack_sectors;
        for (unsigned word = 0; word < op->access_bytes / 4U; word++)
            if (op->kind == KIND_LOAD)
                row_merge(in_warp(data.d, warp) + word, &stacks[warp][word], lanes);
            else
                row_merge(&stacks[warp][word], in_warp(data.a, warp) + word, lanes);
    }
    count(&runner->counts, op, op->kind, SPACE_LOCAL, count_lanes(warps), mask_count(acting),
          sectors);
    note_rows_written(values, op->d, op->result_words, acting);
    return true;
}

// For when the shortcut that was looked at is another's.
__attribute__((noinline)) static bool find_way(Runner *runner, Values *values, const Op *op,
                                               Shortcut *shortcut, Address address,
                                               const TeamMask *acting) {
    if (is_in_stack(&address) && is_uniform(&address))
        return access_stack(runner, values, op, (uint32_t)address.first, acting);
    if (!SIMD_NAME(make_shortcut)(shortcut, runner, values, op, &address, values->frame))
        return SIMD_NAME(access_anywhere)(runner, values, op, acting);
    follow(runner, values, op, op->kind, shortcut, (uint32_t)address.first, acting);
    return true;
}

ALWAYS_INLINE bool access_together(Runner *runner, Values *values, const Op *op, OpKind kind,
                                   bool is_a64, const TeamMask *acting) {
    Address address;
    if (!read_address(values, op, is_a64, acting, &address))
        return SIMD_NAME(access_anywhere)(runner, values, op, acting);
    // A loop often takes an instruction through a few offsets, sets of lanes, or words of a sector.
    const TeamMask *frame = values->frame;
    uint32_t first = (uint32_t)address.first, base = address.base->id, index = address.index->id;
    uint32_t lanes = (uint32_t)(__builtin_popcountll(mask_pair(frame, 0)) +
                                __builtin_popcountll(mask_pair(frame, 2)));
    Tables *tables = values->tables;
    Shortcut *shortcut = &tables->shortcuts[(op->index * 9 + (base + index) * 67 + lanes * 5 +
                                             (is_a64 ? first / 4 % 8 : 0)) %
                                            SHORTCUTS];
    if (shortcut->op != op || shortcut->launch != tables->launch || shortcut->base != base ||
        shortcut->index != index || address.first > UINT32_MAX ||
        !is_in_range(shortcut->range, first) ||
        (shortcut->way != WAY_SCALAR && !masks_equal(&shortcut->plan->acting, frame)))
        return find_way(runner, values, op, shortcut, address, acting);
    tables_note_found(tables, op->index);
    follow(runner, values, op, kind, shortcut, first, acting);
    return true;
}

#define DEFINE_ACCESSOR(name, kind, is_a64)                                                        \
    static bool name(Runner *runner, Values *values, const Op *op, const TeamMask *acting) {       \
        return access_together(runner, values, op, kind, is_a64, acting);                          \
    }

DEFINE_ACCESSOR(load_32, KIND_LOAD, false)
DEFINE_ACCESSOR(load_64, KIND_LOAD, true)
DEFINE_ACCESSOR(store_32, KIND_STORE, false)
DEFINE_ACCESSOR(store_64, KIND_STORE, true)

// Observers are told of each atomic, which its executor sees to.
static bool atomic(Runner *runner, Values *values, const Op *op, const TeamMask *acting) {
    return op->access_bytes == 4 && runner->observers->count == 0 &&
           access_together(runner, values, op, KIND_ATOMIC, op->instruction->a64.is_on, acting);
}

void SIMD_NAME(bind_team_access)(Op *op) {
    bool is_a64 = op->instruction->a64.is_on;
    op->team.words[0] = op->instruction->operands[SLOT_BASE].words;
    op->team.words[1] = op->instruction->operands[SLOT_INDEX].words;
    op->team.access = op->kind == KIND_LOAD    ? is_a64 ? load_64 : load_32
                      : op->kind == KIND_STORE ? is_a64 ? store_64 : store_32
                                               : atomic;
}
