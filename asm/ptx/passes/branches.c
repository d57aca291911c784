// Tidies control flow: branches to branches, branches over branches, code that nothing reaches,
// and labels that nothing names.
#include "asm/ptx/ir/flow.h"
#include "asm/ptx/passes/passes.h"

enum { LONGEST_CHAIN = 8 }; // Of branches to branches, which may form a circle.

typedef struct {
    Op *code;
    size_t count;
    size_t *places; // For each label.
} Layout;

static Layout layout_of(Pool *scratch, Routine *routine) {
    routine_compact(routine);
    Layout layout = {routine->code.items, routine->code.count,
                     NEW_ARRAY(scratch, size_t, routine->labels.count)};
    for (size_t i = 0; i < layout.count; i++)
        if (layout.code[i].opcode == OP_LABEL)
            layout.places[layout.code[i].a.index] = i;
    return layout;
}

// The first op from `at` on that does something.
static size_t first_real(const Layout *layout, size_t at) {
    while (at < layout->count &&
           (layout->code[at].opcode == OP_LABEL || layout->code[at].opcode == OP_NOP))
        at++;
    return at;
}

static size_t target_of(const Layout *layout, const Op *branch) {
    return first_real(layout, layout->places[branch->a.index]);
}

// `@p branch past; branch far; past:` is `@!p branch far`, and likewise for exit, trap and ret.
static void merge_with_next(const Layout *layout, size_t at) {
    Op *branch = &layout->code[at], *next = branch + 1;
    if (at + 1 == layout->count || !op_ends_path(next) || next->opcode == OP_SWITCH ||
        branch->guard.kind == OPERAND_NONE ||
        target_of(layout, branch) != first_real(layout, at + 2))
        return;
    next->serial = branch->serial;
    next->guard = branch->guard;
    next->guard_negated = !branch->guard_negated;
    branch->opcode = OP_NOP;
}

static void shorten(const Layout *layout, size_t at) {
    Op *branch = &layout->code[at];
    for (unsigned i = 0; i < LONGEST_CHAIN && target_of(layout, branch) < layout->count; i++) {
        const Op *target = &layout->code[target_of(layout, branch)];
        if (op_ends_path(target) && target->opcode == OP_EXIT) {
            branch->opcode = OP_EXIT; // Which does not pause the warp, as a branch does.
            branch->a = NO_OPERAND;
            return;
        }
        if (op_ends_path(target) && target->opcode == OP_BRANCH)
            branch->a = target->a;
    }
}

static void remove_unreached(Pool *scratch, Routine *routine) {
    routine_compact(routine);
    Graph graph = routine_graph(scratch, routine);
    const bool *is_reached = graph_reach(scratch, &graph, 0);
    bool *is_named = NEW_ARRAY(scratch, bool, routine->labels.count);
    VEC_FOR_EACH (op, &routine->code) {
        if (!is_reached[op - routine->code.items])
            op->opcode = OP_NOP;
        if (!op_has(op, FLAG_LEAVES))
            continue;
        FOR_EACH_SOURCE (source, op)
            if (source->kind == OPERAND_LABEL)
                is_named[source->index] = true;
    }
    VEC_FOR_EACH (op, &routine->code)
        if (op->opcode == OP_LABEL && !is_named[op->a.index])
            op->opcode = OP_NOP;
}

void tidy_branches(Pool *scratch, Routine *routine) {
    remove_unreached(scratch, routine);
    Layout layout = layout_of(scratch, routine);
    for (size_t at = 0; at < layout.count; at++) {
        const Op *op = &layout.code[at];
        if (op->opcode == OP_BRANCH && target_of(&layout, op) == first_real(&layout, at + 1))
            layout.code[at].opcode = OP_NOP;
        if (op->opcode == OP_BRANCH)
            merge_with_next(&layout, at);
        if (op->opcode == OP_BRANCH)
            shorten(&layout, at);
    }
    remove_unreached(scratch, routine);
}
