// The inside of the checker, for the files of this folder.
#ifndef VM_CHECK_STATE_H
#define VM_CHECK_STATE_H

#include "support/page_table.h"
#include "vm/check/findings.h"
#include "vm/check/history.h"
#include "vm/check/uses.h"
#include "vm/simt/view.h"

// Which bits of a word hold nothing in particular, and why.
typedef struct {
    uint32_t bits;
    Stamp origin;
} Unset;

// A shared or local array, and the lanes whose value points into it.
typedef struct {
    uint32_t start, bytes;
    uint32_t index;    // In the program's variables if it is shared, and else in its local_uses.
    uint32_t named_at; // The instruction that took its address.
    LaneMask lanes;
} Array;

// Which array's address each lane of a register or a stack word was computed from.
typedef struct {
    LaneMask lanes; // From any array's. Those that none of `arrays` has are mixed.
    unsigned count;
    Array arrays[3];
} Provenance;

// The same for a register, or a word of the stack, in each lane.
typedef struct {
    LaneMask lanes;     // Those with any unset bit. The rest is only about them.
    LaneMask untouched; // Those in which nothing has written it; these have no entry below.
    uint32_t bits[WARP_LANES];
    Stamp origins[WARP_LANES];
    Provenance provenance;
} UnsetRow;

enum { RECENT_LOADS = 8 };

typedef struct {
    Row address;
    LaneMask lanes;
    uint32_t bytes, instruction;
} RecentLoad;

// A store.async. Each lane's belongs to a group, and perhaps to an mbarrier.
typedef struct {
    Row address, group, mbarrier, values[4];
    uint64_t time;
    LaneMask lanes; // Those that have not been waited for.
    LaneMask tied;  // Those that have an mbarrier.
    uint32_t bytes;
} PendingCopy;

// A register that a function has written and must put back.
typedef struct {
    unsigned number;
    LaneMask lanes;
    LaneMask by_atomic; // Those in which a global atomic wrote it last, whose result may come late.
    Row before;
    Stamp writes[WARP_LANES];
} Borrowed;

// The calls that the lanes of a warp are in at one depth.
typedef struct {
    Stamp calls[WARP_LANES];
    LaneMask set[FIRST_KEPT_REGISTER];    // Where this function, or its arguments, set each.
    uint32_t writer[FIRST_KEPT_REGISTER]; // 1 + the last instruction of the call to write each.
    LaneMask has_result[2];               // Where it, or a call that it made, wrote r0 and r1.
    uint32_t deepest;                     // The lowest address that it has stored to on the stack.
    VEC(Borrowed) borrowed;
} CallFrame;

// What orders the lanes of a warp. Each number is a time before which accesses are known.
typedef struct {
    uint64_t by_all;                        // Every lane knows every other's.
    uint64_t acquired[WARP_LANES];          // This lane knows every other's.
    uint64_t heard[WARP_LANES][WARP_LANES]; // The first lane knows the second's.
    LaneMask wanted[WARP_LANES];            // By each lane that is at a barrier.warp.
} LaneOrder;

typedef struct BlockCheck BlockCheck;

typedef struct {
    const Warp *warp;
    BlockCheck *block;
    uint64_t doubtful; // The row_bit of each register that may have an unset bit.
    uint64_t pointers; // The same for each that has a provenance.
    bool has_pointers_on_stack;
    LaneMask at_warp_barrier;
    UnsetRow *registers;      // By register_row.
    PageTable stack;          // Of STACK_PAGE_ROWS rows each.
    VEC(CallFrame) frames;    // By depth.
    Clock *known;             // What other warps did that comes before all that this one does next.
    Clock *fenced;            // What its atomics pass on.
    LaneOrder *lane_order;    // NULL until its lanes first synchronise.
    uint64_t barrier_arrival; // The time of its last barrier instruction.
    RecentLoad *recent_loads; // A ring, in kernels that have an atom.cas.
    unsigned load_count;
    LaneMask relaxed_store_lanes; // Those of its last relaxed store to several shared words.
    uint64_t relaxed_store_time;
    VEC(PendingCopy) copies;
    Row groups_committed;
} WarpCheck;

struct BlockCheck {
    uint32_t index;
    uint64_t barrier_time; // When it last passed one.
    WarpCheck *warps;
    History shared_history;
    Unset *shared;       // For each word. Nothing has written those whose origin is 0.
    size_t shared_unset; // How many words have an unset bit.
};

typedef struct CoreCheck CoreCheck;

// What the cores of a launch share. Each launch comes after all before it, so it starts afresh.
typedef struct {
    const LaunchState *state;
    CheckOptions options;
    const Uses *uses;
    bool timed, has_fences, has_cas, checks_calls;
    bool in_order;      // Events come in (cycle, SM) order, and so on one thread.
    bool among_threads; // Several cores may be running at once.
    VEC(const Variable *) shared_variables; // Those that the kernel names, if it is from PTX.
    Findings *findings;                     // The run's.
    CoreCheck **cores;                      // By their index; NULL until they start a block.
    size_t core_count;
    History global_history;
    Events global_events;
    atomic_bool has_global_race;
    // These are for a launch that is in order.
    uint64_t time;
    Clocks clocks;
    int64_t spare_bytes; // For more layers than a page usually gets.
} LaunchCheck;

// All that is private to the blocks of one SM, or of one thread of a fast run.
struct CoreCheck {
    // The instruction that is issuing.
    const Issue *issue;
    WarpCheck *warp;
    // How many instructions issued before it: in the whole run if the launch is in order, and
    // otherwise on this core. Only the times of one block are ever compared.
    uint64_t time;
    Stamp latest_event;
    Stamp global_stamp; // Of the access to global memory at `global_time`.
    uint64_t global_time;

    LaunchCheck *launch;
    const Program *program;
    const Uses *uses;
    VEC(BlockCheck *) blocks; // By place.
    Events events;            // All but the accesses to global memory.
    EventNumbers numbers, global_numbers;
    Pool *pool;
    Arena arena;
    Findings *findings; // The run's if the launch is in order, and otherwise its own.
    Findings own_findings;
};

static inline LaneMask lanes_equal_to(const Row *row, uint32_t value) {
    uint32_t differences = 0;
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        differences |= row->lane[lane] ^ value;
    LaneMask lanes = ALL_LANES;
    for (unsigned lane = 0; differences && lane < WARP_LANES; lane++)
        lanes ^= (LaneMask)(row->lane[lane] != value) << lane;
    return lanes;
}

static inline const Instruction *issuing(const CoreCheck *check) {
    return check->issue->op->instruction;
}

static inline const Function *issuing_function(const CoreCheck *check) {
    return &check->program->functions.items[check->issue->op->function];
}

static inline Event past_event(const CoreCheck *check, Stamp stamp) {
    return event_of(&check->events, stamp);
}

// An event of the instruction that is issuing.
static inline Event event_now(const CoreCheck *check, EventKind kind, uint32_t detail) {
    const WarpCheck *warp = check->warp;
    return (Event){check->time,
                   warp->block->index,
                   warp->warp->index,
                   kind,
                   .instruction = check->issue->op->index,
                   .detail = detail};
}

// Its stamp for lane 0. Asking for the same event twice running makes only one.
static inline Stamp stamp_of(CoreCheck *check, Event event) {
    Event latest = past_event(check, check->latest_event);
    if (!check->latest_event || latest.time != event.time || latest.kind != event.kind ||
        latest.detail != event.detail || latest.instruction != event.instruction ||
        latest.is_padding != event.is_padding)
        check->latest_event = events_add(&check->events, &check->numbers, event);
    return check->latest_event;
}

static inline Stamp stamp_now(CoreCheck *check, EventKind kind, uint32_t detail) {
    return stamp_of(check, event_now(check, kind, detail));
}

#endif
