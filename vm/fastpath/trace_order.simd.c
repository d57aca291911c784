// Divides a trace's nodes into passes, and orders each chain so that links can hand on their
// results.
#include "vm/fastpath/trace_builder.h"

// Without optimisation, each link of a chain takes a frame of the host's stack.
enum { MOST_NODES_IN_CHAIN = 128, MOST_LINKS_OF_NODE = 2, LOOK_AHEAD = 32 };

// The first of a node's sources from there on that it has, or NULL.
static const NodeWord *next_used(const Node *node, const NodeWord *source) {
    for (; source < node->sources + MOST_SOURCES; source++)
        if (source->node)
            return source;
    return NULL;
}

#define FOR_EACH_SOURCE(source, node)                                                              \
    for (const NodeWord *source = next_used(node, (node)->sources); source;                        \
         source = next_used(node, source + 1))

typedef struct {
    Builder *builder;
    uint64_t taken; // A bit for each temporary row.
    bool has_run_out;
    Pass **pass_end;
    ChainLink *link; // The latest of the chain.
    Node *held;
} Order;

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

// A chain runs for some warps before it starts for others, which a store could tell.
static bool may_join_chain(const Node *first, const Node *node) {
    const Lanes *a = first->where, *b = node->where;
    if (first->kind == NODE_PASS || node->kind == NODE_PASS ||
        (a != b && !(a->is_fixed && b->is_fixed && mask_warps(&a->mask) == mask_warps(&b->mask))))
        return false;
    for (const Node *earlier = first; node->move && earlier != node; earlier = earlier->next)
        if (earlier->move && (earlier->kind == NODE_STORE || node->kind == NODE_STORE) &&
            SIMD_NAME(moves_may_overlap)(earlier->move, node->move))
            return false;
    return true;
}

static void number_passes(Node *nodes) {
    const Node *first = nodes;
    unsigned pass = 0, length = 0;
    FOR_EACH_LISTED (Node, node, nodes) {
        if (node != first && (++length == MOST_NODES_IN_CHAIN || !may_join_chain(first, node))) {
            first = node;
            length = 0;
            pass++;
        }
        node->pass = pass;
        FOR_EACH_SOURCE (source, node)
            source->node->leaves_pass |= source->node->pass != pass;
    }
}

static void take_rows(Order *order, Node *node) {
    Traces *traces = order->builder->values->traces;
    const uint64_t bits = (UINT64_C(1) << node->words) - 1;
    unsigned row = 0;
    while (row + node->words < TEMPORARIES && order->taken >> row & bits)
        row++;
    order->has_run_out |= (order->taken >> row & bits) != 0;
    order->taken |= bits << row;
    node->rows = (SourceRows){&traces->temporaries[0][row], sizeof traces->temporaries[0]};
    node->is_temporary = true;
}

static void free_if_unused(Order *order, Node *node) {
    if (node->uses > 0 || !node->is_temporary)
        return;
    ptrdiff_t row = node->rows.first - order->builder->values->traces->temporaries[0];
    order->taken &= ~(((UINT64_C(1) << node->words) - 1) << row);
    node->is_temporary = false;
}

static void release_sources(Order *order, const Node *node) {
    FOR_EACH_SOURCE (source, node) {
        source->node->uses--;
        free_if_unused(order, source->node);
    }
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

// Points an operand at so many bytes from the lowest of an access.
static void point_at_memory(Builder *builder, SourceRows *rows, const Move *move, ptrdiff_t bytes,
                            size_t stride) {
    *rows = (SourceRows){(const Row *)(move->spot.memory + bytes), stride};
    if (move->spot.scale == 0)
        return;
    Patch *patch = TRACE_NEW(builder, Patch, 1);
    *patch = (Patch){&rows->first, .spot = move->spot};
    patch->spot.memory += bytes;
    LIST_PUSH(builder->trace->patches, patch);
}

static void point_at_rows_in_memory(Builder *builder, SourceRows *rows, const Move *move) {
    point_at_memory(builder, rows, move, move->row_start, (size_t)move->row_spacing);
}

static void point_at(Order *order, SourceRows *rows, NodeWord source) {
    Node *node = source.node;
    if (node->kind == NODE_SPLAT && !node->rows.first)
        make_splat(order->builder, node);
    if (node->is_in_place)
        point_at_rows_in_memory(order->builder, rows, node->move);
    else
        *rows = (SourceRows){node->rows.first + source.word, node->rows.stride};
}

static bool is_blank(const ChainLink *link) {
    return link->run == CHAIN_NAME(link_functions)[LINK_NOTHING] && !link->kept.first;
}

static ChainLink *add_link(Order *order, LinkKind kind) {
    order->link += order->link->run && !is_blank(order->link);
    order->link->run = CHAIN_NAME(link_functions)[kind];
    return order->link;
}

// These two give the operand for the caller to fill in.
static SourceRows *add_fetch(Order *order) {
    return &add_link(order, LINK_NOTHING)->fetched;
}

static SourceRows *add_keep(Order *order) {
    return &(order->link->kept.first ? add_link(order, LINK_NOTHING) : order->link)->kept;
}

// Stores the held value if it has more than so many uses to come, and is nowhere else.
static void keep_held(Order *order, unsigned uses) {
    Node *held = order->held;
    if (!held || held->uses <= uses || held->rows.first || held->is_in_place)
        return;
    take_rows(order, held);
    *add_keep(order) = held->rows;
}

static void add_access_link(Order *order, const Node *node) {
    static const Plan one_address;
    const Plan *plan = node->move->shortcut.plan;
    if (node->move->is_in_rows && node->link != LINK_KEEP_LANES) {
        point_at_rows_in_memory(order->builder,
                                node->kind == NODE_LOAD ? add_fetch(order) : add_keep(order),
                                node->move);
        return;
    }
    ChainLink *link = add_link(order, node->link);
    if (node->move->is_in_rows)
        point_at_rows_in_memory(order->builder, &link->rows[0], node->move);
    else
        point_at_memory(order->builder, &link->rows[0], node->move, node->move_offset, 0);
    link->plan = node->move->shortcut.is_scalar ? &one_address : plan;
    link->mask = &node->lanes->mask;
}

static void add_to_chain(Order *order, Node *node);

// Sees that one of the node's sources is held and the others are in rows. Gives which is held.
static unsigned hold_source(Order *order, const Node *node) {
    FOR_EACH_SOURCE (source, node)
        if (!source->node->is_done) // A load waits until it is needed.
            add_to_chain(order, source->node);
    unsigned holding = 0, times = 0;
    FOR_EACH_SOURCE (source, node)
        if (source->node == order->held && times++ == 0)
            holding = (unsigned)(source - node->sources);
    if (times == 0 || times > 1 || node->words > 0)
        keep_held(order, times == 1);
    if (times == 0) {
        while (holding + 1 < SOURCES && node->sources[holding].node->scalars[0] &&
               node->sources[holding + 1].node)
            holding++;
        const NodeWord source = node->sources[holding];
        point_at(order, add_fetch(order), source);
        order->held = source.node->words == 1 ? source.node : NULL;
    }
    return holding;
}

static void add_computing_link(Order *order, Node *node, unsigned holding) {
    const bool merges = node->kind == NODE_MERGE;
    ChainLink *link = add_link(order, holding == 0 ? LINK_MERGE : LINK_MERGE_UNDER);
    unsigned others = 0, scalars = 0;
    FOR_EACH_SOURCE (source, node) {
        if (source == &node->sources[holding])
            continue;
        if (!merges && source->node->scalars[0]) {
            link->rows[others].first = (const Row *)source->node->scalars[0];
            scalars |= 1U << others;
        } else {
            point_at(order, &link->rows[others], *source);
        }
        others++;
    }
    link->run = merges ? link->run : (*node->links.functions)[holding][scalars];
    link->mask = &node->lanes->mask;
    if (node->bits_matter && node->links.leaves_nans)
        add_link(order, LINK_MERGE_NANS);
}

static void add_to_chain(Order *order, Node *node) {
    node->is_done = true;
    if (node->kind == NODE_LOAD) {
        keep_held(order, 0);
        add_access_link(order, node);
        order->held = node;
        return;
    }
    const unsigned holding = hold_source(order, node);
    if (node->kind == NODE_TEST) {
        ChainLink *link = add_link(order, LINK_TEST);
        link->mask = &node->lanes->parent->mask;
        link->nonzero = &node->lanes->mask;
        link->zero = &node->lanes->other->mask;
    } else if (node->kind == NODE_STORE) {
        add_access_link(order, node);
    } else if (node->writes_all_lanes) {
        *add_keep(order) = node->rows;
    } else if (node->kind == NODE_EXPORT) {
        ChainLink *link = add_link(order, LINK_KEEP_LANES);
        link->rows[0] = node->rows;
        link->mask = &node->lanes->mask;
    } else {
        add_computing_link(order, node, holding);
        order->held = node;
    }
    release_sources(order, node);
}

// Whether it wants the held value, and could be the next link.
static bool could_take_held(const Order *order, const Node *node) {
    const Node *test = (node->kind == NODE_TEST ? node->lanes->parent : node->lanes)->test;
    bool wants = false;
    FOR_EACH_SOURCE (source, node) {
        if (!source->node->is_done && source->node->kind != NODE_LOAD)
            return false;
        wants |= source->node == order->held;
    }
    return wants && (!test || test->is_done) &&
           (!node->overwritten || node->overwritten->uses == 0);
}

// Of the nodes up to `end`, one that takes the held value if there is one, or else the first that
// is no load.
static Node *choose_node(const Order *order, Node *first, const Node *end) {
    Node *earliest = NULL, *taker = NULL;
    bool follows_store = false;
    unsigned looks = 0;
    for (Node *node = first; node != end; node = node->next) {
        if (node->is_done || node->kind == NODE_LOAD ||
            (++looks > LOOK_AHEAD && node->kind != NODE_EXPORT))
            continue;
        earliest = earliest ? earliest : node;
        if (!(follows_store && node->kind == NODE_STORE) && could_take_held(order, node)) {
            if (node->words == 0) // It leaves the value held for the next.
                return node;
            taker = taker ? taker : node;
        }
        follows_store |= node->kind == NODE_STORE;
    }
    return taker ? taker : earliest;
}

static void make_chain(Order *order, Pass *pass, Node *first, const Node *end) {
    size_t links = 2;
    for (Node *node = first; node != end; node = node->next, links += MOST_LINKS_OF_NODE)
        node->is_done = node->is_in_place =
            node->kind == NODE_LOAD && !node->leaves_pass && node->move->is_in_rows;
    pass->kind = PASS_CHAIN;
    pass->lanes = first->where;
    pass->links = order->link = TRACE_NEW(order->builder, ChainLink, links);
    order->held = NULL;
    for (Node *node; (node = choose_node(order, first, end));)
        add_to_chain(order, node);
    for (Node *node = first; node != end; node = node->next)
        if (!node->is_done)
            add_to_chain(order, node);
    keep_held(order, 0);
    add_link(order, LINK_END);
}

static void make_single_pass(Order *order, Pass *pass, Node *node) {
    *pass = (Pass){.lanes = node->lanes, node->pass_kind, node->words, .op = node->op, node->move};
    FOR_EACH_SOURCE (source, node)
        point_at(order, &pass->sources[source - node->sources], *source);
    if (node->uses > 0 || (node->words > 0 && node->op->kind != KIND_ATOMIC))
        take_rows(order, node);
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
        Pass *pass = *order.pass_end = TRACE_NEW(builder, Pass, 1);
        order.pass_end = &pass->next;
        if (first->kind == NODE_PASS)
            make_single_pass(&order, pass, first);
        else
            make_chain(&order, pass, first, end);
    }
    return !order.has_run_out;
}
