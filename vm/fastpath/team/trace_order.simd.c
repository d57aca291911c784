// Divides a trace's nodes into passes, and gives rows to their results.
#include "vm/fastpath/team/trace_order.h"

// Without optimisation, each link of a chain takes a frame of the host's stack.
enum { MOST_NODES_IN_CHAIN = 128 };
enum { MOST_BYTES_OF_NODE = 2048 }; // For its links, and the rows and patches of its sources.

static bool has_effect(const Node *node) {
    if (node->kind != NODE_PASS)
        return node->kind >= NODE_TEST;
    return node->pass_kind == PASS_IRREGULAR ||
           (node->pass_kind == PASS_MOVE && node->op->kind != KIND_LOAD);
}

// Counts uses, and gives a list of the nodes that are work and are needed.
static Node *find_needed(const Builder *builder) {
    Node *needed = NULL;
    for (Node *node = builder->last_node; node; node = node->previous) {
        node->is_done = node->kind <= NODE_SPLAT;
        if (node->is_done || (node->uses == 0 && !has_effect(node)))
            continue;
        FOR_EACH_SOURCE (source, node) {
            source->node->uses++;
            source->node->bits_matter |=
                node->is_transparent ? node->bits_matter : !node->ignores_nan_bits;
        }
        LIST_PUSH(needed, node);
    }
    return needed;
}

static bool may_conflict(const Node *earlier, const Node *later) {
    return earlier->move && later->move &&
           (earlier->kind == NODE_STORE || later->kind == NODE_STORE) &&
           SIMD_NAME(moves_may_overlap)(earlier->move, later->move);
}

// Whether some warp of the later move may meet a higher warp of the earlier one. They may overlap.
static bool may_meet_higher_warp(const Move *earlier, const Move *later) {
    const Plan *first = earlier->shortcut.plan, *second = later->shortcut.plan;
    if (earlier->shortcut.is_scalar || later->shortcut.is_scalar ||
        !move_alike(&earlier->spot, &later->spot))
        return true;
    const ptrdiff_t apart = later->spot.memory - earlier->spot.memory;
    FOR_EACH_WARP (warp, mask_warps(&second->acting))
        FOR_EACH_WARP (higher, mask_warps(&first->acting) & ~1U << warp)
            if (apart + second->lows[warp] < first->ends[higher] &&
                first->lows[higher] < apart + second->ends[warp])
                return true;
    return false;
}

// A chain runs for some warps before it starts for higher ones, which a store could tell.
static bool may_join_chain(const Node *first, const Node *node) {
    const Lanes *a = first->where, *b = node->where;
    if (first->kind == NODE_PASS || node->kind == NODE_PASS ||
        (a != b && !(a->is_fixed && b->is_fixed && mask_warps(&a->mask) == mask_warps(&b->mask))))
        return false;
    for (const Node *earlier = first; node->move && earlier != node; earlier = earlier->next)
        if (may_conflict(earlier, node) && may_meet_higher_warp(earlier->move, node->move))
            return false;
    return true;
}

static bool may_join_segment(const Node *first, const Node *node) {
    for (const Node *earlier = first; node->move && earlier != node; earlier = earlier->next)
        if (may_conflict(earlier, node))
            return false;
    return true;
}

static void number_passes(Node *nodes) {
    const Node *first_of_pass = nodes, *first_of_segment = nodes;
    unsigned pass = 0, segment = 0, length = 0;
    FOR_EACH_LISTED (Node, node, nodes) {
        if (node != nodes &&
            (++length == MOST_NODES_IN_CHAIN || !may_join_chain(first_of_pass, node))) {
            first_of_pass = node;
            length = 0;
            pass++;
        }
        if (first_of_pass == node || !may_join_segment(first_of_segment, node)) {
            first_of_segment = node;
            segment++;
        }
        node->pass = pass;
        node->segment = segment;
        const bool needs_plain_forms =
            node->kind == NODE_MERGE || (node->kind == NODE_COMPUTE && !node->links.takes_any_form);
        FOR_EACH_SOURCE (source, node)
            source->node->must_be_fetched |= source->node->segment != segment || needs_plain_forms;
    }
}

void SIMD_NAME(take_rows)(Order *order, Node *node) {
    const Values *values = order->builder->values;
    const size_t each = values->chain_stride / sizeof(Row);
    const uint64_t bits = (UINT64_C(1) << node->words) - 1;
    size_t row = 0;
    while (row + node->words < TEMPORARIES &&
           (order->taken >> row & bits || row % each + node->words > each))
        row++;
    order->has_run_out |= row + node->words == TEMPORARIES;
    order->taken |= node->temporaries = bits << row;
    node->rows =
        (SourceRows){&values->traces->temporaries[row / each * each * TEAM_WARPS + row % each],
                     values->chain_stride};
}

static void make_splat(Builder *builder, Node *node) {
    Traces *traces = builder->values->traces;
    Row *rows =
        take_zeros(traces->memory, &traces->used, node->words * sizeof(Row), HOST_LINE_BYTES);
    node->rows = (SourceRows){rows, 0};
    for (unsigned i = 0; i < node->words; i++) {
        if (node->is_constant) {
            row_fill(&rows[i], *node->scalars[i]);
            continue;
        }
        Splat *splat = TRACE_NEW(builder, Splat, 1);
        *splat = (Splat){&rows[i], .scalar = node->scalars[i]};
        LIST_PUSH(builder->trace->splats, splat);
    }
}

SourceRows SIMD_NAME(rows_of)(Order *order, NodeWord source) {
    Node *node = source.node;
    if (node->kind == NODE_SPLAT && !node->rows.first)
        make_splat(order->builder, node);
    return (SourceRows){node->rows.first + source.word, node->rows.stride};
}

static void make_single_pass(Order *order, Pass *pass, Node *node) {
    *pass = (Pass){.lanes = node->lanes, node->pass_kind, node->words, .op = node->op, node->move};
    FOR_EACH_SOURCE (source, node)
        pass->sources[source - node->sources] = SIMD_NAME(rows_of)(order, *source);
    if (node->uses > 0 || (node->words > 0 && node->op->kind != KIND_ATOMIC))
        SIMD_NAME(take_rows)(order, node);
    pass->d = node->rows;
    node->is_done = true;
    release_sources(order, node);
    free_if_unused(order, node);
}

bool SIMD_NAME(order_nodes)(Builder *builder) {
    Order order = {builder, .pass_end = &builder->trace->passes};
    Node *nodes = find_needed(builder);
    number_passes(nodes);
    for (Node *first = nodes, *end; first; first = end) {
        for (end = first; end && end->pass == first->pass;)
            end = end->next;
        if (builder->values->traces->used > TRACE_BYTES - MOST_NODES_IN_CHAIN * MOST_BYTES_OF_NODE)
            return false;
        Pass *pass = *order.pass_end = TRACE_NEW(builder, Pass, 1);
        order.pass_end = &pass->next;
        if (first->kind == NODE_PASS)
            make_single_pass(&order, pass, first);
        else
            SIMD_NAME(make_chain)(&order, pass, first, end);
    }
    return !order.has_run_out;
}
