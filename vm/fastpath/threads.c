// Runs turns that cannot affect each other, on several host threads if they are worth it.
#include "vm/fastpath/fastpath.h"
#include "vm/fastpath/team/values.h"
#include "vm/fastpath/workers.h"

struct Fastpath {
    Pool *pool;
    Workers *workers;
    Shortcuts *shortcuts; // For each thread.
};

Fastpath *fastpath_new(Pool *pool, unsigned threads) {
    Fastpath *fastpath = NEW(pool, Fastpath);
    *fastpath = (Fastpath){pool, workers_new(pool, threads),
                           pool_alloc_aligned(pool, threads, sizeof(Shortcuts))};
    for (unsigned i = 0; i < threads; i++)
        fastpath->shortcuts[i].thread = i;
    return fastpath;
}

unsigned fastpath_threads(const Fastpath *fastpath) {
    return workers_count(fastpath->workers);
}

void fastpath_prepare_teams(Fastpath *fastpath) {
    for (unsigned i = 0; fastpath && i < workers_count(fastpath->workers); i++)
        if (!fastpath->shortcuts[i].tables)
            fastpath->shortcuts[i].tables =
                pool_alloc_aligned(fastpath->pool, 1, sizeof(TeamTables));
}

void fastpath_stop(Fastpath *fastpath) {
    if (fastpath)
        workers_stop(fastpath->workers);
}

void fastpath_forget(Fastpath *fastpath, size_t runners) {
    for (size_t i = 0; fastpath && i < min_u64(runners, workers_count(fastpath->workers)); i++) {
        Shortcuts *shortcuts = &fastpath->shortcuts[i];
        shortcuts_forget(shortcuts, runners);
        shortcuts->among_threads = min_u64(runners, workers_count(fastpath->workers)) > 1;
        if (shortcuts->tables) {
            shortcuts->tables->block = NULL;
            shortcuts->tables->is_numbered = false;
        }
    }
}

Shortcuts *fastpath_shortcuts(Fastpath *fastpath) {
    return fastpath ? fastpath->shortcuts : NULL;
}

static void run_turn(void *context) {
    Turn *turn = context;
    Runner *runner = turn->runner;
    runner->budget = &turn->share;
    runner->allowance = turn->allowance;
    turn->halt = turn->run(turn);
    turn->allowance = runner->allowance;
    runner->budget = NULL;
}

typedef struct {
    Fastpath *fastpath;
    Turn *turns;
} SharedTurns;

// It works on a copy, since neighbouring turns share a line of the host's cache. Running out of
// memory must not unwind past its thread.
static void run_guarded_turn(void *context, size_t index, unsigned thread) {
    const SharedTurns *shared = context;
    Turn turn = shared->turns[index];
    turn.runner->shortcuts = &shared->fastpath->shortcuts[thread];
    turn.out_of_memory = !pool_guard(turn.runner->pool, run_turn, &turn);
    shared->turns[index] = turn;
}

static bool observers_allow_threads(const Observers *observers) {
    for (unsigned i = 0; i < observers->count; i++)
        if (!observers->list[i]->on_any_thread)
            return false;
    return true;
}

bool fastpath_run_turns(Fastpath *fastpath, Turn *turns, size_t count, size_t threads,
                        Budget *budget) {
    const Budget share = {budget->memory / count, budget->output / count};
    for (size_t i = 0; i < count; i++)
        turns[i].share = share;
    if (threads > 1 && workers_count(fastpath->workers) > 1 &&
        observers_allow_threads(turns->runner->observers)) {
        workers_run(fastpath->workers, min_u64(threads, count), count, run_guarded_turn,
                    &(SharedTurns){fastpath, turns});
    } else {
        for (size_t i = 0; i < count; i++) {
            turns[i].runner->shortcuts = fastpath->shortcuts;
            run_turn(&turns[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (turns[i].out_of_memory)
            return false;
        budget->memory += turns[i].share.memory - share.memory;
        budget->output += turns[i].share.output - share.output;
    }
    return true;
}
