// The list of breakpoints and watchpoints, and whether a breakpoint stops an instruction.
#include "analysis/debugger/motion.h"

#include <string.h>

static void mark_sites(Debugger *debugger) {
    memset(debugger->is_site, 0, debugger->program->code.count);
    debugger->is_watching = false;
    VEC_FOR_EACH (breakpoint, &debugger->breakpoints) {
        debugger->is_watching |= breakpoint->enabled && breakpoint->uses;
        if (breakpoint->enabled && !breakpoint->uses)
            VEC_FOR_EACH (site, &breakpoint->sites)
                debugger->is_site[site->instruction] = true;
    }
}

// A watchpoint's condition is tried wherever the lane is then, so its names need no value here.
static const Expression *parse_condition(const Debugger *debugger, Pool *pool, const Site *site,
                                         const char *text, Diagnostics *diagnostics) {
    const Program *program = debugger->program;
    uint32_t at = site->instruction;
    Scope scope = at == NO_INDEX ? debugger_scope(debugger, debugger->focus.lane)
                                 : (Scope){program, NULL, program_function_at(program, at), at};
    const Expression *parsed = expression_parse(pool, &scope, text, diagnostics);
    return parsed && (at == NO_INDEX ||
                      expression_has_values(parsed, scope.function, at, diagnostics))
               ? parsed
               : NULL;
}

// Several functions may have one label, each with names of its own. As in gdb, it is enough for the
// condition to make sense at one site, and the others then never stop.
bool debugger_set_condition(Debugger *debugger, Breakpoint *breakpoint, const char *condition,
                            Diagnostics *diagnostics) {
    const Expression **parsed =
        NEW_ARRAY(breakpoint->pool, const Expression *, breakpoint->sites.count);
    size_t count = breakpoint->sites.count, failures = 0;
    for (size_t i = 0; condition && i < count; i++) {
        Diagnostics unheard = {.text.pool = breakpoint->pool};
        bool is_last_to_fail = failures == count - 1;
        parsed[i] = parse_condition(debugger, breakpoint->pool, &breakpoint->sites.items[i],
                                    condition, is_last_to_fail ? diagnostics : &unheard);
        if (!parsed[i] && ++failures == count)
            return false;
    }
    if (failures > 0)
        diag_warning(
            diagnostics, NO_SPAN,
            "the condition means nothing at %zu of the %zu places, so it never stops there",
            failures, count);
    for (size_t i = 0; i < breakpoint->sites.count; i++)
        breakpoint->sites.items[i].condition = parsed[i];
    breakpoint->condition = condition ? pool_string(breakpoint->pool, condition) : NULL;
    return true;
}

static Breakpoint new_breakpoint(Debugger *debugger, const char *text) {
    Pool *pool = pool_new(debugger->pool);
    return (Breakpoint){.pool = pool, .enabled = true, .text = pool_string(pool, text)};
}

static Breakpoint *add_if(bool valid, Debugger *debugger, Breakpoint breakpoint) {
    if (!valid) {
        pool_destroy(breakpoint.pool);
        return NULL;
    }
    breakpoint.number = ++debugger->last_breakpoint;
    VEC_PUSH(debugger->pool, &debugger->breakpoints, breakpoint);
    mark_sites(debugger);
    return VEC_LAST(&debugger->breakpoints);
}

Breakpoint *debugger_break(Debugger *debugger, const char *location, const char *condition,
                           Diagnostics *diagnostics) {
    Breakpoint breakpoint = new_breakpoint(debugger, location);
    IndexList instructions = {0};
    bool found = location_find_instructions(breakpoint.pool, debugger->program,
                                            debugger_current_file(debugger), location,
                                            &instructions, diagnostics);
    VEC_FOR_EACH (instruction, &instructions)
        VEC_PUSH(breakpoint.pool, &breakpoint.sites, (Site){*instruction, NULL});
    bool valid = found && debugger_set_condition(debugger, &breakpoint, condition, diagnostics);
    return add_if(valid, debugger, breakpoint);
}

bool subject_find(const Debugger *debugger, Pool *pool, const char *text, Subject *subject,
                  Diagnostics *diagnostics) {
    Scope scope = debugger_scope(debugger, debugger->focus.lane);
    Viewpoint viewpoint = debugger_viewpoint(debugger, debugger->focus.lane);
    *subject = (Subject){.expression = expression_parse(pool, &scope, text, diagnostics)};
    Storage *storage = &subject->storage;
    if (!subject->expression ||
        !expression_storage(subject->expression, &viewpoint, storage, diagnostics))
        return false;
    subject->is_located = storage_locate(storage, &viewpoint, NULL);
    if (!subject->is_located)
        storage->is_register = true; // It has no address that a deeper call could write to.
    else if (!storage_is_private(storage))
        storage->local = NULL; // It outlasts the call, and other lanes may use it.
    if (debugger->warp)
        subject->depth =
            lane_place(debugger->warp, debugger->focus.lane).depth - debugger->frame.number;
    Storage first = *storage;
    uint8_t byte;
    first.bytes = 1;
    bool may_come_later = storage->local || (storage->is_register && debugger->warp);
    subject->has_value =
        storage_read(&first, &viewpoint, &byte, may_come_later ? NULL : diagnostics);
    return (subject->has_value || may_come_later) &&
           (!subject->is_located || frame_allows(debugger, storage, diagnostics));
}

Breakpoint *debugger_watch(Debugger *debugger, Uses uses, const char *expression,
                           const char *condition, Diagnostics *diagnostics) {
    Breakpoint watch = new_breakpoint(debugger, expression);
    Subject subject;
    VEC_PUSH(watch.pool, &watch.sites, (Site){NO_INDEX, NULL});
    bool valid = subject_find(debugger, watch.pool, expression, &subject, diagnostics) &&
                 debugger_set_condition(debugger, &watch, condition, diagnostics);
    watch.uses = uses;
    watch.watched = subject.expression;
    watch.storage = subject.storage;
    watch.owner = debugger->focus;
    watch.depth = subject.depth;
    return add_if(valid, debugger, watch);
}

Breakpoint *debugger_find_breakpoint(const Debugger *debugger, uint64_t number) {
    VEC_FOR_EACH (breakpoint, &debugger->breakpoints)
        if (breakpoint->number == number)
            return breakpoint;
    return NULL;
}

void debugger_enable(Debugger *debugger, Breakpoint *breakpoint, bool enabled) {
    breakpoint->enabled = enabled;
    mark_sites(debugger);
}

void debugger_delete(Debugger *debugger, Breakpoint *breakpoint) {
    pool_destroy(breakpoint->pool);
    memmove(breakpoint, breakpoint + 1,
            (size_t)(VEC_LAST(&debugger->breakpoints) - breakpoint) * sizeof *breakpoint);
    debugger->breakpoints.count--;
    mark_sites(debugger);
}

static const Site *site_at(const Breakpoint *breakpoint, const Issue *issue) {
    VEC_FOR_EACH (site, &breakpoint->sites)
        if (site->instruction == issue->op->index)
            return site;
    return NULL;
}

static LaneMask stopping_lanes(const Breakpoint *breakpoint, const Issue *issue) {
    const Site *site = breakpoint->enabled ? site_at(breakpoint, issue) : NULL;
    if (!site || !site->condition)
        return site && !breakpoint->condition ? issue->active : 0;
    return expression_holds(site->condition, issue_viewpoint(issue, lowest_lane(issue->active)),
                            issue->active);
}

bool breakpoints_suspect(const Debugger *debugger, const Issue *issue) {
    bool is_site = debugger->is_site[issue->op->index];
    if (!is_site && !debugger->is_watching)
        return false;
    VEC_FOR_EACH (breakpoint, &debugger->breakpoints)
        if (breakpoint->uses ? breakpoint->enabled && watch_suspects(breakpoint, issue)
                             : is_site && stopping_lanes(breakpoint, issue))
            return true;
    return false;
}

void explain_condition(const Expression *condition, Viewpoint viewpoint, Text *message) {
    Diagnostics failure = {.text.pool = message->pool};
    Text value = {.pool = message->pool};
    if (!expression_format(condition, &viewpoint, 0, &value, &failure))
        text_printf(message, "Its condition could not be tested: %s", text_string(&failure.text));
    pool_free(value.bytes);
    pool_free(failure.text.bytes);
}

Breakpoint *breakpoints_try(Debugger *debugger, const Issue *issue) {
    VEC_FOR_EACH (breakpoint, &debugger->breakpoints) {
        LaneMask lanes = stopping_lanes(breakpoint, issue);
        if (!lanes)
            continue;
        stop_clear(debugger);
        debugger->focus = (Focus){warp_id(issue->warp), lowest_lane(lanes)};
        debugger->stop.breakpoint = breakpoint->number;
        text_printf(&debugger->stop.message, "Breakpoint %u.\n", breakpoint->number);
        if (breakpoint->condition)
            explain_condition(site_at(breakpoint, issue)->condition,
                              issue_viewpoint(issue, lowest_lane(lanes)), &debugger->stop.message);
        return breakpoint;
    }
    return NULL;
}

void breakpoints_count_hit(Debugger *debugger) {
    Breakpoint *breakpoint = debugger_find_breakpoint(debugger, debugger->stop.breakpoint);
    breakpoint->hits++;
    if (breakpoint->temporary)
        debugger_delete(debugger, breakpoint);
}
