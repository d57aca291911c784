// DWARF cannot be taken as it stands. For one thing, nvcc's location lists follow the order of
// the text and ignore branches, so in an `else` they name the register that the `if` would have
// set. And the passes remove most of the copies that the lists name.
//
// So the start of each stay counts only as an assignment. From those, a forward data-flow analysis
// finds the operands that equal the variable on every path, and one that is still there is chosen.
//
// nvcc also deletes an assignment that nothing reads, and DWARF then goes on giving the value from
// before it. So for a variable that is known to change, a backward analysis keeps the value only
// where the program may yet use it. One with a single location is taken never to change.
#include "asm/ptx/dwarf/tracking.h"

#include "support/arith.h"

enum { MAX_HOLDERS = 8, LOOK_BACK = 64 };

// The operands that have the variable's value at some point. Any may be left out.
typedef struct {
    bool is_reached;
    unsigned count;
    Operand items[MAX_HOLDERS];
} Holders;

// What is so just before an op.
typedef struct {
    Operand chosen;
    bool is_assigned; // The variable has just been given a new value.
    bool is_used;     // The op reads that value, or a later one may.
} Point;

typedef struct {
    Pool *pool;
    const Tracker *tracker;
    const Op *code;
    const TrackedVariable *variable;
    Holders **at_labels; // What the paths found so far agree on.
    bool *is_own;        // For each name, whether DWARF ever gives it as the variable's register.
    Point *points;       // For each op at which the variable is wanted.
    bool changed;        // A branch has brought something new to a label.
} Analysis;

static void note_final_code(Pool *pool, Tracker *tracker) {
    const Routine *routine = tracker->routine;
    bool *is_kept = NEW_ARRAY(pool, bool, routine->as_lowered.count + 1);
    VEC_FOR_EACH (op, &routine->code) {
        FOR_EACH_SOURCE (source, op)
            if (is_name(*source) && op->serial > 0)
                VEC_PUSH(pool, &tracker->names[source->index].reads, op->serial - 1);
        if (!is_name(op->dest) || op->serial == 0)
            continue;
        const Op *original = &routine->as_lowered.items[op->serial - 1];
        NameHistory *name = &tracker->names[op->dest.index];
        if (name->writes == 0) {
            name->inlined_at = op->serial;
        } else if (is_name(original->dest) && original->dest.index == op->dest.index) {
            name->kept_writes += !is_kept[op->serial];
            is_kept[op->serial] = true;
        }
    }
}

Tracker tracker_new(Pool *pool, const Routine *routine) {
    Tracker tracker = {routine, NEW_ARRAY(pool, NameHistory, routine->names.count),
                       NEW_ARRAY(pool, LabelSources, routine->labels.count)};
    VEC_FOR_EACH (op, &routine->as_lowered) {
        uint32_t at = op - routine->as_lowered.items;
        if (is_name(op->dest)) {
            tracker.names[op->dest.index].writes++;
            tracker.names[op->dest.index].writer = at;
        }
        FOR_EACH_SOURCE (source, op) {
            if (source->kind != OPERAND_LABEL || op->opcode == OP_LABEL)
                continue;
            LabelSources *label = &tracker.labels[source->index];
            *label = (LabelSources){true, label->is_target ? label->first_source : at, at};
        }
    }
    note_final_code(pool, &tracker);
    return tracker;
}

static bool is_join(const Tracker *tracker, const Op *op) {
    return op->opcode == OP_LABEL && tracker->labels[op->a.index].is_target;
}

static bool holds(const Holders *holders, Operand operand) {
    for (unsigned i = 0; i < holders->count; i++)
        if (same_operand(holders->items[i], operand))
            return true;
    return false;
}

// The oldest makes room, as it is the likeliest to be dead.
static void add_holder(Holders *holders, Operand operand) {
    if (holders->count == MAX_HOLDERS)
        memmove(holders->items, holders->items + 1, --holders->count * sizeof(Operand));
    holders->items[holders->count++] = operand;
}

static bool overwrites(const Analysis *analysis, uint32_t at, Operand operand) {
    const Op *op = &analysis->code[at];
    return is_name(operand) && ((is_name(op->dest) && op->dest.index == operand.index) ||
                                analysis->tracker->names[operand.index].inlined_at == at + 1);
}

static Operand copied_by(const Analysis *analysis, uint32_t at) {
    return analysis->tracker->routine->copied[at];
}

// What a name was copied from, if that still has the same value before the op `at`.
static Operand source_of(const Analysis *analysis, Operand name, uint32_t at) {
    const Tracker *tracker = analysis->tracker;
    const NameHistory *history = &tracker->names[name.index];
    // Registers that are written once are in SSA form: each write comes before every use.
    Operand source = history->writes == 1 ? copied_by(analysis, history->writer) : NO_OPERAND;
    if (source.kind != OPERAND_NONE &&
        (!is_name(source) || tracker->names[source.index].writes == 1))
        return operand_part(source, name.bits, name.words);
    for (uint32_t before = at; before-- > 0 && at - before < LOOK_BACK;) {
        const Op *op = &analysis->code[before];
        if (is_join(tracker, op))
            break;
        if (!overwrites(analysis, before, name))
            continue;
        source = copied_by(analysis, before);
        for (uint32_t between = before; between < at; between++)
            source = overwrites(analysis, between, source) ? NO_OPERAND : source;
        return source.kind == OPERAND_NONE ? source : operand_part(source, name.bits, name.words);
    }
    return NO_OPERAND;
}

static void assign(const Analysis *analysis, Holders *holders, Operand value, uint32_t at) {
    if (holds(holders, value))
        return;
    Holders copies = {0};
    while (value.kind != OPERAND_NONE && copies.count < MAX_HOLDERS) {
        add_holder(&copies, value);
        value = is_name(value) ? source_of(analysis, value, at) : NO_OPERAND;
    }
    holders->count = 0;
    while (copies.count > 0)
        add_holder(holders, copies.items[--copies.count]);
}

// `stay` is the one that covers the op, or NULL.
static void step(const Analysis *analysis, Holders *holders, uint32_t at, const Stay *stay) {
    const Op *op = &analysis->code[at];
    bool copies_value =
        holds(holders, copied_by(analysis, at)) ||
        (op->opcode == OP_MOV && op->guard.kind == OPERAND_NONE && holds(holders, op->a));
    unsigned kept = 0;
    for (unsigned i = 0; i < holders->count; i++)
        if (!overwrites(analysis, at, holders->items[i]))
            holders->items[kept++] = holders->items[i];
    holders->count = kept;
    if (copies_value) {
        add_holder(holders, op->dest);
    } else if (stay && overwrites(analysis, at, stay->value)) {
        // A register that is written in several places may be getting another variable's value.
        bool is_assignment = analysis->variable->never_moves ||
                             analysis->tracker->names[stay->value.index].writes == 1;
        assign(analysis, holders, is_assignment ? stay->value : NO_OPERAND, at + 1);
    }
}

// Where paths meet, only what holds the value on all of them counts. Gives whether that changed.
static bool arrive(Analysis *analysis, uint32_t label, const Holders *holders) {
    Holders *known = analysis->at_labels[label];
    if (!known) {
        analysis->at_labels[label] = pool_copy(analysis->pool, holders, sizeof *holders);
        return true;
    }
    unsigned before = known->count;
    known->count = 0;
    for (unsigned i = 0; i < before; i++)
        if (holds(holders, known->items[i]))
            known->items[known->count++] = known->items[i];
    return known->count < before;
}

// A register may be reused once its name is dead. The name that is read soonest is the likeliest to
// be live, and failing that, the one that was read last. Gives less for a likelier one.
static uint64_t distance_to_read(const NameHistory *history, uint32_t at) {
    size_t low = 0, high = history->reads.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (history->reads.items[middle] < at)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < history->reads.count)
        return history->reads.items[low] - at;
    return UINT32_MAX + (uint64_t)(low > 0 ? at - history->reads.items[low - 1] : at);
}

// A constant or an argument is best, as nothing takes its place.
static Operand choose(const Analysis *analysis, const Holders *holders, uint32_t at) {
    const Tracker *tracker = analysis->tracker;
    Operand best = NO_OPERAND;
    for (unsigned i = 0; i < holders->count; i++) {
        Operand each = holders->items[i];
        if (each.words < analysis->variable->words ||
            (each.kind == OPERAND_ARGUMENT && each.bits > 0))
            continue;
        if (!is_name(each))
            return each;
        const NameHistory *history = &tracker->names[each.index];
        unsigned words = tracker->routine->names.items[each.index].words; // It may be narrowed.
        bool is_intact =
            history->writes ? history->kept_writes == history->writes : history->inlined_at != 0;
        if (is_intact && each.bits + analysis->variable->words <= words &&
            (!is_name(best) ||
             distance_to_read(history, at) < distance_to_read(&tracker->names[best.index], at)))
            best = (Operand){OPERAND_NAME, min_u64(each.words, words), each.index, each.bits};
    }
    return best;
}

// Where nvcc lets a variable share another's register, it may start the stay before the assignment.
// So a stay is believed only if it starts where its register has just been written.
static bool starts_in_time(const Analysis *analysis, const Holders *holders, const Stay *stay) {
    if (!is_name(stay->value) || holds(holders, stay->value))
        return true;
    for (uint32_t at = stay->first; at-- > 0;) {
        if (overwrites(analysis, at, stay->value))
            return true;
        if (analysis->code[at].opcode != OP_MOV && analysis->code[at].opcode != OP_LABEL)
            break;
    }
    return false;
}

static bool reads_variable(const Analysis *analysis, const Holders *holders, Op *op) {
    FOR_EACH_SOURCE (source, op)
        for (unsigned i = 0; is_name(*source) && i < holders->count; i++)
            if (analysis->is_own[source->index] && is_name(holders->items[i]) &&
                holders->items[i].index == source->index)
                return true;
    return false;
}

// Goes once through the ops from `first`. Nothing is known of a path that comes from outside them.
static void sweep(Analysis *analysis, uint32_t first) {
    const TrackedVariable *variable = analysis->variable;
    const Stay *stay = variable->stays.items, *end = stay + variable->stays.count;
    const Holders nothing = {.is_reached = true};
    Holders holders = nothing, carried = {0}; // The second are copies from its own registers.
    for (uint32_t at = first; at < variable->end; at++) {
        Op *op = &analysis->tracker->routine->as_lowered.items[at];
        bool has_ended = false;
        for (; stay < end && stay->end <= at; stay++)
            has_ended = true;
        const Stay *covering = stay < end && stay->first <= at ? stay : NULL;
        bool moves = covering ? covering->first == at && !variable->never_moves : has_ended;
        Operand value = moves && covering && starts_in_time(analysis, &holders, covering)
                            ? covering->value
                            : NO_OPERAND;
        if (moves)
            assign(analysis, &holders, value, at);
        if (is_join(analysis->tracker, op)) {
            const LabelSources *label = &analysis->tracker->labels[op->a.index];
            if (label->first_source < first || label->last_source >= variable->end)
                arrive(analysis, op->a.index, &nothing);
            if (holders.is_reached)
                arrive(analysis, op->a.index, &holders);
            if (analysis->at_labels[op->a.index])
                holders = *analysis->at_labels[op->a.index];
        }
        bool is_used = reads_variable(analysis, &holders, op);
        if (at >= variable->first)
            analysis->points[at - variable->first] =
                (Point){holders.is_reached ? choose(analysis, &holders, at) : NO_OPERAND,
                        moves && !holds(&carried, value), is_used};
        if (op->opcode == OP_MOV && is_used)
            add_holder(&carried, op->dest);
        else if (op->opcode != OP_MOV && op->opcode != OP_LABEL)
            carried.count = 0;
        step(analysis, &holders, at, covering);
        if (!op_has(op, FLAG_LEAVES) || !holders.is_reached)
            continue;
        FOR_EACH_SOURCE (source, op)
            if (source->kind == OPERAND_LABEL)
                analysis->changed |= arrive(analysis, source->index, &holders);
        holders.is_reached = !op_ends_path(op);
    }
}

// Carries each use back to the assignments that can reach it. Gives whether a loop needs more.
static bool spread_uses(const Analysis *analysis, bool *is_used_at_label) {
    const TrackedVariable *variable = analysis->variable;
    bool changed = false, is_used_next = false;
    for (uint32_t at = variable->end; at-- > variable->first;) {
        Op *op = &analysis->tracker->routine->as_lowered.items[at];
        Point *point = &analysis->points[at - variable->first];
        point->is_used |= is_used_next && !op_ends_path(op);
        FOR_EACH_SOURCE (source, op) {
            bool *there = source->kind == OPERAND_LABEL ? &is_used_at_label[source->index] : NULL;
            if (there && op->opcode == OP_LABEL) {
                changed |= point->is_used && !*there;
                *there = point->is_used;
            } else if (there) {
                point->is_used |= *there;
            }
        }
        is_used_next = point->is_used && !point->is_assigned;
    }
    return changed;
}

const Operand *track_variable(Pool *pool, const Tracker *tracker, const TrackedVariable *variable) {
    const Routine *routine = tracker->routine;
    size_t count = variable->end - variable->first;
    Analysis analysis = {pool,
                         tracker,
                         routine->as_lowered.items,
                         variable,
                         NEW_ARRAY(pool, Holders *, routine->labels.count),
                         NEW_ARRAY(pool, bool, routine->names.count),
                         NEW_ARRAY(pool, Point, count),
                         true};
    VEC_FOR_EACH (stay, &variable->stays)
        if (is_name(stay->value))
            analysis.is_own[stay->value.index] = true;
    // It may get its value before its scope begins, as an inlined function's parameter does.
    const Stay *stay = variable->stays.items;
    uint32_t first = stay->first;
    if (variable->never_moves && tracker->names[stay->value.index].writes == 1)
        first = tracker->names[stay->value.index].writer;
    while (analysis.changed) {
        analysis.changed = false;
        sweep(&analysis, min_u64(first, variable->first));
    }
    bool *is_used_at_label = NEW_ARRAY(pool, bool, routine->labels.count);
    while (spread_uses(&analysis, is_used_at_label))
        continue;
    Operand *chosen = NEW_ARRAY(pool, Operand, count);
    // The statement that uses it last keeps it, so that a fault in x[i] can show i.
    const Op *code = &routine->as_lowered.items[variable->first];
    bool is_shown = false;
    for (size_t i = 0; i < count; i++) {
        is_shown =
            analysis.points[i].is_used || variable->never_moves ||
            (is_shown && !is_join(tracker, &code[i]) && same_position(&code[i - 1], &code[i]));
        chosen[i] = is_shown ? analysis.points[i].chosen : NO_OPERAND;
    }
    return chosen;
}
