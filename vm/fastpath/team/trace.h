// A trace is a path through a kernel that a team takes often, compiled for the formulas that its
// registers had. All that the team would look up for each instruction has been looked up once, and
// what is the same every time has been worked out. It runs in three parts:
//
//  1. Its scalars are computed, and each must be in the range for which the trace was made. If
//     one is not, nothing has changed, and another version of the trace is tried.
//  2. Its passes do the work on vectors, mostly as chains (chain.h).
//  3. The registers that may be read later get their values, and the statistics are added up.
//
// So a trace is done whole or not at all, and only when nobody watches.
#ifndef VM_FASTPATH_TEAM_TRACE_H
#define VM_FASTPATH_TEAM_TRACE_H

#include "vm/fastpath/team/chain.h"
#include "vm/fastpath/team/formulas.h"
#include "vm/fastpath/team/parking.h"
#include "vm/fastpath/team/team_access.h"

#define FOR_EACH_LISTED(Type, item, first) for (Type *item = (first); item; item = item->next)

// Some of the team's threads: those that start the trace, or those of them that a guard chooses.
typedef struct Lanes {
    TeamMask mask;  // Unless it is fixed, each run finds it anew,
    TeamMask bound; // within this.
    bool is_fixed;
    struct Lanes *parent, *other; // The guard parted the first into these lanes and the second.
    struct Node *test;            // What finds the mask, while the trace is being built.
    // How many instructions they issue, how many of those are branches that the others do not take,
    // and their flops for one lane.
    uint32_t rounds, branches, flops;
    struct Lanes *next;
} Lanes;

// A byte of the host's memory, which moves as a scalar does.
typedef struct {
    uint8_t *memory; // When the scalar is `origin`.
    const uint32_t *scalar;
    uint32_t origin;
    int32_t scale;
} Spot;

ALWAYS_INLINE uint8_t *spot_at(const Spot *spot, uint32_t scalar) {
    return spot->memory + (ptrdiff_t)(int32_t)(scalar - spot->origin) * spot->scale;
}

ALWAYS_INLINE uint8_t *spot_now(const Spot *spot) {
    return spot_at(spot, *spot->scalar);
}

ALWAYS_INLINE bool move_alike(const Spot *one, const Spot *other) {
    return one->scale == other->scale && (one->scale == 0 || one->scalar == other->scalar);
}

// A register that the trace reads, and the form that it must have.
typedef struct Input {
    const Value *value;
    const Offsets *offsets; // NULL if it is to be in its rows.
    uint32_t row_offset;
    bool takes_formulas; // It may be any formula, and is then put in its rows.
    const Op *reader;
    struct Input *next;
} Input;

typedef enum {
    SCALAR_COPY,
    SCALAR_LOAD,
    SCALAR_NARROW,  // By an instruction's scalar form, on words,
    SCALAR_WIDE,    // or with 64 bits.
    SCALAR_FORMULA, // By `evaluate`, which must also give the same offsets.
} ScalarKind;

// A word that is the same in all threads, and may differ from run to run.
typedef struct Scalar {
    struct Scalar *next;
    uint32_t words[4]; // Its value, and any later words that are computed or loaded with it.
    ValidRange range;
    uint8_t kind, bytes;
    ScalarFunction *function;
    const uint32_t *low_words[SOURCES], *high_words[SOURCES];
    Spot spot;
    const Op *op;
    const Offsets *source_offsets[SOURCES], *offsets;
    const uint32_t *where; // Its value is there, even if it is left out of the trace.
    // The range reaches so far on each side of the value that it had when the trace was built.
    uint32_t below, above;
    const Op *limiter; // The last instruction to narrow it, or NULL if none has.
} Scalar;

// A row that is to have a scalar in every lane.
typedef struct Splat {
    Row *row;
    const uint32_t *scalar;
    struct Splat *next;
} Splat;

// A link's operand that is in the machine's memory, at an address that is not the same every time.
typedef struct Patch {
    const uint8_t **first;
    Spot spot;
    struct Patch *next;
} Patch;

// The same for a LINK_PREFETCH. An instruction's next access is usually as far again from this one,
// in the next block or the next trip of a loop. The host does not foresee that where it is several
// rows of a matrix, or a stride of the whole grid.
typedef struct Forecast {
    const uint8_t **first;
    Spot spot;
    uint32_t latest; // The scalar in the last run.
    struct Forecast *next;
} Forecast;

// An access whose address is a formula.
typedef struct Move {
    Shortcut shortcut;
    Spot spot;      // Of its plan's lowest byte.
    uint32_t first; // The first thread's address, when the trace was built.
    Lanes *lanes;
    // Unless `form` is FORMS, its lanes are a link's operand, which starts so many bytes from the
    // spot.
    OperandForm form;
    int32_t start, warp_step, half_step;
    struct Move *next;
} Move;

typedef enum {
    PASS_CHAIN,
    PASS_CALL,      // Of a lane function.
    PASS_PACK,      // It copies words into adjacent rows.
    PASS_MOVE,      // Any plan.
    PASS_IRREGULAR, // An access with no plan. It may fail, so nothing has been stored before it.
} PassKind;

enum { MOST_SOURCES = 4 };
enum { SOURCE_BASE, SOURCE_INDEX, SOURCE_A, SOURCE_B }; // Those of an access.

// Work that every warp of its lanes finishes before any begins the next.
typedef struct Pass {
    struct Pass *next;
    const Lanes *lanes;
    uint8_t kind, words;
    const ChainLink *links;
    const Op *op;
    const Move *move;
    SourceRows d, sources[MOST_SOURCES];
} Pass;

// A register that the trace writes: as a formula, as a truth, or with neither in its rows.
typedef struct Output {
    uint32_t row_offset;
    const Lanes *lanes, *truth;
    const Offsets *offsets;
    const uint32_t *scalar;
    struct Output *next;
} Output;

// What lanes other than those that start a trace have issued.
typedef struct {
    uint64_t rounds, warps, lanes;
} Issued;

struct Trace {
    const Op *start, *end;      // `start` is NULL once it has been dropped.
    const Op *lowest, *highest; // Of the places that it passes after its start.
    uint32_t length, barriers;  // In instructions.
    // Unless this is NULL, it matters whether any other live lanes are parked there, where they
    // have no use for some results.
    const Op *parking_place;
    bool others_are_parked;
    bool stops_short;    // The instruction at its end cannot be in a trace.
    uint32_t bytes;      // All that it has follows it in memory.
    bool needs_all_live; // Every live lane of its warps must be active.
    bool has_run;
    bool may_fail;    // It has a PASS_IRREGULAR.
    Trace *next;      // Another version, with the same start.
    Trace *successor; // The one that the team ran after it last time.
    Lanes *lanes;     // Those that start it.
    Input *inputs;
    Scalar *scalars;
    Splat *splats;
    Patch *patches;
    Pass *passes;
    Output *outputs;
    Forecast *forecasts;
    // What is the same in every run has been added up. These two lists have the rest.
    Lanes *unfixed;
    Move *uncounted;
    Issued issued;
    bool has_counts;
    Counts counts;
};

// Most launches that are too short to repay a trace do not come to any place this often.
enum { FIRST_WAIT = 16 };

ALWAYS_INLINE Site *site_of(const Values *values, const Op *op) {
    Traces *traces = values->traces;
    Site *site = &traces->sites[values->number][op->index % SITES];
    if (site->op != op || site->epoch != traces->epoch)
        *site = (Site){op, .epoch = traces->epoch, .wait = FIRST_WAIT};
    return site;
}

ALWAYS_INLINE bool is_whole_block(const Batch *batch) {
    const Block *block = batch->values->warps->block;
    return batch->has_all_live && count_lanes(batch->warps) == block->live_warps &&
           team_is_whole_block(block->launch);
}

// Adds what some lanes have issued.
ALWAYS_INLINE void count_lanes_of(const Lanes *lanes, Issued *issued, Counts *counts) {
    if (!(lanes->rounds | lanes->flops | lanes->branches))
        return;
    const WarpMask warps = mask_warps(&lanes->mask);
    const uint64_t count = mask_count(&lanes->mask);
    issued->rounds += warps ? lanes->rounds : 0;
    issued->warps += (uint64_t)lanes->rounds * count_lanes(warps);
    issued->lanes += lanes->rounds * count;
    counts->flops += lanes->flops * count;
    if (lanes->branches)
        counts->divergent_branches +=
            (uint64_t)lanes->branches * count_lanes(warps & mask_warps(&lanes->other->mask));
}

typedef enum {
    TRACE_RAN,
    TRACE_RAN_SHORT, // The batch is now at an instruction where no trace starts.
    TRACE_NOT_YET,   // One may start at that instruction later, so none need start just after it.
    TRACE_NONE,
} TraceOutcome;

// In trace_choice.simd.c. Takes the batch along a trace from its pc, in fewer than `most` rounds in
// all.
TraceOutcome SIMD_NAME(try_trace)(Runner *runner, Batch *batch, uint64_t most);

// The same, for one that takes it to the end of the kernel. It builds none.
bool SIMD_NAME(try_whole_trace)(Runner *runner, Batch *batch, uint64_t most);

// In trace_build.simd.c. Gives one that suits the batch, or NULL. There is room for it.
enum { MOST_BYTES_OF_TRACE = 1 << 19 };
Trace *SIMD_NAME(trace_build)(const Runner *runner, const Batch *batch, bool fixes_mask);

#endif
