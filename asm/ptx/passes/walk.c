// Where values come from.
#include "asm/ptx/passes/walk.h"

#include "asm/ptx/ir/flow.h"

Walk walk_begin(Pool *scratch, Routine *routine) {
    NameFacts *names = NEW_ARRAY(scratch, NameFacts, routine->names.count);
    VEC_FOR_EACH (op, &routine->code) {
        if (!is_name(op->dest))
            continue;
        NameFacts *facts = &names[op->dest.index];
        facts->writer = op - routine->code.items;
        facts->is_stable = ++facts->writes == 1 && op->guard.kind == OPERAND_NONE;
    }
    Graph graph = routine_graph(scratch, routine);
    Dominators tree = graph_dominators(scratch, &graph, 0);
    VEC_FOR_EACH (op, &routine->code) {
        uint32_t reader = op - routine->code.items;
        FOR_EACH_SOURCE (source, op) {
            if (!is_name(*source))
                continue;
            NameFacts *facts = &names[source->index];
            facts->reads++;
            facts->is_stable &= facts->writer != reader && tree.size[reader] > 0 &&
                                dominates(&tree, facts->writer, reader);
        }
    }
    return (Walk){routine, .names = names};
}

Op *walk_next(Walk *walk) {
    OpList *code = &walk->routine->code;
    if (walk->next > 0 && is_name(code->items[walk->next - 1].dest))
        walk->names[code->items[walk->next - 1].dest.index].written_before = walk->next;
    if (walk->next == code->count)
        return NULL;
    if (code->items[walk->next].opcode == OP_LABEL)
        walk->run_start = walk->next;
    return &code->items[walk->next++];
}

const Op *walk_maker(const Walk *walk, Operand operand) {
    if (!is_name(operand))
        return NULL;
    const NameFacts *facts = &walk->names[operand.index];
    const Op *code = walk->routine->code.items;
    if (facts->is_stable)
        return &code[facts->writer];
    if (facts->written_before <= walk->run_start)
        return NULL;
    const Op *maker = &code[facts->written_before - 1];
    return maker->guard.kind == OPERAND_NONE ? maker : NULL;
}

bool walk_still_holds(const Walk *walk, const Op *maker, Operand source) {
    if (!is_name(source))
        return source.kind != OPERAND_SPECIAL || source.index != SPECIAL_CLOCK;
    size_t at = maker - walk->routine->code.items;
    if (at >= walk->run_start && at < walk->next)
        return walk->names[source.index].written_before <= at;
    return walk->names[source.index].is_stable;
}

const Op *walk_made_by(const Walk *walk, Operand operand, Opcode opcode) {
    const Op *maker = walk_maker(walk, operand);
    bool fits = maker && maker->opcode == opcode && !type_table[maker->type].is_float &&
                maker->dest.words == operand.words && walk_still_holds(walk, maker, maker->a) &&
                walk_still_holds(walk, maker, maker->b);
    return fits ? maker : NULL;
}
