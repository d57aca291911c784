// Moving backwards: to a breakpoint, by steps of one warp, or to the origin of a value.
#include "tools/debugger/travel/journey.h"

// Each probe here takes one of these.
typedef struct {
    Debugger *debugger;
    Focus focus; // As it was when the search began.
    // Of a step: it finds the warp's instructions that are not deeper in calls than this,
    uint32_t deepest;
    LaneMask lanes;           // that these lanes take part in,
    const StepPlace *leaving; // and that are not on this line, if it is given.
    StepPlace place;          // The last that was found.
    Storage storage;          // Of `origin`.
    StopReason reason;        // Of reverse-continue.
} Search;

static bool block_has_not_begun(void *context) {
    const Search *search = context;
    return !debugger_find_warp(search->debugger, search->focus.warp);
}

static Travel find_last(Debugger *debugger, const Probe *probe, uint64_t end, uint64_t *found) {
    return history_search_back(debugger->history, probe, end, &(uint64_t){1}, found);
}

static bool may_break(const void *context, const Issue *issue) {
    return breakpoints_suspect(((const Search *)context)->debugger, issue);
}

// Each hit replaces the focus and the stop, so those of the last one are left.
static bool does_break(void *context, const Issue *issue) {
    Search *search = context;
    if (breakpoints_try(search->debugger, issue))
        search->reason = STOP_BREAKPOINT;
    else if (issue_and_watch(search->debugger, issue))
        search->reason = STOP_WATCHPOINT;
    else
        return false;
    return true;
}

bool debugger_reverse_continue(Debugger *debugger, Diagnostics *diagnostics) {
    Search search = {debugger, .reason = STOP_START};
    uint64_t found = 0, end = debugger->breakpoints.count ? journey_instructions_done(debugger) : 0;
    journey_begin(debugger);
    Travel travel = find_last(
        debugger, &(Probe){&search, may_break, does_break, .only_at = breakpoints_sites(debugger)},
        end, &found);
    if (travel == TRAVEL_ENDED)
        text_add(&debugger->stop.message, "This is the start of the run.\n");
    if (travel != TRAVEL_INTERRUPTED)
        travel = journey_to_instruction(debugger, found);
    return journey_end_after(debugger, travel, search.reason, diagnostics);
}

static bool is_step(const void *context, const Issue *issue) {
    const Search *search = context;
    return warp_is(issue->warp, search->focus.warp) && issue->warp->path.depth <= search->deepest &&
           (issue->active & search->lanes) &&
           (!search->leaving ||
            step_place_differs(*search->leaving,
                               step_place(search->debugger->program, issue->warp)));
}

static bool note_place(void *context, const Issue *issue) {
    Search *search = context;
    search->place = step_place(search->debugger->program, issue->warp);
    return true;
}

// `*found` is an instruction of the line that the search has noted. Moves it to the line's first.
static Travel find_line_start(Search *search, uint64_t *found) {
    History *history = search->debugger->history;
    Probe probe = {search, is_step, .exhausted = block_has_not_begun};
    uint64_t other_line;
    search->leaving = &search->place;
    Travel travel = find_last(search->debugger, &probe, *found, &other_line);
    search->leaving = NULL;
    if (travel == TRAVEL_ENDED) // It is the warp's first line.
        return history_search_back(history, &probe, *found + 1, &(uint64_t){NO_LIMIT}, found);
    if (travel != TRAVEL_INTERRUPTED)
        travel = history_go_before(history, other_line + 1);
    if (travel != TRAVEL_INTERRUPTED)
        travel = history_search(history, &probe);
    *found = history_now(history).moment.instructions;
    return travel;
}

// Takes as many of `*count` steps as it can from `*at`, and leaves the rest in `*count`.
static Travel find_steps(Search *search, StepKind kind, uint64_t *count, uint64_t *at) {
    Probe probe = {search, is_step, note_place, .exhausted = block_has_not_begun};
    bool is_over = kind == STEP_OVER_LINE || kind == STEP_OVER_INSTRUCTION;
    Travel travel = TRAVEL_FOUND;
    while (*count > 0 && travel == TRAVEL_FOUND) {
        uint64_t steps = kind == STEP_INSTRUCTION ? *count : 1;
        travel = history_search_back(search->debugger->history, &probe, *at, &steps, at);
        *count -= steps;
        if (travel == TRAVEL_FOUND && is_over)
            search->deepest = search->place.depth;
        if (travel == TRAVEL_FOUND && (kind == STEP_LINE || kind == STEP_OVER_LINE))
            travel = find_line_start(search, at);
    }
    return travel;
}

bool debugger_reverse_step(Debugger *debugger, StepKind kind, uint64_t count,
                           Diagnostics *diagnostics) {
    if (!can_step(debugger, kind, diagnostics))
        return false;
    Point start = history_now(debugger->history);
    uint64_t end = journey_instructions_done(debugger), found = end;
    const Warp *warp = debugger->warp;
    uint32_t depth = warp ? warp->path.depth : 0;
    Search search = {debugger, .lanes = ALL_LANES,
                     .deepest = kind == STEP_INSTRUCTION || kind == STEP_LINE
                                    ? UINT32_MAX
                                    : depth - (kind == STEP_OUT ? 1 + debugger->frame.number : 0)};
    if (warp && kind == STEP_OUT)
        search.lanes = lanes_to_follow(warp, debugger->focus.lane);
    journey_begin(debugger);
    Travel travel = TRAVEL_FOUND;
    if (!warp && end > 0) // Follow the warp that issued last.
        travel = journey_to_instruction(debugger, end - 1);
    search.focus = debugger->focus;
    if (travel != TRAVEL_INTERRUPTED)
        travel = find_steps(&search, kind, &count, &found);

    if (travel != TRAVEL_INTERRUPTED && found == end)
        history_return(debugger->history, start);
    else if (travel != TRAVEL_INTERRUPTED)
        travel = history_go_before(debugger->history, found);
    if (count > 0)
        text_add(&debugger->stop.message, "This warp has no earlier instruction.\n");
    return journey_end_after(debugger, travel, count > 0 ? STOP_START : STOP_STEP, diagnostics);
}

static bool writes(const void *context, const Issue *issue) {
    const Search *search = context;
    return storage_writers(&search->storage, search->focus, issue) != 0;
}

static bool focus_on_writer(void *context, const Issue *issue) {
    Search *search = context;
    LaneMask writers = storage_writers(&search->storage, search->focus, issue);
    search->debugger->focus = (Focus){
        warp_id(issue->warp), last_writer(&search->storage, issue, writers, lowest_lane(writers))};
    return true;
}

// An argument or the result of a call is written by another function, straight into its register.
static void allow_other_functions(const Debugger *debugger, const char *expression,
                                  Storage *storage) {
    Pool *scratch = pool_new(debugger->pool);
    bool holds_its_value =
        debugger_evaluate(debugger, expression, debugger->focus.lane, 0, &(Text){.pool = scratch},
                          &(Diagnostics){.text.pool = scratch});
    pool_destroy(scratch);
    if (holds_its_value && (!storage->is_register || storage->start < FIRST_KEPT_REGISTER)) {
        storage->first_writer = 0;
        storage->end_writer = NO_INDEX;
    }
}

bool debugger_origin(Debugger *debugger, const char *expression, Diagnostics *diagnostics) {
    Search search = {debugger, .focus = debugger->focus};
    if (!debugger_find_storage(debugger, expression, &search.storage, diagnostics))
        return false;
    allow_other_functions(debugger, expression, &search.storage);
    Point start = history_now(debugger->history);
    Probe probe = {&search, writes, focus_on_writer,
                   .exhausted = storage_is_global(&search.storage) ? NULL : block_has_not_begun};
    uint64_t found;
    Travel travel = find_last(debugger, &probe, journey_instructions_done(debugger), &found);
    if (travel == TRAVEL_ENDED) {
        history_return(debugger->history, start);
        debugger->warp = debugger_find_warp(debugger, debugger->focus.warp);
        diag_error(diagnostics, NO_SPAN, "no instruction has written %s", expression);
        if (device_status(debugger->device) < DEVICE_DONE)
            diag_hint(diagnostics, "'origin' looks back from here; to search the whole run, "
                                   "'continue' to its end first");
        return false;
    }
    journey_begin(debugger);
    text_printf(&debugger->stop.message, "This instruction was the last to write %s.\n",
                expression);
    if (travel != TRAVEL_INTERRUPTED)
        travel = history_go_before(debugger->history, found);
    return journey_end_after(debugger, travel, STOP_ORIGIN, diagnostics);
}
