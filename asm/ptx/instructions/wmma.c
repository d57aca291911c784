// wmma, which CUDA's <mma.h> compiles to. PTX does not say which lane holds which element of a
// fragment, so here a fragment is a row of mma.sync's tiles, one after another.
#include "asm/ptx/instructions/tensor.h"

#include "support/arith.h"

enum { MAX_FRAGMENT = 8 }; // Registers, or elements of the sums.

typedef struct {
    const char *name;
    unsigned m, n, k;
} TileShape;

static const TileShape shapes[] = {{"m16n16k16", 16, 16, 16},
                                   {"m8n32k16", 8, 32, 16},
                                   {"m32n8k16", 32, 8, 16},
                                   {"m16n16k8", 16, 16, 8},
                                   {"m8n8k4", 8, 8, 4}};

typedef enum { MATRIX_A, MATRIX_B, MATRIX_SUMS } Matrix;

// B counts as its transpose, so that lane 4g + t always has runs of elements from rows g, g + 8...
typedef struct {
    const PtxType *type;
    unsigned rows, columns;
    unsigned halves, run;
    unsigned used, registers; // An f16 input has more registers than it needs, and they repeat.
} Fragment;

static const TileShape *take_shape(Lowering *lowering) {
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (take_modifier(lowering, shapes[i].name))
            return &shapes[i];
    return NULL;
}

// It has no registers if the shape does not go with the type.
static Fragment fragment_of(const TileShape *shape, Matrix matrix, const PtxType *type) {
    Fragment fragment = {type, matrix == MATRIX_B ? shape->n : shape->m,
                         .columns = matrix == MATRIX_SUMS ? shape->n : shape->k};
    if (type->count != 1 || type->bits < (matrix == MATRIX_SUMS ? 16 : 8) ||
        (type->bits == 64) != (shape->k == 4) ||
        (matrix != MATRIX_SUMS && (type->bits == 32) != (shape->k == 8)))
        return fragment;
    fragment.halves = matrix != MATRIX_B && shape->m > 8 ? 2 : 1;
    fragment.run = matrix == MATRIX_SUMS ? 2 : register_bits(type) / type->bits;
    fragment.used =
        fragment.rows * fragment.columns * type->bits / register_bits(type) / WARP_LANES;
    bool is_padded = matrix != MATRIX_SUMS && type->element == TYPE_F16;
    fragment.registers = is_padded ? MAX_FRAGMENT : fragment.used;
    return fragment;
}

// Where a fragment is in memory. The steps are in bytes.
typedef struct {
    PtxSpace space;
    Operand start; // Of this lane's first element.
    Operand row_step, column_step;
    unsigned piece; // How many elements one access moves.
} Layout;

static Operand add_steps(Lowering *lowering, Operand address, Operand count, Operand step) {
    return move_address(lowering, address, FORMULA(lowering, TYPE_I32, "mul(a, b)", step, count));
}

static Layout take_layout(Lowering *lowering, const Fragment *fragment, bool runs_along_rows,
                          const Term *address) {
    unsigned bits = fragment->type->bits;
    Operand stride = lowering->statement->operands.count == 3
                         ? read_term(lowering, term_at(lowering, 2), TYPE_U32)
                         : number(runs_along_rows ? fragment->columns : fragment->rows);
    Operand near = number(bits / 8), far = FORMULA(lowering, TYPE_I32, "mul(a, b)", stride, near);
    Layout layout = {take_space(lowering), .row_step = runs_along_rows ? far : near,
                     .column_step = runs_along_rows ? near : far,
                     .piece = runs_along_rows ? register_bits(fragment->type) / bits : 1};
    Operand start = read_address_in(lowering, layout.space, address);
    start = add_steps(
        lowering, start, FORMULA(lowering, TYPE_I32, "and(laneIdx, a)", number(3)),
        FORMULA(lowering, TYPE_I32, "mul(a, b)", layout.column_step, number(fragment->run)));
    layout.start =
        add_steps(lowering, start, FORMULA(lowering, TYPE_I32, "shr(laneIdx, a)", number(2)),
                  layout.row_step);
    return layout;
}

static Operand element_address(Lowering *lowering, const Fragment *fragment, const Layout *layout,
                               unsigned element) {
    unsigned run = element / fragment->run, slabs = fragment->columns / (4 * fragment->run);
    unsigned half = run % fragment->halves, slab = run / fragment->halves % slabs;
    unsigned tile = run / fragment->halves / slabs;
    unsigned row = 8 * (tile * fragment->halves + half);
    unsigned column = 4 * fragment->run * slab + element % fragment->run;
    return add_steps(lowering, add_steps(lowering, layout->start, number(row), layout->row_step),
                     number(column), layout->column_step);
}

// Loads or stores the register that starts at an element.
static void move_register(Lowering *lowering, const Fragment *fragment, const Layout *layout,
                          unsigned first, Operand *value, bool stores) {
    unsigned bits = layout->piece * fragment->type->bits;
    unsigned count = register_bits(fragment->type) / bits;
    Type type =
        bits >= 32 && layout->piece == 1 ? fragment->type->element : integer_type(bits, false);
    Operand pieces[4];
    for (unsigned i = 0; i < count; i++) {
        Operand address = element_address(lowering, fragment, layout, first + i);
        if (stores)
            add_store(lowering, layout->space, type, address,
                      count == 1 ? *value : element_of(lowering, value, i, bits));
        else
            pieces[i] = add_load(lowering, layout->space, type, address);
    }
    if (!stores && count == 1)
        *value = pieces[0];
    else if (!stores)
        join_elements(lowering, pieces, count, bits, value);
}

static bool move_fragment(Lowering *lowering, const TileShape *shape, bool stores) {
    int matrix = take_choice(lowering, stores ? "d" : "a b c"),
        order = take_choice(lowering, "row col");
    if (matrix < 0 || order < 0 ||
        !expect_shape(lowering, 1, lowering->statement->operands.count > 2 ? 3 : 2))
        return false;
    matrix = stores ? MATRIX_SUMS : matrix;
    Fragment fragment = fragment_of(shape, matrix, lowering->types[0]);
    const Term *terms = fragment.registers > 0
                            ? vector_terms(lowering, term_at(lowering, stores), fragment.registers)
                            : NULL;
    if (!terms)
        return false;
    Layout layout =
        take_layout(lowering, &fragment, order == (matrix == MATRIX_B), term_at(lowering, !stores));
    unsigned bits = register_bits(fragment.type);
    Type type = integer_type(bits, false);
    Operand values[MAX_FRAGMENT];
    for (unsigned i = 0; i < fragment.used; i++) {
        if (stores)
            values[i] = read_term(lowering, &terms[i], type);
        move_register(lowering, &fragment, &layout, i * bits / fragment.type->bits, &values[i],
                      stores);
    }
    // A value may be written only once, so the repeats are copies of the first registers.
    for (unsigned i = 0; !stores && i < fragment.registers; i++)
        write_term(lowering, &terms[i], type,
                   i < fragment.used ? values[i]
                                     : read_term(lowering, &terms[i - fragment.used], type));
    return true;
}

static bool multiply_fragments(Lowering *lowering, const TileShape *shape) {
    // The layouts mattered only to the loads. With f16 inputs, their type is left out.
    take_all(lowering, "row col rn");
    const PtxType *const *types = lowering->types, *half = ptx_type_named("f16");
    bool names_inputs = lowering->type_count != 2;
    if (!expect_shape(lowering, names_inputs ? 4 : 2, 4))
        return false;
    Mma mma = {types[0], names_inputs ? types[1] : half, names_inputs ? types[2] : half,
               .c = types[lowering->type_count - 1]};
    const Fragment parts[] = {
        fragment_of(shape, MATRIX_SUMS, mma.d), fragment_of(shape, MATRIX_A, mma.a),
        fragment_of(shape, MATRIX_B, mma.b), fragment_of(shape, MATRIX_SUMS, mma.c)};
    const Term *terms[COUNT_OF(parts)];
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!mma_types_fit(&mma) || parts[i].registers == 0)
            return false;
        terms[i] = vector_terms(lowering, term_at(lowering, i), parts[i].registers);
        if (!terms[i])
            return false;
    }
    mma.halves = parts[1].halves;
    mma.slabs = shape->k / (4 * parts[1].run);
    size_t across = shape->n / 8, each = sum_registers(&mma, mma.d);
    Operand sums[MAX_FRAGMENT];
    for (size_t tile = 0; tile * each < parts[0].registers; tile++) {
        multiply_tile(lowering, &mma, terms[1] + tile / across * mma.halves * mma.slabs,
                      terms[2] + tile % across * mma.slabs,
                      terms[3] + tile * sum_registers(&mma, mma.c));
        for (size_t i = 0; i < each; i++)
            sums[tile * each + i] = mma.sums[i];
    }
    write_terms(lowering, terms[0], parts[0].registers, sum_register_type(mma.d), sums);
    return true;
}

void lower_wmma(Lowering *lowering) {
    take_all(lowering, "sync aligned");
    int action = take_choice(lowering, "load store mma");
    const TileShape *shape = take_shape(lowering);
    gather_lanes(lowering);
    if (action < 0 || !shape ||
        !(action == 2 ? multiply_fragments(lowering, shape)
                      : move_fragment(lowering, shape, action == 1)))
        lower_refuse(lowering, NULL);
}
