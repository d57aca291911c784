// Lanes in different arms of a branch meet at their first shuffles, then at their second ones, and
// so on. So a shuffle or vote with a member mask starts out ordered: it may be neither moved past
// another nor dropped. This pass frees those of a kernel in which lanes can only meet at one and
// the same instruction, so that the scheduler may interleave two reductions.
#include "asm/ptx/ir/flow.h"
#include "asm/ptx/passes/divergence.h"
#include "asm/ptx/passes/passes.h"

static bool waits_for_members(const Op *op) {
    return op_has_members(op) || (op->opcode == OP_BARRIER_WARP && op->is_apart);
}

// Whether lanes that a branch has parted can go on to two different meeting places. It searches
// back from each place, as far as other places and barriers, at which the lanes start afresh.
static bool has_choice_of_meetings(Pool *scratch, const Routine *routine, Callees meets) {
    const Op *code = routine->code.items;
    Graph graph = routine_graph(scratch, routine);
    bool *is_place = NEW_ARRAY(scratch, bool, graph.node_count);
    for (uint32_t at = 0; at < routine->code.count; at++)
        is_place[at] = waits_for_members(&code[at]) || may_call(&code[at], meets);
    const bool *is_parted = find_divergent_regions(scratch, routine, is_place);
    struct {
        uint32_t count, last; // The places that can come next after an op, counted up to two.
    } *next = pool_alloc(scratch, graph.node_count, sizeof *next);
    VEC(uint32_t) work = {0};
    for (uint32_t place = 0; place < routine->code.count; place++) {
        if (is_place[place])
            VEC_PUSH(scratch, &work, place);
        while (work.count > 0) {
            uint32_t node = work.items[--work.count];
            FOR_EACH_PREDECESSOR (at, &graph, node) {
                if (is_place[*at] || (code[*at].opcode == OP_BARRIER && !code[*at].is_apart) ||
                    next[*at].count == 2 || (next[*at].count == 1 && next[*at].last == place))
                    continue;
                next[*at].last = place;
                if (++next[*at].count == 2 && is_parted[*at])
                    return true;
                VEC_PUSH(scratch, &work, *at);
            }
        }
    }
    return false;
}

void free_lone_meetings(Pool *scratch, Translation *translation) {
    Routine *routines = translation->routines.items;
    bool *meets = NEW_ARRAY(scratch, bool, translation->routines.count);
    VEC_FOR_EACH (routine, &translation->routines)
        VEC_FOR_EACH (op, &routine->code)
            meets[routine - routines] |= waits_for_members(op);
    Callees callees = mark_callers(scratch, translation, meets);
    VEC_FOR_EACH (routine, &translation->routines) {
        if (!routine->function->is_kernel || !meets[routine - routines] ||
            has_choice_of_meetings(scratch, routine, callees))
            continue;
        VEC_FOR_EACH (op, &routine->code)
            if (op_has_members(op))
                op->is_ordered = false;
    }
}
