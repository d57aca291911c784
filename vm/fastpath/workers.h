// Host threads that share out short tasks.
#ifndef VM_FASTPATH_WORKERS_H
#define VM_FASTPATH_WORKERS_H

#include "support/pool.h"

enum { MAX_WORKERS = 256 };

typedef struct Workers Workers;
typedef void Task(void *context, size_t index, unsigned thread);

// `count` includes the caller. No thread starts until there is work for it.
Workers *workers_new(Pool *pool, unsigned count);
void workers_stop(Workers *workers);
unsigned workers_count(const Workers *workers);

// Does every task below `tasks` and returns. The caller works too, and takes over what a thread
// has not begun, so a busy host costs little. A task tends to stay on one thread from call to call.
// It starts no more than `threads`, but uses all that earlier calls started, up to one for each
// task. The caller is thread 0.
void workers_run(Workers *workers, size_t threads, size_t tasks, Task *task, void *context);

#endif
