// Does pieces of work side by side, each in a process of its own, so that one which crashes or
// takes all its memory harms no other.
#ifndef TOOLS_GRADER_BASE_TASKS_H
#define TOOLS_GRADER_BASE_TASKS_H

#include "support/text.h"

typedef enum { TASK_DONE, TASK_OUT_OF_MEMORY, TASK_CRASHED } TaskEnd;

typedef struct {
    void *context;
    size_t count;
    unsigned jobs;
    // In a new process, which may allocate from the reply's pool and need free nothing.
    void (*work)(void *context, size_t index, Text *reply);
    // In the caller's process. The reply is whole only after TASK_DONE. It may be NULL.
    void (*done)(void *context, size_t index, TaskEnd end, const Text *reply);
    void (*tick)(void *context); // Several times a second. It may be NULL.
    // The work starts processes of its own, so it is asked to stop rather than killed, and has to
    // watch tasks_are_stopped.
    bool tidies_up;
    // In the caller's process, when more of a reply has come. It may take some. It may be NULL.
    void (*hear)(void *context, Text *reply);
} Tasks;

// Returns when all are done, or early if told to stop.
void tasks_run(Pool *pool, const Tasks *tasks);

// In a task: sends the reply so far, and empties it.
void tasks_send(Text *reply);

// From now on, Ctrl-C and its like only ask for a stop.
void tasks_catch_signals(void);
// Whether such a signal has come, or in a task, whether the process that started it has gone; or
// whether this process's deadline has passed.
bool tasks_are_stopped(void);
// By clock_ms. 0 takes it away, and work can then go on.
void tasks_set_deadline(uint64_t ms);
bool tasks_are_past_deadline(void);
// Ends the process by that signal, if one came.
void tasks_obey_signal(void);

#endif
