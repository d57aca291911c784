// Moves values between formulas and rows.
#include "vm/fastpath/team/holding.h"

_Static_assert(sizeof(Value) == sizeof(Row), "a RowRef must find either");

void SIMD_NAME(value_flush)(Values *values, uint32_t offset, const TeamMask *lanes) {
    const RowRef operand = {ROWS_WARP, offset};
    Value *value = value_at(values, operand);
    TeamMask flushed;
    mask_and(&flushed, &value->stale, lanes, 0);
    mask_remove(&value->stale, &flushed);
    const Offsets *offsets = value->offsets;
    const uint32_t scalar = value->scalar;
    Row *first = result_row(&values->rows, operand);
    const size_t stride = values->strides[ROWS_WARP];
    FOR_EACH_WARP (warp, mask_warps(&flushed)) {
        VectorU32 words[ROW_VECTORS];
        if (offsets) {
            FOR_EACH_VECTOR (at)
                words[at / VECTOR_LANES] = vector_load(&offsets->rows[warp].lane[at]) + scalar;
        } else {
            FOR_EACH_VECTOR (at)
                words[at / VECTOR_LANES] = vector_from_mask(value->truth.warp[warp], at) >> 31;
        }
        row_write(row_after(first, warp * stride), words, flushed.warp[warp]);
    }
}

SourceRows SIMD_NAME(make_rows)(Values *values, uint32_t offset, unsigned words,
                                const TeamMask *acting, Row *spare) {
    const RowRef operand = {ROWS_WARP, offset};
    unsigned word = 0;
    for (Formula formula; word < words; word++) {
        if (!read_formula(values, word_of(operand, word), acting, &formula))
            break;
        if (formula.offsets->id != 0 && formula.scalar == 0 && words == 1)
            return (SourceRows){formula.offsets->rows, sizeof(Row)};
        if (formula.offsets->id != 0)
            break;
        FOR_EACH_VECTOR (at)
            vector_store(&spare[word].lane[at], (VectorU32){0} + (uint32_t)formula.scalar);
    }
    if (word == words)
        return (SourceRows){spare, 0};
    for (word = 0; word < words; word++)
        flush_if_stale(values, word_of(operand, word), acting);
    return (SourceRows){row_at(&values->rows, operand), values->strides[ROWS_WARP]};
}

static void expose(Values *values, RowRef operand, unsigned words, const TeamMask *acting) {
    for (unsigned word = 0; word < words; word++)
        flush_if_stale(values, word_of(operand, word), acting);
}

// Lanes that are left waiting at a shuffle or vote act in nothing else meanwhile, so their rows are
// still exposed when it takes effect.
void SIMD_NAME(values_expose)(Values *values, const Op *op, const TeamMask *acting) {
    const Instruction *instruction = op->instruction;
    const RowRef refs[SLOT_OFFSET] = {op->d, op->guard, op->a, op->b, op->c, op->base, op->scaled};
    for (Slot slot = 0; slot < SLOT_OFFSET; slot++)
        if (slot != SLOT_GUARD)
            expose(values, refs[slot], instruction->operands[slot].words, acting);
    for (uint32_t i = 0; op->arguments && i < instruction->list_count; i++)
        expose(values, op->arguments[i], instruction->list[i].words, acting);
    note_rows_written(values, op->d, op->result_words, acting);
}

void SIMD_NAME(values_settle)(TeamTables *tables) {
    if (!tables->block || tables->is_settled || !tables->block->resident)
        return;
    release_teams(tables, (1U << tables->team_count) - 1);
    for (Values *values = tables->teams; values < tables->teams + tables->team_count; values++)
        for (unsigned i = 0; i < values->registers; i++)
            flush_if_stale(values, row_ref(ROWS_WARP, i), &values->own[i].stale);
    tables->is_settled = true;
}

void SIMD_NAME(values_leave)(TeamTables *tables) {
    SIMD_NAME(values_settle)(tables);
    tables->block = NULL;
}

// Sets up what is the same for every block of the launch.
static void number_threads(TeamTables *tables, Values *values, const LaunchState *launch) {
    unsigned thread_rows = launch->code->row_counts[ROWS_THREADS];
    values->number = (unsigned)(values - tables->teams);
    values->tables = &tables->tables;
    values->traces = &tables->traces;
    values->first[ROWS_WARP] = values->own;
    values->first[ROWS_THREADS] = values->threads;
    values->count = (unsigned)min_u64(launch->warps_per_block - values->warps->index, TEAM_WARPS);
    for (unsigned warp = 0; warp < TEAM_WARPS; warp++)
        values->everyone.warp[warp] = warp < values->count ? warp_lanes(&values->warps[warp]) : 0;
    values->registers = (unsigned)launch_rows_per_warp(launch);
    values->strides[ROWS_WARP] = values->registers * sizeof(Row);
    values->chain_stride = max_u64(values->registers, 1) * sizeof(Row);
    values->strides[ROWS_THREADS] = thread_rows * sizeof(Row);
    for (unsigned i = 0; i < thread_rows; i++) {
        const Row *rows = &values->rows.first[ROWS_THREADS][i];
        Value *value = &values->threads[i];
        mask_fill(&value->known, ALL_LANES);
        value->scalar = rows->lane[0];
        value->offsets = SIMD_NAME(offsets_of)(values->tables, rows, values->strides[ROWS_THREADS],
                                               values->count);
    }
}

// If the block is new, its registers are known to have their first values. Otherwise its rows hold
// them.
static void take_over(TeamTables *tables, Block *block, bool is_new) {
    if (tables_are_full(&tables->tables)) {
        SIMD_NAME(tables_clear)(&tables->tables);
        tables->is_numbered = false;
    }
    if (!tables->is_numbered || tables->place != block) {
        tables->tables.launch++;
        traces_forget(&tables->traces);
    }
    tables->place = block;
    const LaunchState *launch = block->launch;
    const Op *entry = code_entry(launch->code, launch->launch->kernel);
    tables->team_count = (unsigned)divide_up(launch->warps_per_block, TEAM_WARPS);
    tables->waiting = 0;
    for (Values *values = tables->teams; values < tables->teams + tables->team_count; values++) {
        values->warps = &block->warps[(values - tables->teams) * TEAM_WARPS];
        values->rows = values->warps->rows;
        values->held_at = is_new && !entry->team.begins_batch && !launch->shuffled ? entry : NULL;
        if (!tables->is_numbered)
            number_threads(tables, values, launch);
        const TeamMask known = is_new ? values->everyone : (TeamMask){{0}};
        const Offsets *none = no_offsets(values);
        for (Value *value = values->own, *end = value + values->registers; value < end; value++) {
            mask_copy(&value->known, &known);
            mask_copy(&value->stale, &known);
            value->offsets = none;
            value->scalar = 0;
        }
        if (launch->code->sp_row.kind == ROWS_WARP)
            value_at(values, launch->code->sp_row)->scalar = ADDRESS_STACK_TOP;
    }
    tables->block = block;
    tables->is_numbered = true;
    tables->is_settled = !is_new;
}

Values *SIMD_NAME(values_of)(TeamTables *tables, Block *block, unsigned warp) {
    if (tables->block != block || tables_are_full(&tables->tables)) {
        SIMD_NAME(values_settle)(tables);
        take_over(tables, block, false);
    }
    return &tables->teams[warp / TEAM_WARPS];
}

void SIMD_NAME(values_start_block)(TeamTables *tables, Block *block, uint64_t nth, uint32_t sm) {
    SIMD_NAME(values_leave)(tables);
    if (block->runner->observers->count > 0) { // They may look at its rows.
        block_start(block, nth, sm, 0);
        return;
    }
    block_start_warps(block, nth, sm, 0);
    take_over(tables, block, true);
}
