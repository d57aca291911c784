#include "asm/core/runtime.h"

#include "isa/runtime.h"

const Source *runtime_source(Pool *pool) {
    static const unsigned char text[] = {
#include "asm/core/runtime.s.inc"
    };
    return source_new(pool, RUNTIME_NAME, text, sizeof text);
}
