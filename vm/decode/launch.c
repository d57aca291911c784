#include "vm/decode/launch.h"

const Op *launch_function_at(const LaunchState *launch, uint32_t address) {
    const Code *code = launch->code;
    uint32_t place = (address - ADDRESS_CODE) / INSTRUCTION_BYTES;
    if (address % INSTRUCTION_BYTES != 0 || address < ADDRESS_CODE || place >= code_op_count(code))
        return NULL;
    const Op *op = &code->ops[place];
    bool callable = op == code_entry(code, op->function) && launch->needs.reaches[op->function] &&
                    !code->program->functions.items[op->function].is_kernel;
    return callable ? op : NULL;
}

// NULL if the program never reads it.
static Row *special_row(const Code *code, const RowTable *rows, Special special) {
    return code->specials >> special & 1 ? row_at(rows, code->special_rows[special]) : NULL;
}

static inline void set_special(const Code *code, const RowTable *rows, Special special,
                               uint32_t value) {
    Row *row = special_row(code, rows, special);
    if (row) {
        UNROLLED_FOR (unsigned lane = 0; lane < WARP_LANES; lane++) // Blocks may be very short.
            row->lane[lane] = value;
    }
}

Row *launch_number_threads(Pool *pool, const LaunchState *launch) {
    const Code *code = launch->code;
    size_t rows_each = code->row_counts[ROWS_THREADS];
    Row *all = pool_alloc_aligned(pool, rows_each * launch->warps_per_block, sizeof(Row));
    for (uint32_t warp = 0; warp < launch->warps_per_block; warp++) {
        const RowTable *table = &(RowTable){{[ROWS_THREADS] = all + warp * rows_each}};
        Row *const rows[] = {
            special_row(code, table, SPECIAL_THREAD_X), special_row(code, table, SPECIAL_THREAD_Y),
            special_row(code, table, SPECIAL_THREAD_Z), special_row(code, table, SPECIAL_LANE)};
        for (unsigned lane = 0; lane < WARP_LANES; lane++) {
            Dim3 thread = dim3_position(launch->launch->block, warp * WARP_LANES + lane);
            const uint32_t values[] = {thread.x, thread.y, thread.z, lane};
            for (size_t i = 0; i < COUNT_OF(rows); i++)
                if (rows[i])
                    rows[i]->lane[lane] = values[i];
        }
        set_special(code, table, SPECIAL_WARP, warp);
    }
    return all;
}

void launch_number_block(const LaunchState *launch, const RowTable *rows, Dim3 position,
                         uint32_t sm) {
    const Code *code = launch->code;
    set_special(code, rows, SPECIAL_BLOCK_X, position.x);
    set_special(code, rows, SPECIAL_BLOCK_Y, position.y);
    set_special(code, rows, SPECIAL_BLOCK_Z, position.z);
    set_special(code, rows, SPECIAL_SM, sm);
    set_special(code, rows, SPECIAL_SM_COUNT, launch->machine->sms);
    set_special(code, rows, SPECIAL_SHARED_BYTES, launch->launch->shared_bytes);
    if (code->sp_row.kind == ROWS_BLOCK)
        row_fill(row_at(rows, code->sp_row), ADDRESS_STACK_TOP);
}

void launch_reset_registers(const LaunchState *launch, const RowTable *rows) {
    const Code *code = launch->code;
    size_t rows_each = launch_rows_per_warp(launch);
    memset(rows->first[ROWS_WARP], 0, launch->warps_per_block * rows_each * sizeof(Row));
    for (uint32_t i = 0; code->sp_row.kind == ROWS_WARP && i < launch->warps_per_block; i++)
        row_fill(row_at(rows, code->sp_row) + i * rows_each, ADDRESS_STACK_TOP);
}
