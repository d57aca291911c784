// ldmatrix, stmatrix and movmatrix, which move the operands of mma.sync.
#include "asm/ptx/instructions/instructions.h"

// Lanes 8m to 8m + 7 hold the addresses of the rows of matrix m, each of eight 16-bit elements.
// Lane 4g + t has elements 2t and 2t + 1 of row g, or of column g if the matrix is transposed.
static Operand pair_address(Lowering *lowering, Operand rows, unsigned matrix) {
    return FORMULA(lowering, TYPE_U32,
                   "mad(and(laneIdx, 3), 4, shuffle.idx(a, add(shr(laneIdx, 2), b)))", rows,
                   number(8 * matrix));
}

static Operand transposed_address(Lowering *lowering, Operand rows, unsigned matrix,
                                  unsigned half) {
    return FORMULA(lowering, TYPE_U32,
                   "mad(shr(laneIdx, 2), 2, shuffle.idx(a, mad(and(laneIdx, 3), 2, b)))", rows,
                   number(8 * matrix + half));
}

static Operand load_matrix(Lowering *lowering, Operand rows, unsigned matrix, bool transposes) {
    Operand halves[2], word;
    if (!transposes)
        return add_load(lowering, PTX_SHARED, TYPE_U32, pair_address(lowering, rows, matrix));
    for (unsigned i = 0; i < 2; i++)
        halves[i] =
            add_load(lowering, PTX_SHARED, TYPE_U16, transposed_address(lowering, rows, matrix, i));
    join_elements(lowering, halves, 2, 16, &word);
    return word;
}

static void store_matrix(Lowering *lowering, Operand rows, unsigned matrix, bool transposes,
                         Operand word) {
    if (!transposes)
        add_store(lowering, PTX_SHARED, TYPE_U32, pair_address(lowering, rows, matrix), word);
    for (unsigned i = 0; transposes && i < 2; i++) {
        Operand address = transposed_address(lowering, rows, matrix, i);
        add_store(lowering, PTX_SHARED, TYPE_U16, address, element_of(lowering, &word, i, 16));
    }
}

void lower_matrix_move(Lowering *lowering) {
    take_all(lowering, "sync aligned m8n8 shared shared::cta");
    int size = take_choice(lowering, "x1 x2 x4");
    if (size < 0 || !expect_shape(lowering, 1, 2) || lowering->types[0]->bits != 16) {
        lower_refuse(lowering, NULL);
        return;
    }
    bool stores = lowering->statement->opcode[0] == 's',
         transposes = take_modifier(lowering, "trans");
    unsigned count = 1U << size;
    const Term *terms = vector_terms(lowering, term_at(lowering, stores), count);
    gather_lanes(lowering);
    Operand rows = read_shared_address(lowering, term_at(lowering, !stores)), words[4];
    for (unsigned i = 0; terms && i < count; i++) {
        if (stores)
            store_matrix(lowering, rows, i, transposes, read_term(lowering, &terms[i], TYPE_U32));
        else
            words[i] = load_matrix(lowering, rows, i, transposes);
    }
    if (!stores)
        write_terms(lowering, terms, count, TYPE_U32, words);
}

// Lane 4g + t takes element g of rows 2t and 2t + 1.
void lower_movmatrix(Lowering *lowering) {
    take_all(lowering, "sync aligned m8n8");
    if (!take_modifier(lowering, "trans") || !expect_shape(lowering, 1, 2)) {
        lower_refuse(lowering, NULL);
        return;
    }
    gather_lanes(lowering);
    Operand held = read_term(lowering, term_at(lowering, 1), TYPE_U32), halves[2], word;
    for (unsigned i = 0; i < 2; i++)
        halves[i] = FORMULA(lowering, TYPE_U32,
                            "from = mad(and(laneIdx, 3), 8, add(shr(laneIdx, 3), b));"
                            "shr(shuffle.idx(a, from), shl(and(laneIdx, 4), 2))",
                            held, number(4 * i));
    join_elements(lowering, halves, 2, 16, &word);
    write_term(lowering, term_at(lowering, 0), TYPE_U32, word);
}
