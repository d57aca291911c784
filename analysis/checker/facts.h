// What the checker works out once about each instruction and each function.
#ifndef ANALYSIS_CHECKER_FACTS_H
#define ANALYSIS_CHECKER_FACTS_H

#include "analysis/checker/ranges.h"
#include "vm/simt/view.h"

typedef struct {
    uint64_t rows;      // The row_bit of each register that it reads or writes.
    uint64_t read_rows; // The same, for those that it reads.
    uint8_t read[12];   // The rows of the registers that it reads, but for a print's arguments.
    uint8_t read_count;
    uint8_t written, written_count;
    uint8_t access_kind;
    uint8_t range_index;    // Where the screen keeps the range of its accesses.
    bool may_spin;          // It is a relaxed load, and a loop goes back before anything is stored.
    bool may_be_speculated; // It is a CUDA kernel's load from a fixed place.
    bool crosses;
    bool divides_quietly;      // So its result may be unset even if its sources are not.
    bool is_simple;            // It needs no check if its registers are set and hold no pointers.
    bool is_plain_access;      // It is an access with no rules of its own.
    bool makes_frame;          // It takes from sp, in a function with named registers.
    bool names_array;          // It takes the address of one whose bounds are checked.
    bool lacks_result;         // It is a ret with named registers and no value.
    uint32_t local_use;        // 1 + its index in the program's local_uses, or 0.
    bool has_unset_names;      // Some of the program's unset_names are at it.
    uint32_t first_unset_name; // The index of the first of those.
} InstructionFacts;

static inline unsigned register_row(unsigned number) {
    return scoreboard_entry(number) - 1;
}

// A row's bit in a set of rows. Rows from 63 up share one bit.
static inline uint64_t row_bit(unsigned row) {
    return UINT64_C(1) << (row < 63 ? row : 63);
}

enum {
    HAS_FENCE = 1,
    HAS_CAS = 2,
    HAS_CALL = 4,
    MAY_BREAK_CONVENTION = 8,
    KEEPS_HEAP = 16,
    WRITES_1_BYTE = 32,
    WRITES_2_BYTES = 64,
    HAS_COPY = 128,
};

typedef struct {
    unsigned flags;
    VEC(const Variable *) shared_variables; // Those that it names.
} FunctionFacts;

typedef struct {
    InstructionFacts *instructions;
    FunctionFacts *functions;
    bool speculates_globals;         // Some load from a global may_be_speculated.
    const Variable *heap, *heap_map; // The runtime library's, or NULL.
} ProgramFacts;

ProgramFacts program_facts(Pool *pool, const Code *code);

#endif
