// Compares dominators and components with their definitions, on seeded random graphs.
#include "support/arith.h"
#include "support/graph.h"

#include <stdio.h>

enum { GRAPHS = 4000, MOST_NODES = 24 };

// A bit for each node that `from` reaches without going through `avoided`.
static uint32_t reached(const EdgeList *edges, uint32_t from, uint32_t avoided) {
    uint32_t set = from == avoided ? 0 : 1U << from;
    for (uint32_t before = 0; before != set;) {
        before = set;
        VEC_FOR_EACH (edge, edges)
            if ((set >> edge->from & 1) && edge->to != avoided)
                set |= 1U << edge->to;
    }
    return set;
}

static bool dominators_are_right(Pool *pool, const Graph *graph, const EdgeList *edges) {
    Dominators tree = graph_dominators(pool, graph, 0);
    uint32_t all = reached(edges, 0, NO_NODE);
    for (uint32_t upper = 0; upper < graph->node_count; upper++) {
        // A node dominates exactly what is lost when it is taken away.
        uint32_t lost = all & ~reached(edges, 0, upper);
        if (tree.size[upper] != (uint32_t)__builtin_popcount(lost))
            return false;
        for (uint32_t lower = 0; lower < graph->node_count && lost; lower++) {
            bool is_above = false;
            for (uint32_t node = lower; node != NO_NODE; node = tree.parent[node])
                is_above |= node == upper;
            if ((all >> lower & 1) &&
                (is_above != (lost >> lower & 1) || is_above != dominates(&tree, upper, lower)))
                return false;
        }
    }
    return true;
}

static bool components_are_right(Pool *pool, const Graph *graph, const EdgeList *edges) {
    Components components = graph_components(pool, graph, 0);
    uint32_t from[MOST_NODES] = {0};
    for (uint32_t node = 0; node < graph->node_count; node++)
        from[node] = reached(edges, node, NO_NODE);
    for (uint32_t a = 0; a < graph->node_count; a++) {
        if ((components.of[a] != NO_NODE) != (from[0] >> a & 1))
            return false;
        for (uint32_t b = 0; b < graph->node_count && components.of[a] != NO_NODE; b++) {
            bool forward = from[a] >> b & 1, back = from[b] >> a & 1;
            if ((components.of[a] == components.of[b]) != (forward && back) ||
                (forward && components.of[a] > components.of[b]))
                return false;
        }
    }
    return true;
}

int main(void) {
    uint64_t seed = 1;
    for (int round = 0; round < GRAPHS; round++) {
        Pool *pool = pool_new(NULL);
        uint32_t nodes = 1 + splitmix64(&seed) % MOST_NODES;
        EdgeList edges = {0};
        for (uint64_t left = splitmix64(&seed) % (3 * nodes); left > 0; left--) {
            uint32_t from = splitmix64(&seed) % nodes, to = splitmix64(&seed) % nodes;
            VEC_PUSH(pool, &edges, (Edge){from, left % 3 == 0 ? (from + 1) % nodes : to});
        }
        Graph graph = graph_new(pool, nodes, &edges);
        if (!dominators_are_right(pool, &graph, &edges) ||
            !components_are_right(pool, &graph, &edges))
            printf("graph %d is wrong\n", round);
        pool_destroy(pool);
    }
    printf("%d graphs checked\n", GRAPHS);
    return 0;
}
