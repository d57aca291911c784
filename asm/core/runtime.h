// The text of simt/runtime.s, which is built in.
#ifndef ASM_CORE_RUNTIME_H
#define ASM_CORE_RUNTIME_H

#include "support/source.h"

const Source *runtime_source(Pool *pool);

#endif
