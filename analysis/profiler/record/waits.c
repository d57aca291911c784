#include "analysis/profiler/record/waits.h"

#include "analysis/profiler/record/holds.h"
#include "vm/timing/sm.h"

enum { INSTRUCTION_BITS = 22 };
_Static_assert(MAX_INSTRUCTIONS <= 1 << INSTRUCTION_BITS, "a writer must hold any instruction");

// What we remember of a warp from one of its instructions to the next.
typedef struct {
    uint64_t waiting_from; // The cycle after it last issued.
    const Op *last, *last_barrier;
    uint64_t barriers_passed;
    uint64_t writers[]; // For each scoreboard entry: the cycle, and under it the instruction.
} WarpHistory;

struct Waits {
    const Sm *sm;
    Cost *costs;
    Sampler *sampler;
    uint64_t sampled_until; // What begins later is not in the timeline.
    char *histories;        // For each slot.
    size_t history_bytes, entries;
    HoldLog *holds[]; // For each scheduler and unit; NULL until it is first held.
};

// The end of a warp's wait, which is as a rule the issue of its next instruction.
typedef struct {
    const WarpSlot *slot;
    WarpHistory *history;
    const Op *op;
    uint64_t cycle;
} WaitEnd;

Waits *waits_new(const Sm *sm, Cost *costs, Sampler *sampler) {
    const Runner *runner = sm->runner;
    size_t entries = scoreboard_entry(0) + runner->launch->needs.registers;
    size_t bytes = sizeof(WarpHistory) + entries * sizeof(uint64_t);
    Waits *waits = pool_alloc(
        runner->pool, sizeof(Waits) + sm->scheduler_count * UNIT_COUNT * sizeof(HoldLog *), 1);
    *waits = (Waits){
        sm,
        costs,
        sampler,
        sampler ? sampler->timeline.until : 0,
        pool_alloc(runner->pool, runner->places.count * runner->launch->warps_per_block, bytes),
        bytes,
        entries};
    return waits;
}

static inline WarpHistory *history_of(const Waits *waits, uint32_t slot) {
    return (WarpHistory *)(waits->histories + slot * waits->history_bytes);
}

void waits_block_begins(Waits *waits, const BlockPlace *place, uint64_t cycle) {
    for (uint32_t i = 0; i < waits->sm->runner->launch->warps_per_block; i++)
        *history_of(waits, place->first_slot + i) = (WarpHistory){.waiting_from = cycle};
}

static inline uint32_t writer_instruction(uint64_t writer) {
    return writer & ((1U << INSTRUCTION_BITS) - 1);
}

// Accounts for the cycles from `begin` to `end`, which the warp has just waited.
ALWAYS_INLINE void charge(Waits *waits, const WaitEnd *wait, WarpActivity reason,
                          uint32_t instruction, uint64_t begin, uint64_t end) {
    waits->costs[instruction].waits[reason] += end - begin;
    if (begin < waits->sampled_until)
        sampler_add_span(waits->sampler, wait->slot, reason, instruction, begin, end);
}

// Why a warp cannot go on in the cycle after an instruction, whatever comes next.
static inline WarpActivity pause_after(const Op *op) {
    Opcode opcode = op->instruction->opcode;
    if (opcode == OP_BARRIER || opcode == OP_BARRIER_WARP)
        return STATE_BARRIER;
    if (op->timed_as == TIMED_SERIAL)
        return op->kind == KIND_LOAD ? STATE_MEMORY : STATE_DEPENDENCY;
    return opcode == OP_FENCE || op_touches_memory(op) ? STATE_MEMORY : STATE_BRANCH;
}

// Each of the next two charges one kind of wait, and gives the cycle in which it ended.

ALWAYS_INLINE uint64_t charge_pause(Waits *waits, const WaitEnd *wait) {
    const WarpHistory *history = wait->history;
    uint64_t from = history->waiting_from, resume = min_u64(wait->slot->resume, wait->cycle);
    if (resume <= from)
        return from;
    if (history->barriers_passed != wait->slot->place->barriers_passed) {
        // Other lanes of the warp may have run since the first of them reached the barrier.
        charge(waits, wait, STATE_BARRIER, history->last_barrier->index, from, resume);
    } else if (history->last) {
        charge(waits, wait, pause_after(history->last), history->last->index, from, resume);
    } else { // --shuffle held it back at its start.
        charge(waits, wait, STATE_READY, wait->op->index, from, resume);
    }
    return resume;
}

// Where several results are awaited at once, the one that was asked for first takes the blame.
ALWAYS_INLINE uint64_t charge_results(Waits *waits, const WaitEnd *wait, uint64_t from) {
    const Op *op = wait->op;
    const WarpSlot *slot = wait->slot;
    const uint64_t *writers = wait->history->writers;
    for (uint64_t all = min_u64(scoreboard_latest(slot, op, 0) / 2, wait->cycle); from < all;) {
        uint64_t oldest = UINT64_MAX, entry = 0;
        for (unsigned i = 0; i < USUAL_AWAITED + (unsigned)op->more_awaited_count; i++) {
            unsigned at = i < USUAL_AWAITED ? op->awaited[i] : op->more_awaited[i - USUAL_AWAITED];
            uint64_t writer = writers[at] | -(uint64_t)(scoreboard_cycle(slot, at) <= from);
            entry = writer < oldest ? slot->scoreboard[at] : entry;
            oldest = min_u64(oldest, writer);
        }
        uint64_t end = min_u64(entry / 2, all);
        charge(waits, wait, entry & FROM_MEMORY ? STATE_MEMORY : STATE_DEPENDENCY,
               writer_instruction(oldest), from, end);
        from = end;
    }
    return from;
}

ALWAYS_INLINE void charge_turn(Waits *waits, const WaitEnd *wait, HoldLog *log, uint64_t ready) {
    uint32_t waiter = wait->op->index, holder = waiter;
    uint64_t held =
        log && log->free_from > ready ? holds_wait(log, ready, waits->costs, &holder) : 0;
    uint64_t passed_over = wait->cycle - ready - held;
    waits->costs[waiter].waits[STATE_READY] += passed_over;
    // The two may alternate cycle by cycle, so the timeline has only the greater.
    if (ready < waits->sampled_until)
        sampler_add_span(waits->sampler, wait->slot, held > passed_over ? STATE_UNIT : STATE_READY,
                         held > passed_over ? holder : waiter, ready, wait->cycle);
}

static inline uint64_t busy_cycles(const Op *op, const Demand *demand) {
    return op->timed_as == TIMED_ACCESS   ? memory_unit_passes(op, demand->size)
           : op->timed_as == TIMED_SERIAL ? (uint64_t)op->busy * demand->size.passes
                                          : op->busy;
}

void waits_add_issue(Waits *waits, const WarpSlot *slot, const Op *op, const Demand *demand) {
    if (op->kind == KIND_FUNCTION_END) // It is no instruction of the program.
        return;
    uint64_t now = waits->sm->runner->cycle;
    WarpHistory *history = history_of(waits, slot->number);
    const WaitEnd wait = {slot, history, op, now};
    // The schedulers of an SM share one memory unit.
    HoldLog **log =
        &waits->holds[(op->unit == UNIT_MEMORY ? 0 : slot->scheduler * UNIT_COUNT) + op->unit];
    if (now > history->waiting_from) {
        uint64_t ready = charge_results(waits, &wait, charge_pause(waits, &wait));
        if (now > ready)
            charge_turn(waits, &wait, *log, ready);
    }
    if (now < waits->sampled_until) {
        sampler_add_scheduled(waits->sampler, slot, now);
        waits->sampled_until = waits->sampler->timeline.until;
    }

    history->waiting_from = now + 1;
    history->last = op;
    history->barriers_passed = slot->place->barriers_passed;
    if (op->kind == KIND_OTHER && op->instruction->opcode == OP_BARRIER)
        history->last_barrier = op;
    history->writers[op->result] = now << INSTRUCTION_BITS | op->index;
    for (unsigned word = 1; word < op->result_words; word++)
        history->writers[op->result + word] = history->writers[op->result];

    uint64_t busy = busy_cycles(op, demand);
    waits->costs[op->index].unit_cycles += busy;
    if (busy > 1) {
        if (!*log)
            *log = NEW(waits->sm->runner->pool, HoldLog);
        holds_add(*log, op->index, now + busy, (uint32_t)(busy - 1), waits->costs);
    }
}

// A warp that has exited keeps its place until its loads arrive, even if nothing reads them.
static void charge_unread_loads(Waits *waits, WaitEnd wait) {
    const Instruction *code = waits->sm->runner->launch->code->program->code.items;
    uint64_t from = wait.history->waiting_from;
    uint16_t entries[MAX_REGISTERS + 2];
    Op reader = {.more_awaited = entries};
    for (unsigned at = 0; at < waits->entries; at++)
        if (wait.slot->scoreboard[at] & FROM_MEMORY && scoreboard_cycle(wait.slot, at) > from &&
            !instruction_has(&code[writer_instruction(wait.history->writers[at])], FLAG_WRITES))
            entries[reader.more_awaited_count++] = (uint16_t)at;
    wait.op = &reader;
    charge_results(waits, &wait, from);
}

// No issue will end the wait that the warp is in.
static void charge_last_wait(Waits *waits, const WarpSlot *slot, uint64_t cycle) {
    WarpHistory *history = history_of(waits, slot->number);
    const WaitEnd wait = {slot, history, slot->next, cycle};
    if (!history->last || cycle <= history->waiting_from)
        return;
    if (slot->state == WARP_EXITED)
        charge_unread_loads(waits, wait);
    else if (slot->state == WARP_AT_BARRIER && history->last_barrier)
        charge(waits, &wait, STATE_BARRIER, history->last_barrier->index, history->waiting_from,
               cycle);
    else if (slot->state == WARP_RUNNING)
        charge_results(waits, &wait, charge_pause(waits, &wait));
}

void waits_block_ends(Waits *waits, const BlockPlace *place, uint64_t cycle) {
    for (uint32_t i = 0; i < waits->sm->runner->launch->warps_per_block; i++)
        charge_last_wait(waits, sm_slot(waits->sm, place->first_slot + i), cycle);
}

void waits_close(Waits *waits) {
    for (size_t i = 0; i < waits->sm->scheduler_count * UNIT_COUNT; i++)
        if (waits->holds[i])
            holds_settle(waits->holds[i], waits->costs);
}
