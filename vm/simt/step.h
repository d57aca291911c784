// One step of one warp. Every instruction is defined by what it does here, whether or not time is
// kept. vm/fastpath/ has quicker ways to the same results, which SIMT_CPU=plain turns off.
#ifndef VM_SIMT_STEP_H
#define VM_SIMT_STEP_H

#include "vm/simt/simt_stack.h"

// Issues the instruction at the warp's pc.
void warp_step(Runner *runner, Warp *warp);
// Call this first. It tells any debugger, checker or profiler, and gives false if one stops the
// run.
bool warp_announce(Runner *runner, Warp *warp);

// What an instruction's `execute` is, from executors.def.
Executor *executor_of(const Op *op);

// The active lanes that the guard predicate lets act. The rest stay active, but change nothing.
LaneMask warp_acting_lanes(const Warp *warp);

// When no time is kept, smClock counts instructions, so that a loop that waits on it still ends.
static inline void warp_set_clock(const Runner *runner, const Warp *warp) {
    uint64_t clock = runner->pending ? runner->cycle : runner->counts.warp_instructions;
    Row *rows = warp_row(warp, runner->launch->code->special_rows[SPECIAL_CLOCK]);
    row_fill(&rows[0], (uint32_t)clock);
    row_fill(&rows[1], (uint32_t)(clock >> 32));
}

// An Executor does one kind of instruction, in which some lane acts. It gives true if the warp is
// simply to go on to the next, and false if it has moved the warp itself, or the warp has faulted.
Executor do_access, do_switch, do_call;

// Most instructions only compute a value in each lane, as vm/lanes/behaviours.def says.
static inline bool do_compute(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    op_compute(op, &warp->rows, acting);
    runner->counts.flops += op->flops * count_lanes(acting);
    return true;
}

// The parts of do_access, in load_store.c.

// The address that a lane asks for. It can pass 32 bits, where nothing is mapped, only if the
// instruction has the suffix .a64, as those from CUDA do.
uint64_t lane_address(const Warp *warp, const Op *op, unsigned lane);
// Fills in the runner's access. Gives a lane whose address would fault, or else WARP_LANES.
unsigned warp_resolve_access(Runner *runner, const Warp *warp, const Op *op, LaneMask acting);
// Does the runner's access, or leaves its global lanes pending. False if the warp faulted.
bool warp_perform_access(Runner *runner, Warp *warp, const Op *op);
// Tells the observers that those lanes of an atomic are taking effect.
void warp_announce_atomic(const Warp *warp, const Op *op, const Access *access, LaneMask lanes);
// Lets a pending write take effect.
void warp_finish_write(const PendingWrite *write);
// A byte as the lane would load it now. False if it is unmapped.
bool lane_peek(const Warp *warp, unsigned lane, uint32_t address, uint8_t *byte);

#endif
