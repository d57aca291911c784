// With --fast on several host threads, an atomic on a global must be atomic on the host too.
#ifndef VM_FASTPATH_WARP_HOST_ATOMICS_H
#define VM_FASTPATH_WARP_HOST_ATOMICS_H

#include "vm/simt/warp.h"

// Does the global lanes of an atomic, and takes them out of the access.
void perform_among_threads(const Warp *warp, const Op *op, Access *access);

#endif
