// A name varies between lanes if it is computed from one that does, or if a divergent branch
// decides which of its writes a lane gets. A branch diverges if it tests a name that varies. Both
// start out false, and spread until nothing changes.
#include "asm/ptx/passes/divergence.h"

#include "asm/ptx/ir/flow.h"

typedef struct {
    Pool *pool;
    Graph graph;
    Dominators after; // The post-dominator tree.
    bool *varies;     // For each name.
    uint32_t *region; // For each op: 1 + the last branch whose region was found to hold it.
    const bool *wanted;
    bool *result;
} Analysis;

static bool may_vary(const Analysis *analysis, Op *op) {
    FOR_EACH_SOURCE (source, op) {
        bool names_lane = source->index <= SPECIAL_THREAD_Z || source->index == SPECIAL_LANE;
        if (is_name(*source) ? analysis->varies[source->index]
                             : source->kind == OPERAND_SPECIAL && names_lane)
            return true;
    }
    // Short of a race, one address holds one value, unless it may be on each thread's own stack.
    bool is_common_load = op->opcode == OP_LOAD && op->space >= PTX_SHARED;
    return is_name(op->dest) && !op_is_pure(op) && !is_common_load;
}

static void mark_region(Analysis *analysis, uint32_t branch) {
    VEC(uint32_t) ops = {0};
    VEC_PUSH(analysis->pool, &ops, branch);
    analysis->region[branch] = 1 + branch;
    bool is_wanted = false;
    for (size_t i = 0; i < ops.count; i++) {
        uint32_t at = ops.items[i];
        is_wanted |= analysis->wanted[at];
        FOR_EACH_SUCCESSOR (next, &analysis->graph, at) {
            if (*next != analysis->after.parent[branch] && analysis->region[*next] != 1 + branch) {
                analysis->region[*next] = 1 + branch;
                VEC_PUSH(analysis->pool, &ops, *next);
            }
        }
    }
    VEC_FOR_EACH (at, &ops)
        analysis->result[*at] |= is_wanted;
    pool_free(ops.items);
}

bool *find_divergent_regions(Pool *scratch, const Routine *kernel, const bool *wanted) {
    Op *code = kernel->code.items;
    uint32_t end = kernel->code.count, *writes = NEW_ARRAY(scratch, uint32_t, kernel->names.count);
    EdgeList edges = routine_edges(scratch, kernel);
    for (uint32_t at = 0; at < end; at++) {
        if (is_name(code[at].dest))
            writes[code[at].dest.index]++;
        if (op_ends_path(&code[at]) && !op_has(&code[at], FLAG_PAUSES))
            VEC_PUSH(scratch, &edges, (Edge){at, end});
    }
    Graph graph = graph_new(scratch, end + 1, &edges), backward = graph_reversed(graph);
    Analysis analysis = {scratch,
                         graph,
                         graph_dominators(scratch, &backward, end),
                         NEW_ARRAY(scratch, bool, kernel->names.count),
                         NEW_ARRAY(scratch, uint32_t, end + 1),
                         wanted,
                         NEW_ARRAY(scratch, bool, end + 1)};
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t at = 0; at < end; at++) {
            Op *op = &code[at];
            bool jumps = op->opcode == OP_BRANCH || op->opcode == OP_SWITCH;
            // A region that lies inside another adds nothing to it.
            if (jumps && !analysis.region[at] && may_vary(&analysis, op)) {
                mark_region(&analysis, at);
                changed = true;
            } else if (is_name(op->dest) && !analysis.varies[op->dest.index] &&
                       (may_vary(&analysis, op) ||
                        (analysis.region[at] && writes[op->dest.index] > 1))) {
                changed = analysis.varies[op->dest.index] = true;
            }
        }
    }
    return analysis.result;
}
