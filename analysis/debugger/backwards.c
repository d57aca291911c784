// Moving backwards: to a breakpoint, or by steps of one warp.
#include "analysis/debugger/motion.h"

// Each probe here takes one of these.
typedef struct {
    Debugger *debugger;
    Focus focus; // As it was when the search began.
    // Of a step: it finds the warp's instructions that are not deeper in calls than this,
    uint32_t deepest;
    LaneMask lanes;           // that these lanes take part in,
    const StepPlace *leaving; // and that are not on this line, if it is given.
    StepPlace place;          // The last that was found.
    StopReason reason;        // Of reverse-continue.
} Search;

static bool block_has_not_begun(void *context) {
    const Search *search = context;
    return !debugger_find_warp(search->debugger, search->focus.warp);
}

static Replay find_last(Debugger *debugger, const Probe *probe, uint64_t end, uint64_t *found) {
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
    uint64_t found = 0, end = debugger->breakpoints.count ? instructions_done(debugger) : 0;
    stop_clear(debugger);
    Replay replay = find_last(
        debugger, &(Probe){&search, may_break, does_break, .only_at = breakpoints_sites(debugger)},
        end, &found);
    if (replay == REPLAY_ENDED)
        text_add(&debugger->stop.message, "This is the start of the run.\n");
    if (replay != REPLAY_INTERRUPTED)
        replay = move_to_instruction(debugger, found);
    return stop_after(debugger, replay, search.reason, diagnostics);
}

static bool is_step(const void *context, const Issue *issue) {
    const Search *search = context;
    return warp_is(issue->warp, search->focus.warp) &&
           warp_call_depth(issue->warp) <= search->deepest && (issue->active & search->lanes) &&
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
static Replay find_line_start(Search *search, uint64_t *found) {
    History *history = search->debugger->history;
    Probe probe = {search, is_step, .exhausted = block_has_not_begun};
    uint64_t other_line;
    search->leaving = &search->place;
    Replay replay = find_last(search->debugger, &probe, *found, &other_line);
    search->leaving = NULL;
    if (replay == REPLAY_ENDED) // It is the warp's first line.
        return history_search_back(history, &probe, *found + 1, &(uint64_t){NO_LIMIT}, found);
    if (replay != REPLAY_INTERRUPTED)
        replay = history_go_before(history, other_line + 1);
    if (replay != REPLAY_INTERRUPTED)
        replay = history_search(history, &probe);
    *found = history_now(history).moment.instructions;
    return replay;
}

// Takes as many of `*count` steps as it can from `*at`, and leaves the rest in `*count`.
static Replay find_steps(Search *search, StepKind kind, uint64_t *count, uint64_t *at) {
    Probe probe = {search, is_step, note_place, .exhausted = block_has_not_begun};
    bool is_over = kind == STEP_OVER_LINE || kind == STEP_OVER_INSTRUCTION;
    Replay replay = REPLAY_FOUND;
    while (*count > 0 && replay == REPLAY_FOUND) {
        uint64_t steps = kind == STEP_INSTRUCTION ? *count : 1;
        replay = history_search_back(search->debugger->history, &probe, *at, &steps, at);
        *count -= steps;
        if (replay == REPLAY_FOUND && is_over)
            search->deepest = search->place.depth;
        if (replay == REPLAY_FOUND && (kind == STEP_LINE || kind == STEP_OVER_LINE))
            replay = find_line_start(search, at);
    }
    return replay;
}

bool debugger_reverse_step(Debugger *debugger, StepKind kind, uint64_t count,
                           Diagnostics *diagnostics) {
    if (!debugger_can_step(debugger, kind, diagnostics))
        return false;
    Point start = history_now(debugger->history);
    uint64_t end = instructions_done(debugger), found = end;
    const Warp *warp = debugger->warp;
    uint32_t depth = warp ? warp_call_depth(warp) : 0;
    Search search = {debugger, .lanes = ALL_LANES,
                     .deepest = kind == STEP_INSTRUCTION || kind == STEP_LINE
                                    ? UINT32_MAX
                                    : depth - (kind == STEP_OUT ? 1 + debugger->frame.number : 0)};
    if (warp && kind == STEP_OUT)
        search.lanes = lanes_to_follow(warp, debugger->focus.lane);
    stop_clear(debugger);
    Replay replay = REPLAY_FOUND;
    if (!warp && end > 0) // Follow the warp that issued last.
        replay = move_to_instruction(debugger, end - 1);
    search.focus = debugger->focus;
    if (replay != REPLAY_INTERRUPTED)
        replay = find_steps(&search, kind, &count, &found);

    if (replay != REPLAY_INTERRUPTED && found == end)
        history_return(debugger->history, start);
    else if (replay != REPLAY_INTERRUPTED)
        replay = history_go_before(debugger->history, found);
    if (count > 0)
        text_add(&debugger->stop.message, "This warp has no earlier instruction.\n");
    return stop_after(debugger, replay, count > 0 ? STOP_START : STOP_STEP, diagnostics);
}
