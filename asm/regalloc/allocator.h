// What the passes of the register allocator share. allocate.c lists them in the order they run.
#ifndef ASM_REGALLOC_ALLOCATOR_H
#define ASM_REGALLOC_ALLOCATOR_H

#include "asm/regalloc/allocate.h"
#include "asm/regalloc/ranking.h"
#include "asm/regalloc/timeline.h"
#include "support/graph.h"
#include "support/map.h"

enum { WORD_BYTES = 4, MAX_NAME_WORDS = 4, STACK_ALIGNMENT = 16 };

// An instruction to find registers for: one that was written, or one of several that stand for it.
// Its labels count statements.
typedef struct {
    Instruction instruction;
    uint32_t written_as;
    uint32_t block;
    // If its guarded write starts a name's life, the point up to which only some lanes have a
    // value.
    uint32_t partial_end;
} Statement;

// Time is counted in points. Parameters arrive at point 0, and each statement then has three: it
// reads, it runs (which is when a call changes r0 to r15), and it writes.
enum { ENTRY_POINT = 0, POINTS_PER_STATEMENT = 3 };

static inline uint32_t read_point(size_t statement) {
    return (uint32_t)statement * POINTS_PER_STATEMENT + 1;
}

static inline uint32_t run_point(size_t statement) {
    return read_point(statement) + 1;
}

static inline uint32_t write_point(size_t statement) {
    return read_point(statement) + 2;
}

static inline uint32_t statement_at(uint32_t point) {
    return (point - 1) / POINTS_PER_STATEMENT;
}

// A basic block: statements that always run one after the other.
typedef struct {
    uint32_t first, end;
    uint32_t stage; // No path leads to a lower stage. The blocks of one loop nest share theirs.
    unsigned loop_depth;
} BasicBlock;

// What is known about a name.
typedef struct {
    uint32_t words;
    Ranges live[MAX_NAME_WORDS]; // For each word, when it holds something that will be read.
    Range extent;                // From the first of those points to the last.
    Ranges wishes;               // Further points at which it prefers not to share its registers.
    uint64_t weight;             // A guess at how often it is read or written.
    unsigned loop_depth;         // Of its deepest use.
    unsigned arriving_words;     // Of a parameter: a bit for each word that the function needs.
    bool may_be_unset;           // Some path leads to a read of it without a write.
    bool crowded_out;            // So much else is live that it goes straight to the frame.
    uint32_t bundle, first_word; // Its bundle, and where in it the name starts.
} Value;

// Names that share one home, because movs join them and they are never live together.
typedef struct {
    uint32_t words; // 0 if it has been merged into another, or is never used.
    Ranges live[MAX_NAME_WORDS];
    Range extent;
    Ranges wishes;
    uint64_t weight;
    unsigned loop_depth;
    uint32_t hint;    // The register that would save a move for a call or ret, or NO_INDEX.
    uint32_t partner; // A bundle whose register would save a mov, or NO_INDEX.
    bool spilled;
    uint32_t location; // Its first register, or its offset from sp.
} Bundle;

// Where a word of a name starts to be live though nothing has written it.
typedef struct {
    uint32_t value, word;
    UnsetWhen when;
    uint32_t statement;
    uint32_t next_block; // Of UNSET_ON_WAY.
} UnsetStart;

// From sp up: arguments for calls, .local variables, spilled names, saved registers, the old sp.
typedef struct {
    uint32_t *local_offsets;
    uint32_t bytes;
    bool realigns; // It rounds sp down, and so has to remember the old one.
    RegisterSet saved;
    uint32_t saved_offset, old_sp_offset;
} StackFrame;

typedef struct {
    Pool *pool; // For what is not part of the result.
    const NamedFunction *function;
    VEC(Statement) statements;
    uint32_t *first_statement; // For each written instruction, and for the end.
    VEC(BasicBlock) blocks;
    Graph flow;        // Its nodes are the blocks.
    VEC(Value) values; // The function's names, then those that the allocator made up.
    VEC(Bundle) bundles;
    VEC(UnsetStart) unset_starts;
    Timeline *timeline;      // Which registers are taken when.
    unsigned registers_used; // One more than the highest that a bundle has.
    bool scratch_for_all;    // Every name has scratch registers set aside, spilled or not.
    StackFrame frame;
    Map landings; // For a jump and a ret: where it lands, if not at the ret's first instruction.
    Allocation result;
} Allocator;

void place_locals(Allocator *allocator);
void make_statements(Allocator *allocator);
void find_blocks(Allocator *allocator);
void find_liveness(Allocator *allocator);
void coalesce(Allocator *allocator);
// False if the names do not all fit in registers.
bool assign_without_spills(Allocator *allocator);
void assign_with_spills(Allocator *allocator);
void finish_frame(Allocator *allocator);
void rewrite(Allocator *allocator);
// `code_starts` says where the code of each statement starts, and where the last ends.
void list_homes(Allocator *allocator, const uint32_t *code_starts);
void list_unset_names(Allocator *allocator, const uint32_t *code_starts);

static inline uint32_t point_count(const Allocator *allocator) {
    return read_point(allocator->statements.count);
}

static inline Bundle *bundle_of(const Allocator *allocator, const Operand *name) {
    return &allocator->bundles.items[allocator->values.items[name->index].bundle];
}

// Which word of its bundle an operand starts at.
static inline uint32_t word_in_bundle(const Allocator *allocator, const Operand *name) {
    return allocator->values.items[name->index].first_word + (uint32_t)name->bits;
}

static inline Operand *operand_to_change(Instruction *instruction, size_t i) {
    return i < SLOT_COUNT ? &instruction->operands[i] : &instruction->list[i - SLOT_COUNT];
}

static inline Operand numbered_operand(uint32_t first, unsigned words) {
    return (Operand){.kind = OPERAND_REGISTER, .words = words, .index = first};
}

static inline Operand constant_operand(uint32_t value) {
    return (Operand){.kind = OPERAND_CONSTANT, .words = 1, .bits = value};
}

// Arguments are laid out as one run of words, each at a multiple of its own width. The first eight
// words are r0 to r7 and the rest are on the stack. Gives the word at which the next one starts.
static inline uint32_t place_argument(uint32_t *words_so_far, unsigned words) {
    uint32_t first = (*words_so_far + words - 1) / words * words;
    *words_so_far = first + words;
    return first;
}

#endif
