// Runs a trace, for trace_choice.simd.c.
#ifndef VM_FASTPATH_TEAM_TRACE_RUN_H
#define VM_FASTPATH_TEAM_TRACE_RUN_H

#include "vm/fastpath/team/trace.h"
#include "vm/lanes/wide.h"

ALWAYS_INLINE bool input_suits(const Input *input, Values *values, const TeamMask *active) {
    const Value *value = input->value;
    if (input->offsets)
        return value->offsets == input->offsets && mask_covers(&value->known, active);
    if (!input->takes_formulas && value->offsets && mask_covers(&value->known, active))
        return false;
    flush_if_stale(values, (RowRef){ROWS_WARP, input->row_offset}, active);
    return true;
}

ALWAYS_INLINE uint64_t wide_source(const Scalar *scalar, unsigned source) {
    uint32_t low = *scalar->low_words[source];
    return extends_sign(scalar->op, source) ? (uint64_t)(int32_t)low
                                            : low | (uint64_t)*scalar->high_words[source] << 32;
}

__attribute__((noinline)) static bool evaluate_again(Scalar *scalar, Values *values) {
    const bool is_wide = instruction_is_wide(scalar->op->instruction);
    Formula sources[SOURCES], result;
    unsigned varying = 0;
    UNROLLED_FOR (unsigned i = 0; i < SOURCES; i++) {
        sources[i] = (Formula){scalar->source_offsets[i], *scalar->low_words[i]};
        if (is_wide && !widen_source(scalar->op, i, *scalar->high_words[i], &sources[i]))
            return false;
        varying |= (unsigned)varies(sources[i]) << i;
    }
    if (!evaluate(values, scalar->op, sources, varying, is_wide, &result))
        return false;
    scalar->words[0] = (uint32_t)result.scalar;
    scalar->words[1] = (uint32_t)(result.scalar >> 32);
    return result.offsets == scalar->offsets;
}

ALWAYS_INLINE bool compute_scalar(Scalar *scalar, Values *values) {
    const uint32_t *const *words = scalar->low_words;
    if (scalar->kind == SCALAR_COPY) {
        scalar->words[0] = *words[A];
    } else if (scalar->kind == SCALAR_NARROW) {
        scalar->words[0] = (uint32_t)scalar->function(*words[A], *words[B], *words[C]);
    } else if (scalar->kind == SCALAR_LOAD) {
        const uint8_t *memory = spot_now(&scalar->spot);
        scalar->words[0] = read_piece(memory, scalar->bytes);
        if (scalar->bytes == 16)
            memcpy(scalar->words, memory, 16);
        else if (scalar->bytes == 8)
            memcpy(scalar->words, memory, 8);
    } else if (scalar->kind == SCALAR_WIDE) {
        uint64_t result = scalar->function(wide_source(scalar, A), wide_source(scalar, B),
                                           wide_source(scalar, C));
        scalar->words[0] = (uint32_t)result;
        scalar->words[1] = (uint32_t)(result >> 32);
    } else {
        return evaluate_again(scalar, values);
    }
    return true;
}

// Why a trace does not suit.
typedef struct {
    unsigned tests_passed;
    const Op *culprit; // NULL if it is the active mask.
} Misfit;

ALWAYS_INLINE bool fail(Misfit *nearest, unsigned tests_passed, const Op *culprit) {
    if (tests_passed > nearest->tests_passed)
        *nearest = (Misfit){tests_passed, culprit};
    return false;
}

// This computes its scalars. If it does not suit, `misfit` may become its own.
ALWAYS_INLINE bool trace_suits(Trace *trace, const Batch *batch, Misfit *misfit) {
    Values *values = batch->values;
    // One that takes any mask leaves the whole team to a quicker version.
    if (masks_equal(&trace->lanes->bound, &batch->active) != trace->lanes->is_fixed)
        return fail(misfit, 1, NULL);
    unsigned tests = 1;
    FOR_EACH_LISTED (const Input, input, trace->inputs) {
        tests++;
        if (!input_suits(input, values, &batch->active))
            return fail(misfit, tests, input->reader);
    }
    FOR_EACH_LISTED (Scalar, scalar, trace->scalars) {
        tests++;
        if (!compute_scalar(scalar, values))
            return fail(misfit, tests, scalar->op);
        if (scalar->limiter && !is_in_range(scalar->range, scalar->words[0]))
            return fail(misfit, tests, scalar->limiter);
    }
    return true;
}

static void call_lane_function(const Pass *pass) {
    const Op *op = pass->op;
    const SourceRows *from = pass->sources;
    const TeamMask *mask = &pass->lanes->mask;
    const Strides strides = {mask_extent(mask), pass->d.stride, from[A].stride, from[B].stride,
                             from[C].stride};
    if (op->extend)
        op->extend(op->instruction, op->compute, in_warp(pass->d, 0),
                   (const Row *[]){from[A].first, from[B].first, from[C].first}, mask->warp,
                   &strides);
    else
        op->compute(in_warp(pass->d, 0), from[A].first, from[B].first, from[C].first, mask->warp,
                    &strides);
}

__attribute__((noinline)) static bool run_single_pass(const Pass *pass, Runner *runner,
                                                      const Values *values) {
    const TeamMask *mask = &pass->lanes->mask;
    const SourceRows *from = pass->sources;
    const Data data = {pass->d, from[SOURCE_A], from[SOURCE_B]};
    const Move *move = pass->move;
    switch (pass->kind) {
    case PASS_CALL: call_lane_function(pass); return true;
    case PASS_PACK:
        for (unsigned word = 0; word < pass->words; word++)
            FOR_EACH_WARP (warp, mask_warps(mask))
                row_merge(in_warp(pass->d, warp) + word, in_warp(from[word], warp), ALL_LANES);
        return true;
    case PASS_MOVE:
        SIMD_NAME(move_planned)
        (runner, pass->op, move->shortcut.plan, &move->shortcut.array, spot_now(&move->spot), &data,
         mask);
        return true;
    default:
        return SIMD_NAME(access_rows)(runner, values, pass->op,
                                      &(Parts){from[SOURCE_BASE], from[SOURCE_INDEX]}, &data, mask);
    }
}

ALWAYS_INLINE void prepare_operands(const Trace *trace) {
    FOR_EACH_LISTED (const Patch, patch, trace->patches)
        *patch->first = spot_now(&patch->spot);
    FOR_EACH_LISTED (Forecast, forecast, trace->forecasts) {
        const uint32_t now = *forecast->spot.scalar, next = now + (now - forecast->latest);
        forecast->latest = now;
        *forecast->first = spot_at(&forecast->spot, next);
    }
    FOR_EACH_LISTED (const Splat, splat, trace->splats) {
        const VectorU32 words = (VectorU32){0} + *splat->scalar;
        FOR_EACH_VECTOR (at)
            vector_store(&splat->row->lane[at], words);
    }
}

ALWAYS_INLINE void write_outputs(const Trace *trace, Values *values) {
    FOR_EACH_LISTED (const Output, output, trace->outputs) {
        const RowRef d = {ROWS_WARP, output->row_offset};
        const TeamMask *lanes = &output->lanes->mask;
        if (output->offsets) {
            write_formula(values, d, lanes, output->offsets, *output->scalar);
        } else if (output->truth) {
            mask_copy(write_truth(values, d, lanes), &output->truth->mask);
        } else {
            note_rows_written(values, d, 1, lanes);
        }
    }
}

// Of the counts, only the first few change in a fast run.
enum { FAST_COUNT_BYTES = offsetof(Counts, l1) };

ALWAYS_INLINE void count_trace(const Trace *trace, Runner *runner, Batch *batch) {
    if (trace->has_counts) {
        UNROLLED_FOR (size_t at = 0; at < FAST_COUNT_BYTES; at += sizeof(VectorU64))
            vector_store((char *)&runner->counts + at,
                         (VectorU32)((VectorU64)vector_load((char *)&runner->counts + at) +
                                     (VectorU64)vector_load((const char *)&trace->counts + at)));
    }
    Issued issued = trace->issued;
    FOR_EACH_LISTED (const Lanes, lanes, trace->unfixed)
        count_lanes_of(lanes, &issued, &runner->counts);
    FOR_EACH_LISTED (const Move, move, trace->uncounted)
        SIMD_NAME(count_planned)
    (&runner->counts, runner, &move->shortcut, move->first, &move->lanes->mask);
    batch->rounds += trace->lanes->rounds + issued.rounds;
    batch->flops += trace->lanes->flops;
    batch->counted_rounds += issued.rounds;
    batch->warp_issues += issued.warps;
    batch->lane_issues += issued.lanes;
}

// Gives NULL, or else an access that has failed, with nothing done.
ALWAYS_INLINE const Op *trace_run(const Trace *trace, Runner *runner, Batch *batch) {
    Values *values = batch->values;
    FOR_EACH_LISTED (Lanes, lanes, trace->unfixed)
        mask_fill(&lanes->mask, 0);
    mask_copy(&trace->lanes->mask, &batch->active);
    prepare_operands(trace);
    uint8_t counts[FAST_COUNT_BYTES];
    if (trace->may_fail)
        memcpy(counts, &runner->counts, sizeof counts);
    FOR_EACH_LISTED (const Pass, pass, trace->passes) {
        const WarpMask warps = mask_warps(&pass->lanes->mask);
        if (pass->kind == PASS_CHAIN) {
            for (WarpMask rest = warps; rest;)
                rest = run_chain(pass->links, rest, values->chain_stride);
        } else if (warps && !run_single_pass(pass, runner, values)) {
            memcpy(&runner->counts, counts, sizeof counts);
            return pass->op;
        }
    }
    write_outputs(trace, values);
    count_trace(trace, runner, batch);
    if (trace->barriers) {
        block_note_barrier(values->warps->block);
        values->warps->block->barriers_passed += trace->barriers - 1;
    }
    batch->pc = trace->end;
    return NULL;
}

#endif
