// The optimiser: the order in which its passes run.
#include "../passes.h"

// Each of these makes work for the others, so they go round until nothing changes.
static void clean_up(Routine *routine) {
    for (bool changed = true; changed;) {
        changed = simplify(routine);
        changed |= tidy_branches(routine);
        changed |= remove_dead_code(routine);
        // Guards hide values from the other passes, so they wait until the rest is done.
        changed = changed || hoist_invariants(routine) || guard_short_arms(routine);
    }
}

// The passes do not keep a variable's register up to date, so the debugger must not be told of it.
static void forget_variables(Routine *routine) {
    for (int i = 0; i < routine->code.count; i++)
        routine->code.items[i].origin.scope = NULL;
}

static void optimise_routine(Routine *routine, int register_limit) {
    forget_variables(routine);
    // Once an inner loop has gone, the loop around it may be simple enough to unroll.
    do {
        rename_values(routine);
        clean_up(routine);
    } while (unroll_fully(routine));
    unroll_partly(routine);
    rename_values(routine);
    clean_up(routine);

    fuse_multiplies(routine);
    remove_dead_code(routine);
    schedule(routine, register_limit);
}

void optimise(Routines *routines, int register_limit) {
    inline_calls(routines);
    for (int i = 0; i < routines->count; i++)
        optimise_routine(routines->items[i], register_limit);
}
