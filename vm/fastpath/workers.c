#include "vm/fastpath/workers.h"

#include "support/arith.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

// Rounds follow each other within microseconds, so a thread looks this often before it sleeps.
enum { SPINS = 20000 };

typedef struct {
    Workers *workers;
    pthread_t thread;
    atomic_size_t next; // Its own tasks are from here up to `end`.
    size_t end;
    char apart[128]; // Keeps each `next` in a cache line of its own.
} Worker;

struct Workers {
    unsigned count, started;
    unsigned sharing; // How many take part in this round.
    Task *task;
    void *context;
    // The caller changes the tasks only while the round is not open and no thread is inside.
    atomic_uint round, inside, sleeping;
    atomic_bool open, stopping;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    Worker members[];
};

static void relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

static void take_tasks(Workers *workers, unsigned own) {
    for (unsigned i = 0; own < workers->sharing && i < workers->sharing; i++) {
        Worker *owner = &workers->members[(own + i) % workers->sharing];
        for (size_t index; (index = atomic_fetch_add(&owner->next, 1)) < owner->end;)
            workers->task(workers->context, index, own);
    }
}

static void await_round_after(Workers *workers, unsigned seen) {
    for (unsigned spin = 0; spin < SPINS && workers->round == seen; spin++)
        relax();
    if (workers->round != seen)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->sleeping++;
    while (workers->round == seen)
        pthread_cond_wait(&workers->wake, &workers->lock);
    workers->sleeping--;
    pthread_mutex_unlock(&workers->lock);
}

static void *serve(void *argument) {
    Worker *worker = argument;
    Workers *workers = worker->workers;
    for (;;) {
        unsigned seen = workers->round;
        if (workers->stopping)
            return NULL;
        workers->inside++;
        if (workers->open)
            take_tasks(workers, (unsigned)(worker - workers->members));
        workers->inside--;
        await_round_after(workers, seen);
    }
}

static void announce_round(Workers *workers) {
    workers->round++;
    if (workers->sleeping > 0) {
        pthread_mutex_lock(&workers->lock);
        pthread_cond_broadcast(&workers->wake);
        pthread_mutex_unlock(&workers->lock);
    }
}

Workers *workers_new(Pool *pool, unsigned count) {
    Workers *workers = pool_alloc(pool, 1, sizeof(Workers) + count * sizeof(Worker));
    workers->count = count;
    pthread_mutex_init(&workers->lock, NULL);
    pthread_cond_init(&workers->wake, NULL);
    return workers;
}

unsigned workers_count(const Workers *workers) {
    return workers->count;
}

// If the host refuses a thread, the others take its tasks.
static void start_threads(Workers *workers, size_t wanted) {
    while (workers->started + 1 < workers->count && workers->started + 1 < wanted) {
        Worker *worker = &workers->members[workers->started + 1];
        worker->workers = workers;
        if (pthread_create(&worker->thread, NULL, serve, worker) != 0)
            return;
        workers->started++;
    }
}

void workers_run(Workers *workers, size_t threads, size_t tasks, Task *task, void *context) {
    start_threads(workers, threads);
    size_t sharing = workers->sharing = (unsigned)min_u64(workers->started + 1, tasks);
    workers->task = task;
    workers->context = context;
    for (size_t i = 0; i < sharing; i++) {
        workers->members[i].next = tasks * i / sharing;
        workers->members[i].end = tasks * (i + 1) / sharing;
    }
    workers->open = true;
    announce_round(workers);
    take_tasks(workers, 0);
    workers->open = false;
    for (unsigned spin = 0; workers->inside > 0; spin++) {
        if (spin < SPINS)
            relax();
        else
            sched_yield();
    }
}

void workers_stop(Workers *workers) {
    workers->stopping = true;
    announce_round(workers);
    for (unsigned i = 1; i <= workers->started; i++)
        pthread_join(workers->members[i].thread, NULL);
    pthread_mutex_destroy(&workers->lock);
    pthread_cond_destroy(&workers->wake);
}
