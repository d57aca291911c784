// Finds reconvergence points in three steps, which docs/divergence.md shows with examples:
//
//  1. Cut the edges by which lanes leave early, so that they do not keep the others apart.
//  2. Mend the loops that are then left with no way out.
//  3. Take post-dominators in what remains.
//
// The graph has a node for each instruction, one for running off the function's end, and one,
// `gone`, for lanes that have left.
#include "isa/flow.h"

#include "support/arith.h"
#include "support/graph.h"

// The ways in which the code that a node dominates can be left for code outside it.
typedef enum {
    ESCAPE_JUMP_TO_LEAVE, // A jump to an exit, trap or ret, which is as good as having its own.
    ESCAPE_FALL_TO_LEAVE, // Running on into one.
    ESCAPE_TO_WORK,       // Going to anything else.
    ESCAPE_COUNT
} Escape;

typedef struct {
    Pool *pool;
    const Instruction *code;
    uint32_t first; // The function's first instruction, which is node 0.
    uint32_t end, gone;
    Graph graph;
    Dominators dominators;
    uint32_t *entrances; // For each node, the edges that come from code that it does not dominate.
    // For each node, the highest dominator that an edge of each kind climbs to from below it.
    uint32_t (*escapes)[ESCAPE_COUNT];
    bool *cut;           // For each edge.
    bool *never_ends;    // For each node: its lanes can only get to a loop that has no way out.
    bool *heads_endless; // For each node: it is the header of such a loop.
    uint32_t *seen_by, *queue;
} Flow;

// Declares `edge` as the number of each edge that starts at `node`.
#define FOR_EACH_EDGE(edge, flow, node)                                                            \
    for (uint32_t edge = (flow)->graph.out.first[node];                                            \
         edge < (flow)->graph.out.first[(node) + 1]; edge++)

static uint32_t target_of(const Flow *flow, uint32_t edge) {
    return flow->graph.out.targets[edge];
}

static bool is_jump(const Instruction *instruction) {
    return instruction->opcode == OP_BRANCH || instruction->opcode == OP_SWITCH;
}

static bool jumps(const Flow *flow, uint32_t node) {
    return node < flow->end && is_jump(&flow->code[node]);
}

// Whether every lane that gets to the node leaves the function there.
static bool leaves(const Flow *flow, uint32_t node) {
    if (node >= flow->end)
        return true;
    const Instruction *instruction = &flow->code[node];
    return !instruction_falls_through(instruction) && !is_jump(instruction);
}

static void build_graph(Flow *flow) {
    EdgeList edges = {0};
    uint32_t *linked_from = NEW_ARRAY(flow->pool, uint32_t, flow->gone); // 1 + the node.
    for (uint32_t node = 0; node < flow->end; node++) {
        const Instruction *instruction = &flow->code[node];
        if (instruction_falls_through(instruction)) {
            VEC_PUSH(flow->pool, &edges, (Edge){node, node + 1});
            linked_from[node + 1] = node + 1;
        }
        if (!is_jump(instruction)) {
            if (instruction_has(instruction, FLAG_LEAVES))
                VEC_PUSH(flow->pool, &edges, (Edge){node, flow->gone});
            continue;
        }
        for (size_t i = 0; i < instruction_operand_count(instruction); i++) {
            const Operand *label = instruction_operand(instruction, i);
            uint32_t target = label->index - flow->first;
            if (label->kind == OPERAND_LABEL && linked_from[target] != node + 1) {
                VEC_PUSH(flow->pool, &edges, (Edge){node, target});
                linked_from[target] = node + 1;
            }
        }
    }
    VEC_PUSH(flow->pool, &edges, (Edge){flow->end, flow->gone});
    flow->graph = graph_new(flow->pool, flow->gone + 1, &edges);
    flow->cut = NEW_ARRAY(flow->pool, bool, edges.count);
}

// Step 1: lanes that leave early.

// An edge escapes from the region of each node that dominates its start, up to the immediate
// dominator of its target. A back edge escapes up to the target itself, which is the loop's header.
static void note_edge(Flow *flow, uint32_t node, uint32_t target) {
    const Dominators *tree = &flow->dominators;
    bool goes_back = dominates(tree, target, node);
    flow->entrances[target] += !goes_back;
    Escape kind = !leaves(flow, target) ? ESCAPE_TO_WORK
                  : jumps(flow, node)   ? ESCAPE_JUMP_TO_LEAVE
                                        : ESCAPE_FALL_TO_LEAVE;
    uint32_t *highest = &flow->escapes[node][kind];
    *highest = min_u64(*highest, tree->number[goes_back ? target : tree->parent[target]]);
}

static void find_escapes(Flow *flow) {
    const Dominators *tree = &flow->dominators;
    flow->entrances = NEW_ARRAY(flow->pool, uint32_t, flow->gone + 1);
    flow->escapes = pool_alloc(flow->pool, flow->gone + 1, sizeof *flow->escapes);
    for (uint32_t node = 0; node <= flow->gone; node++)
        for (Escape kind = 0; kind < ESCAPE_COUNT; kind++)
            flow->escapes[node][kind] = NO_NODE;
    flow->entrances[0] = 1; // The function's own start.
    for (uint32_t i = tree->count; i-- > 0;) {
        uint32_t node = tree->order[i], parent = tree->parent[node];
        FOR_EACH_EDGE (edge, flow, node)
            if (target_of(flow, edge) != flow->gone)
                note_edge(flow, node, target_of(flow, edge));
        for (Escape kind = 0; kind < ESCAPE_COUNT && parent != NO_NODE; kind++)
            flow->escapes[parent][kind] =
                min_u64(flow->escapes[parent][kind], flow->escapes[node][kind]);
    }
}

// Whether only this branch leads into the arm, and it has no escape of kind `least` or worse.
static bool arm_is_closed(const Flow *flow, uint32_t branch, uint32_t arm, Escape least) {
    if (flow->dominators.parent[arm] != branch || flow->entrances[arm] != 1)
        return leaves(flow, arm) && least > ESCAPE_JUMP_TO_LEAVE;
    for (Escape kind = least; kind < ESCAPE_COUNT; kind++)
        if (flow->escapes[arm][kind] < flow->dominators.number[arm])
            return false;
    return true;
}

static bool all_arms_closed(const Flow *flow, uint32_t branch, Escape least) {
    FOR_EACH_EDGE (edge, flow, branch)
        if (!arm_is_closed(flow, branch, target_of(flow, edge), least))
            return false;
    return true;
}

// Whether it gets out of the function through code that it shares with no other path.
static bool arm_is_private(const Flow *flow, uint32_t branch, uint32_t arm) {
    return arm_is_closed(flow, branch, arm, ESCAPE_FALL_TO_LEAVE);
}

static uint32_t private_size(const Flow *flow, uint32_t arm) {
    if (leaves(flow, arm))
        return 1;
    const Dominators *tree = &flow->dominators;
    bool owns_gone = tree->size[flow->gone] > 0 && dominates(tree, arm, flow->gone);
    return tree->size[arm] - owns_gone;
}

// Counts what the arms that are not private can run before they come back to the branch. It stops
// once past `enough`, which keeps the whole cost near linear.
static uint32_t count_shared_arms(Flow *flow, uint32_t branch, uint32_t enough) {
    uint32_t count = 0, mark = branch + 1;
    flow->seen_by[branch] = flow->seen_by[flow->gone] = mark;
    for (uint32_t node = branch, next = 0;; node = flow->queue[next++]) {
        FOR_EACH_EDGE (edge, flow, node) {
            uint32_t target = target_of(flow, edge);
            if (flow->seen_by[target] == mark ||
                (node == branch && arm_is_private(flow, branch, target)))
                continue;
            flow->seen_by[target] = mark;
            flow->queue[count++] = target;
            if (count > enough)
                return count;
        }
        if (next == count)
            return count;
    }
}

// For a branch of which some arm goes on to code that other paths run.
static void cut_private_arms(Flow *flow, uint32_t branch) {
    uint32_t largest = 0;
    FOR_EACH_EDGE (edge, flow, branch)
        if (arm_is_private(flow, branch, target_of(flow, edge)))
            largest = max_u64(largest, private_size(flow, target_of(flow, edge)));
    if (largest == 0)
        return;
    uint32_t others = count_shared_arms(flow, branch, largest);
    FOR_EACH_EDGE (edge, flow, branch) {
        uint32_t arm = target_of(flow, edge);
        flow->cut[edge] = leaves(flow, arm) ||
                          (arm_is_private(flow, branch, arm) && private_size(flow, arm) < others);
    }
}

// For a two-way branch after which nothing is shared, unless it is the instruction that leaves.
static void cut_smaller_arm(Flow *flow, uint32_t branch) {
    uint32_t edge = flow->graph.out.first[branch];
    uint32_t a = target_of(flow, edge), b = target_of(flow, edge + 1);
    if (leaves(flow, a) || leaves(flow, b)) {
        flow->cut[edge] = !leaves(flow, b);
        flow->cut[edge + 1] = !leaves(flow, a);
    } else if (all_arms_closed(flow, branch, ESCAPE_JUMP_TO_LEAVE)) {
        flow->cut[edge] = private_size(flow, a) < private_size(flow, b);
        flow->cut[edge + 1] = private_size(flow, b) < private_size(flow, a);
    }
}

static void cut_early_ways_out(Flow *flow) {
    find_escapes(flow);
    flow->seen_by = NEW_ARRAY(flow->pool, uint32_t, flow->gone + 1);
    flow->queue = NEW_ARRAY(flow->pool, uint32_t, flow->gone + 1);
    for (uint32_t node = 0; node < flow->end; node++) {
        uint32_t edge = flow->graph.out.first[node];
        if (flow->dominators.size[node] == 0 || flow->graph.out.first[node + 1] - edge < 2)
            continue;
        if (!jumps(flow, node))
            flow->cut[edge + 1] = true; // A guarded exit, trap or ret.
        else if (!all_arms_closed(flow, node, ESCAPE_TO_WORK))
            cut_private_arms(flow, node);
        else if (flow->code[node].opcode == OP_BRANCH)
            cut_smaller_arm(flow, node);
    }
}

// Step 2: loops with no way out.

// The edge to keep: one that leaves the loop and was not cut, and that can end if any can; failing
// that, the cut one at the highest address. NO_NODE if no edge leaves the loop.
static uint32_t best_way_out(const Flow *flow, const Components *loops, uint32_t loop) {
    uint32_t last = 0;
    for (uint32_t i = loops->first[loop]; i < loops->first[loop + 1]; i++)
        last = max_u64(last, loops->nodes[i]);
    uint32_t best = NO_NODE;
    uint64_t best_rank = 0;
    for (uint32_t i = loops->first[loop]; i < loops->first[loop + 1]; i++) {
        uint32_t node = loops->nodes[i];
        FOR_EACH_EDGE (edge, flow, node) {
            uint32_t target = target_of(flow, edge);
            if (loops->of[target] == loop)
                continue;
            // Code that lies after the loop is higher than anything inside it.
            uint64_t grade = !flow->cut[edge] ? 3 - flow->never_ends[target]
                                              : target > last && target != flow->gone;
            uint64_t rank = grade << 48 | (uint64_t)node << 24 | target;
            if (best == NO_NODE || rank > best_rank) {
                best = edge;
                best_rank = rank;
            }
        }
    }
    return best;
}

// Whatever the loop leads to has been mended already.
static void mend_loop(Flow *flow, const Components *loops, uint32_t loop) {
    uint32_t header = loops->nodes[loops->first[loop]];
    uint32_t way_out = best_way_out(flow, loops, loop);
    if (way_out == NO_NODE)
        flow->heads_endless[header] = true;
    else
        flow->cut[way_out] = false;
    bool never_ends = way_out == NO_NODE || flow->never_ends[target_of(flow, way_out)];
    for (uint32_t i = loops->first[loop]; i < loops->first[loop + 1]; i++) {
        uint32_t node = loops->nodes[i];
        flow->never_ends[node] = never_ends;
        // An endless loop is not a way to the end, so lanes that can end do not wait for it.
        FOR_EACH_EDGE (edge, flow, node)
            if (!never_ends && flow->never_ends[target_of(flow, edge)])
                flow->cut[edge] = true;
    }
}

static void mend_loops(Flow *flow) {
    flow->never_ends = NEW_ARRAY(flow->pool, bool, flow->gone + 1);
    flow->heads_endless = NEW_ARRAY(flow->pool, bool, flow->gone + 1);
    Components loops = graph_components(flow->pool, &flow->graph, 0);
    for (uint32_t loop = loops.count; loop-- > 0;)
        if (loop != loops.of[flow->gone])
            mend_loop(flow, &loops, loop);
}

// Step 3: post-dominators.

// An endless loop is given an end at its header, so every path in it is taken to stop there.
static Dominators find_post_dominators(const Flow *flow) {
    EdgeList edges = {0};
    for (uint32_t i = 0; i < flow->dominators.count; i++) {
        uint32_t node = flow->dominators.order[i];
        if (flow->heads_endless[node])
            VEC_PUSH(flow->pool, &edges, (Edge){node, flow->gone});
        FOR_EACH_EDGE (edge, flow, node)
            if (!flow->cut[edge])
                VEC_PUSH(flow->pool, &edges, (Edge){node, target_of(flow, edge)});
    }
    Graph backward = graph_reversed(graph_new(flow->pool, flow->gone + 1, &edges));
    return graph_dominators(flow->pool, &backward, flow->gone);
}

static uint32_t reconvergence_of(const Flow *flow, const Dominators *after, uint32_t branch) {
    if (!flow->heads_endless[branch])
        return after->parent[branch];
    // The made-up end follows this header, so look for the first node that follows all its arms.
    uint32_t meeting = target_of(flow, flow->graph.out.first[branch]);
    FOR_EACH_EDGE (edge, flow, branch)
        while (!dominates(after, meeting, target_of(flow, edge)))
            meeting = after->parent[meeting];
    return meeting;
}

void flow_find_reconvergence(Pool *pool, const Program *program, const Function *function,
                             uint32_t *points) {
    bool has_jumps = false;
    for (uint32_t i = function->first; i < function->end; i++)
        has_jumps |= is_jump(&program->code.items[i]);
    if (!has_jumps)
        return;

    uint32_t length = function->end - function->first;
    Flow flow = {.pool = pool_new(pool),
                 .code = program->code.items + function->first,
                 .first = function->first,
                 .end = length,
                 .gone = length + 1};
    build_graph(&flow);
    flow.dominators = graph_dominators(flow.pool, &flow.graph, 0);
    cut_early_ways_out(&flow);
    mend_loops(&flow);
    Dominators after = find_post_dominators(&flow);
    for (uint32_t node = 0; node < length; node++) {
        if (!jumps(&flow, node))
            continue;
        uint32_t meeting = reconvergence_of(&flow, &after, node);
        points[flow.first + node] = meeting < length ? flow.first + meeting : NO_INDEX;
    }
    pool_destroy(flow.pool);
}
