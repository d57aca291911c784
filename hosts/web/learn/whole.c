// Stands in for tools/session/whole.c. A page has no compiler and no processes, so no program is a
// whole CUDA program, and the steps of one are never reached.
#include "tools/session/whole.h"

#include "tools/cc/compile.h"

#include <stdlib.h>

bool has_cuda_source(UNUSED const StringList *operands) {
    return false;
}

bool is_cuda_program(UNUSED const StringList *operands) {
    return false;
}

bool is_whole_program(UNUSED const StringList *operands, UNUSED const Settings *settings) {
    return false;
}

ExitStatus cuda_compile(UNUSED Invocation *invocation, UNUSED const CudaBuild *build) {
    abort();
}

ExitStatus whole_open(UNUSED Session *session) {
    abort();
}

DeviceStatus whole_run(UNUSED Session *session) {
    abort();
}

void whole_conclude(UNUSED Session *session) {
    abort();
}

ExitStatus whole_exit_status(UNUSED const Session *session) {
    abort();
}

void whole_close(UNUSED Session *session) {
    abort();
}
