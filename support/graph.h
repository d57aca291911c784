// Directed graphs: their dominators and their loops. Nothing here recurses, and the time is close
// to linear for a graph of any shape.
#ifndef SUPPORT_GRAPH_H
#define SUPPORT_GRAPH_H

#include "support/vec.h"

#include <stdint.h>

#define NO_NODE UINT32_MAX

typedef struct {
    uint32_t from, to;
} Edge;

typedef VEC(Edge) EdgeList;

// The edges of node n lead to targets[first[n]] up to targets[first[n + 1]], in the order given.
typedef struct {
    uint32_t *first, *targets;
} Adjacency;

typedef struct {
    uint32_t node_count;
    Adjacency out, in;
} Graph;

Graph graph_new(Pool *pool, uint32_t node_count, const EdgeList *edges);

// These declare `other` as a pointer to each node that an edge joins to `node`.
#define FOR_EACH_SUCCESSOR(other, graph, node) FOR_EACH_ADJACENT(other, (graph)->out, node)
#define FOR_EACH_PREDECESSOR(other, graph, node) FOR_EACH_ADJACENT(other, (graph)->in, node)
#define FOR_EACH_ADJACENT(other, lists, node)                                                      \
    for (const uint32_t *other = &(lists).targets[(lists).first[node]];                            \
         other < &(lists).targets[(lists).first[(node) + 1]]; other++)

// For each node, whether some path from the root leads to it.
bool *graph_reach(Pool *pool, const Graph *graph, uint32_t root);

static inline Graph graph_reversed(Graph graph) {
    return (Graph){graph.node_count, graph.in, graph.out};
}

// A node dominates another if every path from the root to the other goes through it.
typedef struct {
    uint32_t count;   // Of the nodes that the root reaches.
    uint32_t *order;  // Those nodes, each after its dominators.
    uint32_t *parent; // The nearest dominator. NO_NODE for the root and for what it does not reach.
    uint32_t *size;   // How many nodes each dominates, itself included. 0 if it is not reached.
    uint32_t *number; // The nodes that n dominates are numbered from number[n], with no gaps.
} Dominators;

Dominators graph_dominators(Pool *pool, const Graph *graph, uint32_t root);

// Both nodes must be reached.
static inline bool dominates(const Dominators *tree, uint32_t upper, uint32_t lower) {
    return tree->number[lower] - tree->number[upper] < tree->size[upper];
}

// The strongly connected components that the root reaches: each is a whole loop, or one node that
// is in no loop. Edges between them go only from lower numbers to higher.
typedef struct {
    uint32_t count;
    uint32_t *first; // Component c is nodes[first[c]] up to nodes[first[c + 1]].
    uint32_t *nodes; // Each starts with its header, where a search from the root enters.
    uint32_t *of;    // For each node, its component or NO_NODE.
} Components;

Components graph_components(Pool *pool, const Graph *graph, uint32_t root);

#endif
