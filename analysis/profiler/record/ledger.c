#include "analysis/profiler/record/ledger.h"

#include "vm/simt/view.h"
#include "vm/timing/memory_unit.h"
#include "vm/timing/scoreboard.h"

enum { INSTRUCTION_BITS = 22 };
_Static_assert(MAX_INSTRUCTIONS <= 1 << INSTRUCTION_BITS, "a writer must hold any instruction");

Ledger *ledger_new(const Block *first_block, bool timed, Cost *costs, Sampler *sampler) {
    const LaunchState *launch = first_block->launch;
    Pool *pool = first_block->runner->pool;
    Ledger *ledger = NEW(pool, Ledger);
    ledger->core = first_block->runner;
    ledger->sampler = sampler;
    ledger->sampled_until = sampler ? sampler->timeline.until : 0;
    ledger->costs = costs;
    if (timed) {
        size_t slots = launch->occupancy.blocks_per_sm * launch->warps_per_block;
        ledger->warps = NEW_ARRAY(pool, WarpHistory, slots);
        ledger->writers_each = scoreboard_entry(0) + launch->needs.registers;
        ledger->writers = NEW_ARRAY(pool, uint64_t, slots * ledger->writers_each);
        ledger->holds = NEW_ARRAY(pool, HoldLog *, launch->machine->sm.schedulers * UNIT_COUNT);
    }
    return ledger;
}

void ledger_block_begins(Ledger *ledger, const Block *block, uint64_t cycle) {
    while (ledger->idle.count < warp_slot(block->warps) + block->launch->warps_per_block)
        VEC_PUSH(ledger->core->pool, &ledger->idle, (IdleLanes){0});
    for (uint32_t i = 0; ledger->warps && i < block->launch->warps_per_block; i++)
        ledger->warps[warp_slot(&block->warps[i])] = (WarpHistory){.waiting_from = cycle};
    if (ledger->sampler)
        sampler_block_begins(ledger->sampler, block, cycle);
}

static inline uint64_t *writers_of(const Ledger *ledger, const Warp *warp) {
    return &ledger->writers[warp->slot->number * ledger->writers_each];
}

static inline uint32_t writer_instruction(uint64_t writer) {
    return writer & ((1U << INSTRUCTION_BITS) - 1);
}

// Accounts for the cycles from `begin` to `end`, which the warp that is issuing has just waited.
static inline void charge(Ledger *ledger, const Issue *issue, WarpActivity reason,
                          uint32_t instruction, uint64_t begin, uint64_t end) {
    ledger->costs[instruction].waits[reason] += end - begin;
    if (begin < ledger->sampled_until)
        sampler_add_span(ledger->sampler, issue, reason, instruction, begin, end);
}

// Why a warp cannot go on in the cycle after an instruction, whatever comes next.
static WarpActivity pause_after(const Op *op, const Machine *machine) {
    Opcode opcode = op->instruction->opcode;
    if (opcode == OP_BARRIER || opcode == OP_BARRIER_WARP)
        return STATE_BARRIER;
    if (machine->serial.enabled)
        return op->kind == KIND_LOAD ? STATE_MEMORY : STATE_DEPENDENCY;
    return opcode == OP_FENCE || op_touches_memory(op) ? STATE_MEMORY : STATE_BRANCH;
}

// Each of the next two charges one kind of wait up to the issue's cycle, and gives the cycle in
// which it ended.

static inline uint64_t charge_pause(Ledger *ledger, const Issue *issue,
                                    const WarpHistory *history) {
    const Block *block = issue->warp->block;
    uint64_t from = history->waiting_from,
             resume = min_u64(issue->warp->slot->resume, issue->cycle);
    if (resume <= from)
        return from;
    if (history->barriers_passed != block->barriers_passed) {
        // Other lanes of the warp may have run since the first of them reached the barrier.
        charge(ledger, issue, STATE_BARRIER, history->last_barrier->index, from, resume);
    } else if (history->last) {
        charge(ledger, issue, pause_after(history->last, block->launch->machine),
               history->last->index, from, resume);
    } else { // --shuffle held it back at its start.
        charge(ledger, issue, STATE_READY, issue->op->index, from, resume);
    }
    return resume;
}

// Where several results are awaited at once, the one that was asked for first takes the blame.
static inline uint64_t charge_results(Ledger *ledger, const Issue *issue, uint64_t from) {
    const Op *op = issue->op;
    const Warp *warp = issue->warp;
    const uint64_t *writers = writers_of(ledger, warp);
    for (uint64_t all = min_u64(scoreboard_latest(warp->slot, op, 0) / 2, issue->cycle);
         from < all;) {
        uint64_t oldest = UINT64_MAX, entry = 0;
        for (unsigned i = 0; i < USUAL_AWAITED + (unsigned)op->more_awaited_count; i++) {
            unsigned at = i < USUAL_AWAITED ? op->awaited[i] : op->more_awaited[i - USUAL_AWAITED];
            if (scoreboard_cycle(warp->slot, at) > from && writers[at] < oldest) {
                oldest = writers[at];
                entry = warp->slot->scoreboard[at];
            }
        }
        uint64_t end = min_u64(entry / 2, all);
        charge(ledger, issue, entry & FROM_MEMORY ? STATE_MEMORY : STATE_DEPENDENCY,
               writer_instruction(oldest), from, end);
        from = end;
    }
    return from;
}

static inline void charge_turn(Ledger *ledger, const Issue *issue, HoldLog *log, uint64_t ready) {
    uint32_t waiter = issue->op->index, holder = waiter;
    uint64_t held =
        log && log->free_from > ready ? holds_wait(log, ready, ledger->costs, &holder) : 0;
    uint64_t passed_over = issue->cycle - ready - held;
    ledger->costs[waiter].waits[STATE_READY] += passed_over;
    // The two may alternate cycle by cycle, so the timeline has only the greater.
    if (ready < ledger->sampled_until)
        sampler_add_span(ledger->sampler, issue, held > passed_over ? STATE_UNIT : STATE_READY,
                         held > passed_over ? holder : waiter, ready, issue->cycle);
}

static inline uint64_t busy_cycles(Runner *core, const Issue *issue) {
    if (issue->op->unit != UNIT_MEMORY)
        return issue->op->busy;
    if (core->launch->machine->serial.enabled)
        return (uint64_t)issue->op->busy * count_lanes_quickly(issue->active);
    if (issue->access)
        return memory_unit_passes(issue->op, demand_size(core->launch->machine, issue->access));
    return op_touches_memory(issue->op) ? 1 : issue->op->busy;
}

static inline void add_timing(Ledger *ledger, const Issue *issue, Cost *cost) {
    const Op *op = issue->op;
    const WarpSlot *slot = issue->warp->slot;
    WarpHistory *history = &ledger->warps[slot->number];
    uint64_t *writers = writers_of(ledger, issue->warp);
    // The schedulers of an SM share one memory unit.
    HoldLog **log =
        &ledger->holds[(op->unit == UNIT_MEMORY ? 0 : slot->scheduler * UNIT_COUNT) + op->unit];
    if (issue->cycle > history->waiting_from) {
        uint64_t ready = charge_pause(ledger, issue, history);
        if (issue->cycle > ready)
            ready = charge_results(ledger, issue, ready);
        if (issue->cycle > ready)
            charge_turn(ledger, issue, *log, ready);
    }

    if (issue->cycle < ledger->sampled_until) {
        sampler_add_span(ledger->sampler, issue, STATE_ISSUED, op->index, issue->cycle,
                         issue->cycle + 1);
        ledger->sampled_until = ledger->sampler->timeline.until;
    }

    history->waiting_from = issue->cycle + 1;
    history->last = op;
    history->barriers_passed = issue->warp->block->barriers_passed;
    if (op->kind == KIND_OTHER && op->instruction->opcode == OP_BARRIER && issue->acting)
        history->last_barrier = op;
    for (unsigned word = 0; word < op->result_words; word++)
        writers[op->result + word] = issue->cycle << INSTRUCTION_BITS | op->index;

    uint64_t busy = busy_cycles(ledger->core, issue);
    cost->unit_cycles += busy;
    if (busy > 1) {
        if (!*log)
            *log = NEW(ledger->core->pool, HoldLog);
        holds_add(*log, op->index, issue->cycle + busy, (uint32_t)(busy - 1), ledger->costs);
    }
}

// A warp that has exited keeps its place until its loads arrive, even if nothing reads them.
static void charge_unread_loads(Ledger *ledger, const Issue *end, uint64_t from) {
    const Warp *warp = end->warp;
    const Instruction *code = warp->block->launch->code->program->code.items;
    const uint64_t *writers = writers_of(ledger, warp);
    uint16_t entries[MAX_REGISTERS + 2];
    Op reader = {.more_awaited = entries};
    for (unsigned at = 0; at < ledger->writers_each; at++)
        if (warp->slot->scoreboard[at] & FROM_MEMORY && scoreboard_cycle(warp->slot, at) > from &&
            !instruction_has(&code[writer_instruction(writers[at])], FLAG_WRITES))
            entries[reader.more_awaited_count++] = (uint16_t)at;
    charge_results(ledger, &(Issue){.cycle = end->cycle, .warp = warp, .op = &reader}, from);
}

// No issue will end the wait that the warp is in.
static void charge_last_wait(Ledger *ledger, const Warp *warp, uint64_t cycle) {
    const WarpHistory *history = &ledger->warps[warp->slot->number];
    Issue end = {.cycle = cycle, .warp = warp, .op = warp_pc(warp)};
    if (!history->last || cycle <= history->waiting_from)
        return;
    if (warp->state == WARP_EXITED)
        charge_unread_loads(ledger, &end, history->waiting_from);
    else if (warp->state == WARP_AT_BARRIER && history->last_barrier)
        charge(ledger, &end, STATE_BARRIER, history->last_barrier->index, history->waiting_from,
               cycle);
    else if (warp->state == WARP_RUNNING)
        charge_results(ledger, &end, charge_pause(ledger, &end, history));
}

void ledger_block_ends(Ledger *ledger, const Block *block, uint64_t cycle) {
    for (const Warp *warp = block->warps; warp < block->warps + block->launch->warps_per_block;
         warp++) {
        IdleLanes *idle = &ledger->idle.items[warp_slot(warp)];
        if (idle->idle)
            idle_lanes_change(idle, ALL_LANES, ledger->costs);
        idle->last = NULL;
        if (ledger->warps)
            charge_last_wait(ledger, warp, cycle);
    }
    if (ledger->sampler)
        sampler_block_ends(ledger->sampler, block, cycle);
}

static inline void add_access(Cost *cost, const Access *access) {
    if (access->lanes[SPACE_GLOBAL]) {
        cost->global_requests++;
        cost->global_bytes += count_lanes_quickly(access->lanes[SPACE_GLOBAL]) * access->bytes;
        cost->global_sectors += access->global_sectors;
    }
    if (access->lanes[SPACE_LOCAL]) {
        cost->local_requests++;
        cost->local_bytes += count_lanes_quickly(access->lanes[SPACE_LOCAL]) * access->bytes;
        cost->local_sectors += access->local_sectors;
    }
    if (access->lanes[SPACE_SHARED]) {
        cost->shared_requests++;
        cost->shared_bytes += count_lanes_quickly(access->lanes[SPACE_SHARED]) * access->bytes;
        cost->shared_passes += access->shared_passes;
    }
}

void ledger_add_details(Ledger *ledger, const Issue *issue, Cost *cost) {
    if (cost->warp_instructions == 1)
        VEC_PUSH(ledger->core->pool, &ledger->ran, issue->op);
    if (issue->access)
        add_access(cost, issue->access);
    if (ledger->warps)
        add_timing(ledger, issue, cost);
    if (ledger->sampler)
        sampler_add_issue(ledger->sampler, issue);
}

// Adds what a running total has gained since it was last seen.
static inline void add_gain(uint64_t *sum, uint64_t *seen, uint64_t total) {
    *sum += total - *seen;
    *seen = total;
}

static void add_traffic_gained(Cost *cost, Cost *seen, const Counts *counts) {
    const Traffic *loads = &counts->global_loads, *stores = &counts->global_stores,
                  *atomics = &counts->global_atomics;
    const Traffic *local_loads = &counts->local_loads, *local_stores = &counts->local_stores;
    add_gain(&cost->global_requests, &seen->global_requests,
             loads->requests + stores->requests + atomics->requests);
    add_gain(&cost->global_bytes, &seen->global_bytes,
             loads->bytes + stores->bytes + atomics->bytes);
    add_gain(&cost->global_sectors, &seen->global_sectors,
             loads->sectors + stores->sectors + atomics->sectors);
    add_gain(&cost->local_requests, &seen->local_requests,
             local_loads->requests + local_stores->requests);
    add_gain(&cost->local_bytes, &seen->local_bytes, local_loads->bytes + local_stores->bytes);
    add_gain(&cost->local_sectors, &seen->local_sectors,
             local_loads->sectors + local_stores->sectors);
    add_gain(&cost->shared_requests, &seen->shared_requests, counts->shared.requests);
    add_gain(&cost->shared_passes, &seen->shared_passes, counts->shared.passes);
    add_gain(&cost->shared_bytes, &seen->shared_bytes, counts->shared.bytes);
}

// The warps of a tally are all of one block.
static void tally_idle_lanes(const Ledger *ledger, const Tally *tally) {
    const Warp *first = tally->members[0];
    IdleLanes *of_block = &ledger->idle.items[warp_slot(first) - first->index];
    for (unsigned i = 0, count = tally->warps; i < count; i++) {
        IdleLanes *warp = &of_block[tally->members[i]->index];
        idle_lanes_add(warp, tally->op + tally->length - 1, tally->active[i], ledger->costs);
        warp->issues += tally->length - 1;
    }
}

void ledger_turn_to_tallies(Ledger *ledger) {
    ledger_note_divergence(ledger);
    add_traffic_gained(&(Cost){0}, &ledger->tallied, &ledger->core->counts);
    if (ledger->sampler)
        sampler_look_away(ledger->sampler);
}

void ledger_add_tally(Ledger *ledger, const Tally *tally) {
    const Counts *counts = &tally->runner->counts;
    for (const Op *op = tally->op; op < tally->op + tally->length; op++) {
        Cost *each = &ledger->costs[op->index];
        if (each->warp_instructions == 0)
            VEC_PUSH(ledger->core->pool, &ledger->ran, op);
        each->warp_instructions += tally->warps;
        each->thread_instructions += tally->active_lanes;
        each->acting_lanes += tally->acting_lanes;
    }
    Cost *cost = &ledger->costs[tally->op->index];
    if (tally->active_lanes < tally->warps * WARP_LANES || op_may_idle_lanes(tally->op))
        tally_idle_lanes(ledger, tally);
    add_gain(&cost->divergent_branches, &ledger->divergent_branches, counts->divergent_branches);
    if (op_touches_memory(tally->op))
        add_traffic_gained(cost, &ledger->tallied, counts);
}

void ledger_close(Ledger *ledger) {
    ledger_note_divergence(ledger);
    size_t logs = ledger->holds ? ledger->core->launch->machine->sm.schedulers * UNIT_COUNT : 0;
    for (size_t i = 0; i < logs; i++)
        if (ledger->holds[i])
            holds_settle(ledger->holds[i], ledger->costs);
    VEC_FOR_EACH (op, &ledger->ran) {
        Cost *cost = &ledger->costs[(*op)->index];
        cost->flops = cost->acting_lanes * (*op)->flops;
    }
}
