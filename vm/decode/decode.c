// Turns a program's instructions into ops.
#include "isa/flow.h"
#include "support/arith.h"
#include "support/map.h"
#include "vm/decode/op.h"

#include <string.h>

// The launch's rows are zeros (for absent operands), the launch's shape, its arguments, constants.
enum {
    ZERO_ROWS = 4,
    FIRST_SHAPE_ROW = ZERO_ROWS,
    FIRST_ARGUMENT_ROW = FIRST_SHAPE_ROW + SPECIAL_GRID_DIM_Z - SPECIAL_BLOCK_DIM_X + 1,
};

typedef struct {
    Pool *pool, *scratch;
    Code *code;
    uint32_t *reconvergence;
    VEC(uint32_t) launch_values;
    Map constants; // From a constant's words to its first row.
} Decoder;

static RowKind row_kind_of(Special special) {
    if (special >= SPECIAL_BLOCK_DIM_X && special <= SPECIAL_GRID_DIM_Z)
        return ROWS_LAUNCH;
    bool names_thread =
        special <= SPECIAL_THREAD_Z || special == SPECIAL_LANE || special == SPECIAL_WARP;
    return names_thread ? ROWS_THREADS : ROWS_BLOCK;
}

static RowRef add_rows(Code *code, RowKind kind, unsigned count) {
    code->row_counts[kind] += count;
    return row_ref(kind, code->row_counts[kind] - count);
}

static void lay_out_rows(Decoder *decoder) {
    Code *code = decoder->code;
    bool names_sp = false;
    VEC_FOR_EACH (instruction, &code->program->code)
        for (size_t i = 0; i < instruction_operand_count(instruction); i++) {
            const Operand *operand = instruction_operand(instruction, i);
            if (operand->kind == OPERAND_SPECIAL)
                code->specials |= 1U << operand->index;
            names_sp |= operand->kind == OPERAND_REGISTER && operand->index == REGISTER_SP;
        }

    // An sp that nothing names is only for a debugger to show, so a block's warps can share it.
    code->sp_row = add_rows(code, names_sp ? ROWS_WARP : ROWS_BLOCK, 1);
    for (Special special = 0; special < SPECIAL_COUNT; special++) {
        if (row_kind_of(special) == ROWS_LAUNCH)
            code->special_rows[special] =
                row_ref(ROWS_LAUNCH, FIRST_SHAPE_ROW + special - SPECIAL_BLOCK_DIM_X);
        else if (code->specials >> special & 1)
            code->special_rows[special] =
                add_rows(code, row_kind_of(special), special_words(special));
    }

    uint64_t argument_words = 0;
    VEC_FOR_EACH (function, &code->program->functions)
        VEC_FOR_EACH (parameter, &function->parameters)
            if (function->is_kernel)
                argument_words = max_u64(argument_words, parameter->word + 2);
    while (decoder->launch_values.count < FIRST_ARGUMENT_ROW + argument_words)
        VEC_PUSH(decoder->scratch, &decoder->launch_values, 0);
}

// A vector repeats its one element.
static RowRef constant_rows(Decoder *decoder, uint64_t bits, unsigned words, bool wide_elements) {
    uint32_t values[4] = {0};
    for (unsigned word = 0; word < words; word++)
        values[word] = (uint32_t)(wide_elements && word % 2 ? bits >> 32 : bits);
    const uint64_t *known = map_find(&decoder->constants, values, words * sizeof *values);
    if (known)
        return row_ref(ROWS_LAUNCH, *known);
    size_t first = decoder->launch_values.count;
    map_put(&decoder->constants, values, words * sizeof *values, first);
    for (unsigned word = 0; word < words; word++)
        VEC_PUSH(decoder->scratch, &decoder->launch_values, values[word]);
    return row_ref(ROWS_LAUNCH, first);
}

static RowRef decode_operand(Decoder *decoder, const Instruction *instruction,
                             const Operand *operand) {
    switch (operand->kind) {
    case OPERAND_REGISTER: return code_register_row(decoder->code, operand->index);
    case OPERAND_SPECIAL: return decoder->code->special_rows[operand->index];
    case OPERAND_ARGUMENT: return row_ref(ROWS_LAUNCH, FIRST_ARGUMENT_ROW + operand->index);
    case OPERAND_CONSTANT:
    case OPERAND_VARIABLE:
    case OPERAND_FUNCTION:
        return constant_rows(decoder, operand_value(decoder->code->program, operand),
                             operand->words,
                             instruction_is_wide(instruction) || instruction->opcode == OP_PRINT);
    default: return row_ref(ROWS_LAUNCH, 0);
    }
}

static bool computation_may_fault(const Instruction *instruction) {
    const Operand *b = &instruction->operands[SLOT_B], *c = &instruction->operands[SLOT_C];
    if (instruction_has(instruction, FLAG_DIVIDES) && !type_table[instruction->type].is_float)
        return b->kind != OPERAND_CONSTANT || (uint32_t)b->bits == 0;
    if (instruction_syncs(instruction))
        return true;
    if (instruction_has(instruction, FLAG_CROSSES | FLAG_COPIES))
        return c->kind != OPERAND_NONE; // A shuffle's width.
    return instruction->opcode == OP_MMA;
}

static bool extends_sources(const Instruction *instruction) {
    return instruction_extends(instruction, SLOT_A) || instruction_extends(instruction, SLOT_B) ||
           instruction_extends(instruction, SLOT_C);
}

static OpKind kind_of(const Instruction *instruction) {
    if (instruction_has(instruction, FLAG_READS | FLAG_WRITES))
        return KIND_ATOMIC;
    if (instruction_has(instruction, FLAG_READS))
        return KIND_LOAD;
    if (instruction_has(instruction, FLAG_WRITES))
        return KIND_STORE;
    if (instruction->opcode == OP_BRANCH && !instruction->is_apart)
        return KIND_BRANCH;
    if (instruction->operands[SLOT_DEST].kind == OPERAND_NONE)
        return KIND_OTHER;
    return computation_may_fault(instruction) || extends_sources(instruction) ? KIND_CHECKED_COMPUTE
                                                                              : KIND_COMPUTE;
}

static bool reads_clock(const Instruction *instruction) {
    for (size_t i = 0; i < instruction_operand_count(instruction); i++) {
        const Operand *operand = instruction_operand(instruction, i);
        if (operand->kind == OPERAND_SPECIAL && operand->index == SPECIAL_CLOCK)
            return true;
    }
    return false;
}

static void decode_address(const Decoder *decoder, Op *op) {
    const Instruction *instruction = op->instruction;
    const Operand *offset = &instruction->operands[SLOT_OFFSET];
    Operand symbol = {offset->kind, .index = offset->index};
    if (offset->kind != OPERAND_NONE)
        op->a64_offset = operand_value(decoder->code->program, &symbol) + (int32_t)offset->bits;
    op->offset =
        (uint32_t)op->a64_offset + (instruction->a64.index_addend << instruction->scale_shift);
    op->scale_shift = instruction->scale_shift + instruction->a64.index_shift;
}

static void decode_operands(Decoder *decoder, Op *op) {
    const Instruction *instruction = op->instruction;
    const Operand *operands = instruction->operands;
    RowRef *const refs[SLOT_OFFSET] = {
        [SLOT_DEST] = &op->d,      [SLOT_GUARD] = &op->guard, [SLOT_A] = &op->a,
        [SLOT_B] = &op->b,         [SLOT_C] = &op->c,         [SLOT_BASE] = &op->base,
        [SLOT_INDEX] = &op->scaled};
    for (Slot slot = 0; slot < SLOT_OFFSET; slot++)
        *refs[slot] = decode_operand(decoder, instruction, &operands[slot]);
    if (op_touches_memory(op))
        decode_address(decoder, op);
    if (instruction->opcode == OP_BARRIER_WARP)
        op->mask = op->a;
    if (instruction_has(instruction, FLAG_CROSSES | FLAG_COPIES) &&
        operands[SLOT_C].kind == OPERAND_NONE)
        op->c = constant_rows(decoder, WARP_LANES, 1, false); // A shuffle's width.
    if (operands[SLOT_DEST].kind == OPERAND_REGISTER) {
        op->result = (uint16_t)scoreboard_entry(operands[SLOT_DEST].index);
        op->result_words = operands[SLOT_DEST].words;
    }
    if (instruction->opcode == OP_PRINT) {
        RowRef *arguments = NEW_ARRAY(decoder->pool, RowRef, instruction->list_count);
        for (uint32_t i = 0; i < instruction->list_count; i++)
            arguments[i] = decode_operand(decoder, instruction, &instruction->list[i]);
        op->arguments = arguments;
        decoder->code->prints = true;
    }
}

static void decode_instruction(Decoder *decoder, Op *op) {
    const Code *code = decoder->code;
    const Instruction *instruction = op->instruction;
    const Operand *a = &instruction->operands[SLOT_A];
    op->kind = kind_of(instruction);
    op->syncs = instruction_syncs(instruction);
    op->pauses = instruction_has(instruction, FLAG_PAUSES);
    op->is_volatile =
        instruction->opcode == OP_LOAD_VOLATILE || instruction->opcode == OP_LOAD_RELAXED;
    op->polls = op->is_volatile || instruction->opcode == OP_ATOM_CAS ||
                instruction->opcode == OP_ATOM_EXCH;
    op->flops = (uint16_t)instruction_flops(instruction);
    op->access_bytes = (uint8_t)instruction_access_bytes(instruction);
    decode_operands(decoder, op);
    op->reads_clock = reads_clock(instruction);

    // No guard is the same as a negated guard of zero.
    bool guarded = instruction->operands[SLOT_GUARD].kind != OPERAND_NONE;
    op->guard_flip = !guarded || instruction->guard_negated ? ALL_LANES : 0;
    op->needs_setup = guarded || op->reads_clock;
    op->only_computes = op->kind == KIND_COMPUTE && !op->needs_setup;

    if (op->kind == KIND_COMPUTE || op->kind == KIND_CHECKED_COMPUTE)
        op->compute = lane_function(code->level, instruction);
    if (op->compute && extends_sources(instruction))
        op->extend = BUILD_OF(compute_extended, code->level);
    if (instruction->opcode == OP_BRANCH)
        op->target = code_op(code, op->function, a->index);
    if (instruction->opcode == OP_CALL && a->kind == OPERAND_FUNCTION && a->bits == 0 &&
        !code->program->functions.items[a->index].is_kernel)
        op->target = code_entry(code, a->index);
    if ((instruction->opcode == OP_BRANCH || instruction->opcode == OP_SWITCH) &&
        decoder->reconvergence[op->index] != NO_INDEX)
        op->reconverge_at = code_op(code, op->function, decoder->reconvergence[op->index]);
}

static void decode_function(Decoder *decoder, uint32_t number) {
    static const Instruction nothing = {.opcode = OP_NOP};
    const Program *program = decoder->code->program;
    const Function *function = &program->functions.items[number];
    flow_find_reconvergence(decoder->scratch, program, function, decoder->reconvergence);

    Op *op = &decoder->code->ops[function->first + number];
    for (uint32_t index = function->first; index < function->end; index++, op++) {
        *op = (Op){.index = index, .function = number, .instruction = &program->code.items[index]};
        decode_instruction(decoder, op);
    }
    // Falling off the end is blamed on the last instruction, where there is one.
    *op = (Op){.kind = function->is_kernel ? KIND_KERNEL_END : KIND_FUNCTION_END,
               .index = function->end - (function->end > 0),
               .guard = row_ref(ROWS_LAUNCH, 0),
               .guard_flip = ALL_LANES,
               .function = number,
               .instruction = &nothing};
}

Code *code_decode(Pool *pool, const Program *program, SimdLevel level) {
    Code *code = NEW(pool, Code);
    code->program = program;
    code->level = level;
    code->ops = NEW_ARRAY(pool, Op, code_op_count(code));
    Pool *scratch = pool_new(pool);
    Decoder decoder = {.pool = pool,
                       .scratch = scratch,
                       .code = code,
                       .reconvergence = NEW_ARRAY(scratch, uint32_t, program->code.count),
                       .constants.pool = scratch};
    lay_out_rows(&decoder);
    for (uint32_t function = 0; function < program->functions.count; function++)
        decode_function(&decoder, function);

    code->launch_rows = pool_alloc_aligned(pool, decoder.launch_values.count, sizeof(Row));
    for (size_t row = 0; row < decoder.launch_values.count; row++)
        row_fill(&code->launch_rows[row], decoder.launch_values.items[row]);
    pool_destroy(scratch);
    return code;
}

void code_bind_launch(const Code *code, const Launch *launch) {
    const uint32_t shape[] = {launch->block.x, launch->block.y, launch->block.z,
                              launch->grid.x,  launch->grid.y,  launch->grid.z};
    for (size_t i = 0; i < COUNT_OF(shape); i++)
        row_fill(&code->launch_rows[FIRST_SHAPE_ROW + i], shape[i]);

    const Function *kernel = &code->program->functions.items[launch->kernel];
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const Parameter *parameter = &kernel->parameters.items[i];
        uint64_t value = operand_value(code->program, &launch->arguments.items[i]);
        Row *rows = &code->launch_rows[FIRST_ARGUMENT_ROW + parameter->word];
        row_fill(&rows[0], (uint32_t)value);
        if (type_words(parameter_value_type(parameter)) == 2)
            row_fill(&rows[1], (uint32_t)(value >> 32));
    }
}
