// `origin`: going back to the instruction that wrote a value.
#include "analysis/debugger/motion.h"

typedef struct {
    Debugger *debugger;
    Focus owner;
    uint32_t depth; // Of the call that a local belongs to.
    Storage storage;
} Search;

static bool block_has_not_begun(void *context) {
    const Search *search = context;
    return !debugger_find_warp(search->debugger, search->owner.warp);
}

static bool locate_at(const Search *search, const Issue *issue, Storage *storage) {
    Viewpoint viewpoint = issue_viewpoint(issue, search->owner.lane);
    return warp_is(issue->warp, search->owner.warp) && issue->active >> search->owner.lane & 1 &&
           warp_call_depth(issue->warp) == search->depth &&
           storage_locate(storage, &viewpoint, NULL);
}

static bool has_local(const void *context, const Issue *issue) {
    Storage storage = ((const Search *)context)->storage;
    return locate_at(context, issue, &storage);
}

static bool note_place(void *context, const Issue *issue) {
    return locate_at(context, issue, &((Search *)context)->storage);
}

// A deeper call that writes one of the kept registers puts the local's value back afterwards.
static bool writes(const void *context, const Issue *issue) {
    const Search *search = context;
    const Storage *storage = &search->storage;
    bool is_kept =
        storage->local && storage->is_register && storage->start / 4 >= FIRST_KEPT_REGISTER;
    return (!is_kept || warp_call_depth(issue->warp) <= search->depth) &&
           storage_users(storage, search->owner, issue, USES_WRITE);
}

static bool focus_on_writer(void *context, const Issue *issue) {
    Search *search = context;
    LaneMask writers = storage_users(&search->storage, search->owner, issue, USES_WRITE);
    search->debugger->focus = (Focus){
        warp_id(issue->warp), last_writer(&search->storage, issue, writers, lowest_lane(writers))};
    return true;
}

// If a local is gone, this first goes back to when the lane last had it.
static Replay find_writer(Search *search, bool is_located, uint64_t *found) {
    History *history = search->debugger->history;
    Probe holder = {search, has_local, note_place, .exhausted = block_has_not_begun};
    *found = instructions_done(search->debugger);
    Replay replay = is_located
                        ? REPLAY_FOUND
                        : history_search_back(history, &holder, *found, &(uint64_t){1}, found);
    Probe writer = {search, writes, focus_on_writer,
                    .exhausted = storage_is_global(&search->storage) ? NULL : block_has_not_begun};
    return replay == REPLAY_FOUND
               ? history_search_back(history, &writer, *found, &(uint64_t){1}, found)
               : replay;
}

bool debugger_origin(Debugger *debugger, const char *expression, Diagnostics *diagnostics) {
    Pool *pool = pool_new(debugger->pool);
    Subject subject;
    bool is_valid = subject_find(debugger, pool, expression, &subject, diagnostics);
    Search search = {debugger, debugger->focus, subject.depth, subject.storage};
    Viewpoint viewpoint = debugger_viewpoint(debugger, debugger->focus.lane);
    if (is_valid && !subject.is_located && subject.has_value)
        is_valid = storage_locate(&subject.storage, &viewpoint, diagnostics); // It says why not.
    Point start = history_now(debugger->history);
    uint64_t found;
    Replay replay = is_valid ? find_writer(&search, subject.is_located, &found) : REPLAY_ENDED;
    pool_destroy(pool);
    if (!is_valid)
        return false;
    if (replay == REPLAY_ENDED) {
        history_return(debugger->history, start);
        debugger->warp = debugger_find_warp(debugger, debugger->focus.warp);
        diag_error(diagnostics, NO_SPAN, "no instruction has written %s", expression);
        if (device_status(debugger->device) < DEVICE_DONE)
            diag_hint(diagnostics, "'origin' looks back from here; to search the whole run, "
                                   "'continue' to its end first");
        return false;
    }
    stop_clear(debugger);
    text_printf(&debugger->stop.message, "This instruction was the last to write %s.\n",
                expression);
    if (replay != REPLAY_INTERRUPTED)
        replay = history_go_before(debugger->history, found);
    return stop_after(debugger, replay, STOP_ORIGIN, diagnostics);
}
