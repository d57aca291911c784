// The inside of what builds a trace. It follows the instructions from a batch's pc without running
// them. A word that is a formula is computed there and then, and the trace is limited to the
// scalars for which that comes out alike. Any other word becomes a node of a graph, which is then
// put in order.
#ifndef VM_FASTPATH_TEAM_TRACE_BUILDER_H
#define VM_FASTPATH_TEAM_TRACE_BUILDER_H

#include "vm/fastpath/team/trace.h"

typedef enum {
    // These are rows that are there before any pass.
    NODE_ROWS,
    NODE_SPLAT,
    // These become links.
    NODE_COMPUTE,
    NODE_MERGE, // NodeWord 0 in its lanes, and source 1 in the others.
    NODE_LOAD,
    NODE_TEST, // Finds its lanes, and the others of their parent.
    NODE_STORE,
    NODE_EXPORT, // To a register's rows.
    // This is a pass of its own.
    NODE_PASS,
} NodeKind;

typedef struct Node Node;

// One word of a node, or as many as are wanted from there on.
typedef struct {
    Node *node;
    unsigned word;
} NodeWord;

struct Node {
    uint8_t kind, words;
    uint8_t pass_kind;     // Of a NODE_PASS.
    bool is_transparent;   // Its result has its sources' bits, or at least their NaNs.
    bool ignores_nan_bits; // It gives the same for any NaN in a source.
    bool writes_all_lanes; // A NODE_EXPORT need not spare the other lanes of its warps.
    NodeWord sources[MOST_SOURCES];
    const Op *op;
    const Lanes *where; // It is done in each warp that has any of these,
    Lanes *lanes;       // and these are the lanes that it acts in.
    Links links;
    Move *move;
    LinkKind link;                         // Of a NODE_LOAD or a NODE_STORE.
    unsigned move_offset;                  // The bytes from the move's place to its word.
    const uint32_t *scalars[MOST_SOURCES]; // If each word is the same in all lanes,
    bool is_constant;                      // and if they are the same in all runs.
    const Node *overwritten; // The rows that a NODE_EXPORT replaces, if the trace reads them.
    SourceRows rows;         // Where it is, once it is anywhere.
    Node *export;            // A NODE_EXPORT that takes it, if there is one.
    Node *previous, *next;

    // These are for putting them in order.
    unsigned uses, pass;
    unsigned segment; // Within a segment of a chain, no access depends on another, so links may go
                      // in any order.
    uint64_t temporaries; // A bit for each that it has taken.
    bool bits_matter, is_done;
    bool must_be_fetched; // If it is a load, it cannot be an operand where it is in memory.
    bool is_in_place;
};

// What one register holds in some lanes.
typedef struct Word {
    const Offsets *offsets; // NULL unless it is a formula.
    uint32_t scalar;
    Scalar *variable; // NULL if the scalar is the same in every run.
    NodeWord vector;  // A formula has none until one is needed.
    bool is_pinned; // It follows from a variable, though the limits on that have made it constant.
    bool is_truth;  // It is 0 or 1.
    Lanes *lanes;
    struct Word *older; // What the other lanes hold; NULL if that is what they started with.
    Lanes *nonzero;     // If it has been a guard: those that it chose of their parent.
} Word;

// A store that the trace has made.
typedef struct Written {
    const Move *move; // NULL if it may be anywhere.
    struct Written *next;
} Written;

typedef struct {
    const Runner *runner;
    const Batch *batch;
    Values *values;
    Trace *trace;
    size_t used; // Of the builder's own memory.

    // The instruction that is being followed.
    const Op *op;
    bool is_erratic;
    Lanes *where, *acting;

    Word *registers[MAX_REGISTERS + 1], *inputs[MAX_REGISTERS + 1];
    Word *block_rows[SPECIAL_COUNT + 2];
    Node *first_node, *last_node;
    Input **input_end;
    Scalar **scalar_end;
    Lanes *all_lanes;
    Written *written;
} Builder;

ALWAYS_INLINE void *take_zeros(uint8_t *memory, size_t *used, size_t bytes, size_t alignment) {
    size_t start = round_up(*used, alignment);
    *used = start + bytes;
    return memset(memory + start, 0, bytes);
}

// The first lasts as long as the trace, and the second until it has been built.
#define TRACE_NEW(builder, Type, count)                                                            \
    ((Type *)take_zeros((builder)->values->traces->memory, &(builder)->values->traces->used,       \
                        (count) * sizeof(Type), _Alignof(Type)))
#define BUILDER_NEW(builder, Type)                                                                 \
    ((Type *)take_zeros((builder)->values->traces->builder_memory, &(builder)->used, sizeof(Type), \
                        _Alignof(Type)))

#define LIST_PUSH(first, item) ((item)->next = (first), (first) = (item))

static inline bool is_variable(const Word *word) {
    return word->variable && word->variable->range.length > 0;
}

static inline Formula formula_of(const Word *word) {
    return (Formula){word->offsets, word->scalar};
}

static inline bool is_uniform_word(const Word *word) {
    return word->offsets && word->offsets->id == 0;
}

// Whether every lane of the first is in the second, in every run.
static inline bool is_within(const Lanes *lanes, const Lanes *whole) {
    if (whole->is_fixed)
        return mask_covers(&whole->mask, &lanes->bound);
    while (lanes && lanes != whole)
        lanes = lanes->parent;
    return lanes;
}

// Whether each warp has either all its lanes or none, in every run.
static inline bool has_whole_warps(const Lanes *lanes) {
    return lanes->is_fixed &&
           mask_count(&lanes->mask) == count_lanes(mask_warps(&lanes->mask)) * WARP_LANES;
}

// These are in trace_words.simd.c.
Word *SIMD_NAME(read_word)(Builder *builder, RowRef operand, Lanes *lanes);
// Gives the acting lanes one word of the instruction's result.
void SIMD_NAME(write_word)(Builder *builder, unsigned word, Word value);
Node *SIMD_NAME(add_node)(Builder *builder, NodeKind kind, unsigned words);
NodeWord SIMD_NAME(vector_of)(Builder *builder, Word *word);
// So many words of an operand in adjacent rows, for the acting lanes.
NodeWord SIMD_NAME(read_vectors)(Builder *builder, RowRef operand, unsigned words);
// Those of the lanes in which the word is not zero; their `other` has the rest. If one of the two
// is always empty, this gives `lanes` or NULL.
Lanes *SIMD_NAME(split_lanes)(Builder *builder, Word *word, Lanes *lanes);
// Lists the registers that the trace must leave for the instructions after its end.
void SIMD_NAME(add_outputs)(Builder *builder);

// A copy that any link can take as an operand, unless the word is one already.
NodeWord SIMD_NAME(in_plain_form)(Builder *builder, NodeWord word);

// These are in trace_arithmetic.simd.c.
Scalar *SIMD_NAME(add_scalar)(Builder *builder, ScalarKind kind, uint32_t value);
Scalar *SIMD_NAME(add_later_word)(Builder *builder, Scalar *first, unsigned word, uint32_t value);
// Where the trace will find the word's scalar.
const uint32_t *SIMD_NAME(scalar_of)(Builder *builder, const Word *word);
// The trace is only for runs in which the word's scalar is at most so far below or above its own.
void SIMD_NAME(limit)(Builder *builder, const Word *word, uint64_t below, uint64_t above);
// The same, for those in which never_wraps holds of `inner`, which is that scalar shifted and
// moved.
void SIMD_NAME(limit_wrapping)(Builder *builder, const Word *word, uint32_t inner, bool is_signed,
                               unsigned shift);
// This and the next are false if the instruction cannot be in a trace.
bool SIMD_NAME(follow_arithmetic)(Builder *builder);

// These are in trace_access.simd.c.
bool SIMD_NAME(follow_access)(Builder *builder);
bool SIMD_NAME(moves_may_overlap)(const Move *one, const Move *other);

// In trace_order.simd.c. Makes the passes. False if it runs out of temporary rows or of memory.
bool SIMD_NAME(order_nodes)(Builder *builder);

#endif
