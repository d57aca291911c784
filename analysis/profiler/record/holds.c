#include "analysis/profiler/record/holds.h"

#include "support/arith.h"

static Hold *hold_at(HoldLog *log, uint64_t number) {
    return &log->ring[number % LOGGED_HOLDS];
}

static void charge_oldest(HoldLog *log, Cost *costs) {
    const Hold *hold = hold_at(log, log->first++);
    log->waiters += hold->more_waiters;
    costs[hold->instruction].waits[STATE_UNIT] += (uint64_t)log->waiters * hold->cycles;
}

void holds_add(HoldLog *log, uint32_t instruction, uint64_t end, uint32_t cycles, Cost *costs) {
    if (log->count - log->first == LOGGED_HOLDS)
        charge_oldest(log, costs);
    uint32_t held_before = hold_at(log, log->count - 1)->held_so_far;
    *hold_at(log, log->count++) =
        (Hold){end, held_before + cycles, cycles, instruction, log->next_waiters};
    __builtin_prefetch(hold_at(log, log->count + 4)); // Other SMs have used the host's cache since.
    log->next_waiters = 0;
    log->free_from = end;
}

uint64_t holds_wait(HoldLog *log, uint64_t ready, Cost *costs, uint32_t *holder) {
    uint64_t at = max_u64(log->finger, log->first);
    while (at > log->first && hold_at(log, at - 1)->end > ready)
        at--;
    while (hold_at(log, at)->end <= ready)
        at++;
    log->finger = at;

    // The warp may have come partway through the first hold, so that one is charged now.
    const Hold *first = hold_at(log, at), *last = hold_at(log, log->count - 1);
    uint64_t part = min_u64(first->cycles, first->end - ready);
    costs[first->instruction].waits[STATE_UNIT] += part;
    if (first != last) {
        hold_at(log, at + 1)->more_waiters++;
        log->next_waiters--;
    }
    *holder = first->instruction;
    return part + (last->held_so_far - first->held_so_far);
}

void holds_settle(HoldLog *log, Cost *costs) {
    while (log->first < log->count)
        charge_oldest(log, costs);
}
