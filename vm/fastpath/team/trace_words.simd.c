// What the registers hold at each point of a trace, and in which lanes.
#include "vm/fastpath/team/trace_builder.h"

#include "vm/fastpath/warp/liveness.h"

Node *SIMD_NAME(add_node)(Builder *builder, NodeKind kind, unsigned words) {
    Node *node = BUILDER_NEW(builder, Node);
    node->kind = (uint8_t)kind;
    node->words = (uint8_t)words;
    node->op = builder->op;
    node->where = builder->where;
    node->lanes = builder->acting;
    node->previous = builder->last_node;
    *(builder->last_node ? &builder->last_node->next : &builder->first_node) = node;
    return builder->last_node = node;
}

static NodeWord add_rows(Builder *builder, SourceRows rows) {
    Node *node = SIMD_NAME(add_node)(builder, NODE_ROWS, 1);
    node->rows = rows;
    node->scalars[0] = rows.stride == 0 ? rows.first->lane : NULL;
    return (NodeWord){node, 0};
}

static NodeWord add_splat(Builder *builder, Word *const *words, unsigned count) {
    Node *node = SIMD_NAME(add_node)(builder, NODE_SPLAT, count);
    node->is_constant = true;
    for (unsigned i = 0; i < count; i++) {
        node->scalars[i] = SIMD_NAME(scalar_of)(builder, words[i]);
        node->is_constant &= !is_variable(words[i]);
    }
    return (NodeWord){node, 0};
}

static NodeWord add_computation(Builder *builder, Opcode opcode, NodeWord a, NodeWord b) {
    Node *node = SIMD_NAME(add_node)(builder, NODE_COMPUTE, 1);
    node->links =
        CHAIN_NAME(find_links)(&(Instruction){.opcode = (uint8_t)opcode, .type = TYPE_U32});
    node->sources[A] = a;
    node->sources[B] = b;
    return (NodeWord){node, 0};
}

NodeWord SIMD_NAME(vector_of)(Builder *builder, Word *word) {
    const Node *node = word->vector.node;
    if (!word->offsets ||
        (node && (node->kind <= NODE_SPLAT || is_within(builder->where, node->where))))
        return word->vector;
    if (is_uniform_word(word))
        return word->vector = add_splat(builder, &word, 1);
    NodeWord offsets = add_rows(builder, (SourceRows){word->offsets->rows, sizeof(Row)});
    if (!is_variable(word) && word->scalar == 0)
        return word->vector = offsets;
    return word->vector = add_computation(builder, OP_ADD, offsets, add_splat(builder, &word, 1));
}

NodeWord SIMD_NAME(in_plain_form)(Builder *builder, NodeWord word) {
    const size_t stride = word.node->rows.stride;
    const bool is_plain =
        word.node->kind != NODE_ROWS || stride == 0 || stride == builder->values->chain_stride;
    return is_plain ? word : add_computation(builder, OP_MOV, word, (NodeWord){0});
}

static Word *new_word(Builder *builder, Word value) {
    Word *word = BUILDER_NEW(builder, Word);
    *word = value;
    return word;
}

static Scalar *add_copy(Builder *builder, const uint32_t *from) {
    Scalar *scalar = SIMD_NAME(add_scalar)(builder, SCALAR_COPY, *from);
    scalar->low_words[A] = from;
    return scalar;
}

// What a register holds as the trace starts.
static Word *read_input(Builder *builder, size_t row) {
    if (builder->inputs[row])
        return builder->inputs[row];
    const Values *values = builder->values;
    const RowRef operand = row_ref(ROWS_WARP, row);
    Input *input = TRACE_NEW(builder, Input, 1);
    *input =
        (Input){value_at(values, operand), .row_offset = operand.offset, .reader = builder->op};
    *builder->input_end = input;
    builder->input_end = &input->next;
    Word *word = builder->inputs[row] = new_word(builder, (Word){.lanes = builder->trace->lanes});
    Formula formula;
    if (read_formula(values, operand, &builder->batch->active, &formula) &&
        !(builder->is_erratic && varies(formula))) {
        input->offsets = word->offsets = formula.offsets;
        word->scalar = input->value->scalar;
        word->variable = add_copy(builder, &input->value->scalar);
    } else {
        input->takes_formulas = builder->is_erratic;
        word->vector = add_rows(
            builder, (SourceRows){row_at(&values->rows, operand), values->strides[ROWS_WARP]});
    }
    return word;
}

static bool are_apart(const Lanes *one, const Lanes *other) {
    if (!masks_meet(&one->bound, &other->bound))
        return true;
    for (const Lanes *each = one; each; each = each->parent)
        if (each->other && is_within(other, each->other))
            return true;
    return false;
}

// What those lanes hold of a register, given its latest word.
static Word *resolve(Builder *builder, size_t row, Word *word, Lanes *lanes) {
    while (word && are_apart(word->lanes, lanes))
        word = word->older;
    if (!word)
        return read_input(builder, row);
    if (is_within(lanes, word->lanes))
        return word;
    Lanes *written = word->lanes;
    Word *rest = resolve(builder, row, word->older,
                         is_within(lanes, written->parent) && is_within(written->parent, lanes)
                             ? written->other
                             : lanes);
    const NodeWord chosen = SIMD_NAME(vector_of)(builder, word),
                   others = SIMD_NAME(vector_of)(builder, rest);
    Node *merge = SIMD_NAME(add_node)(builder, NODE_MERGE, 1);
    merge->sources[0] = chosen;
    merge->sources[1] = others;
    merge->lanes = written;
    merge->is_transparent = true;
    return builder->registers[row] =
               new_word(builder, (Word){.vector = {merge, 0},
                                        .is_truth = word->is_truth && rest->is_truth,
                                        .lanes = lanes,
                                        .older = builder->registers[row]});
}

Word *SIMD_NAME(read_word)(Builder *builder, RowRef operand, Lanes *lanes) {
    const Values *values = builder->values;
    const size_t row = operand.offset / sizeof(Row);
    if (operand.kind == ROWS_WARP)
        return resolve(builder, row, builder->registers[row], lanes);
    if (operand.kind == ROWS_BLOCK && builder->block_rows[row])
        return builder->block_rows[row];
    Formula formula;
    read_formula(values, operand, &lanes->bound, &formula);
    Word *word = new_word(
        builder, (Word){formula.offsets, (uint32_t)formula.scalar, .lanes = builder->trace->lanes});
    const Row *rows = row_at(&values->rows, operand);
    word->vector = add_rows(builder, (SourceRows){rows, values->strides[operand.kind]});
    if (operand.kind == ROWS_BLOCK) {
        word->variable = add_copy(builder, rows->lane);
        builder->block_rows[row] = word;
    }
    return word;
}

void SIMD_NAME(write_word)(Builder *builder, unsigned word, Word value) {
    Word **latest = &builder->registers[builder->op->d.offset / sizeof(Row) + word];
    value.lanes = builder->acting;
    value.older = *latest;
    while (value.older && is_within(value.older->lanes, value.lanes))
        value.older = value.older->older;
    *latest = new_word(builder, value);
}

static bool follows(NodeWord source, NodeWord first, unsigned word) {
    if (source.node == first.node)
        return source.word == first.word + word;
    return source.node->kind == NODE_ROWS && first.node->kind == NODE_ROWS &&
           source.node->rows.first == first.node->rows.first + word &&
           source.node->rows.stride == first.node->rows.stride;
}

NodeWord SIMD_NAME(read_vectors)(Builder *builder, RowRef operand, unsigned words) {
    if (words == 0 || same_in_all_lanes(operand))
        return add_rows(builder, (SourceRows){row_at(&builder->values->rows, operand), 0});
    Word *each[MOST_SOURCES];
    bool is_uniform = words > 1, are_adjacent = true;
    for (unsigned i = 0; i < words; i++) {
        each[i] = SIMD_NAME(read_word)(builder, word_of(operand, i), builder->acting);
        is_uniform &= is_uniform_word(each[i]);
    }
    if (is_uniform)
        return add_splat(builder, each, words);
    NodeWord sources[MOST_SOURCES] = {0};
    for (unsigned i = 0; i < words; i++) {
        sources[i] = SIMD_NAME(vector_of)(builder, each[i]);
        are_adjacent &= follows(sources[i], sources[0], i);
    }
    if (are_adjacent)
        return sources[0];
    Node *pack = SIMD_NAME(add_node)(builder, NODE_PASS, words);
    pack->pass_kind = PASS_PACK;
    memcpy(pack->sources, sources, sizeof sources);
    return (NodeWord){pack, 0};
}

static Lanes *add_lanes(Builder *builder, Lanes *parent, const TeamMask *bound, bool is_fixed) {
    Lanes *lanes = TRACE_NEW(builder, Lanes, 1);
    *lanes = (Lanes){*bound, *bound, is_fixed, .parent = parent};
    return LIST_PUSH(builder->all_lanes, lanes);
}

Lanes *SIMD_NAME(split_lanes)(Builder *builder, Word *word, Lanes *lanes) {
    if (word->nonzero && word->nonzero->parent == lanes)
        return word->nonzero;
    const bool is_known = word->offsets && !(builder->is_erratic && is_variable(word));
    if (is_known && is_uniform_word(word)) {
        SIMD_NAME(limit)
        (builder, word, word->scalar ? word->scalar - 1 : 0,
         word->scalar ? UINT32_MAX - word->scalar : 0);
        return word->scalar ? lanes : NULL;
    }
    TeamMask some = lanes->bound, rest = lanes->bound;
    if (is_known) {
        SIMD_NAME(limit)(builder, word, 0, 0);
        FOR_EACH_WARP (warp, mask_warps(&lanes->bound))
            rest.warp[warp] &= row_lanes_between(&word->offsets->rows[warp], 0 - word->scalar, 1);
        mask_remove(&some, &rest);
        if (!mask_warps(&some) || !mask_warps(&rest))
            return mask_warps(&some) ? lanes : NULL;
    }
    Lanes *nonzero = add_lanes(builder, lanes, &some, is_known && lanes->is_fixed);
    Lanes *zero = add_lanes(builder, lanes, &rest, nonzero->is_fixed);
    nonzero->other = zero;
    zero->other = nonzero;
    if (!nonzero->is_fixed) {
        const NodeWord source = SIMD_NAME(vector_of)(builder, word);
        nonzero->test = zero->test = SIMD_NAME(add_node)(builder, NODE_TEST, 0);
        nonzero->test->sources[0] = source;
        nonzero->test->lanes = nonzero;
    }
    return word->nonzero = nonzero;
}

// Gives the word that a register is to have, once any nodes that this needs have been added.
static Word *prepare_output(Builder *builder, size_t row, Output *output) {
    Lanes *all = builder->trace->lanes;
    Word *word = builder->registers[row];
    if (word->older)
        word = resolve(builder, row, word, all);
    *output = (Output){row_ref(ROWS_WARP, row).offset, word->lanes, .offsets = word->offsets};
    const RowRef guard = builder->trace->end->guard;
    if (word->offsets)
        output->scalar = SIMD_NAME(scalar_of)(builder, word);
    else if (word->is_truth && word->lanes == all && guard.kind == ROWS_WARP &&
             guard.offset == output->row_offset)
        output->truth = SIMD_NAME(split_lanes)(builder, word, all);
    else if (word->vector.node->kind == NODE_ROWS) // They may be another output's.
        word->vector = add_computation(builder, OP_MOV, word->vector, (NodeWord){0});
    return word;
}

void SIMD_NAME(add_outputs)(Builder *builder) {
    const Values *values = builder->values;
    Trace *trace = builder->trace;
    RowSet written = {0};
    for (size_t row = 0; row < values->registers; row++)
        if (builder->registers[row])
            row_set_add(&written, row);
    const RowSet live = live_rows(builder->runner->launch->code, trace->end, written);
    builder->where = builder->acting = trace->lanes;
    builder->is_erratic = false;
    for (size_t row = 0; row < values->registers; row++) {
        if (!builder->registers[row] || !row_set_has(&live, row))
            continue;
        Output *output = TRACE_NEW(builder, Output, 1);
        builder->registers[row] = prepare_output(builder, row, output);
        LIST_PUSH(trace->outputs, output);
    }
    // Lanes that have left a loop seldom want its variables.
    const Op *place = builder->batch->parked_count > 0 ? parking_place(builder->batch)
                                                       : trace->end->reconverge_at;
    const RowSet wanted_by_others =
        place ? live_rows(builder->runner->launch->code, place, live) : live;
    FOR_EACH_LISTED (const Output, output, trace->outputs) {
        if (output->offsets || output->truth)
            continue;
        const size_t row = output->row_offset / sizeof(Row);
        const Word *word = builder->registers[row], *input = builder->inputs[row];
        Node *node = SIMD_NAME(add_node)(builder, NODE_EXPORT, 0);
        node->sources[0] = word->vector;
        word->vector.node->export = node;
        node->lanes = word->lanes;
        node->writes_all_lanes = has_whole_warps(word->lanes) &&
                                 mask_warps(&word->lanes->mask) == mask_warps(&trace->lanes->bound);
        if (!node->writes_all_lanes && word->lanes == trace->lanes &&
            !row_set_has(&wanted_by_others, row)) {
            trace->parking_place = place;
            node->writes_all_lanes = trace->others_are_parked =
                are_others_parked_at(builder->batch, place);
        }
        node->rows = (SourceRows){result_row(&values->rows, row_ref(ROWS_WARP, row)),
                                  values->strides[ROWS_WARP]};
        node->overwritten = input && !input->offsets ? input->vector.node : NULL;
    }
}
