// The inside of a rehearsal, for the files that make it up.
#ifndef VM_FASTPATH_REHEARSAL_STAGE_H
#define VM_FASTPATH_REHEARSAL_STAGE_H

#include "vm/fastpath/rehearsal/claims.h"
#include "vm/fastpath/rehearsal/recording.h"
#include "vm/simt/simt_stack.h"

// Where one host thread rehearses. Nearly every block ends there, so it stays in the host's cache.
typedef struct {
    void *storage; // See block_use_storage.
    SharedClaims *claims;
    uint32_t *recordings; // RECORDING_ROOM for each warp of a block.
} Scratch;

// One warp's rehearsal, while it is going on.
typedef struct {
    Runner *runner;
    Rehearsal *rehearsal;
    Warp *warp;
    SharedClaims *claims;  // On its block's shared memory.
    uint32_t *start, *end; // Of its recording.
} Take;

// Runs the warp until it stops, its recording is full, or it comes to what must be done on time. If
// it is `due`, its first instruction is issuing now.
typedef void WarpRehearser(Take *take, bool is_due);
DECLARE_BUILDS(WarpRehearser, rehearse_warp);

struct Rehearsal {
    const LaunchState *launch;
    Cautions cautions;
    Cautions failure; // Any host thread may add to it.
    bool is_winding_down;
    WarpRehearser *rehearse_warp;
    size_t claim_bytes;  // For a block's shared memory.
    ArrayClaims *arrays; // For each region of global memory.
    Scratch *scratches;
};

// The warp exits, so that the run can come to the end of its quantum.
static inline void take_fail(const Take *take, Cautions caution) {
    __atomic_fetch_or(&take->rehearsal->failure, caution, __ATOMIC_RELAXED);
    warp_finish(take->warp);
}

// The warp is issuing the instruction at which its recording ends. This makes the next.
void rehearsal_go_on(Sm *sm, WarpSlot *slot);

#endif
