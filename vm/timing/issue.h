// An SM's main loop. In each cycle, each scheduler picks a ready warp, the warp does one
// instruction, and the scoreboard learns when its result will be there. Read it from sm_run_with,
// at the end.
#ifndef VM_TIMING_ISSUE_H
#define VM_TIMING_ISSUE_H

#include "vm/simt/step.h"
#include "vm/timing/sm.h"

static inline void occupy_memory_unit(Sm *sm, const Scheduler *user, uint64_t until) {
    sm->memory_free = until;
    sm->first_scheduler = user->following;
}

// Each of the time_ functions takes an instruction that issued in `now`, and gives the cycle until
// which its block must wait for it.

// A plain processor, for comparison: it does one lane at a time, and overlaps nothing.
static inline uint64_t time_serially(Sm *sm, Scheduler *scheduler, WarpSlot *warp, const Op *op,
                                     const Demand *demand, uint64_t now) {
    uint64_t complete = now + (uint64_t)op->latency * demand->size.passes;
    if (warp->state == WARP_RUNNING)
        *(op->kind == KIND_LOAD ? &scheduler->memory_until : &scheduler->dependency_until) =
            complete;
    warp->resume = complete;
    occupy_memory_unit(sm, scheduler, complete);
    memory_unit_issue_serial(&sm->memory, warp, op, now);
    return complete;
}

// The warp goes on at once after a store: only a fence and the end of the launch wait for it. A
// load's result may be known to come soon, or may depend on L2.
ALWAYS_INLINE uint64_t time_access(Sm *sm, Scheduler *scheduler, WarpSlot *warp, const Op *op,
                                   const Demand *demand, uint64_t now) {
    AccessTime time = memory_unit_issue(&sm->memory, warp, op, demand, now);
    occupy_memory_unit(sm, scheduler, now + time.passes);
    if (warp->resume > now + 1 && warp->state == WARP_RUNNING) // See access_cycles.
        scheduler->memory_until = max_u64(scheduler->memory_until, warp->resume);
    if (op->kind == KIND_STORE) {
        if (time.complete != NOT_YET_KNOWN)
            sm->last_complete = max_u64(sm->last_complete, time.complete);
        return now + 1;
    }
    scoreboard_set(warp, op, time.complete, true);
    if (time.complete != NOT_YET_KNOWN)
        return time.complete;
    warp->place->loads_in_flight++;
    return now + 1;
}

// A GPU does not predict branches. The warp waits for each one, and other warps fill the time.
static inline uint64_t time_control(Sm *sm, Scheduler *scheduler, WarpSlot *warp, const Op *op,
                                    uint64_t now) {
    uint64_t complete = now + op->latency;
    Opcode opcode = op->instruction->opcode;
    if (op->unit == UNIT_MEMORY)
        occupy_memory_unit(sm, scheduler, now + op->busy);
    else
        scheduler->free[UNIT_BRANCH] = now + op->busy;
    if (opcode == OP_BARRIER) {
        warp->place->last_counted = max_u64(now, sm->counter_free);
        sm->counter_free =
            warp->place->last_counted + sm->runner->launch->machine->sm.barrier_interval;
    }
    if (op->pauses) {
        warp->resume = complete;
        if (opcode != OP_BARRIER && opcode != OP_BARRIER_WARP && warp->state == WARP_RUNNING)
            scheduler->branch_until = complete;
    } else if (opcode == OP_FENCE) {
        // It takes a trip to L2, after another for the warp's stores if it has made any.
        uint64_t trip = sm->runner->launch->machine->sm.fence_latency, visible = warp->visible;
        uint64_t until = max_u64(visible, now + (visible > 0 ? 2 * trip : trip));
        warp->visible = 0;
        warp->resume = max_u64(now + 1, until);
        if (warp->state == WARP_RUNNING)
            scheduler->memory_until = max_u64(scheduler->memory_until, until);
    }
    return max_u64(complete, warp->resume);
}

// Units are pipelined: one is free again after `busy` cycles, long before `latency` has passed.
ALWAYS_INLINE uint64_t time_instruction(Sm *sm, Scheduler *scheduler, WarpSlot *warp, const Op *op,
                                        const Demand *demand, uint64_t now) {
    if (op->timed_as == TIMED_ARITHMETIC)
        scheduler->free[op->unit] = now + op->busy;
    else if (op->timed_as == TIMED_ACCESS)
        return time_access(sm, scheduler, warp, op, demand, now);
    else if (op->timed_as == TIMED_CONTROL)
        return time_control(sm, scheduler, warp, op, now);
    else if (op->timed_as == TIMED_SHUFFLE)
        occupy_memory_unit(sm, scheduler, now + op->busy);
    else
        return time_serially(sm, scheduler, warp, op, demand, now);
    scoreboard_set(warp, op, now + op->latency, false);
    return now + op->latency;
}

// The warp that the scheduler's policy picks. If none can issue now, its rank has a later cycle.
ALWAYS_INLINE Rank choose_warp(const Sm *sm, Scheduler *scheduler, uint64_t now) {
    scheduler->free[UNIT_MEMORY] = sm->memory_free;
    Rank held = scheduler->held;
    if (held != NO_RANK) {
        if (scheduler->free[RANK_UNIT(held)] <= now)
            return held;
        scheduler->held = NO_RANK;
        scheduler_add(scheduler, held);
    }
    return sm->greedy ? scheduler_choose_oldest(scheduler, now)
                      : scheduler_choose_in_turn(scheduler, now);
}

// Takes the chosen warp out of line, and accounts for the cycles up to and including this one.
ALWAYS_INLINE void dequeue_warp(const Sm *sm, Scheduler *scheduler, Rank rank, uint64_t now) {
    uint64_t *slots = sm->runner->counts.slots;
    if (scheduler->held != NO_RANK) {
        scheduler->held = NO_RANK;
    } else {
        if (RANK_CYCLE(rank) <= scheduler->counted) // It has been ready all along.
            slots[SLOT_USE_UNIT] += now - scheduler->counted;
        else
            scheduler_count_stalls(scheduler, now, slots);
        Unit unit = RANK_UNIT(rank);
        scheduler->first[unit] = sorted_queue_remove(&scheduler->queues[unit], rank);
    }
    scheduler->counted = now + 1;
    scheduler->last_slot = RANK_SLOT(rank);
}

// Puts the warp that has just issued back in line, from when its next instruction will be ready.
ALWAYS_INLINE void requeue_warp(Sm *sm, Scheduler *scheduler, WarpSlot *warp, uint64_t now) {
    uint64_t ready = scheduler_ready_cycle(scheduler, warp);
    Rank rank = rank_of(warp, ready);
    if (max_u64(ready, scheduler->free[RANK_UNIT(rank)]) == now + 1 && sm->greedy) {
        scheduler_hold(scheduler, rank);
        return;
    }
    if (ready != NOT_YET_KNOWN)
        scheduler_add(scheduler, rank);
    else // sm_take_answers will wake it.
        scheduler->may_hold_in = sm->greedy ? now + 1 : NEVER;
    scheduler_plan(scheduler, sm->memory_free);
}

// These call warp_announce and warp_step, as in sm.c, or have the same effect on the slot. There
// need be no Announcer if nothing watches the run, and no warp can fault.
typedef bool Announcer(Sm *sm, WarpSlot *warp);
typedef const Demand *Stepper(Sm *sm, WarpSlot *warp);

// For a Stepper, once the warp has done the instruction in those lanes.
static inline const Demand *finish_step(Sm *sm, WarpSlot *slot, const Warp *warp, LaneMask active) {
    const Op *op = slot->next;
    slot_follow(slot, warp);
    if (warp->state == WARP_AT_BARRIER || warp->state == WARP_EXITED)
        block_warp_stopped(warp);
    if (op->timed_as == TIMED_SERIAL)
        sm->demand->size.passes = (uint16_t)count_lanes(active);
    else if (warp->state == WARP_FAULTED)
        sm->demand->size = (DemandSize){0};
    else if (op->timed_as == TIMED_ACCESS)
        demand_from(sm->demand, sm->runner->launch->machine, &sm->runner->access);
    NOTIFY_TIMING(sm->runner->observers, scheduled, slot, op, sm->demand);
    return sm->demand;
}

// One scheduler's turn, in a cycle in which it had planned to issue.
ALWAYS_INLINE Halt take_turn(Sm *sm, Scheduler *scheduler, uint64_t now, Announcer *announce,
                             Stepper *step) {
    if (sm->memory_free > now && scheduler->own_cycle > now) { // Another has taken the memory unit.
        scheduler->next_cycle = min_u64(scheduler->own_cycle, sm->memory_free);
        return HALT_NONE;
    }
    Rank rank = choose_warp(sm, scheduler, now);
    if (RANK_CYCLE(rank) > now) {
        scheduler_plan(scheduler, sm->memory_free);
        return HALT_NONE;
    }
    Runner *runner = sm->runner;
    if (runner->allowance == 0)
        return HALT_ALLOWANCE;

    WarpSlot *warp = sm_slot(sm, RANK_SLOT(rank));
    const Op *op = warp->next;
    runner->cycle = now;
    if (announce && !announce(sm, warp))
        return HALT_OBSERVER;
    runner->allowance--;
    dequeue_warp(sm, scheduler, rank, now);
    const Demand *demand = step(sm, warp);
    if (announce && warp->state == WARP_FAULTED)
        return HALT_FAULT;

    warp->resume = now + 1;
    uint64_t complete = time_instruction(sm, scheduler, warp, op, demand, now);
    warp->last_complete = max_u64(warp->last_complete, complete);
    if (warp->state == WARP_RUNNING) {
        requeue_warp(sm, scheduler, warp, now);
    } else {
        sm_warp_stopped(sm, warp, now);
        scheduler_plan(scheduler, sm->memory_free);
    }
    return announce && runner->allowance == 0 && runner->halts_after_issue ? HALT_ALLOWANCE
                                                                           : HALT_NONE;
}

// For each cycle in which something happens, gives each scheduler its turn. The middle loop stays
// with consecutive cycles, and the outer one leaps to the next in which a warp is ready.
ALWAYS_INLINE Halt sm_run_with(Sm *sm, uint64_t until, Announcer *announce, Stepper *step) {
    // A barrier opens as a cycle ends, so that is done even if the next cycle is not.
    for (uint64_t now, soonest; (now = sm->next_cycle) < until || sm->releasing.count > 0;) {
        if (now == sm->next_change) {
            sm_change(sm);
            continue;
        }
        do {
            soonest = NEVER;
            Scheduler *const first = sm->first_scheduler, *scheduler = first;
            do {
                Halt halt = scheduler->next_cycle <= now
                                ? take_turn(sm, scheduler, now, announce, step)
                                : 0;
                if (halt != HALT_NONE) {
                    sm->next_cycle = now;
                    return halt;
                }
                soonest = min_u64(soonest, scheduler->next_cycle);
                scheduler = scheduler->following;
            } while (scheduler != first);
            now++;
        } while (soonest <= now && now < until && now < sm->next_change);
        sm->next_cycle = min_u64(soonest, sm->next_change);
    }
    return HALT_NONE;
}

#endif
