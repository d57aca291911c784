// Arithmetic in a trace, and the ranges to which it limits the scalars.
#include "vm/fastpath/team/trace_builder.h"

Scalar *SIMD_NAME(add_scalar)(Builder *builder, ScalarKind kind, uint32_t value) {
    Scalar *scalar = TRACE_NEW(builder, Scalar, 1);
    scalar->kind = (uint8_t)kind;
    scalar->words[0] = value;
    scalar->where = scalar->words;
    scalar->op = builder->op;
    scalar->range.length = scalar->below = scalar->above = UINT32_MAX;
    *builder->scalar_end = scalar;
    builder->scalar_end = &scalar->next;
    return scalar;
}

Scalar *SIMD_NAME(add_later_word)(Builder *builder, Scalar *first, unsigned word, uint32_t value) {
    Scalar *scalar = SIMD_NAME(add_scalar)(builder, SCALAR_COPY, value);
    first->words[word] = value;
    scalar->where = scalar->low_words[A] = &first->words[word];
    return scalar;
}

const uint32_t *SIMD_NAME(scalar_of)(Builder *builder, const Word *word) {
    static const uint32_t zero;
    if (is_variable(word))
        return word->variable->where;
    if (word->scalar == 0)
        return &zero;
    uint32_t *constant = TRACE_NEW(builder, uint32_t, 1);
    *constant = word->scalar;
    return constant;
}

void SIMD_NAME(limit)(Builder *builder, const Word *word, uint64_t below, uint64_t above) {
    Scalar *scalar = word->variable;
    if (!scalar || (below >= scalar->below && above >= scalar->above))
        return;
    scalar->below = (uint32_t)min_u64(scalar->below, below);
    scalar->above = (uint32_t)min_u64(scalar->above, above);
    scalar->range.lowest = scalar->words[0] - scalar->below;
    scalar->range.length = (uint32_t)min_u64((uint64_t)scalar->below + scalar->above, UINT32_MAX);
    scalar->limiter = builder->op;
}

void SIMD_NAME(limit_wrapping)(Builder *builder, const Word *word, uint32_t inner, bool is_signed,
                               unsigned shift) {
    const Room room = room_around(inner, is_signed, word->offsets, shift);
    SIMD_NAME(limit)(builder, word, (uint64_t)room.below >> shift, (uint64_t)room.above >> shift);
}

// An instruction's sources, all of which are formulas.
typedef struct {
    Word *low[SOURCES], *high[SOURCES]; // A source of one word has a high word of 0.
    Formula formulas[SOURCES];
    unsigned varying, variable; // A bit for each source.
    bool is_wide;
} Sources;

static bool read_sources(Builder *builder, Sources *sources) {
    const Op *op = builder->op;
    *sources = (Sources){.is_wide = instruction_is_wide(op->instruction)};
    Word *zero = SIMD_NAME(read_word)(builder, row_ref(ROWS_LAUNCH, 0), builder->acting);
    for (unsigned i = 0; i < SOURCES; i++) {
        const RowRef operand = source_of(op, i);
        Word *low =
            op->team.words[i] > 0 ? SIMD_NAME(read_word)(builder, operand, builder->acting) : zero;
        Word *high = op->team.words[i] > 1
                         ? SIMD_NAME(read_word)(builder, word_of(operand, 1), builder->acting)
                         : zero;
        sources->low[i] = low;
        sources->high[i] = high;
        sources->formulas[i] = formula_of(low);
        if (!low->offsets || !is_uniform_word(high) ||
            (sources->is_wide && !widen_source(op, i, high->scalar, &sources->formulas[i])))
            return false;
        sources->varying |= (unsigned)!is_uniform_word(low) << i;
        sources->variable |= (unsigned)(is_variable(low) || is_variable(high)) << i;
    }
    return true;
}

// Keeps every value of the one variable source on its present side of the other source.
static void keep_apart(Builder *builder, const Sources *sources) {
    const unsigned moving = sources->variable == 1U << A ? A : B;
    const Extent own = extent_of(builder->op, sources->formulas[moving], false);
    const Extent other = extent_of(builder->op, sources->formulas[moving == A ? B : A], false);
    if (own.most < other.least)
        SIMD_NAME(limit)(builder, sources->low[moving], own.least, other.least - 1 - own.most);
    else
        SIMD_NAME(limit)
    (builder, sources->low[moving], own.least - other.most - 1, UINT32_MAX - own.most);
}

// Limits the sources so that the result's offsets stay the same, and gives how to compute its
// scalar. Clears `variable` if that cannot change either.
static ScalarKind limit_sources(Builder *builder, Sources *sources) {
    const Op *op = builder->op;
    const Formula a = sources->formulas[A], b = sources->formulas[B];
    const OffsetRule rule = op->team.rule;
    const ScalarKind plain = !op->team.scalar   ? SCALAR_FORMULA
                             : sources->is_wide ? SCALAR_WIDE
                                                : SCALAR_NARROW;
    if (!sources->varying)
        return plain;
    for (unsigned i = 0; sources->is_wide && i < SOURCES; i++)
        SIMD_NAME(limit_wrapping)
    (builder, sources->low[i], sources->low[i]->scalar, extends_sign(op, i), 0);
    if ((rule == RULE_COMPARE || rule == RULE_EXTREME) &&
        ranges_are_apart(op, a, b, sources->is_wide)) {
        if (sources->is_wide || sources->variable == (1U << A | 1U << B))
            return SCALAR_FORMULA;
        keep_apart(builder, sources);
        sources->variable = rule == RULE_COMPARE ? 0 : sources->variable;
        return plain;
    }
    const unsigned matter = scalars_that_matter(op, a, b) & sources->variable;
    const bool is_masked = rule == RULE_BITWISE && !varies(b);
    if (matter && (is_masked || is_periodic(op, b, sources->is_wide) || (matter & (matter - 1))))
        return SCALAR_FORMULA;
    for (unsigned i = 0; i < SOURCES; i++)
        if (matter >> i & 1) {
            SIMD_NAME(limit)(builder, sources->low[i], 0, 0);
            SIMD_NAME(limit)(builder, sources->high[i], 0, 0);
        }
    sources->variable &= ~matter;
    return plain;
}

static bool gives_truth(Builder *builder) {
    const Op *op = builder->op;
    const Opcode opcode = op->instruction->opcode;
    if (op->team.rule != RULE_BITWISE || op->result_words != 1)
        return opcode >= OP_SET_EQ && opcode <= OP_SET_GE;
    return SIMD_NAME(read_word)(builder, op->a, builder->acting)->is_truth &&
           SIMD_NAME(read_word)(builder, op->b, builder->acting)->is_truth;
}

static bool follow_formula(Builder *builder) {
    const Op *op = builder->op;
    Sources sources;
    Formula result;
    if (!read_sources(builder, &sources) ||
        (builder->is_erratic && sources.varying && sources.variable) ||
        !evaluate(builder->values, op, sources.formulas, sources.varying, sources.is_wide, &result))
        return false;
    Word low = {result.offsets, (uint32_t)result.scalar, .is_truth = gives_truth(builder)};
    Word high = {no_offsets(builder->values), .scalar = (uint32_t)(result.scalar >> 32)};
    for (unsigned i = 0; i < SOURCES; i++)
        low.is_pinned |= sources.low[i]->variable || sources.low[i]->is_pinned;
    const ScalarKind kind = sources.variable ? limit_sources(builder, &sources) : SCALAR_COPY;
    if (sources.variable) {
        Scalar *scalar = low.variable = SIMD_NAME(add_scalar)(builder, kind, low.scalar);
        scalar->function = op->team.scalar;
        scalar->offsets = result.offsets;
        for (unsigned i = 0; i < SOURCES; i++) {
            scalar->low_words[i] = SIMD_NAME(scalar_of)(builder, sources.low[i]);
            scalar->high_words[i] = SIMD_NAME(scalar_of)(builder, sources.high[i]);
            scalar->source_offsets[i] = sources.low[i]->offsets;
        }
        if (op->result_words == 2) {
            SIMD_NAME(limit_wrapping)(builder, &low, low.scalar, false, 0);
            high.variable = SIMD_NAME(add_later_word)(builder, scalar, 1, high.scalar);
        }
    }
    SIMD_NAME(write_word)(builder, 0, low);
    if (op->result_words == 2)
        SIMD_NAME(write_word)(builder, 1, high);
    return true;
}

static void follow_copy(Builder *builder) {
    const Op *op = builder->op;
    Word words[2];
    for (unsigned i = 0; i < op->result_words; i++)
        words[i] = *SIMD_NAME(read_word)(builder, word_of(op->a, i), builder->acting);
    for (unsigned i = 0; i < op->result_words; i++)
        SIMD_NAME(write_word)(builder, i, words[i]);
}

static void follow_vectors(Builder *builder) {
    const Op *op = builder->op;
    const Opcode opcode = op->instruction->opcode;
    const Links links = CHAIN_NAME(find_links)(op->instruction);
    const bool is_truth = gives_truth(builder);
    NodeWord sources[MOST_SOURCES] = {0};
    for (unsigned i = 0; i < SOURCES; i++)
        if (op->team.words[i] > 0 || !links.functions)
            sources[i] = SIMD_NAME(read_vectors)(builder, source_of(op, i), op->team.words[i]);
    for (unsigned i = 0; links.functions && !links.takes_any_form && sources[i].node; i++)
        sources[i] = SIMD_NAME(in_plain_form)(builder, sources[i]);
    Node *node =
        SIMD_NAME(add_node)(builder, links.functions ? NODE_COMPUTE : NODE_PASS, op->result_words);
    memcpy(node->sources, sources, sizeof sources);
    node->pass_kind = PASS_CALL;
    node->links = links;
    if (links.functions) {
        const bool is_float = type_table[op->instruction->type].is_float;
        node->ignores_nan_bits = links.leaves_nans || (is_float && is_truth);
        node->is_transparent =
            opcode == OP_SELECT || (is_float && (opcode == OP_NEG || opcode == OP_ABS));
    }
    for (unsigned i = 0; i < op->result_words; i++)
        SIMD_NAME(write_word)(builder, i, (Word){.vector = {node, i}, .is_truth = is_truth});
}

bool SIMD_NAME(follow_arithmetic)(Builder *builder) {
    const Op *op = builder->op;
    if (op->team.route == ROUTE_DIVIDE) {
        const Word *divisor = SIMD_NAME(read_word)(builder, op->b, builder->acting);
        if (!is_uniform_word(divisor) || divisor->scalar == 0)
            return false;
        SIMD_NAME(limit)(builder, divisor, divisor->scalar - 1, UINT32_MAX - divisor->scalar);
    }
    builder->acting->flops += op->flops;
    if (op->instruction->opcode == OP_MOV && op->team.words[A] == op->result_words &&
        op->result_words <= 2 && !op->instruction->flushes)
        follow_copy(builder);
    else if (instruction_has(op->instruction, FLAG_CROSSES) || !follow_formula(builder))
        follow_vectors(builder);
    return true;
}
