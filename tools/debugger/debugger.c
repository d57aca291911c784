// Opening the debugger, its focus, and what happens whenever the run stops.
#include "tools/common/console.h"
#include "tools/debugger/sight.h"
#include "tools/debugger/travel/journey.h"

#include <inttypes.h>
#include <string.h>

enum { DEFAULT_HISTORY_BYTES = 512000000 };

static void pass_output_on(void *context, const char *bytes, size_t length) {
    Debugger *debugger = context;
    if (debugger->is_looking_ahead)
        return;
    if (debugger->session->trace)
        trace_flush(debugger->session->trace);
    if (debugger->front_end.write)
        debugger->front_end.write(debugger->front_end.context, bytes, length);
    else
        console_write_text(debugger->pool, bytes, length);
}

static bool is_interrupted(void *context) {
    const FrontEnd *front_end = &((const Debugger *)context)->front_end;
    return front_end->interrupted && front_end->interrupted(front_end->context);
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
    return (Focus){warp_id(warp), sight_first_lane(warp)};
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

Travel journey_to_instruction(Debugger *debugger, uint64_t instruction) {
    Travel travel = history_go_before(debugger->history, instruction);
    if (travel == TRAVEL_ARRIVED)
        travel = history_search(debugger->history, &(Probe){.suspects = any_instruction});
    const Warp *warp = travel == TRAVEL_FOUND ? history_suspect(debugger->history)->warp : NULL;
    if (warp && !warp_is(warp, debugger->focus.warp))
        debugger->focus = first_active(warp);
    return travel;
}

Debugger *debugger_open(Session *session, Number history_bytes, FrontEnd front_end) {
    Pool *pool = pool_new(session->invocation->pool);
    Debugger *debugger = NEW(pool, Debugger);
    program_read_sources(session->program);
    *debugger = (Debugger){
        .pool = pool,
        .session = session,
        .program = session->program,
        .device = session->run.device,
        .disassembler = disassembler_new(pool, session->program),
        .front_end = {front_end.context, front_end.write, NULL},
        .stop = {STOP_START, .message.pool = pool},
        .is_site = pool_alloc(pool, session->program->code.count + 1, 1),
    };
    device_redirect_output(debugger->device, pass_output_on, debugger);
    if (session->run.checker)
        checker_keep_order(session->run.checker);
    debugger->history = history_new(
        pool, debugger->device, debugger->program,
        (HistoryOptions){history_bytes.given ? history_bytes.value : DEFAULT_HISTORY_BYTES,
                         debugger, is_interrupted});
    journey_to_instruction(debugger, 0);
    find_focus(debugger);
    debugger->front_end = front_end;
    return debugger;
}

void debugger_close(Debugger *debugger) {
    history_free(debugger->history);
    pool_destroy(debugger->pool);
}

void journey_begin(Debugger *debugger) {
    debugger->started = true;
    debugger->stop.breakpoint = 0;
    text_truncate(&debugger->stop.message, 0);
}

static StopReason report_end(Debugger *debugger, Diagnostics *diagnostics) {
    Invocation *invocation = debugger->session->invocation;
    DeviceStatus status = device_status(debugger->device);
    Diagnostics outer = invocation->diagnostics;
    invocation->diagnostics = (Diagnostics){.text.pool = debugger->pool};
    console_clear_interrupt(); // It came too late to stop anything.
    debugger->status = session_finish(debugger->session, status, NULL, NULL);
    debugger->has_ended = true;
    text_add(&diagnostics->text, text_string(&invocation->diagnostics.text));
    pool_free(invocation->diagnostics.text.bytes);
    invocation->diagnostics = outer;

    Fault fault = device_fault(debugger->device);
    if (status != DEVICE_DONE && fault.warp)
        debugger->focus = (Focus){warp_id(fault.warp), fault.lane};
    text_add(&debugger->stop.message, status == DEVICE_DONE    ? "The run has finished.\n"
                                      : status == DEVICE_FAULT ? "The run has faulted.\n"
                                                               : "The run has reached a limit.\n");
    return status == DEVICE_DONE ? STOP_FINISHED : status == DEVICE_FAULT ? STOP_FAULT : STOP_LIMIT;
}

bool journey_end(Debugger *debugger, StopReason reason, Diagnostics *diagnostics) {
    history_settle(debugger->history);
    if (debugger->session->trace)
        trace_flush(debugger->session->trace);
    if (history_now(debugger->history).kind == POINT_END)
        reason = report_end(debugger, diagnostics);
    debugger->stop.reason = reason;
    if (reason == STOP_BREAKPOINT || reason == STOP_WATCHPOINT)
        breakpoints_count_hit(debugger);
    find_focus(debugger);
    debugger->stop.warp = reason == STOP_INTERRUPTED ? (WarpId){0} : debugger->focus.warp;
    return true;
}

bool journey_end_after(Debugger *debugger, Travel travel, StopReason reason,
                       Diagnostics *diagnostics) {
    if (travel != TRAVEL_INTERRUPTED)
        return journey_end(debugger, reason, diagnostics);
    journey_begin(debugger);
    text_add(&debugger->stop.message, "Interrupted.\n");
    return journey_end(debugger, STOP_INTERRUPTED, diagnostics);
}

static bool has_faulted_in_warp(const Debugger *debugger) {
    return device_status(debugger->device) > DEVICE_DONE && device_fault(debugger->device).warp;
}

uint64_t journey_instructions_done(const Debugger *debugger) {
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
    return warp && warp->state != WARP_EXITED ? warp->path.pc->index : NO_INDEX;
}

const Op *debugger_frame_op(const Debugger *debugger) {
    return debugger->frame.call ? debugger->frame.call : debugger->warp->path.pc;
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

Scope debugger_scope(const Debugger *debugger, unsigned lane) {
    const Warp *warp = debugger->warp;
    if (!warp)
        return (Scope){debugger->program, .function = NO_INDEX};
    return sight_scope(warp, debugger->frame.call ? debugger->frame.call
                                                  : sight_lane_op(debugger->pool, warp, lane));
}

Viewpoint debugger_viewpoint(const Debugger *debugger, unsigned lane) {
    return (Viewpoint){debugger->device, debugger->warp, lane, device_now(debugger->device).cycle,
                       debugger->frame.registers};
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
    if (!storage_read(storage, &viewpoint, old))
        return storage_report_unreadable(storage, &viewpoint, diagnostics);
    uint32_t last = storage->start + (storage->bytes - 1) / 4;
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
    if (storage->is_register)
        row_set_value(warp_register(debugger->warp, storage->start), type_words(storage->type),
                      lane, bits);
    else
        device_write(debugger->device, debugger->warp, lane, storage->start, storage->bytes, bytes);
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
        Moment before = {NO_LIMIT, journey_instructions_done(debugger)};
        history_return(debugger->history, (Point){POINT_BEFORE, before});
        journey_begin(debugger);
        debugger->stop.reason = STOP_STEP;
        find_focus(debugger);
    }
    write_storage(debugger, &storage, bits);
    history_keep_change(debugger->history);
    if (debugger->session->trace)
        trace_forget(debugger->session->trace);
    debugger->changes++;
    return true;
}
