// Where globals go.
#include "isa/layout.h"

#include "support/arith.h"

#include <inttypes.h>
#include <stdlib.h>

typedef VEC(const Variable *) VariableList;

static uint64_t end_of(const Variable *variable) {
    return (uint64_t)variable->address + variable->bytes;
}

static int compare_addresses(const void *left, const void *right) {
    const Variable *a = *(const Variable *const *)left, *b = *(const Variable *const *)right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    return (a > b) - (a < b);
}

static VariableList globals_by_address(Pool *pool, const Program *program, bool all) {
    VariableList globals = {0};
    VEC_FOR_EACH (variable, &program->variables)
        if (variable->space == SPACE_GLOBAL && (all || variable->placed))
            VEC_PUSH(pool, &globals, variable);
    if (globals.count > 1)
        qsort(globals.items, globals.count, sizeof *globals.items, compare_addresses);
    return globals;
}

LayoutProblem *layout_add_problem(LayoutProblems *problems, const Program *program,
                                  const Variable *variable, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = pool_vprintf(problems->pool, format, arguments);
    va_end(arguments);
    VEC_PUSH(problems->pool, &problems->list,
             (LayoutProblem){.variable = (uint32_t)(variable - program->variables.items),
                             .message = message});
    return VEC_LAST(&problems->list);
}

static bool check_bounds(const Program *program, const Variable *global, LayoutProblems *problems) {
    if (global->address < ADDRESS_STACK_TOP && end_of(global) > ADDRESS_CODE) {
        LayoutProblem *problem = layout_add_problem(
            problems, program, global, "'%s' at 0x%" PRIx32 " overlaps the machine's own addresses",
            global->name, global->address);
        problem->hint =
            pool_printf(problems->pool, "0x%x up to 0x%x holds code, shared memory and stacks",
                        ADDRESS_CODE, ADDRESS_STACK_TOP);
        return false;
    }
    if (end_of(global) > (uint64_t)1 << 32) {
        layout_add_problem(problems, program, global,
                           "'%s' at 0x%" PRIx32 " runs past the end of the address space",
                           global->name, global->address);
        return false;
    }
    return true;
}

static void report_overlap(const Program *program, const Variable *a, const Variable *b,
                           LayoutProblems *problems) {
    const Variable *earlier = a < b ? a : b, *later = a < b ? b : a;
    LayoutProblem *problem =
        layout_add_problem(problems, program, later, "'%s' at 0x%" PRIx32 " overlaps '%s'",
                           later->name, later->address, earlier->name);
    problem->other = (uint32_t)(earlier - program->variables.items);
    problem->other_note =
        pool_printf(problems->pool, "'%s' takes %" PRIu32 " bytes from 0x%" PRIx32, earlier->name,
                    earlier->bytes, earlier->address);
}

bool layout_check_globals(const Program *program, bool all, LayoutProblems *problems) {
    Pool *scratch = pool_new(program->pool);
    VariableList globals = globals_by_address(scratch, program, all);
    const Variable *furthest = NULL;
    bool ok = true;
    VEC_FOR_EACH (item, &globals) {
        const Variable *global = *item;
        if (!check_bounds(program, global, problems)) {
            ok = false;
            continue;
        }
        if (furthest && end_of(furthest) > global->address) {
            report_overlap(program, furthest, global, problems);
            ok = false;
        }
        if (!furthest || end_of(global) > end_of(furthest))
            furthest = global;
    }
    pool_destroy(scratch);
    return ok;
}

// The free stretches between placed globals, lowest first. They are the leaves of a tree in which
// each node holds the most room that any leaf under it has, which finds the first fit quickly.
typedef struct {
    size_t leaves;
    uint64_t *start; // For each stretch.
    int64_t *room;   // The root is at 1, and the children of n are at 2n and 2n + 1.
} Holes;

static void set_room(Holes *holes, size_t hole, int64_t room) {
    size_t node = holes->leaves + hole;
    holes->room[node] = room;
    for (node /= 2; node > 0; node /= 2) {
        int64_t left = holes->room[2 * node], right = holes->room[2 * node + 1];
        holes->room[node] = left > right ? left : right;
    }
}

// A global's room includes the gap after it.
static Holes find_holes(Pool *pool, const VariableList *placed) {
    Holes holes = {.leaves = 1};
    while (holes.leaves <= placed->count)
        holes.leaves *= 2;
    holes.start = NEW_ARRAY(pool, uint64_t, holes.leaves);
    holes.room = NEW_ARRAY(pool, int64_t, 2 * holes.leaves);
    uint64_t start = ADDRESS_FIRST_GLOBAL;
    for (size_t i = 0; i <= placed->count; i++) {
        const Variable *next = i < placed->count ? placed->items[i] : NULL;
        uint64_t end = next ? min_u64(next->address, ADDRESS_CODE) : ADDRESS_CODE;
        holes.start[i] = start;
        set_room(&holes, i, (int64_t)end - (int64_t)start);
        if (next)
            start = max_u64(start, round_up(end_of(next) + GLOBAL_GAP, GLOBAL_ALIGNMENT));
    }
    return holes;
}

static bool take_room(Holes *holes, Variable *global) {
    uint64_t alignment = max_u64(global->alignment, GLOBAL_ALIGNMENT);
    // This much room suffices whatever the alignment of the hole.
    int64_t needed = (int64_t)(global->bytes + GLOBAL_GAP + alignment - GLOBAL_ALIGNMENT);
    if (holes->room[1] < needed)
        return false;
    size_t node = 1;
    while (node < holes->leaves)
        node = holes->room[2 * node] >= needed ? 2 * node : 2 * node + 1;
    size_t hole = node - holes->leaves;
    global->address = (uint32_t)round_up(holes->start[hole], alignment);
    uint64_t taken = round_up(end_of(global) + GLOBAL_GAP, GLOBAL_ALIGNMENT) - holes->start[hole];
    holes->start[hole] += taken;
    set_room(holes, hole, holes->room[node] - (int64_t)taken);
    return true;
}

bool layout_globals(Program *program, LayoutProblems *problems) {
    if (!layout_check_globals(program, false, problems))
        return false;
    Pool *scratch = pool_new(program->pool);
    VariableList placed = globals_by_address(scratch, program, false);
    Holes holes = find_holes(scratch, &placed);
    bool ok = true;
    VEC_FOR_EACH (variable, &program->variables) {
        if (variable->space != SPACE_GLOBAL || variable->placed || take_room(&holes, variable))
            continue;
        LayoutProblem *problem =
            layout_add_problem(problems, program, variable,
                               "the %" PRIu32 " bytes of '%s' do not fit in the address space",
                               variable->bytes, variable->name);
        problem->hint =
            pool_printf(problems->pool, "addresses are 32 bits, and globals share those below 0x%x",
                        ADDRESS_CODE);
        ok = false;
    }
    pool_destroy(scratch);
    return ok;
}

bool layout_resize_global(Program *program, Variable *global, uint32_t bytes) {
    Pool *scratch = pool_new(program->pool);
    VariableList all = globals_by_address(scratch, program, true), others = {0};
    VEC_FOR_EACH (each, &all)
        if (*each != global)
            VEC_PUSH(scratch, &others, *each);
    Holes holes = find_holes(scratch, &others);
    Variable resized = *global;
    resized.bytes = bytes;
    bool fits = take_room(&holes, &resized);
    if (fits)
        *global = resized;
    pool_destroy(scratch);
    return fits;
}
