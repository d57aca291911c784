// The values of a caller. The machine keeps no record of where a function saved its caller's
// registers, and needs none: we go back to the call, copy them, and return.
#include "analysis/debugger/motion.h"

typedef struct {
    Focus focus;
    uint32_t depth;
} Caller;

// The last thing that a lane did at that depth was to call.
static bool is_at_depth(const void *context, const Issue *issue) {
    const Caller *caller = context;
    return warp_is(issue->warp, caller->focus.warp) &&
           warp_call_depth(issue->warp) == caller->depth && issue->active >> caller->focus.lane & 1;
}

static const SavedRegisters *copy_registers(Pool *pool, const Warp *warp) {
    SavedRegisters *copy = pool_alloc_aligned(pool, 1, sizeof *copy);
    for (unsigned number = 0; number <= REGISTER_SP; number++) {
        if (warp_register(warp, number))
            copy->rows[number] = *warp_register(warp, number);
        copy->awaited[number] = warp_lanes_awaiting(warp, number);
    }
    return copy;
}

bool debugger_find_frame(Debugger *debugger, Pool *pool, Focus focus, CallFrame *frame,
                         Diagnostics *diagnostics) {
    CallChain chain = warp_call_chain(pool, debugger_find_warp(debugger, focus.warp), focus.lane);
    if (frame->number >= chain.count) {
        diag_error(diagnostics, NO_SPAN, "there is no frame %u: the outermost is %zu",
                   frame->number, chain.count - (chain.count > 0));
        return false;
    }
    History *history = debugger->history;
    Point here = history_now(history);
    Caller caller = {focus, (uint32_t)(chain.count - 1 - frame->number)};
    uint64_t call;
    bool is_found =
        history_search_back(history, &(Probe){&caller, .suspects = is_at_depth},
                            instructions_done(debugger), &(uint64_t){1}, &call) == REPLAY_FOUND &&
        history_go_before(history, call) == REPLAY_ARRIVED;
    if (is_found) {
        frame->call = chain.items[frame->number];
        const Warp *warp = debugger_find_warp(debugger, focus.warp);
        frame->lanes = warp_active_mask(warp);
        frame->registers = copy_registers(pool, warp);
    } else {
        diag_error(diagnostics, NO_SPAN, "interrupted on the way back to the call");
    }
    history_return(history, here);
    debugger->warp = debugger_find_warp(debugger, debugger->focus.warp);
    return is_found;
}

bool debugger_choose_frame(Debugger *debugger, uint64_t number, Diagnostics *diagnostics) {
    Pool *pool = pool_new(debugger->pool);
    CallFrame frame = {.number = number < UINT32_MAX ? (unsigned)number : UINT32_MAX};
    if (number > 0 && !debugger_find_frame(debugger, pool, debugger->focus, &frame, diagnostics)) {
        pool_destroy(pool);
        return false;
    }
    if (debugger->frame_pool)
        pool_destroy(debugger->frame_pool);
    debugger->frame_pool = pool;
    debugger->frame = frame;
    return true;
}

bool frame_allows(const Debugger *debugger, const Storage *storage, Diagnostics *diagnostics) {
    if (debugger->frame.number == 0 || !storage->is_register)
        return true;
    diag_error(diagnostics, NO_SPAN, "a caller's register can only be read");
    diag_hint(diagnostics, "'down' and then 'finish' or 'reverse-finish' go to the caller");
    return false;
}
