#include "tools/grader/base/tasks.h"

#include "support/vec.h"
#include "tools/common/clock.h"
#include "tools/common/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 200, EXIT_OUT_OF_MEMORY = 100, EXIT_NO_REPLY };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

// Signals belong to a whole process, so this state is global.
static volatile sig_atomic_t stop_signal;
static pid_t parent;   // 0 in the first process.
static int reply_pipe; // To the parent.
static uint64_t deadline_ms;

static void note_signal(int number) {
    stop_signal = number;
}

// What the shell told us to ignore, as nohup does, stays ignored.
static void handle_stop_signals(void (*handler)(int)) {
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        struct sigaction old, action = {.sa_handler = handler, .sa_flags = SA_RESTART};
        sigemptyset(&action.sa_mask);
        if (sigaction(stop_signals[i], NULL, &old) == 0 &&
            (old.sa_handler != SIG_IGN || stop_signals[i] == SIGTERM))
            sigaction(stop_signals[i], &action, NULL);
    }
}

void tasks_catch_signals(void) {
    signal(SIGCHLD, SIG_DFL); // If it were ignored, children would leave no exit status.
    handle_stop_signals(note_signal);
}

void tasks_set_deadline(uint64_t ms) {
    deadline_ms = ms;
}

bool tasks_are_past_deadline(void) {
    return deadline_ms != 0 && clock_ms() >= deadline_ms;
}

bool tasks_are_stopped(void) {
    return stop_signal != 0 || tasks_are_past_deadline() || (parent != 0 && getppid() != parent);
}

void tasks_obey_signal(void) {
    handle_stop_signals(SIG_DFL);
    if (stop_signal)
        raise(stop_signal);
}

typedef struct {
    const Tasks *tasks;
    size_t index;
    pid_t process;
    int pipe;
    Text reply;
} Worker;

static void call_work(void *context) {
    Worker *worker = context;
    worker->tasks->work(worker->tasks->context, worker->index, &worker->reply);
}

void tasks_send(Text *reply) {
    if (write_all(reply_pipe, reply) != 0 && !tasks_are_stopped())
        _exit(EXIT_NO_REPLY);
    text_truncate(reply, 0);
}

static _Noreturn void be_worker(Pool *pool, Worker *worker) {
    if (!worker->tasks->tidies_up)
        handle_stop_signals(SIG_DFL);
    if (!pool_guard(pool, call_work, worker))
        _exit(EXIT_OUT_OF_MEMORY);
    tasks_send(&worker->reply);
    _exit(0);
}

typedef VEC(Worker) Workers;

static bool start(Pool *pool, const Tasks *tasks, size_t index, Workers *workers) {
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    pid_t self = getpid();
    Worker worker = {tasks, index, fork(), ends[0], {.pool = pool}};
    if (worker.process == 0) {
        if (parent != 0)
            close(reply_pipe);
        parent = self;
        VEC_FOR_EACH (other, workers)
            close(other->pipe);
        close(ends[0]);
        reply_pipe = ends[1];
        fcntl(reply_pipe, F_SETFD, FD_CLOEXEC);
        be_worker(pool, &worker);
    }
    close(ends[1]);
    if (worker.process < 0)
        close(ends[0]);
    else
        VEC_PUSH(pool, workers, worker);
    return worker.process > 0;
}

// False once the worker has closed its end.
static bool receive(Worker *worker) {
    char bytes[1 << 16];
    ssize_t count = read(worker->pipe, bytes, sizeof bytes);
    if (count > 0)
        text_append(&worker->reply, bytes, (size_t)count);
    if (count > 0 && worker->tasks->hear && !tasks_are_stopped())
        worker->tasks->hear(worker->tasks->context, &worker->reply);
    return count > 0 || (count < 0 && errno == EINTR);
}

static void finish(Worker *worker) {
    close(worker->pipe);
    int status = -1;
    while (waitpid(worker->process, &status, 0) < 0 && errno == EINTR)
        continue;
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_NO_REPLY;
    TaskEnd end = code == 0                    ? TASK_DONE
                  : code == EXIT_OUT_OF_MEMORY ? TASK_OUT_OF_MEMORY
                                               : TASK_CRASHED;
    if (worker->tasks->done && !tasks_are_stopped())
        worker->tasks->done(worker->tasks->context, worker->index, end, &worker->reply);
    pool_free(worker->reply.bytes);
}

static void wait_for_replies(Workers *workers, struct pollfd *polls) {
    for (size_t i = 0; i < workers->count; i++)
        polls[i] = (struct pollfd){.fd = workers->items[i].pipe, .events = POLLIN};
    poll(polls, workers->count, TICK_MS);
    for (size_t i = workers->count; i-- > 0;) {
        if (polls[i].revents && !receive(&workers->items[i])) {
            finish(&workers->items[i]);
            workers->items[i] = workers->items[--workers->count];
        }
    }
}

void tasks_run(Pool *pool, const Tasks *tasks) {
    Workers workers = {0};
    struct pollfd *polls = NEW_ARRAY(pool, struct pollfd, tasks->jobs);
    for (size_t next = 0; !tasks_are_stopped() && (next < tasks->count || workers.count > 0);) {
        while (next < tasks->count && workers.count < tasks->jobs &&
               start(pool, tasks, next, &workers))
            next++;
        if (workers.count > 0)
            wait_for_replies(&workers, polls);
        else if (tasks->done) // The host will not start even one process.
            tasks->done(tasks->context, next++, TASK_CRASHED, &(Text){0});
        else
            break;
        if (tasks->tick)
            tasks->tick(tasks->context);
    }
    VEC_FOR_EACH (worker, &workers)
        kill(worker->process, tasks->tidies_up ? SIGTERM : SIGKILL);
    VEC_FOR_EACH (worker, &workers)
        finish(worker);
    pool_free(workers.items);
    pool_free(polls);
}
