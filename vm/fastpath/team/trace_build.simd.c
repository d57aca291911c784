// Follows a batch's path, through its guards, branches and barriers, to build a trace of it.
#include "vm/fastpath/team/trace_builder.h"

// In instructions. A loop with a constant count is unrolled until the trace is as long as the
// second.
enum { LONGEST = 512, LONGEST_UNROLLED = 192, SHORTEST = 2 };
// It follows no more once it has used so much of each memory. One more instruction, and then the
// outputs, may each merge all that has been written, which takes up to four times what writing it
// did.
enum { MOST_BUILDER_BYTES = BUILDER_BYTES / 12, MOST_BYTES_FOLLOWED = MOST_BYTES_OF_TRACE / 8 };

typedef struct {
    Builder *builder;
    size_t first_byte;
    const Op *pc;
    unsigned depth;   // Of branches whose lanes have yet to reconverge.
    const Op *latest; // The instruction that was followed last.
    const Op *followed[LONGEST];
    bool has_looped; // The trace should end here, at the top of a loop.
} Path;

// Whether a trace could hold the instruction at the pc, as far as can be told without following it.
static bool may_follow(const Path *path) {
    const Builder *builder = path->builder;
    const Batch *batch = builder->batch;
    const Op *op = path->pc;
    const Route route = op->team.route;
    if (op_is_end(op) || op->team.begins_batch || site_of(builder->values, op)->is_barred ||
        (builder->trace->length > 0 && (op <= batch->low || op >= batch->high)) ||
        builder->trace->length == LONGEST || builder->used > MOST_BUILDER_BYTES ||
        builder->values->traces->used - path->first_byte > MOST_BYTES_FOLLOWED)
        return false;
    if (route == ROUTE_BARRIER)
        return path->depth == 0 && is_whole_block(batch);
    // Any instruction will do if its guard lets no lane act.
    return route < ROUTE_BARRIER || op->needs_setup || op->instruction->opcode == OP_NOP ||
           op->instruction->opcode == OP_EXIT;
}

// Whether every live lane acts in each warp in which any does.
static bool are_warps_complete(Builder *builder) {
    const Lanes *acting = builder->acting, *all = builder->trace->lanes;
    builder->trace->needs_all_live = true;
    FOR_EACH_WARP (warp, acting == all ? 0 : mask_warps(&acting->bound))
        if (!acting->is_fixed || acting->mask.warp[warp] != all->mask.warp[warp])
            return false;
    return builder->batch->has_all_live;
}

static bool follow_instruction(Path *path, Lanes *lanes);

// The plain order is by pc, so the arms are in that order only if every step is forwards.
static bool follow_arm(Path *path, Lanes *lanes, const Op *start, const Op *end) {
    for (path->pc = start; path->pc != end;)
        if (path->pc <= path->latest || path->pc > end || !may_follow(path) ||
            !follow_instruction(path, lanes))
            return false;
    return true;
}

static const Op *end_of_kernel(const Path *path) {
    const LaunchState *launch = path->builder->runner->launch;
    const uint32_t kernel = launch->launch->kernel;
    return code_op(launch->code, kernel, launch->code->program->functions.items[kernel].end);
}

// Whether lanes may wait there for the rest. At the end of the kernel they exit, and then any lanes
// that are not in the batch would run.
static bool may_wait_at(Path *path, const Op *place) {
    Trace *trace = path->builder->trace;
    const Batch *batch = path->builder->batch;
    trace->highest = place > trace->highest ? place : trace->highest;
    trace->needs_all_live |= op_is_end(place);
    return place > path->pc && place < batch->high &&
           (!op_is_end(place) || (batch->has_all_live && place == end_of_kernel(path) &&
                                  path->pc->function == place->function));
}

// Some lanes go to `target`. Both arms are followed, each for its own lanes, with no entry on any
// SIMT stack.
static bool follow_divergence(Path *path, Lanes *taking, const Op *target, const Op *end) {
    const Op *branch = path->pc;
    if (target <= branch || end < target || !may_wait_at(path, end))
        return false;
    path->depth++;
    bool is_followed =
        follow_arm(path, taking->other, branch + 1, end) && follow_arm(path, taking, target, end);
    path->depth--;
    return is_followed;
}

static bool follow_exit(Path *path, const Lanes *lanes, Lanes *acting) {
    const Op *end = end_of_kernel(path);
    if (acting != lanes)
        return follow_divergence(path, acting, end, end);
    const bool may_wait = may_wait_at(path, end);
    path->pc = end;
    return may_wait;
}

static bool follow_branch(Path *path, const Lanes *lanes, Lanes *taking) {
    const Op *op = path->pc;
    if (taking != lanes) {
        taking->branches++;
        return follow_divergence(path, taking, op->target,
                                 op->reconverge_at ? op->reconverge_at : end_of_kernel(path));
    }
    path->has_looped |= op->target <= op && path->builder->trace->length > LONGEST_UNROLLED;
    path->pc = op->target;
    return true;
}

// Gives those of the lanes that the guard predicate lets act, or NULL if none ever does.
static Lanes *follow_guard(Path *path, Lanes *lanes) {
    Builder *builder = path->builder;
    const Op *op = builder->op;
    if (!op->needs_setup)
        return lanes;
    Word *guard = SIMD_NAME(read_word)(builder, op->guard, lanes);
    path->has_looped &= guard->variable || guard->is_pinned;
    Lanes *nonzero = SIMD_NAME(split_lanes)(builder, guard, lanes);
    if (!op->guard_flip)
        return nonzero;
    return !nonzero ? lanes : nonzero == lanes ? NULL : nonzero->other;
}

static bool has_followed(const Path *path, const Op *op) {
    for (unsigned i = 0; i < path->builder->trace->length; i++)
        if (path->followed[i] == op)
            return true;
    return false;
}

// Those lanes issue the instruction at the pc. False if it cannot be in a trace after all.
static bool follow_instruction(Path *path, Lanes *lanes) {
    Builder *builder = path->builder;
    Trace *trace = builder->trace;
    const Op *op = builder->op = path->latest = path->pc;
    path->followed[trace->length] = op;
    if (trace->length++ > 0) {
        trace->lowest = op < trace->lowest ? op : trace->lowest;
        trace->highest = op > trace->highest ? op : trace->highest;
    }
    lanes->rounds++;
    builder->is_erratic = site_of(builder->values, op)->is_erratic;
    builder->where = builder->acting = lanes;
    path->has_looped = op->kind == KIND_BRANCH && has_followed(path, op->target);
    Lanes *acting = follow_guard(path, lanes);
    if (acting && op->kind == KIND_BRANCH && op->target != op + 1)
        return follow_branch(path, lanes, acting);
    if (acting && op->instruction->opcode == OP_EXIT)
        return follow_exit(path, lanes, acting);
    path->has_looped = false;
    path->pc++;
    if (!acting || op->kind == KIND_BRANCH || op->instruction->opcode == OP_NOP)
        return true;
    builder->acting = acting;
    if (acting->is_fixed || mask_warps(&acting->bound) != mask_warps(&lanes->bound))
        builder->where = acting;
    switch (op->team.route) {
    case ROUTE_COMPUTE:
    case ROUTE_DIVIDE: return SIMD_NAME(follow_arithmetic)(builder);
    case ROUTE_EXCHANGE:
        return are_warps_complete(builder) && SIMD_NAME(follow_arithmetic)(builder);
    case ROUTE_ACCESS: return SIMD_NAME(follow_access)(builder);
    case ROUTE_BARRIER: trace->barriers++; return acting == trace->lanes;
    default: return false;
    }
}

static void begin_trace(Builder *builder, bool fixes_mask) {
    const Values *values = builder->values;
    const Batch *batch = builder->batch;
    Trace *trace = builder->trace = TRACE_NEW(builder, Trace, 1);
    trace->start = trace->highest = batch->pc;
    trace->lowest = batch->pc + 1;
    builder->input_end = &trace->inputs;
    builder->scalar_end = &trace->scalars;
    Lanes *lanes = trace->lanes = builder->all_lanes = TRACE_NEW(builder, Lanes, 1);
    lanes->bound = values->everyone;
    lanes->is_fixed = fixes_mask || masks_equal(&lanes->bound, &batch->active);
    if (lanes->is_fixed)
        lanes->bound = lanes->mask = batch->active;
}

// Counts what the fixed lanes issue, and lists the others.
static void sort_lanes(Builder *builder) {
    Trace *trace = builder->trace;
    for (Lanes *lanes = builder->all_lanes, *next; lanes != trace->lanes; lanes = next) {
        next = lanes->next;
        if (lanes->is_fixed)
            count_lanes_of(lanes, &trace->issued, &trace->counts);
        else
            LIST_PUSH(trace->unfixed, lanes);
    }
    trace->has_counts = memcmp(&trace->counts, &(Counts){0}, sizeof(Counts)) != 0;
}

// A later word is there already, and need be looked at only if it is limited.
static void drop_idle_scalars(Trace *trace) {
    for (Scalar **link = &trace->scalars; *link;) {
        const Scalar *scalar = *link;
        if (scalar->where != scalar->words && !scalar->limiter)
            *link = scalar->next;
        else
            link = &(*link)->next;
    }
}

// A step is an instruction, or a branch with its arms. If one fails, this gives NULL, and lowers
// `most_steps` for another try.
static Trace *try_building(const Runner *runner, const Batch *batch, bool fixes_mask,
                           unsigned *most_steps) {
    Builder builder = {runner, batch, .values = batch->values};
    Path path = {&builder, batch->values->traces->used, .pc = batch->pc};
    begin_trace(&builder, fixes_mask);
    unsigned steps = 0;
    for (; steps < *most_steps && !path.has_looped && may_follow(&path); steps++)
        if (!follow_instruction(&path, builder.trace->lanes)) {
            *most_steps = steps;
            return NULL;
        }
    builder.trace->stops_short =
        (steps == *most_steps && path.pc->kind == KIND_BRANCH) ||
        (path.pc->team.route == ROUTE_BARRIER && !team_is_whole_block(runner->launch));
    *most_steps = steps / 2;
    if (builder.trace->length < SHORTEST)
        return NULL;
    builder.trace->end = path.pc;
    SIMD_NAME(add_outputs)(&builder);
    sort_lanes(&builder);
    drop_idle_scalars(builder.trace);
    return SIMD_NAME(order_nodes)(&builder) ? builder.trace : NULL;
}

Trace *SIMD_NAME(trace_build)(const Runner *runner, const Batch *batch, bool fixes_mask) {
    Traces *traces = batch->values->traces;
    for (unsigned most_steps = LONGEST; most_steps > 0;) {
        const size_t used = traces->used;
        Trace *trace = try_building(runner, batch, fixes_mask, &most_steps);
        if (trace) {
            trace->bytes = (uint32_t)(traces->memory + traces->used - (uint8_t *)trace);
            return trace;
        }
        traces->used = used;
    }
    return NULL;
}
