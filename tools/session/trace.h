// --trace: a line on standard error for each instruction that issues.
#ifndef TOOLS_SESSION_TRACE_H
#define TOOLS_SESSION_TRACE_H

#include "vm/device.h"

typedef struct Trace Trace;

Trace *trace_start(Pool *pool, const Program *program, Device *device);
// Lines are held back until there are many, or until this is called.
void trace_flush(Trace *trace);
// A stretch that is run again is not traced again, unless this is called before it.
void trace_forget(Trace *trace);

#endif
