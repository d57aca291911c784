// A team's access with an address that is a formula. A plan, made when the team first asks for
// those offsets, gives its bounds and its cost without a look at any lane.
#include "vm/fastpath/team/team_access.h"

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

static bool follow(Runner *runner, Values *values, const Shortcut *shortcut, uint32_t first,
                   const TeamMask *acting) {
    const Op *op = shortcut->op;
    const Plan *plan = shortcut->plan;
    if (!may_go_ahead(runner, values, first + (uint32_t)plan->lowest, plan->span,
                      shortcut->is_scalar ? NULL : plan->places))
        return false;
    uint8_t *memory = shortcut->array.memory + (first - shortcut->range.lowest);
    SIMD_NAME(count_planned)(&runner->counts, runner, shortcut, first, acting);
    if (shortcut->is_scalar) {
        for (unsigned word = 0; word < op->result_words; word++)
            write_formula(values, word_of(op->d, word), acting, no_offsets(values),
                          read_piece(memory + 4 * word, op->access_bytes));
        return true;
    }
    const Data data = data_of(values, op, op->kind, acting);
    SIMD_NAME(move_planned)(runner, op, plan, &shortcut->array, memory, &data, acting);
    note_rows_written(values, op->d, op->result_words, acting);
    return true;
}

bool SIMD_NAME(access_together)(Runner *runner, Values *values, const Op *op,
                                const TeamMask *acting) {
    // Other observers are told of each atomic, which its executor sees to.
    if (op->kind == KIND_ATOMIC &&
        (op->access_bytes != 4 || (runner->observers->count > 0 && !values->skim)))
        return false;
    const bool is_a64 = op->instruction->a64.is_on;
    Address address;
    if (!read_address(values, op, is_a64, acting, &address))
        return SIMD_NAME(access_anywhere)(runner, values, op, acting);
    const uint32_t first = (uint32_t)address.first, base = address.base->id,
                   index = address.index->id;
    if (is_in_stack(address.first))
        return SIMD_NAME(access_anywhere)(runner, values, op, acting);
    // A loop often takes an instruction through a few offsets, sets of lanes, or words of a sector.
    const TeamMask *frame = values->frame;
    uint32_t lanes = (uint32_t)(__builtin_popcountll(mask_pair(frame, 0)) +
                                __builtin_popcountll(mask_pair(frame, 2)));
    Tables *tables = values->tables;
    Shortcut *shortcut = &tables->shortcuts[(op->index * 9 + (base + index) * 67 + lanes * 5 +
                                             (is_a64 ? first / 4 % 8 : 0)) %
                                            SHORTCUTS];
    if (shortcut->op == op && shortcut->launch == tables->launch && shortcut->base == base &&
        shortcut->index == index && address.first <= UINT32_MAX &&
        is_in_range(shortcut->range, first) &&
        (shortcut->is_scalar || masks_equal(&shortcut->plan->acting, frame)))
        tables_note_found(tables, op->index);
    else if (!SIMD_NAME(make_shortcut)(shortcut, runner, values, op, &address, frame))
        return SIMD_NAME(access_anywhere)(runner, values, op, acting);
    return follow(runner, values, shortcut, first, acting);
}
