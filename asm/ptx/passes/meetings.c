// Lanes in different arms of a branch meet at their first shuffles, then at their second ones, and
// so on. So a shuffle or vote with a member mask starts out ordered: it may be neither moved past
// another nor dropped. This pass frees those of a kernel in which lanes can only meet at one and
// the same instruction, so that the scheduler may interleave two reductions.
#include "asm/ptx/ir/flow.h"
#include "asm/ptx/passes/passes.h"

static bool waits_for_members(const Op *op) {
    return op_has_members(op) || (op->opcode == OP_BARRIER_WARP && op->is_apart);
}

// Whether two meeting places can each be the next after some op. Lanes start afresh at a barrier.
static bool has_choice_of_meetings(Pool *scratch, const Routine *routine, Callees meets) {
    const Op *code = routine->code.items;
    Graph graph = routine_graph(scratch, routine);
    const Op **next_meeting = NEW_ARRAY(scratch, const Op *, graph.node_count);
    VEC(uint32_t) work = {0};
    VEC_FOR_EACH (place, &routine->code) {
        if (waits_for_members(place) || may_call(place, meets))
            VEC_PUSH(scratch, &work, place - code);
        while (work.count > 0) {
            uint32_t node = work.items[--work.count];
            FOR_EACH_PREDECESSOR (before, &graph, node) {
                const Op *op = &code[*before];
                if (next_meeting[*before] == place || waits_for_members(op) ||
                    may_call(op, meets) || (op->opcode == OP_BARRIER && !op->is_apart))
                    continue;
                if (next_meeting[*before])
                    return true;
                next_meeting[*before] = place;
                VEC_PUSH(scratch, &work, *before);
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
