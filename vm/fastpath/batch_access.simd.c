// One load or store for several warps of a fast run at once.
#include "vm/fastpath/addresses.h"
#include "vm/fastpath/step.h"
#include "vm/fastpath/word_moves.h"

// Whether the warps all have the pattern's offsets, which need come only from the scaled row.
ALWAYS_INLINE bool all_repeat(const Pattern *pattern, AddressForm form, const RowTable *tables,
                              const LaneMask *acting, unsigned count) {
    VectorU32 changed = {0};
    LaneMask lanes = ALL_LANES;
    for (unsigned i = 0; i < count; i++) {
        const Row *scaled = row_at(&tables[i], form.scaled);
        lanes &= acting[i];
        FOR_EACH_VECTOR (at)
            changed |= ((vector_load(&scaled->lane[at]) - scaled->lane[0]) << form.shift) ^
                       vector_load(&pattern->access.address.lane[at]);
    }
    return lanes == ALL_LANES && !vector_any(changed);
}

// The usual case of an AccessRepeater, built for each spread: every lane of every warp acts, and
// the base is the same in all.
ALWAYS_INLINE unsigned move_all(const Op *op, AddressForm form, const Pattern *pattern,
                                uint8_t *lowest, const RowTable *tables, unsigned count,
                                OpKind kind, Spread spread) {
    const RowRef moved = kind == KIND_LOAD ? (RowRef){ROWS_WARP, op->d.offset} : op->a;
    const ValidRange range = pattern->range;
    uint32_t base = row_at(tables, form.base)->lane[0] + form.offset;
    for (unsigned i = 0; i < count; i++) {
        uint32_t first = base + (row_at(&tables[i], form.scaled)->lane[0] << form.shift);
        if (!is_in_range(range, first))
            return i;
        uint8_t *memory = lowest + (first - range.lowest);
        if (spread == SPREAD_ROW && kind == KIND_LOAD)
            prefetch_following(memory, sizeof(Row));
        move_word(kind, row_at(&tables[i], moved), memory, pattern, spread, ALL_LANES);
    }
    return count;
}

// Any other case.
ALWAYS_INLINE unsigned move_some(const Op *op, const Pattern *pattern, uint8_t *lowest,
                                 Warp *const *warps, const LaneMask *acting, unsigned count,
                                 OpKind kind) {
    unsigned i = 0;
    for (LaneMask lanes = acting[0]; i < count && acting[i] == lanes; i++) {
        Addresses addresses = form_addresses(&warps[i]->rows, address_form(op), lanes);
        if (!same_offsets(pattern, &addresses) || !is_in_range(pattern->range, addresses.first))
            break;
        Row *row = moved_rows(warps[i], op, kind);
        if (pattern->space != SPACE_LOCAL)
            move_word(kind, row, lowest + (addresses.first - pattern->range.lowest), pattern,
                      pattern->spread, lanes);
        else if (stack_row(&warps[i]->memory, addresses.first))
            move_stack_word(kind, row, stack_row(&warps[i]->memory, addresses.first), lanes);
        else
            break;
    }
    return i;
}

ALWAYS_INLINE unsigned repeat_access(Runner *runner, const Op *op, Warp *const *warps,
                                     const RowTable *tables, const LaneMask *acting, unsigned count,
                                     OpKind kind) {
    AddressForm form = address_form(op);
    if (op->instruction->a64.is_on) {
        if (!surely_within_32_bits(tables, count, op))
            return 0;
        form = with_uniform_base(form);
    }
    if (!acting[0])
        return 0;
    const Pattern *pattern =
        pattern_guess(runner->shortcuts, op, acting[0], first_address(tables, form, acting[0]));
    if (pattern->shape != pattern_shape(4, acting[0], false))
        return 0;
    if (kind == KIND_STORE && pattern->space == SPACE_GLOBAL && runner->launch->memory->undo)
        return 0; // What it overwrites must be saved first.
    uint8_t *lowest = pattern->space == SPACE_SHARED
                          ? shared_memory_at(warps[0], pattern->range.lowest)
                          : pattern->access.memory;
    uint64_t done;
    if (pattern->space == SPACE_LOCAL || !same_in_all_lanes(form.base) ||
        !all_repeat(pattern, form, tables, acting, count))
        done = move_some(op, pattern, lowest, warps, acting, count, kind);
    else if (pattern->spread == SPREAD_ROW)
        done = move_all(op, form, pattern, lowest, tables, count, kind, SPREAD_ROW);
    else if (pattern->spread == SPREAD_COMPACT)
        done = move_all(op, form, pattern, lowest, tables, count, kind, SPREAD_COMPACT);
    else
        done = move_all(op, form, pattern, lowest, tables, count, kind, SPREAD_ANYHOW);

    count_pattern(pattern, kind, done, &runner->counts);
    return (unsigned)done;
}

unsigned SIMD_NAME(repeat_load)(Runner *runner, const Op *op, Warp *const *warps,
                                const RowTable *tables, const LaneMask *acting, unsigned count) {
    return repeat_access(runner, op, warps, tables, acting, count, KIND_LOAD);
}

unsigned SIMD_NAME(repeat_store)(Runner *runner, const Op *op, Warp *const *warps,
                                 const RowTable *tables, const LaneMask *acting, unsigned count) {
    return repeat_access(runner, op, warps, tables, acting, count, KIND_STORE);
}
