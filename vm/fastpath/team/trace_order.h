// Putting a trace's nodes in order, for trace_order.simd.c and trace_chain.simd.c.
#ifndef VM_FASTPATH_TEAM_TRACE_ORDER_H
#define VM_FASTPATH_TEAM_TRACE_ORDER_H

#include "vm/fastpath/team/trace_builder.h"

// The first of a node's sources from there on that it has, or NULL.
static inline const NodeWord *next_used(const Node *node, const NodeWord *source) {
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

static inline void free_if_unused(Order *order, Node *node) {
    if (node->uses == 0)
        order->taken &= ~node->temporaries;
}

static inline void release_sources(Order *order, const Node *node) {
    FOR_EACH_SOURCE (source, node) {
        source->node->uses--;
        free_if_unused(order, source->node);
    }
}

// Gives a node some temporary rows.
void SIMD_NAME(take_rows)(Order *order, Node *node);
// Those of a source that is in rows, or is the same in all lanes.
SourceRows SIMD_NAME(rows_of)(Order *order, NodeWord source);
// Makes a pass of the nodes from `first` up to `end`.
void SIMD_NAME(make_chain)(Order *order, Pass *pass, Node *first, const Node *end);

#endif
