// The instructions that compute nothing and touch no memory, other than a plain `branch`.
#ifndef VM_EXEC_CONTROL_H
#define VM_EXEC_CONTROL_H

#include "vm/exec/op.h"

// It also serves for the end of a function.
Executor *control_executor(const Op *op);

#endif
