// Register allocation by graph colouring, after Chaitin, with Briggs's optimistic colouring.
//
// Two registers interfere if one is written while the other is live. A colour is one of the
// machine's registers, and neighbours must differ. What cannot be coloured is spilled to the
// stack, and the whole thing is tried again.
#include "../flow.h"
#include "../passes.h"

#include <math.h>
#include <stdlib.h>

enum { NO_COLOUR = -1 };

typedef struct {
    double cost; // Roughly how many loads and stores a spill would run.
    int degree;  // Its neighbours that are still in the graph.
    int colour;
    bool in_graph;
} Node;

typedef struct {
    int count, colours;
    Node *nodes;
    Set *neighbours;
    Set *partners; // Those joined by a move, which vanishes if they get one colour.
} Graph;

static void join(Set *sets, int a, int b) {
    if (a != b) {
        set_add(sets[a], b);
        set_add(sets[b], a);
    }
}

static void add_edges(Graph *graph, const Instruction *instruction, Set live_after) {
    // A call may write r0 to r15, so whatever outlives one is pushed to r16 and up.
    if (instruction->opcode == I_CALL)
        FOR_EACH_MEMBER (live, live_after)
            for (int changed = 0; changed < FIRST_SAVED_REGISTER; changed++)
                join(graph->neighbours, live, changed);
    if (!is_register(instruction->dest))
        return;
    int dest = instruction->dest.number, copied = dest;
    if (is_plain_move(instruction) && is_register(instruction->sources[0]))
        copied = instruction->sources[0].number;
    join(graph->partners, dest, copied);
    FOR_EACH_MEMBER (live, live_after)
        if (live != copied)
            join(graph->neighbours, dest, live);
}

// Guesses that each loop runs ten times.
static void add_costs(Graph *graph, const Routine *routine) {
    const Code *code = &routine->code;
    double *runs = allocate(code->count, sizeof(double));
    for (int end = 0; end < code->count; end++) {
        runs[end] = 1;
        for (int i = loop_start(code, end); i >= 0 && i <= end; i++)
            runs[i] *= 10;
    }
    for (int i = 0; i < code->count; i++) {
        int numbers[MAX_READS];
        for (int j = registers_read(&code->items[i], numbers) - 1; j >= 0; j--)
            graph->nodes[numbers[j]].cost += runs[i];
        if (is_register(code->items[i].dest))
            graph->nodes[code->items[i].dest.number].cost += runs[i];
    }
    free(runs);
}

static Graph build_graph(const Routine *routine, int colours, int first_spill_temporary) {
    int count = register_count(routine);
    Graph graph = {count, colours, allocate(count, sizeof(Node)), new_sets(count, count),
                   new_sets(count, count)};
    Liveness live = find_liveness(routine);
    for (int i = 0; i < routine->code.count; i++)
        add_edges(&graph, &routine->code.items[i], live.after[i]);
    free_liveness(live);
    add_costs(&graph, routine);

    for (int n = 0; n < count; n++) {
        Node *node = &graph.nodes[n];
        node->degree = set_size(graph.neighbours[n]);
        node->colour = n < FIRST_VIRTUAL ? n : NO_COLOUR;
        node->in_graph = n >= FIRST_VIRTUAL && node->cost > 0;
        // Spilling a temporary of an earlier spill would only make another.
        if (n >= first_spill_temporary)
            node->cost = INFINITY;
    }
    return graph;
}

// A node with fewer neighbours than colours is sure to get one. Failing that, gives the best to
// spill, or -1 when the graph is empty.
static int next_to_remove(const Graph *graph) {
    int best = -1;
    double best_price = 0;
    for (int n = graph->count - 1; n >= FIRST_VIRTUAL; n--) {
        const Node *node = &graph->nodes[n];
        if (!node->in_graph)
            continue;
        if (node->degree < graph->colours)
            return n;
        if (best < 0 || node->cost / node->degree < best_price) {
            best = n;
            best_price = node->cost / node->degree;
        }
    }
    return best;
}

// Takes a partner's colour if it can, and otherwise the lowest, since r0 to r15 need no saving.
static int choose_colour(const Graph *graph, int n) {
    bool taken[FIRST_VIRTUAL] = {false};
    FOR_EACH_MEMBER (neighbour, graph->neighbours[n])
        if (graph->nodes[neighbour].colour != NO_COLOUR)
            taken[graph->nodes[neighbour].colour] = true;
    FOR_EACH_MEMBER (partner, graph->partners[n]) {
        int colour = graph->nodes[partner].colour;
        if (colour != NO_COLOUR && !taken[colour])
            return colour;
    }
    for (int colour = 0; colour < graph->colours; colour++)
        if (!taken[colour])
            return colour;
    return NO_COLOUR;
}

// Takes the nodes out one at a time, and colours them in the opposite order. Says whether all got
// a colour; the others are spilled.
static bool colour_or_spill(Graph *graph, Routine *routine) {
    int *removed = allocate(graph->count, sizeof(int)), count = 0;
    for (int n; (n = next_to_remove(graph)) >= 0;) {
        removed[count++] = n;
        graph->nodes[n].in_graph = false;
        FOR_EACH_MEMBER (neighbour, graph->neighbours[n])
            graph->nodes[neighbour].degree--;
    }
    bool coloured = true;
    while (count > 0) {
        int n = removed[--count];
        graph->nodes[n].colour = choose_colour(graph, n);
        if (graph->nodes[n].colour == NO_COLOUR) {
            spill_register(routine, n);
            coloured = false;
        }
    }
    free(removed);
    return coloured;
}

static void paint(const Graph *graph, Operand *operand) {
    if (is_register(*operand))
        operand->number = graph->nodes[operand->number].colour;
}

// Where a variable is not live, its colour may hold another value, so it has no place.
static Scope *painted_scope(const Graph *graph, const Scope *scope, Set live) {
    if (!scope)
        return NULL;
    Operand place = scope->place;
    if (is_register(place) && !set_has(live, place.number))
        place = NO_OPERAND;
    paint(graph, &place);
    return new_scope(scope->variable, place, painted_scope(graph, scope->outer, live));
}

static void apply_colours(const Graph *graph, Routine *routine) {
    Liveness live = find_liveness(routine);
    Code code = {0};
    for (int i = 0; i < routine->code.count; i++) {
        Instruction instruction = routine->code.items[i];
        instruction.origin.scope = painted_scope(graph, instruction.origin.scope, live.before[i]);
        paint(graph, &instruction.guard);
        paint(graph, &instruction.dest);
        for (int j = 0; j < instruction.source_count; j++)
            paint(graph, &instruction.sources[j]);
        if (instruction.opcode != I_MOV || !writes(&instruction, instruction.sources[0]))
            APPEND(code, instruction);
    }
    free_liveness(live);
    replace_code(routine, code);
}

void colour_registers(Routine *routine, int limit) {
    int first_spill_temporary = register_count(routine);
    for (bool done = false; !done;) {
        Graph graph = build_graph(routine, limit, first_spill_temporary);
        done = colour_or_spill(&graph, routine);
        if (done)
            apply_colours(&graph, routine);
        free(graph.nodes);
        free(graph.neighbours);
        free(graph.partners);
    }
}
