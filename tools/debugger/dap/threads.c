// Warps as threads, their frames, and the numbers by which the client refers to those.
#include "tools/debugger/dap/adapter.h"

#include "analysis/describe.h"
#include "support/demangle.h"

json_int_t handle_add(Adapter *adapter, Handle handle) {
    if (handle.expression)
        handle.expression = pool_string(adapter->handle_pool, handle.expression);
    VEC_PUSH(adapter->handle_pool, &adapter->handles, handle);
    return adapter->handles_before + (json_int_t)adapter->handles.count;
}

void handles_forget(Adapter *adapter) {
    // The protocol's numbers must stay below 2^31.
    adapter->handles_before =
        (adapter->handles_before + (json_int_t)adapter->handles.count) % (1 << 30);
    adapter->handles = (__typeof__(adapter->handles)){0};
    if (adapter->handle_pool)
        pool_destroy(adapter->handle_pool);
    adapter->handle_pool = pool_new(adapter->pool);
}

bool handle_find(Request *request, const char *key, Handle *handle) {
    Adapter *adapter = request->adapter;
    json_int_t number = request_integer(request, request->arguments, key, REQUIRED);
    uint64_t index = (uint64_t)(number - adapter->handles_before - 1);
    if (has_failed(request))
        return false;
    if (index >= adapter->handles.count) {
        diag_error(&request->diagnostics, NO_SPAN, "there is no %s %lld at this stop", key,
                   (long long)number);
        return false;
    }
    Handle *found = &adapter->handles.items[index];
    if (found->call.number > 0 && !found->call.registers &&
        !debugger_find_frame(request->debugger, adapter->handle_pool, found->focus, &found->call,
                             &request->diagnostics))
        return false;
    *handle = *found;
    return true;
}

// A warp that has exited, or a lane that has, is shown where the warp last was.
static CallChain frames_of(Pool *pool, const Warp *warp, unsigned lane) {
    CallChain chain = warp_call_chain(pool, warp, lane);
    if (chain.count == 0 && warp_pc(warp))
        VEC_PUSH(pool, &chain, warp_pc(warp));
    return chain;
}

bool handle_find_frame(Request *request, Handle *frame) {
    if (request_integer(request, request->arguments, "frameId", 0) != 0)
        return handle_find(request, "frameId", frame);
    const Warp *warp = debugger_warp(request->debugger);
    CallChain chain = {0};
    if (warp)
        chain = frames_of(request->pool, warp, request->debugger->focus.lane);
    *frame = chain.count ? (Handle){.focus = request->debugger->focus, .op = chain.items[0]}
                         : (Handle){0};
    return !has_failed(request);
}

// Warps are numbered from 1 through the grid, so one keeps its number when the run goes back.
json_int_t thread_number(const Warp *warp) {
    if (!warp)
        return MACHINE_THREAD;
    uint64_t in_grid = warp->block->index * warp->block->launch->warps_per_block + warp->index;
    return (json_int_t)(1 + in_grid % (MACHINE_THREAD - 1));
}

typedef VEC(Warp *) WarpList;

static WarpList listed_warps(Request *request) {
    WarpList warps = {0};
    BlockList blocks = device_blocks(request->pool, request->debugger->device);
    VEC_FOR_EACH (block, &blocks) {
        for (uint32_t i = 0; i < (*block)->launch->warps_per_block; i++) {
            Warp *warp = &(*block)->warps[i];
            if (warp->state != WARP_EXITED || warp_is(warp, request->debugger->focus.warp))
                VEC_PUSH(request->pool, &warps, warp);
        }
    }
    return warps;
}

static json_t *describe_thread_of(Request *request, const Warp *warp) {
    Text name = {.pool = request->pool};
    if (warp) {
        describe_block(warp->block->launch->launch->grid, warp->block->index, &name);
        text_printf(&name, ", warp %u", (unsigned)warp->index);
    }
    return json_pack("{sI ss}", "id", thread_number(warp), "name", warp ? name.bytes : "machine");
}

json_t *serve_threads(Request *request) {
    json_t *threads = json_array();
    if (!request->debugger || !debugger_warp(request->debugger))
        json_push(&threads, describe_thread_of(request, NULL));
    WarpList warps = request->debugger ? listed_warps(request) : (WarpList){0};
    VEC_FOR_EACH (warp, &warps)
        json_push(&threads, describe_thread_of(request, *warp));
    return json_pack("{so}", "threads", threads);
}

// The lane to show for the request's threadId. It has no warp for the machine, or after an error.
static Focus find_thread(Request *request) {
    json_int_t number = request_integer(request, request->arguments, "threadId", REQUIRED);
    if (has_failed(request) || number == MACHINE_THREAD)
        return (Focus){0};
    Focus focus = request->debugger->focus;
    WarpList warps = listed_warps(request);
    VEC_FOR_EACH (warp, &warps)
        if (thread_number(*warp) == number)
            return warp_is(*warp, focus.warp) ? focus
                                              : (Focus){warp_id(*warp), warp_first_lane(*warp)};
    diag_error(&request->diagnostics, NO_SPAN, "no warp on the machine is thread %lld",
               (long long)number);
    return (Focus){0};
}

bool focus_on_lane(Request *request, Focus focus) {
    const Warp *now = debugger_warp(request->debugger);
    if (!focus.warp.launch ||
        (now && warp_is(now, focus.warp) && focus.lane == request->debugger->focus.lane))
        return true;
    return debugger_set_focus(request->debugger, focus.warp.block, focus.warp.index, focus.lane,
                              &request->diagnostics);
}

bool focus_on_frame(Request *request, Handle frame) {
    if (!focus_on_lane(request, frame.focus))
        return false;
    request->debugger->frame = frame.call;
    return true;
}

bool focus_on_thread(Request *request) {
    Focus focus = find_thread(request);
    return !has_failed(request) && focus_on_lane(request, focus);
}

static json_t *describe_frame(Request *request, Handle handle) {
    const Program *program = request->debugger->program;
    json_t *frame =
        json_pack("{sI si si}", "id", handle_add(request->adapter, handle), "line", 0, "column", 0);
    if (!handle.op) {
        json_put(&frame, "name", json_string("(no warp)"));
        return frame;
    }
    const Op *op = handle.op;
    json_put(&frame, "name",
             json_text(demangle(request->pool, program->functions.items[op->function].name)));
    json_put(&frame, "instructionPointerReference",
             json_address(code_address(op->function, op->index)));
    uint32_t instruction = op_shown_instruction(program, op);
    put_position(request->adapter, &frame, "source",
                 instruction == NO_INDEX ? program->functions.items[op->function].position
                                         : shown_position(request->adapter, instruction));
    return frame;
}

json_t *serve_stack_trace(Request *request) {
    uint64_t first = (uint64_t)request_integer(request, request->arguments, "startFrame", 0);
    uint64_t levels = (uint64_t)request_integer(request, request->arguments, "levels", 0);
    Focus focus = find_thread(request);
    if (has_failed(request))
        return NULL;
    const Warp *warp = focus.warp.launch ? debugger_find_warp(request->debugger, focus.warp) : NULL;
    CallChain chain = warp ? frames_of(request->pool, warp, focus.lane) : (CallChain){0};
    if (chain.count == 0) {
        focus = (Focus){0};
        VEC_PUSH(request->pool, &chain, NULL);
    }
    json_t *frames = json_array();
    for (uint64_t i = first; i < chain.count && (levels == 0 || i - first < levels); i++)
        json_push(&frames, describe_frame(request, (Handle){HANDLE_FRAME, focus, chain.items[i],
                                                            .call.number = (unsigned)i}));
    return json_pack("{so so}", "stackFrames", frames, "totalFrames", json_count(chain.count));
}
