// Finds a version of a trace that suits a batch, and decides when to build another.
#include "vm/fastpath/team/trace_run.h"

enum { WAIT = 8, FRUITLESS_WAIT = 4096, MOST_VERSIONS = 128 };
// An instruction may need this many versions, or fewer if they are seldom used again.
enum { MOST_BLAME = 48, MOST_BLAME_UNREPAID = 8, MOST_MASKS = 10 };

static void drop_versions(Site *site) {
    FOR_EACH_LISTED (Trace, trace, site->versions)
        trace->start = NULL;
    site->versions = NULL;
}

static bool any_has_run(const Site *site) {
    FOR_EACH_LISTED (const Trace, trace, site->versions)
        if (trace->has_run)
            return true;
    return false;
}

static void assign_blame(const Values *values, Site *site, const Op *culprit) {
    if (!culprit) {
        if (site->mask_blame < MOST_MASKS && ++site->mask_blame == MOST_MASKS)
            drop_versions(site);
        return;
    }
    Site *blamed = site_of(values, culprit);
    if (!blamed->is_erratic &&
        ++blamed->blame >= (any_has_run(site) ? MOST_BLAME : MOST_BLAME_UNREPAID)) {
        blamed->is_erratic = true;
        drop_versions(site);
    }
}

// `misfit` is that of the version that came nearest.
__attribute__((noinline)) static void add_version(const Runner *runner, const Batch *batch,
                                                  Site *site, Misfit misfit) {
    Traces *traces = batch->values->traces;
    if (traces->used > TRACE_BYTES - MOST_BYTES_OF_TRACE) {
        traces_forget(traces);
        return;
    }
    if (misfit.tests_passed > 0)
        assign_blame(batch->values, site, misfit.culprit);
    Trace *trace = NULL;
    if (site->built < MOST_VERSIONS)
        trace = SIMD_NAME(trace_build)(runner, batch, site->mask_blame < MOST_MASKS);
    else
        drop_versions(site);
    site = site_of(batch->values, batch->pc); // Another instruction may have displaced it.
    site->is_fruitless = !trace;
    site->wait = trace ? WAIT : FRUITLESS_WAIT;
    if (trace) {
        site->built++;
        trace->next = site->versions;
        site->versions = trace;
    }
}

ALWAYS_INLINE bool is_within_bounds(const Trace *trace, const Batch *batch) {
    return trace->lowest > batch->low && trace->highest < batch->high &&
           (batch->has_all_live || !trace->needs_all_live) &&
           (!trace->barriers || is_whole_block(batch)) &&
           (!trace->parking_place ||
            are_others_parked_at(batch, trace->parking_place) == trace->others_are_parked);
}

// The one that followed the team's latest trace last time is the likeliest.
ALWAYS_INLINE Trace *find_version(const Batch *batch, const Trace *latest, bool must_end,
                                  Misfit *nearest) {
    Trace *guess = latest ? latest->successor : NULL;
    guess = guess && guess->start == batch->pc ? guess : NULL;
    Trace *trace = guess ? guess : site_of(batch->values, batch->pc)->versions;
    while (trace && !(is_within_bounds(trace, batch) && (!must_end || op_is_end(trace->end)) &&
                      trace_suits(trace, batch, nearest))) {
        trace = trace == guess ? site_of(batch->values, batch->pc)->versions : trace->next;
        trace = trace && trace == guess ? trace->next : trace;
    }
    return trace;
}

// A team that goes through many traces in turn finds none of them in the host's nearest cache.
ALWAYS_INLINE void prefetch_trace(const Traces *traces, const Trace *trace) {
    enum { CACHED_BYTES = 1 << 18, MOST_BYTES = 1 << 13 };
    const Trace *next = trace->successor;
    if (next && next != trace && traces->used > CACHED_BYTES && next->bytes < MOST_BYTES)
        for (const char *at = (const char *)next, *end = at + next->bytes; at < end;
             at += 8 * HOST_LINE_BYTES)
            UNROLLED_FOR (unsigned line = 0; line < 8; line++)
                __builtin_prefetch(at + line * HOST_LINE_BYTES);
}

ALWAYS_INLINE TraceOutcome try_trace(Runner *runner, Batch *batch, uint64_t most, bool must_end) {
    const Values *values = batch->values;
    Trace **latest = &values->traces->latest[values->number];
    Misfit nearest = {0};
    Trace *trace;
    while (!(trace = find_version(batch, *latest, must_end, &nearest))) {
        Site *site = site_of(values, batch->pc);
        if (must_end || site->wait-- > 0)
            return site->is_fruitless ? TRACE_NONE : TRACE_NOT_YET;
        add_version(runner, batch, site, nearest);
    }
    prefetch_trace(values->traces, trace);
    // The last round of a turn must be one that all the batch's warps take part in.
    if (trace->length >= most - batch->rounds)
        return TRACE_NOT_YET;
    const Op *failed = trace_run(trace, runner, batch);
    if (failed) {
        drop_versions(site_of(values, batch->pc));
        site_of(values, failed)->is_barred = true;
        return TRACE_NOT_YET;
    }
    trace->has_run = true;
    if (*latest)
        (*latest)->successor = trace;
    *latest = trace;
    return trace->stops_short ? TRACE_RAN_SHORT : TRACE_RAN;
}

TraceOutcome SIMD_NAME(try_trace)(Runner *runner, Batch *batch, uint64_t most) {
    return try_trace(runner, batch, most, false);
}

bool SIMD_NAME(try_whole_trace)(Runner *runner, Batch *batch, uint64_t most) {
    return try_trace(runner, batch, most, true) == TRACE_RAN;
}
