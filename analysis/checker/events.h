// Instructions that warps issued, each kept for as long as a finding might have to name it. The
// lanes of an instruction share one event, so recording who touched a word takes only four bytes.
// Events that nothing refers to any more are freed by a mark-and-sweep collection.
#ifndef VM_CHECK_EVENTS_H
#define VM_CHECK_EVENTS_H

#include "support/pool.h"
#include "vm/lanes/row.h"

#include <stdatomic.h>

typedef enum {
    EVENT_PLAIN,   // An instruction issued. detail: for an access, log2 of each lane's bytes.
    EVENT_RELEASE, // An atomic issued, after a fence. detail: the same.
    // The rest are origins of unset values. The first three are places that nothing has written.
    EVENT_UNSET_REGISTER, // detail: its number.
    EVENT_UNSET_NAME,     // detail: its place among the program's unset names.
    EVENT_UNSET_MEMORY,   // detail: the address.
    EVENT_PAST_END,       // A load.partial ran past the end of its variable.
    EVENT_NO_QUOTIENT,    // A quiet division. detail: 1 if by zero, 0 if it overflowed.
    EVENT_ABSENT_LANE,    // detail: the lane that a shuffle asked for.
    EVENT_COPY_PENDING,   // A store.async that has not been waited for.
    EVENT_LOST_IN_CALL,   // detail: see lost_detail.
    EVENT_BELOW_SP,       // A call, during which a word of the caller's was below sp.
    EVENT_NO_RESULT,      // A ret that gives none.
} EventKind;

typedef struct {
    uint64_t time; // As in its RunnerCheck.
    uint32_t block;
    uint16_t warp;
    uint8_t kind;
    bool is_padding;      // The unset bits may be a struct's padding, and have only been copied.
    uint32_t instruction; // NO_INDEX for an unset register that nothing has read yet.
    uint32_t detail;
} Event;

// What kind of synchronisation it would take to order two events.
typedef enum { SAME_WARP, SAME_BLOCK, OTHER_BLOCK } Distance;

static inline Distance distance_between(Event one, Event other) {
    return one.block != other.block ? OTHER_BLOCK : one.warp != other.warp ? SAME_BLOCK : SAME_WARP;
}

// An event's number times 32, plus one of its lanes. Zero is none.
typedef uint32_t Stamp;

// Several threads may add to one table at once, if it has room reserved for all that they add.
typedef struct {
    Pool *pool;
    Event *table;
    uint8_t *kept; // For each of the first `known`: whether it outlived the last collection.
    uint32_t known, capacity;
    uint32_t collect_at;
    uint64_t looked_at;
    atomic_uint given_out; // The numbers below this have been given out since the last collection.
} Events;

// A batch of event numbers that one thread may use. It must be zeroed after each collection.
typedef struct {
    uint32_t next, end;
} EventNumbers;

enum { EVENT_BATCH = 128 };

void events_start(Events *events, Pool *pool);
// Makes room for so many more numbers to be given out.
void events_reserve(Events *events, uint64_t count);
EventNumbers events_take_batch(Events *events);

// Gives its stamp for lane 0.
static inline Stamp events_add(Events *events, EventNumbers *numbers, Event event) {
    uint32_t number;
    do {
        if (numbers->next == numbers->end)
            *numbers = events_take_batch(events);
        number = numbers->next++;
    } while (number < events->known && events->kept[number]);
    events->table[number] = event;
    return number * WARP_LANES;
}

static inline Event event_of(const Events *events, Stamp stamp) {
    return events->table[stamp / WARP_LANES];
}

static inline unsigned stamp_lane(Stamp stamp) {
    return stamp % WARP_LANES;
}

static inline bool same_event(Stamp one, Stamp other) {
    return (one ^ other) < WARP_LANES;
}

static inline bool events_need_collecting(const Events *events) {
    return atomic_load_explicit(&events->given_out, memory_order_relaxed) >= events->collect_at;
}

// To collect: begin, keep every stamp that is still held, and end, which frees the other events.
void events_begin_collecting(Events *events);
void events_keep(Events *events, const Stamp *stamps, size_t count);
void events_end_collecting(Events *events);

#endif
