// Opening the debugger, its focus, and what happens whenever the run stops.
#include "analysis/debugger/motion.h"

#include <inttypes.h>
#include <string.h>

static void pass_output_on(void *context, const char *bytes, size_t length) {
    const Debugger *debugger = context;
    if (debugger->target.write && !debugger->is_looking_ahead)
        debugger->target.write(debugger->target.context, bytes, length);
}

static bool is_interrupted(void *context) {
    const Interrupt *interrupt = &((const Debugger *)context)->interrupt;
    return interrupt->is_wanted && interrupt->is_wanted(interrupt->context);
}

Warp *debugger_find_warp(const Debugger *debugger, WarpId id) {
    const LaunchState *launch = device_present_launch(debugger->device);
    if (!launch || launch->launch != id.launch || id.index >= launch->warps_per_block)
        return NULL;
    Warp *warp = NULL;
    BlockList blocks = device_blocks(debugger->pool, debugger->device);
    VEC_FOR_EACH (block, &blocks)
        if ((*block)->index == id.block)
            warp = &(*block)->warps[id.index];
    pool_free(blocks.items);
    return warp;
}

Warp *debugger_warp(const Debugger *debugger) {
    return debugger->warp;
}

static Focus first_active(const Warp *warp) {
    return (Focus){warp_id(warp), warp_first_lane(warp)};
}

// With its warp gone, the focus goes to the first that has not exited.
static void find_focus(Debugger *debugger) {
    debugger->changes++;
    debugger->frame = (CallFrame){0};
    debugger->warp = debugger_find_warp(debugger, debugger->focus.warp);
    if (debugger->warp)
        return;
    BlockList blocks = device_blocks(debugger->pool, debugger->device);
    VEC_FOR_EACH (block, &blocks)
        for (uint32_t i = 0; !debugger->warp && i < (*block)->launch->warps_per_block; i++)
            if ((*block)->warps[i].state != WARP_EXITED)
                debugger->warp = &(*block)->warps[i];
    pool_free(blocks.items);
    if (debugger->warp)
        debugger->focus = first_active(debugger->warp);
}

static bool any_instruction(const void *context, const Issue *issue) {
    (void)context;
    (void)issue;
    return true;
}

Replay move_to_instruction(Debugger *debugger, uint64_t instruction) {
    Replay replay = history_go_before(debugger->history, instruction);
    if (replay == REPLAY_ARRIVED)
        replay = history_search(debugger->history, &(Probe){.suspects = any_instruction});
    const Warp *warp = replay == REPLAY_FOUND ? history_suspect(debugger->history)->warp : NULL;
    if (warp && !warp_is(warp, debugger->focus.warp))
        debugger->focus = first_active(warp);
    return replay;
}

Debugger *debugger_open(Pool *parent, DebugTarget target) {
    Pool *pool = pool_new(parent);
    Debugger *debugger = NEW(pool, Debugger);
    *debugger = (Debugger){
        .pool = pool,
        .target = target,
        .program = target.program,
        .device = target.device,
        .disassembler = disassembler_new(pool, target.program),
        .stop = {STOP_START, .message.pool = pool},
        .is_site = pool_alloc(pool, target.program->code.count + 1, 1),
    };
    device_redirect_output(target.device, pass_output_on, debugger);
    if (target.checker)
        checker_keep_order(target.checker);
    debugger->history =
        history_new(pool, target.device, target.program,
                    (HistoryOptions){target.history_bytes, debugger, is_interrupted});
    move_to_instruction(debugger, 0);
    find_focus(debugger);
    return debugger;
}

void debugger_close(Debugger *debugger) {
    history_free(debugger->history);
    pool_destroy(debugger->pool);
}

void stop_clear(Debugger *debugger) {
    debugger->started = true;
    debugger->stop.breakpoint = 0;
    text_truncate(&debugger->stop.message, 0);
}

void start_new_future(Debugger *debugger) {
    debugger->last_issue = (LastIssue){0};
    if (debugger->target.on_new_future)
        debugger->target.on_new_future(debugger->target.context);
}

static StopReason report_end(Debugger *debugger, Diagnostics *diagnostics) {
    DeviceStatus status = device_status(debugger->device);
    if (debugger->target.on_end)
        debugger->status = debugger->target.on_end(debugger->target.context, diagnostics);
    debugger->has_ended = true;
    Fault fault = device_fault(debugger->device);
    if (status != DEVICE_DONE && fault.warp)
        debugger->focus = (Focus){warp_id(fault.warp), fault.lane};
    text_add(&debugger->stop.message, status == DEVICE_DONE    ? "The run has finished.\n"
                                      : status == DEVICE_FAULT ? "The run has faulted.\n"
                                                               : "The run has reached a limit.\n");
    return status == DEVICE_DONE ? STOP_FINISHED : status == DEVICE_FAULT ? STOP_FAULT : STOP_LIMIT;
}

bool stop_here(Debugger *debugger, StopReason reason, Diagnostics *diagnostics) {
    history_settle(debugger->history);
    if (debugger->target.on_stop)
        debugger->target.on_stop(debugger->target.context);
    if (history_now(debugger->history).kind == POINT_END)
        reason = report_end(debugger, diagnostics);
    debugger->stop.reason = reason;
    if (reason == STOP_BREAKPOINT || reason == STOP_WATCHPOINT)
        breakpoints_count_hit(debugger);
    find_focus(debugger);
    debugger->stop.warp = reason == STOP_INTERRUPTED ? (WarpId){0} : debugger->focus.warp;
    return true;
}

bool stop_after(Debugger *debugger, Replay replay, StopReason reason, Diagnostics *diagnostics) {
    if (replay != REPLAY_INTERRUPTED)
        return stop_here(debugger, reason, diagnostics);
    stop_clear(debugger);
    text_add(&debugger->stop.message, "Interrupted.\n");
    return stop_here(debugger, STOP_INTERRUPTED, diagnostics);
}

static bool has_faulted_in_warp(const Debugger *debugger) {
    return device_status(debugger->device) > DEVICE_DONE && device_fault(debugger->device).warp;
}

uint64_t instructions_done(const Debugger *debugger) {
    return device_now(debugger->device).instructions - has_faulted_in_warp(debugger);
}

bool debugger_set_focus(Debugger *debugger, uint64_t block, uint64_t warp, uint64_t lane,
                        Diagnostics *diagnostics) {
    const LaunchState *launch = device_present_launch(debugger->device);
    WarpId id = {launch ? launch->launch : NULL, block, (uint32_t)warp};
    const Warp *found = warp == id.index ? debugger_find_warp(debugger, id) : NULL;
    if (found && lane < count_lanes(warp_lanes(found))) {
        debugger->focus = (Focus){id, (unsigned)lane};
        find_focus(debugger);
        return true;
    }
    if (!launch) {
        diag_error(diagnostics, NO_SPAN, "no kernel is running");
    } else if (block >= launch->block_count) {
        diag_error(diagnostics, NO_SPAN, "there is no block %" PRIu64 ": the last is %" PRIu64,
                   block, launch->block_count - 1);
    } else if (warp >= launch->warps_per_block) {
        diag_error(diagnostics, NO_SPAN, "there is no warp %" PRIu64 ": a block's last is %u", warp,
                   launch->warps_per_block - 1);
    } else if (found) {
        diag_error(diagnostics, NO_SPAN, "there is no lane %" PRIu64 ": that warp's last is %u",
                   lane, count_lanes(warp_lanes(found)) - 1);
    } else {
        diag_error(diagnostics, NO_SPAN, "block %" PRIu64 " has ended, or has yet to start", block);
        diag_hint(diagnostics, "to get to it, add a breakpoint with a condition on blockIdx");
    }
    return false;
}

uint32_t debugger_instruction(const Debugger *debugger) {
    const Warp *warp = debugger->warp;
    return warp && warp->state != WARP_EXITED ? warp_pc(warp)->index : NO_INDEX;
}

const Op *debugger_frame_op(const Debugger *debugger) {
    return debugger->frame.call ? debugger->frame.call : warp_pc(debugger->warp);
}

uint32_t debugger_current_file(const Debugger *debugger) {
    const Program *program = debugger->program;
    if (program->code.count == 0)
        return program->files.count > 0;
    // A function's first instructions may come before its first .loc.
    uint32_t at = debugger->warp ? debugger_frame_op(debugger)->index : 0;
    const Function *function = &program->functions.items[program_function_at(program, at)];
    for (uint32_t i = at; i < function->end; i++)
        if (program_line(program, i).origin.file)
            return program_line(program, i).origin.file;
    return program_line(program, at).assembly.file;
}

// NULL for a lane that exited at an unknown place, or that did not make the frame's call.
static const Op *op_of_lane(const Debugger *debugger, const Warp *warp, unsigned lane,
                            const CallFrame *frame) {
    if (frame && frame->call)
        return frame->lanes >> lane & 1 ? frame->call : NULL;
    const Op *op = lane_place(warp, lane).op;
    const LastIssue *last = &debugger->last_issue;
    if (op || !warp_is(warp, last->warp) || !(last->lanes >> lane & 1))
        return op;
    // It left by that instruction, or went on from it to the kernel's end.
    const Instruction *instruction = last->op->instruction;
    if (!instruction_has(instruction, FLAG_LEAVES))
        return op_is_end(last->op + 1) ? last->op + 1 : NULL;
    return instruction->opcode == OP_EXIT || instruction->opcode == OP_RET ? last->op : NULL;
}

Scope debugger_scope(const Debugger *debugger, unsigned lane) {
    const Warp *warp = debugger->warp;
    if (!warp)
        return (Scope){debugger->program, .function = NO_INDEX};
    const Op *op = op_of_lane(debugger, warp, lane, &debugger->frame);
    return scope_at(warp, op ? op : debugger_frame_op(debugger));
}

Viewpoint debugger_viewpoint_in(const Debugger *debugger, const Warp *warp, unsigned lane,
                                const CallFrame *frame) {
    return (Viewpoint){debugger->device,
                       warp,
                       lane,
                       warp ? op_of_lane(debugger, warp, lane, frame) : NULL,
                       device_now(debugger->device).cycle,
                       frame ? frame->registers : NULL};
}

Viewpoint debugger_viewpoint(const Debugger *debugger, unsigned lane) {
    return debugger_viewpoint_in(debugger, debugger->warp, lane, &debugger->frame);
}

bool debugger_evaluate(const Debugger *debugger, const char *expression, unsigned lane, char format,
                       Text *text, Diagnostics *diagnostics) {
    Pool *scratch = pool_new(debugger->pool);
    Scope scope = debugger_scope(debugger, lane);
    Viewpoint viewpoint = debugger_viewpoint(debugger, lane);
    const Expression *parsed = expression_parse(scratch, &scope, expression, diagnostics);
    bool done = parsed && expression_format(parsed, &viewpoint, format, text, diagnostics);
    pool_destroy(scratch);
    return done;
}

static bool can_write(const Debugger *debugger, const Storage *storage, Diagnostics *diagnostics) {
    uint8_t old[8];
    Viewpoint viewpoint = debugger_viewpoint(debugger, debugger->focus.lane);
    if (!storage_read(storage, &viewpoint, old, diagnostics))
        return false;
    uint32_t last = (storage->start + storage->bytes - 1) / 4;
    if (!storage->is_register || warp_register(debugger->warp, last))
        return true;
    diag_error(diagnostics, NO_SPAN, "this kernel does not use r%u, so its threads have none",
               last);
    return false;
}

static void write_storage(Debugger *debugger, const Storage *storage, uint64_t bits) {
    unsigned lane = debugger->focus.lane;
    uint8_t bytes[sizeof bits];
    memcpy(bytes, &bits, sizeof bits);
    if (!storage->is_register)
        device_write(debugger->device, debugger->warp, lane, storage->start, storage->bytes, bytes);
    for (uint32_t i = 0, at = storage->start; storage->is_register && i < storage->bytes; i++, at++)
        ((uint8_t *)&warp_register(debugger->warp, at / 4)->lane[lane])[at % 4] = bytes[i];
}

bool debugger_assign(Debugger *debugger, const char *target, const char *value,
                     Diagnostics *diagnostics) {
    Pool *scratch = pool_new(debugger->pool);
    Scope scope = debugger_scope(debugger, debugger->focus.lane);
    Viewpoint viewpoint = debugger_viewpoint(debugger, debugger->focus.lane);
    const Expression *place = expression_parse(scratch, &scope, target, diagnostics);
    const Expression *source = place ? expression_parse(scratch, &scope, value, diagnostics) : NULL;
    Storage storage;
    uint64_t bits;
    bool valid =
        source &&
        expression_prepare_assignment(place, source, &viewpoint, &storage, &bits, diagnostics) &&
        frame_allows(debugger, &storage, diagnostics) && can_write(debugger, &storage, diagnostics);
    pool_destroy(scratch);
    if (!valid)
        return false;
    if (has_faulted_in_warp(debugger)) { // The instruction gets another try.
        Moment before = {NO_LIMIT, instructions_done(debugger)};
        history_return(debugger->history, (Point){POINT_BEFORE, before});
        stop_clear(debugger);
        debugger->stop.reason = STOP_STEP;
        find_focus(debugger);
    }
    write_storage(debugger, &storage, bits);
    history_keep_change(debugger->history);
    start_new_future(debugger);
    debugger->changes++;
    return true;
}
