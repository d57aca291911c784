// Arithmetic for a whole team at once: on formulas where it can be, and otherwise on rows.
#include "vm/fastpath/team/formulas.h"

ALWAYS_INLINE bool read_source(const Values *values, const Op *op, unsigned source, bool is_wide,
                               const TeamMask *acting, Formula *formula) {
    if (is_wide && op->team.words[source] == 2)
        return read_pair(values, source_of(op, source), acting, formula);
    return read_formula(values, source_of(op, source), acting, formula) &&
           (!is_wide || widen_source(op, source, 0, formula));
}

ALWAYS_INLINE bool compute_formula(Values *values, const Op *op, const TeamMask *acting,
                                   unsigned count, bool is_wide) {
    Formula sources[SOURCES];
    unsigned varying = 0;
    UNROLLED_FOR (unsigned i = 0; i < SOURCES; i++) {
        sources[i] = (Formula){no_offsets(values), 0};
        if (i < count && !read_source(values, op, i, is_wide, acting, &sources[i]))
            return false;
        varying |= (unsigned)(i < count && varies(sources[i])) << i;
    }
    Formula result;
    if (!evaluate(values, op, sources, varying, is_wide, &result))
        return false;
    write_formula(values, op->d, acting, result.offsets, (uint32_t)result.scalar);
    if (is_wide && op->result_words == 2)
        write_formula(values, word_of(op->d, 1), acting, no_offsets(values),
                      (uint32_t)(result.scalar >> 32));
    return true;
}

ALWAYS_INLINE void compute_rows(Values *values, const Op *op, const TeamMask *acting,
                                unsigned extent, unsigned count, bool is_wide) {
    SourceRows sources[SOURCES];
    UNROLLED_FOR (unsigned i = 0; i < SOURCES; i++)
        sources[i] = i < count
                         ? read_rows(values, source_of(op, i),
                                     is_wide ? op->instruction->operands[SLOT_A + i].words : 1,
                                     acting, values->spare[i])
                         : (SourceRows){values->rows.first[ROWS_LAUNCH], 0};
    const Strides strides = {extent, values->strides[ROWS_WARP], sources[A].stride,
                             sources[B].stride, sources[C].stride};
    if (!is_wide && op->team.gives_truth && op->team.test) {
        op->team.test(write_truth(values, op->d, acting)->warp, sources[A].first, sources[B].first,
                      acting->warp, &strides);
        return;
    }
    note_rows_written(values, op->d, is_wide ? op->result_words : 1, acting);
    Row *d = result_row(&values->rows, op->d);
    if (is_wide && op->extend)
        op->extend(op->instruction, op->compute, d,
                   (const Row *[]){sources[A].first, sources[B].first, sources[C].first},
                   acting->warp, &strides);
    else
        op->compute(d, sources[A].first, sources[B].first, sources[C].first, acting->warp,
                    &strides);
}

static void compute_wide(Values *values, const Op *op, const TeamMask *acting) {
    if (!compute_formula(values, op, acting, SOURCES, true))
        compute_rows(values, op, acting, mask_extent(acting), SOURCES, true);
}

static void compute_in_rows(Values *values, const Op *op, const TeamMask *acting) {
    compute_rows(values, op, acting, mask_extent(acting), SOURCES, false);
}

// Logic on 0 and 1 is the same on each bit of a word, so the masks can stand in a row.
ALWAYS_INLINE bool compute_truth(Values *values, const Op *op, const TeamMask *acting) {
    TeamMask a, b;
    if (!read_truth(values, op->a, acting, &a) || !read_truth(values, op->b, acting, &b))
        return false;
    Row(*spare)[4] = values->spare;
    FOR_EACH_PART (at) {
        vector_store(&spare[A]->lane[at], mask_part(&a, at));
        vector_store(&spare[B]->lane[at], mask_part(&b, at));
    }
    op->compute(spare[C], spare[A], spare[B], spare[C], &(LaneMask){ALL_LANES}, &one_warp);
    TeamMask *truth = write_truth(values, op->d, acting);
    FOR_EACH_PART (at)
        vector_store(&truth->warp[at], vector_load(&spare[C]->lane[at]));
    return true;
}

const Op *SIMD_NAME(compute_run)(Values *values, const Op *op, const Op *end,
                                 const TeamMask *acting, uint64_t *flops) {
    const unsigned extent = mask_extent(acting);
    do {
        *flops += op->flops;
        if (op->team.compute) {
            op->team.compute(values, op, acting);
        } else if (op->team.words[C]) {
            if (!compute_formula(values, op, acting, 3, false))
                compute_rows(values, op, acting, extent, 3, false);
        } else if (!compute_formula(values, op, acting, 2, false) &&
                   !(op->team.rule == RULE_BITWISE && compute_truth(values, op, acting))) {
            compute_rows(values, op, acting, extent, 2, false);
        }
    } while (++op < end && op->only_computes);
    return op;
}

static bool is_logic(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    return (opcode == OP_AND || opcode == OP_OR || opcode == OP_XOR) &&
           !instruction_is_wide(instruction);
}

static bool is_row(RowRef operand, RowRef row) {
    return operand.kind == row.kind && operand.offset == row.offset;
}

// Whether the next instruction to read its result wants it as a mask. Those after it are bound.
static bool is_next_used_as_truth(const Op *op) {
    enum { SOON = 24 };
    for (const Op *later = op + 1; !op_is_end(later) && later - op < SOON; later++) {
        if (is_row(later->a, op->d) || is_row(later->b, op->d) || is_row(later->c, op->d))
            return is_logic(later->instruction) && later->team.gives_truth;
        if (is_row(later->guard, op->d))
            return true;
    }
    return false;
}

void SIMD_NAME(bind_computation)(Op *op, SimdLevel level) {
    const Instruction *instruction = op->instruction;
    Opcode opcode = instruction->opcode;
    TeamOp *team = &op->team;
    Forms forms = lane_forms(level, instruction);
    team->scalar = forms.scalar;
    team->test = forms.test;
    team->rule = SIMD_NAME(rule_of)(instruction);
    team->gives_truth = is_next_used_as_truth(op);
    if (team->rule == RULE_SUM && opcode != OP_NEG && opcode != OP_NOT)
        team->passed = opcode == OP_ADD ? 1 << A | 1 << B : 1 << A;
    else if (team->rule == RULE_PRODUCT)
        team->passed = 1 << C;

    bool widens_signed = opcode == OP_CVT
                             ? type_table[instruction->from].is_signed
                             : opcode == OP_MUL_WIDE && type_table[instruction->type].is_signed;
    for (unsigned i = 0; i < SOURCES; i++) {
        team->words[i] = instruction->operands[SLOT_A + i].words;
        bool is_signed = widens_signed || a64_is_signed(instruction->a64, SLOT_A + i);
        team->signed_words |= (is_signed && team->words[i] < 2) << i;
    }
    if (instruction_has(instruction, FLAG_CROSSES))
        team->compute = compute_in_rows;
    else if (instruction_is_wide(instruction))
        team->compute = compute_wide;
}
