#include "analysis/checker/runner.h"

#include "analysis/checker/bounds.h"
#include "analysis/checker/convention.h"
#include "analysis/checker/copies.h"
#include "analysis/checker/exchange.h"
#include "analysis/checker/guesses.h"
#include "analysis/checker/heap.h"
#include "analysis/checker/order.h"
#include "analysis/checker/race.h"
#include "analysis/checker/screen.h"
#include "analysis/checker/skim.h"
#include "analysis/checker/speculation.h"
#include "analysis/checker/unset.h"
#include "analysis/checker/wording.h"

RunnerCheck *runner_check_new(Pool *pool, LaunchCheck *launch) {
    const Program *program = launch->state->code->program;
    RunnerCheck *check = pool_alloc_aligned(pool, 1, sizeof(RunnerCheck));
    bool is_final = launch->in_order && launch->care == CARE_HISTORY;
    *check = (RunnerCheck){.launch = launch,
                           .program = program,
                           .facts = launch->facts.instructions,
                           .pool = pool,
                           .arena.pool = pool,
                           .findings = is_final ? launch->findings : &check->own_findings,
                           .own_findings = findings_empty(pool, program)};
    events_start(&check->events, pool);
    return check;
}

static BlockCheck *add_place(RunnerCheck *check, const Block *place) {
    BlockCheck *block = NEW(check->pool, BlockCheck);
    history_start(&block->shared_history, &check->events, place->launch->shared_extent);
    block->warps = NEW_ARRAY(check->pool, WarpCheck, place->launch->warps_per_block);
    for (uint32_t i = 0; i < place->launch->warps_per_block; i++)
        block->warps[i] = (WarpCheck){.warp = &place->warps[i], .block = block};
    return block;
}

// A block that takes another's place in the device takes its place here too.
void runner_check_block(RunnerCheck *check, const Block *starting) {
    while (check->blocks.count <= starting->place)
        VEC_PUSH(check->pool, &check->blocks, NULL);
    if (!check->blocks.items[starting->place])
        check->blocks.items[starting->place] = add_place(check, starting);
    BlockCheck *block = check->blocks.items[starting->place];
    block->index = (uint32_t)starting->index;
    block->barrier_time = 0;
    if (check->launch->care == CARE_HISTORY)
        history_forget(&block->shared_history, &check->launch->clocks);
    else
        screen_start_block(check, block);
    unset_start_block(check, block);
    for (uint32_t i = 0; i < starting->launch->warps_per_block; i++) {
        order_start_warp(check, &block->warps[i]);
        convention_start_warp(check, &block->warps[i]);
        block->warps[i].load_count = block->warps[i].copies.count = 0;
        block->warps[i].relaxed_store_lanes = 0;
    }
}

void runner_check_barrier(RunnerCheck *check, const Block *passing) {
    BlockCheck *block = check->blocks.items[passing->place];
    check->warp = block->warps;
    const WarpCheck *first = NULL;
    for (uint32_t i = 0; i < passing->launch->warps_per_block; i++) {
        if (passing->warps[i].state != WARP_AT_BARRIER)
            continue;
        if (!first)
            first = &block->warps[i];
        const Op *here = warp_pc(&passing->warps[i]), *there = warp_pc(first->warp);
        if (here != there && !(here->syncs && there->syncs))
            found_other_barrier(check, &block->warps[i], first);
    }
    order_pass_barrier(check, block);
    // Only this block can touch its shared memory, and all that it has done is now in order.
    if (check->launch->care == CARE_HISTORY)
        history_forget(&block->shared_history, &check->launch->clocks);
    else
        screen_pass_barrier(check, block);
}

static void collect_events(RunnerCheck *check) {
    events_begin_collecting(&check->events);
    VEC_FOR_EACH (block, &check->blocks) {
        if (!*block)
            continue;
        history_keep_events(&(*block)->shared_history);
        unset_keep_events(check, *block);
        for (uint32_t i = 0; i < check->launch->state->warps_per_block; i++)
            convention_keep_events(&(*block)->warps[i], &check->events);
    }
    events_end_collecting(&check->events);
    check->numbers = (EventNumbers){0, 0};
    check->latest_event = 0;
}

static void check_control(RunnerCheck *check) {
    switch (issuing(check)->opcode) {
    case OP_CALL:
        if (check->launch->checks_calls)
            convention_call(check);
        break;
    case OP_RET:
        if (check->launch->checks_calls && warp_call_depth(check->issue->warp) > 0)
            convention_return(check);
        if (check->facts[check->issue->op->index].lacks_result)
            convention_return_nothing(check, 0, check->issue->acting);
        break;
    case OP_FENCE:
    case OP_FENCE_BLOCK: order_fence(check); break;
    case OP_BARRIER: check->warp->barrier_arrival = check->time; break;
    case OP_BARRIER_WARP:
        if (check->launch->options.lanes)
            order_reach_warp_barrier(check);
        break;
    case OP_ASYNC_COMMIT:
    case OP_ASYNC_WAIT:
    case OP_ASYNC_TIE:
    case OP_ASYNC_PASS: copies_synchronise(check); break;
    case OP_PRINT: unset_check_print(check); break;
    default: break;
    }
}

// `suspect` has the active lanes in which some operand has an unset bit.
static inline void check_action(RunnerCheck *check, const InstructionFacts *facts,
                                LaneMask suspect) {
    const Issue *issue = check->issue;
    if (issue->access) {
        unset_access(check, suspect);
        if (issuing(check)->opcode == OP_STORE_ASYNC)
            copies_start(check);
        if (check->launch->has_cas)
            guesses_follow(check);
        if (facts->may_be_speculated)
            speculation_hold(check);
        else
            race_check_access(check);
        if (check->launch->facts.heap)
            heap_check_access(check);
        if (check->launch->checks_calls && issue->op->kind != KIND_LOAD)
            convention_store(check);
    } else if (facts->crosses && issuing(check)->opcode != OP_MMA) {
        // One with a member mask is checked when its lanes meet.
        if (!issue->op->syncs && !suspect && issue->acting == ALL_LANES)
            unset_clear_result(check);
        else if (!issue->op->syncs)
            exchange_check_issue(check);
    } else if (issue->op->compute) {
        if (suspect & issue->acting)
            unset_compute(check);
        else
            unset_clear_result(check);
        if (facts->divides_quietly)
            unset_mark_quotients(check);
    } else if (issue->op->kind == KIND_OTHER) {
        check_control(check);
    }
    unset_review_result(check->warp, facts);
    if (facts->names_array || (check->warp->pointers & facts->rows) ||
        (issue->access && check->warp->has_pointers_in_memory))
        bounds_follow(check, facts);
    if (check->launch->checks_calls && facts->written_count > 0)
        convention_write(check);
    if (facts->makes_frame)
        unset_new_frame(check);
}

// It is not inlined, so that simple instructions do not pay for setting it up.
static __attribute__((noinline)) void check_fully(RunnerCheck *check, const Issue *issue,
                                                  WarpCheck *warp, const InstructionFacts *facts) {
    check->issue = issue;
    check->warp = warp;
    if (events_need_collecting(&check->events))
        collect_events(check);
    if (warp->at_warp_barrier & issue->active)
        order_leave_warp_barrier(check);
    if (facts->has_unset_names)
        unset_mark_names(check, false);

    if (warp->held_rows)
        speculation_follow(check, facts);

    LaneMask suspect = 0;
    for (unsigned i = 0; (warp->maybe_unset & facts->rows) && i < facts->read_count; i++)
        suspect |= warp->registers[facts->read[i]].lanes;
    suspect &= issue->active;
    if (suspect)
        unset_check_uses(check, suspect);
    if (issue->acting)
        check_action(check, facts, suspect);

    if (facts->has_unset_names)
        unset_mark_names(check, true);
}

void runner_check_meeting(RunnerCheck *check, const Meeting *meeting) {
    check->warp = &check->blocks.items[meeting->warp->block->place]->warps[meeting->warp->index];
    exchange_check_meeting(check, meeting);
}

// Whether the instruction leaves nothing to do but to note that its result is set.
static inline bool is_routine(const WarpCheck *warp, const InstructionFacts *facts) {
    return !((warp->maybe_unset & facts->read_rows) |
             ((warp->pointers | warp->held_rows) & facts->rows) | warp->at_warp_barrier);
}

void runner_check_issue(RunnerCheck *check, const Issue *issue) {
    advance_time(check, 1);
    WarpCheck *warp = &check->blocks.items[issue->warp->block->place]->warps[issue->warp->index];
    const InstructionFacts *facts = &check->facts[issue->op->index];
    if (facts->is_simple && !check->launch->checks_calls && is_routine(warp, facts))
        set_result(warp, facts, issue->acting);
    else
        check_fully(check, issue, warp, facts);
}
