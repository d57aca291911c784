#include "analysis/checker/convention.h"

#include "analysis/checker/unset.h"
#include "analysis/checker/wording.h"

#include <string.h>

enum { WIDEST_RESULT = 4 };

static CallFrame *present_frame(const RunnerCheck *check) {
    return &check->warp->frames.items[warp_call_depth(check->issue->warp)];
}

static void stamp_lanes(Stamp *stamps, LaneMask lanes, Stamp stamp) {
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        stamps[lane] = lanes >> lane & 1 ? stamp + lane : stamps[lane];
}

void convention_start_warp(RunnerCheck *check, WarpCheck *warp) {
    VEC_FOR_EACH (frame, &warp->frames)
        pool_free(frame->saved.items);
    warp->frames.count = 0;
    if (check->launch->checks_calls)
        VEC_PUSH(check->pool, &warp->frames, (CallFrame){.deepest = ADDRESS_STACK_TOP});
}

void convention_keep_events(const WarpCheck *warp, Events *events) {
    VEC_FOR_EACH (frame, &warp->frames) {
        events_keep(events, frame->calls, WARP_LANES);
        VEC_FOR_EACH (saved, &frame->saved)
            events_keep(events, saved->writes, WARP_LANES);
    }
}

static CalleeSaved *find_saved(const CallFrame *frame, unsigned number) {
    VEC_FOR_EACH (saved, &frame->saved)
        if (saved->number == number)
            return saved;
    return NULL;
}

static void note_write(RunnerCheck *check, CallFrame *frame, unsigned number) {
    const Issue *issue = check->issue;
    CalleeSaved *saved = find_saved(frame, number);
    if (!saved) {
        // A deep recursion has many frames that save few registers, so none is given room to spare.
        frame->saved.items =
            pool_resize(check->pool, frame->saved.items, ++frame->saved.count, sizeof(CalleeSaved));
        saved = VEC_LAST(&frame->saved);
        *saved = (CalleeSaved){.number = number};
    }
    const Row *values = warp_register(issue->warp, number);
    if (!saved->lanes)
        saved->before = *values;
    FOR_EACH_LANE (lane, saved->lanes ? issue->acting & ~saved->lanes : 0)
        saved->before.lane[lane] = values->lane[lane];
    saved->lanes |= issue->acting;
    saved->by_atomic &= ~issue->acting;
    if (issue->op->kind == KIND_ATOMIC && issue->access)
        saved->by_atomic |= issue->access->lanes[SPACE_GLOBAL];
    stamp_lanes(saved->writes, issue->acting, stamp_now(check, EVENT_PLAIN, 0));
}

void convention_write(RunnerCheck *check) {
    const Issue *issue = check->issue;
    const Operand *dest = &issuing(check)->operands[SLOT_DEST];
    CallFrame *frame = present_frame(check);
    for (unsigned number = dest->index; number < dest->index + dest->words; number++) {
        if (number < FIRST_KEPT_REGISTER) {
            frame->set[number] |= issue->acting;
            frame->writer[number] = 1 + issue->op->index;
            if (number < COUNT_OF(frame->has_result))
                frame->has_result[number] |= issue->acting;
        } else if (warp_call_depth(issue->warp) > 0) {
            note_write(check, frame, number);
        }
    }
}

void convention_store(RunnerCheck *check) {
    const Access *access = check->issue->access;
    CallFrame *frame = present_frame(check);
    LaneMask lanes = access->lanes[SPACE_LOCAL];
    FOR_EACH_LANE (lane, access->uniform ? lanes & -lanes : lanes)
        if (access->address.lane[lane] < frame->deepest)
            frame->deepest = access->address.lane[lane];
}

void convention_call(RunnerCheck *check) {
    LaneMask lanes = check->issue->acting;
    WarpCheck *warp = check->warp;
    if (warp->frames.count == warp_call_depth(check->issue->warp) + 1)
        VEC_PUSH(check->pool, &warp->frames, (CallFrame){0});
    CallFrame *caller = present_frame(check), *callee = caller + 1;
    stamp_lanes(callee->calls, lanes, stamp_now(check, EVENT_PLAIN, 0));
    memset(callee->writer, 0, sizeof callee->writer);
    callee->deepest = ADDRESS_STACK_TOP;
    for (unsigned number = 0; number < COUNT_OF(callee->has_result); number++)
        callee->has_result[number] &= ~lanes;
    for (unsigned number = 0; number < FIRST_KEPT_REGISTER; number++) {
        LaneMask passed = number < ARGUMENT_REGISTERS ? caller->set[number] & lanes : 0;
        callee->set[number] = (callee->set[number] & ~lanes) | passed;
    }
}

static void check_saved(RunnerCheck *check, CallFrame *frame, CalleeSaved *saved) {
    const Row *now = warp_register(check->issue->warp, saved->number);
    LaneMask lanes = saved->lanes & check->issue->acting;
    saved->lanes &= ~lanes;
    if (!lanes || (!saved->by_atomic && memcmp(now, &saved->before, sizeof(Row)) == 0))
        return;
    CalleeSaved *callers = saved->number == REGISTER_SP ? find_saved(frame - 1, REGISTER_SP) : NULL;
    FOR_EACH_LANE (lane, lanes) {
        uint32_t before = saved->before.lane[lane];
        if (now->lane[lane] == before && !(saved->by_atomic >> lane & 1))
            continue;
        found_changed_register(check, lane, saved->number, before, saved->writes[lane]);
        if (callers) // The caller's sp will be out by as much, through no fault of its own.
            callers->before.lane[lane] += now->lane[lane] - before;
    }
}

static unsigned result_words(const Function *function) {
    return function->has_result ? type_words(parameter_value_type(&function->result)) : 0;
}

static bool is_result(const RunnerCheck *check, const CallFrame *frame, unsigned number) {
    const Function *function = issuing_function(check);
    if (function->has_signature)
        return number < result_words(function);
    if (number == 0 || !frame->writer[number])
        return number == 0;
    return check->program->code.items[frame->writer[number] - 1].operands[SLOT_DEST].index == 0;
}

// The call has not gone on until all its lanes are back, so it is still on the SIMT stack.
static const Function *calling_function(const RunnerCheck *check) {
    for (size_t n = 1;; n++) {
        StackEntry entry = warp_stack_entry(check->issue->warp, n);
        if (entry.state == ENTRY_CALLING && (entry.lanes & check->issue->acting))
            return &check->program->functions.items[(entry.pc - 1)->function];
    }
}

void convention_return_nothing(RunnerCheck *check, unsigned first, LaneMask lanes) {
    const Function *function = issuing_function(check);
    unsigned end = function->has_signature ? result_words(function) : 1;
    for (unsigned number = first; number < end; number++)
        if (warp_register(check->issue->warp, number))
            unset_fill_register(check->warp, number, lanes, stamp_now(check, EVENT_NO_RESULT, 0));
}

// A register that brought an argument may go back unchanged as the result.
static void check_result(RunnerCheck *check, CallFrame *frame) {
    const Function *function = issuing_function(check);
    const Parameter *parameters = function->parameters.items;
    size_t count = function->parameters.count;
    unsigned first = count > 0 ? type_words(parameter_value_type(&parameters[0])) : 0;
    if (first == 1 && count > 1 && type_words(parameter_value_type(&parameters[1])) == 1)
        first = 2;
    for (unsigned number = 0; number < COUNT_OF(frame->has_result); number++) {
        LaneMask missing = check->issue->acting & ~frame->has_result[number];
        if (missing && number >= first && number < result_words(function))
            convention_return_nothing(check, number, missing);
        frame[-1].has_result[number] |= frame->has_result[number] & check->issue->acting;
    }
}

// The returning function's frame is gone, and so is whatever its caller had put below sp.
static void release_stack(RunnerCheck *check, CallFrame *frame) {
    LaneMask lanes = check->issue->acting;
    CallFrame *caller = frame - 1;
    const Row *sp = warp_sp(check->issue->warp);
    uint32_t top = sp->lane[lowest_lane(lanes)];
    unset_forget_stack(check, frame->deepest, top, lanes & lanes_equal_to(sp, top), 0);
    if (caller->deepest >= top)
        return;
    Event call = past_event(check, frame->calls[lowest_lane(lanes)]);
    call.kind = EVENT_BELOW_SP;
    unset_forget_stack(check, caller->deepest, top, lanes & lanes_equal_to(sp, top),
                       stamp_of(check, call));
    if (lanes == warp_live_lanes(check->issue->warp))
        caller->deepest = top;
}

void convention_return(RunnerCheck *check) {
    LaneMask lanes = check->issue->acting;
    CallFrame *frame = present_frame(check), *caller = frame - 1;
    VEC_FOR_EACH (saved, &frame->saved)
        check_saved(check, frame, saved);
    check_result(check, frame);
    release_stack(check, frame);

    // The allocator keeps nothing in these across a call, and knows how wide the result is.
    bool loses = !calling_function(check)->used_names;
    for (unsigned number = 0; number < FIRST_KEPT_REGISTER; number++) {
        uint32_t writer = frame->writer[number];
        if (writer)
            caller->writer[number] = writer;
        if (is_result(check, frame, number)) {
            caller->set[number] |= frame->set[number] & lanes;
        } else if (loses && (caller->set[number] & lanes)) {
            bool may_be_result = !issuing_function(check)->has_signature && number < WIDEST_RESULT;
            Event call = past_event(check, frame->calls[lowest_lane(lanes)]);
            call.kind = EVENT_LOST_IN_CALL;
            call.detail = lost_detail((Lost){number, may_be_result, writer});
            unset_fill_register(check->warp, number, caller->set[number] & lanes,
                                stamp_of(check, call));
        }
    }
}
