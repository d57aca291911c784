#include "support/graph.h"

#include <string.h>

static uint32_t *no_nodes(Pool *pool, uint32_t count) {
    return memset(NEW_ARRAY(pool, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

static Adjacency adjacency_new(Pool *pool, uint32_t node_count, const EdgeList *edges, bool out) {
    Adjacency lists = {NEW_ARRAY(pool, uint32_t, node_count + 1),
                       NEW_ARRAY(pool, uint32_t, edges->count)};
    VEC_FOR_EACH (edge, edges)
        lists.first[out ? edge->from : edge->to]++;
    for (uint32_t node = 0; node < node_count; node++)
        lists.first[node + 1] += lists.first[node];
    // Each entry is now where its list ends. Filling from the back moves it to the start.
    for (size_t i = edges->count; i-- > 0;) {
        Edge edge = edges->items[i];
        lists.targets[--lists.first[out ? edge.from : edge.to]] = out ? edge.to : edge.from;
    }
    return lists;
}

Graph graph_new(Pool *pool, uint32_t node_count, const EdgeList *edges) {
    return (Graph){node_count, adjacency_new(pool, node_count, edges, true),
                   adjacency_new(pool, node_count, edges, false)};
}

// A depth-first search.
typedef struct {
    uint32_t count;
    uint32_t *entered, *finished; // The nodes, in those two orders.
    uint32_t *rank;               // Each node's place in `entered`, or NO_NODE.
    uint32_t *parent;
} Search;

static Search search_from(Pool *pool, const Graph *graph, uint32_t root) {
    uint32_t nodes = graph->node_count, finished = 0;
    Search search = {0, no_nodes(pool, nodes), no_nodes(pool, nodes), no_nodes(pool, nodes),
                     no_nodes(pool, nodes)};
    uint32_t *next_edge = pool_copy(pool, graph->out.first, nodes * sizeof(uint32_t));
    for (uint32_t node = root; node != NO_NODE;) {
        if (search.rank[node] == NO_NODE) {
            search.rank[node] = search.count;
            search.entered[search.count++] = node;
        }
        if (next_edge[node] == graph->out.first[node + 1]) {
            search.finished[finished++] = node;
            node = search.parent[node];
            continue;
        }
        uint32_t target = graph->out.targets[next_edge[node]++];
        if (search.rank[target] == NO_NODE) {
            search.parent[target] = node;
            node = target;
        }
    }
    return search;
}

bool *graph_reach(Pool *pool, const Graph *graph, uint32_t root) {
    bool *reached = NEW_ARRAY(pool, bool, graph->node_count);
    Search search = search_from(pool, graph, root);
    for (uint32_t i = 0; i < search.count; i++)
        reached[search.entered[i]] = true;
    return reached;
}

// The part of the search tree that the dominator algorithm has finished with.
typedef struct {
    uint32_t *semi;     // The rank of each node's semidominator.
    uint32_t *ancestor; // Shortened as it is followed.
    uint32_t *best;     // The node of least `semi` between each node and its `ancestor`.
    uint32_t *path;
} Forest;

// The node of least `semi` on the way up from `node`, leaving out the top of its tree.
static uint32_t forest_best(Forest *forest, uint32_t node) {
    if (forest->ancestor[node] == NO_NODE)
        return node;
    uint32_t length = 0;
    for (uint32_t n = node; forest->ancestor[forest->ancestor[n]] != NO_NODE;
         n = forest->ancestor[n])
        forest->path[length++] = n;
    while (length-- > 0) {
        uint32_t n = forest->path[length], above = forest->ancestor[n];
        if (forest->semi[forest->best[above]] < forest->semi[forest->best[n]])
            forest->best[n] = forest->best[above];
        forest->ancestor[n] = forest->ancestor[above];
    }
    return forest->best[node];
}

// Lengauer and Tarjan's algorithm, in its simple form.
static void find_parents(Pool *pool, const Graph *graph, const Search *search, uint32_t *parent) {
    uint32_t nodes = graph->node_count;
    Forest forest = {pool_copy(pool, search->rank, nodes * sizeof(uint32_t)), no_nodes(pool, nodes),
                     no_nodes(pool, nodes), no_nodes(pool, nodes)};
    // Each node heads a list of those whose semidominator it is.
    uint32_t *waiting = no_nodes(pool, nodes), *next_waiting = no_nodes(pool, nodes);
    for (uint32_t rank = search->count - 1; rank > 0; rank--) {
        uint32_t node = search->entered[rank], above = search->parent[node];
        FOR_EACH_PREDECESSOR (source, graph, node) {
            uint32_t semi = forest.semi[forest_best(&forest, *source)];
            if (semi < forest.semi[node])
                forest.semi[node] = semi;
        }
        uint32_t semidominator = search->entered[forest.semi[node]];
        next_waiting[node] = waiting[semidominator];
        waiting[semidominator] = node;
        forest.ancestor[node] = above;
        forest.best[node] = node;
        for (uint32_t n = waiting[above]; n != NO_NODE; n = next_waiting[n]) {
            uint32_t best = forest_best(&forest, n);
            parent[n] = forest.semi[best] < forest.semi[n] ? best : above;
        }
        waiting[above] = NO_NODE;
    }
    for (uint32_t rank = 1; rank < search->count; rank++) {
        uint32_t node = search->entered[rank];
        if (parent[node] != search->entered[forest.semi[node]])
            parent[node] = parent[parent[node]];
    }
}

Dominators graph_dominators(Pool *pool, const Graph *graph, uint32_t root) {
    uint32_t nodes = graph->node_count;
    Pool *scratch = pool_new(pool);
    Search search = search_from(scratch, graph, root);
    Dominators tree = {search.count, pool_copy(pool, search.entered, nodes * sizeof(uint32_t)),
                       no_nodes(pool, nodes), NEW_ARRAY(pool, uint32_t, nodes),
                       NEW_ARRAY(pool, uint32_t, nodes)};
    find_parents(scratch, graph, &search, tree.parent);

    for (uint32_t i = tree.count; i-- > 0;) {
        uint32_t node = tree.order[i];
        tree.size[node]++;
        if (node != root)
            tree.size[tree.parent[node]] += tree.size[node];
    }
    uint32_t *numbered = NEW_ARRAY(scratch, uint32_t, nodes); // Of the nodes below each, so far.
    for (uint32_t i = 1; i < tree.count; i++) {
        uint32_t node = tree.order[i], parent = tree.parent[node];
        tree.number[node] = tree.number[parent] + 1 + numbered[parent];
        numbered[parent] += tree.size[node];
    }
    pool_destroy(scratch);
    return tree;
}

// Kosaraju's algorithm: the last node to finish, with all that can get back to it, is a component.
Components graph_components(Pool *pool, const Graph *graph, uint32_t root) {
    uint32_t nodes = graph->node_count, found = 0;
    Pool *scratch = pool_new(pool);
    Search search = search_from(scratch, graph, root);
    Components components = {0, NEW_ARRAY(pool, uint32_t, nodes + 1), no_nodes(pool, nodes),
                             no_nodes(pool, nodes)};
    for (uint32_t i = search.count; i-- > 0;) {
        uint32_t header = search.finished[i];
        if (components.of[header] != NO_NODE)
            continue;
        components.of[header] = components.count;
        components.nodes[found++] = header;
        for (uint32_t next = found - 1; next < found; next++) {
            FOR_EACH_PREDECESSOR (source, graph, components.nodes[next]) {
                if (search.rank[*source] != NO_NODE && components.of[*source] == NO_NODE) {
                    components.of[*source] = components.count;
                    components.nodes[found++] = *source;
                }
            }
        }
        components.first[++components.count] = found;
    }
    pool_destroy(scratch);
    return components;
}
