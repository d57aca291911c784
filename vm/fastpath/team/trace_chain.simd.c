// Makes a chain, in an order that lets most links hand their results straight on.
#include "vm/fastpath/team/trace_order.h"

#include <stdlib.h>

enum { MOST_LINKS_OF_NODE = 4, LOOK_AHEAD = 32 };

static bool is_blank(const ChainLink *link) {
    return link->run == CHAIN_NAME(link_functions)[LINK_NOTHING] && !link->kept;
}

static ChainLink *add_link(Order *order, LinkKind kind) {
    order->link += order->link->run && !is_blank(order->link);
    order->link->run = CHAIN_NAME(link_functions)[kind];
    return order->link;
}

// Points an operand at a move's memory, and has that follow the move's address.
static void point_at_memory(Builder *builder, LinkOperand *operand, const Node *node) {
    const Move *move = node->move;
    Spot spot = move->spot;
    spot.memory += (ptrdiff_t)move->start + node->move_offset;
    *operand = (LinkOperand){spot.memory, move->warp_step, move->half_step};
    if (spot.scale != 0) {
        Patch *patch = TRACE_NEW(builder, Patch, 1);
        *patch = (Patch){&operand->first, .spot = spot};
        LIST_PUSH(builder->trace->patches, patch);
    }
}

// It has FORM_RUNS, and may have FORM_REGISTER too.
static LinkOperand operand_in(SourceRows rows) {
    return (LinkOperand){(const uint8_t *)rows.first, (int32_t)rows.stride, sizeof(Row) / 2};
}

// Gives the operand's plainest form.
static OperandForm point_at(Order *order, LinkOperand *operand, NodeWord source) {
    const Node *node = source.node;
    if (node->is_in_place) {
        point_at_memory(order->builder, operand, node);
        return node->move->form;
    }
    if (node->scalars[0]) {
        *operand = (LinkOperand){.first = (const uint8_t *)node->scalars[0]};
        return FORM_SCALAR;
    }
    *operand = operand_in(SIMD_NAME(rows_of)(order, source));
    return node->rows.stride == order->builder->values->chain_stride ? FORM_REGISTER : FORM_RUNS;
}

static void add_fetch(Order *order, NodeWord source) {
    ChainLink *link = add_link(order, LINK_NOTHING);
    const OperandForm form = point_at(order, link->operands, source);
    if (form == FORM_REGISTER)
        link->fetched = link->operands[0].first;
    else
        add_link(order, form == FORM_RUNS ? LINK_FETCH : LINK_FETCH_SCALARS);
}

static void add_keep(Order *order, SourceRows rows) {
    (order->link->kept ? add_link(order, LINK_NOTHING) : order->link)->kept =
        (const uint8_t *)rows.first;
}

// Stores the held value if it has more than so many uses to come, and is nowhere else.
static void keep_held(Order *order, unsigned uses) {
    Node *held = order->held;
    if (!held || held->uses <= uses || held->rows.first || held->is_in_place || held->scalars[0])
        return;
    SIMD_NAME(take_rows)(order, held);
    add_keep(order, held->rows);
}

static void add_access_link(Order *order, const Node *node) {
    ChainLink *link = add_link(order, node->link);
    point_at_memory(order->builder, link->operands, node);
    link->plan = node->move->shortcut.plan;
    link->mask = &node->lanes->mask;
}

static void add_to_chain(Order *order, Node *node);

static bool is_like_register(const Order *order, const Node *node) {
    return node->rows.stride == order->builder->values->chain_stride;
}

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
        // Any source can be fetched, but one like a register needs no link of its own.
        FOR_EACH_SOURCE (source, node)
            if (is_like_register(order, source->node) &&
                !is_like_register(order, node->sources[holding].node))
                holding = (unsigned)(source - node->sources);
        if (!is_like_register(order, node->sources[holding].node) && node->sources[B].node &&
            node->sources[A].node->scalars[0])
            holding = B;
        const NodeWord source = node->sources[holding];
        add_fetch(order, source);
        order->held = source.node->words == 1 ? source.node : NULL;
    }
    return holding;
}

static void add_merging_link(Order *order, const Node *node, unsigned holding) {
    ChainLink *link = add_link(order, holding == 0 ? LINK_MERGE : LINK_MERGE_UNDER);
    link->operands[0] = operand_in(SIMD_NAME(rows_of)(order, node->sources[1 - holding]));
    link->mask = &node->lanes->mask;
}

static void add_computing_link(Order *order, const Node *node, unsigned holding) {
    ChainLink *link = add_link(order, LINK_NOTHING);
    OperandForm forms[2] = {0};
    unsigned others = 0;
    FOR_EACH_SOURCE (source, node)
        if (source != &node->sources[holding]) {
            forms[others] = point_at(order, &link->operands[others], *source);
            others++;
        }
    // A link names three sources, so those that it ignores must still be somewhere.
    for (; others < COUNT_OF(link->operands); others++)
        link->operands[others].first =
            (const uint8_t *)order->builder->values->rows.first[ROWS_WARP];
    link->run = (*node->links.functions)[holding][forms[0]][forms[1]];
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
        add_keep(order, node->rows);
    } else if (node->kind == NODE_EXPORT) {
        ChainLink *link = add_link(order, LINK_KEEP_LANES);
        link->operands[0] = operand_in(node->rows);
        link->mask = &node->lanes->mask;
    } else {
        (node->kind == NODE_MERGE ? add_merging_link : add_computing_link)(order, node, holding);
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
    // A register's new value is best stored while it is held, however early that is.
    Node *export = order->held ? order->held->export : NULL;
    if (export && !export->is_done && first != end && export->segment == first->segment &&
        could_take_held(order, export))
        return export;
    for (Node *node = first; node != end && looks < LOOK_AHEAD; node = node->next) {
        if (node->is_done || node->kind == NODE_LOAD)
            continue;
        looks++;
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

// Whether the node's next access will probably miss the host's cache, and is not much the same as
// an earlier node's.
static bool wants_prefetch(const Trace *trace, const Node *first, const Node *node) {
    enum { CACHED_BYTES = 1 << 18, FEW_ROWS_BYTES = 1 << 11 };
    const Move *move = node->move;
    const bool is_loop = trace->end == trace->start || trace->end->target == trace->start;
    if (!move || move->form != FORM_RUNS || move->spot.scale == 0 ||
        move->shortcut.array.bytes <= CACHED_BYTES ||
        (move->shortcut.plan->span <= FEW_ROWS_BYTES && !is_loop))
        return false;
    for (; first != node; first = first->next)
        if (first->move && first->move->shortcut.array.memory == move->shortcut.array.memory &&
            labs(first->move->spot.memory - move->spot.memory) <
                (long)(move->shortcut.plan->span / 4))
            return false;
    return true;
}

static void add_prefetch(Order *order, const Move *move) {
    LinkOperand *operand = add_link(order, LINK_PREFETCH)->operands;
    *operand = (LinkOperand){NULL, move->warp_step, move->half_step};
    Forecast *forecast = TRACE_NEW(order->builder, Forecast, 1);
    *forecast = (Forecast){&operand->first, move->spot, .latest = move->spot.origin};
    forecast->spot.memory += move->start + HOST_LINE_BYTES / 2;
    LIST_PUSH(order->builder->trace->forecasts, forecast);
}

// Adds the nodes from `first` on that have its segment, and gives the next.
static Node *add_segment(Order *order, Node *first) {
    Node *end = first;
    for (; end && end->segment == first->segment; end = end->next)
        end->is_done = end->is_in_place =
            end->kind == NODE_LOAD && !end->must_be_fetched &&
            (end->link == LINK_FETCH || end->link == LINK_FETCH_SCALARS);
    for (Node *from = first, *node; (node = choose_node(order, from, end));) {
        add_to_chain(order, node);
        while (from != end && (from->is_done || from->kind == NODE_LOAD))
            from = from->next;
    }
    for (Node *node = first; node != end; node = node->next)
        if (!node->is_done)
            add_to_chain(order, node);
    return end;
}

void SIMD_NAME(make_chain)(Order *order, Pass *pass, Node *first, const Node *end) {
    size_t links = 2;
    for (const Node *node = first; node != end; node = node->next)
        links += MOST_LINKS_OF_NODE;
    pass->kind = PASS_CHAIN;
    pass->lanes = first->where;
    pass->links = order->link = TRACE_NEW(order->builder, ChainLink, links);
    Traces *traces = order->builder->values->traces;
    const size_t used = traces->used;
    order->held = NULL;
    for (const Node *node = first; node != end; node = node->next)
        if (wants_prefetch(order->builder->trace, first, node))
            add_prefetch(order, node->move);
    for (Node *node = first; node != end;)
        node = add_segment(order, node);
    keep_held(order, 0);
    const ChainLink *last = add_link(order, LINK_END);
    if (traces->used ==
        used) // A trace is prefetched whole, so it gives back the links that it can.
        traces->used = (size_t)((const uint8_t *)(last + 1) - traces->memory);
}
