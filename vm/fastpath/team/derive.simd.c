// Finds the offsets of an instruction's result, and remembers them.
#include "vm/fastpath/team/formulas.h"

// One warp stands for the team.
uint64_t SIMD_NAME(compute_in_one_warp)(Values *values, const Op *op, uint64_t a, uint64_t b,
                                        uint64_t c) {
    const uint64_t scalars[] = {a, b, c};
    Row(*spare)[4] = values->spare;
    UNROLLED_FOR (unsigned i = 0; i < SOURCES; i++)
        for (unsigned word = 0; word < op->team.words[i]; word++)
            FOR_EACH_VECTOR (at)
                vector_store(&spare[i][word].lane[at],
                             (VectorU32){0} + (uint32_t)(scalars[i] >> 32 * word));
    Row *d = &spare[A][2];
    op->compute(d, spare[A], spare[B], spare[C], &(LaneMask){ALL_LANES}, &one_warp);
    return row_value(d, op->result_words, 0);
}

// Runs the instruction in every thread. NULL if a result of 64 bits is not a scalar plus offsets.
static const Offsets *work_out(Values *values, const Op *op, const Formula sources[SOURCES]) {
    _Alignas(64) Row rows[SOURCES][2], results[TEAM_WARPS][2];
    bool is_wide = instruction_is_wide(op->instruction), is_regular = true;
    for (unsigned warp = 0; warp < values->count; warp++) {
        for (unsigned i = 0; i < SOURCES; i++) {
            const Row *offsets = &sources[i].offsets->rows[warp];
            FOR_EACH_VECTOR (at)
                vector_store(&rows[i][0].lane[at],
                             vector_load(&offsets->lane[at]) + (uint32_t)sources[i].scalar);
            for (unsigned lane = 0; is_wide && lane < WARP_LANES; lane++)
                rows[i][1].lane[lane] = (sources[i].scalar + (int32_t)offsets->lane[lane]) >> 32;
        }
        op->compute(results[warp], rows[A], rows[B], rows[C], &(LaneMask){ALL_LANES}, &one_warp);
        for (unsigned lane = 0; op->result_words == 2 && lane < WARP_LANES; lane++) {
            uint64_t offset = row_value(results[warp], 2, lane) - row_value(results[0], 2, 0);
            is_regular &= offset == (uint64_t)(int32_t)offset;
        }
    }
    return is_regular
               ? SIMD_NAME(offsets_of)(values->tables, results[0], sizeof *results, values->count)
               : NULL;
}

// If the offsets are periodic, the part of a's scalar that matters.
static uint64_t phase_of(const Op *op, Formula a, uint32_t b) {
    uint32_t first = (uint32_t)a.scalar;
    bool is_signed = type_table[op->instruction->type].is_signed;
    if (op->team.rule == RULE_BITWISE)
        return first & UINT32_MAX >> __builtin_clz(b | 1);
    if (!never_wraps(first, is_signed, a.offsets, 0))
        return a.scalar | UINT64_C(1) << 32; // This is no phase of any other.
    if (op->team.rule == RULE_SHIFT)
        return b < 32 ? first & ((1U << b) - 1) : first;
    bool is_positive =
        (int32_t)b > 0 && (int32_t)first >= 0 && (int32_t)first + a.offsets->least >= 0;
    return is_positive ? first % b : a.scalar | UINT64_C(1) << 32;
}

// Clears the scalars that make no difference to the offsets.
ALWAYS_INLINE DerivationKey key_of(const Op *op, const Formula sources[SOURCES], bool is_wide) {
    const Formula a = sources[A], b = sources[B], c = sources[C];
    DerivationKey key = {op->compute, .sources = a.offsets->id | (uint64_t)b.offsets->id << 16 |
                                                 (uint64_t)c.offsets->id << 32};
    const unsigned matter = scalars_that_matter(op, a, b);
    UNROLLED_FOR (unsigned i = 0; i < SOURCES; i++)
        key.scalars[i] = matter >> i & 1 ? sources[i].scalar : 0;
    if (is_periodic(op, b, is_wide))
        key.scalars[A] = phase_of(op, a, (uint32_t)b.scalar);
    return key;
}

const Offsets *SIMD_NAME(derive)(Values *values, const Op *op, const Formula sources[SOURCES],
                                 bool is_wide) {
    Tables *tables = values->tables;
    const DerivationKey key = key_of(op, sources, is_wide);
    uint16_t *bucket = &tables->derivation_buckets[bucket_of(
        (uintptr_t)key.function + (key.sources << 20) + key.scalars[A] * 0x1000193 +
        key.scalars[B] * 0x3f1 + key.scalars[C])];
    for (unsigned i = *bucket; i; i = tables->derivations[i].next) {
        const DerivationKey *old = &tables->derivations[i].key;
        if (old->function == key.function && old->sources == key.sources &&
            old->scalars[A] == key.scalars[A] && old->scalars[B] == key.scalars[B] &&
            old->scalars[C] == key.scalars[C]) {
            tables_note_found(tables, op->index);
            return tables->derivations[i].result;
        }
    }
    if (!tables_admit(tables, op->index))
        return NULL;
    const Offsets *offsets = work_out(values, op, sources);
    tables->derivations[++tables->derivation_count] = (Derivation){key, offsets, *bucket};
    *bucket = (uint16_t)tables->derivation_count;
    return offsets;
}

OffsetRule SIMD_NAME(rule_of)(const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    if (opcode == OP_MOV || opcode == OP_SELECT)
        return opcode == OP_MOV ? RULE_SUM : RULE_SELECT;
    if (type_table[instruction->type].is_float ||
        (opcode == OP_CVT && type_table[instruction->from].is_float))
        return RULE_UNWANTED;
    switch (opcode) {
    case OP_CVT:
        return type_bytes(instruction->type) >= 4 && type_bytes(instruction->from) >= 4 ? RULE_SUM
                                                                                        : RULE_ALL;
    case OP_ADD:
    case OP_SUB:
    case OP_NEG:
    case OP_NOT: return RULE_SUM;
    case OP_MUL:
    case OP_MAD:
    case OP_MUL_WIDE: return RULE_PRODUCT;
    case OP_SHL: return RULE_SCALE;
    case OP_SET_EQ:
    case OP_SET_NE:
    case OP_SET_LT:
    case OP_SET_LE:
    case OP_SET_GT:
    case OP_SET_GE: return RULE_COMPARE;
    case OP_MIN:
    case OP_MAX: return RULE_EXTREME;
    case OP_AND:
    case OP_OR:
    case OP_XOR: return RULE_BITWISE;
    case OP_SHR: return RULE_SHIFT;
    case OP_DIV:
    case OP_REM:
    case OP_DIV_QUIET:
    case OP_REM_QUIET: return RULE_QUOTIENT;
    default: return RULE_ALL;
    }
}
