// An instruction, decoded once into the form in which it runs. Each operand names a Row, which is
// one word for each lane (vm/lanes/row.h).
#ifndef VM_DECODE_OP_H
#define VM_DECODE_OP_H

#include "isa/program.h"
#include "vm/lanes/lanes.h"

typedef struct Runner Runner;
typedef struct Block Block;
typedef struct Warp Warp;
typedef struct Op Op;

// See vm/simt/step.h.
typedef bool Executor(Runner *runner, Warp *warp, const Op *op, LaneMask acting);

typedef enum {
    KIND_LOAD,
    KIND_STORE,
    KIND_ATOMIC,
    KIND_COMPUTE,         // Its lane function is all that it does.
    KIND_CHECKED_COMPUTE, // The same, once its operands are known not to fault, or are extended.
    KIND_BRANCH,
    KIND_OTHER,
    // One of these follows each function. Neither is an instruction of the program.
    KIND_KERNEL_END,
    KIND_FUNCTION_END,
} OpKind;

// Which of the timing model's rules an instruction follows.
typedef enum { TIMED_ARITHMETIC, TIMED_SHUFFLE, TIMED_ACCESS, TIMED_CONTROL, TIMED_SERIAL } TimedAs;

enum { USUAL_AWAITED = 2 };

// For vm/fastpath/ alone: how a team of warps does an instruction together. See team/values.h
// there.
typedef struct Values Values;
typedef struct TeamMask TeamMask;
typedef void TeamComputer(Values *values, const Op *op, const TeamMask *acting);
typedef struct {
    TeamComputer *compute; // NULL for ordinary arithmetic on words.
    ScalarFunction *scalar;
    TestFunction *test;
    uint8_t route, rule;   // A Route, and an OffsetRule.
    uint8_t words[3];      // Of each source, or of an address's base and index.
    uint8_t signed_words;  // A bit for each of those whose one word is extended with its sign,
    uint8_t passed;        // and for each whose offsets are the result's, if no other has any.
    bool gives_truth : 1;  // It is a comparison or logic whose result will probably be a guard.
    bool begins_batch : 1; // Warps must be gathered again before it.
} TeamOp;

struct Op {
    LaneFunction *compute; // What it computes in each lane, if anything.
    Executor *execute;
    RowRef d, a, b, c; // The destination and the sources.
    uint8_t kind;      // An OpKind.
    bool needs_setup;  // It has a guard or reads smClock.
    bool reads_clock : 1;
    bool polls : 1;       // It is of the kind with which one warp waits for another.
    bool syncs : 1;       // It has .sync, and so a member mask.
    bool is_volatile : 1; // It is a load that goes past L1.
    bool commutes : 1;    // For vm/fastpath/: an atomic whose order among its like cannot matter.
    uint8_t access_bytes, scale_shift;
    bool only_computes; // It computes a result in every active lane, and can do nothing else.
    uint16_t flops;

    RowRef guard;        // Its guard predicate; a row of zeros, negated, if it has none.
    LaneMask guard_flip; // The lanes that act are those where the guard is non-zero, xor this.
    uint32_t index;      // Its place in the program's code.
    RowRef base;         // An address is base + (scaled << scale_shift) + offset.
    union {
        RowRef scaled, mask; // An address's index, or a member mask.
    };
    uint32_t offset;

    // For the timing model. Registers go by their scoreboard_entry; 0 stands for none.
    uint32_t busy,
        latency; // The cycles until its unit is free again, and until its result is there.
    uint16_t awaited[USUAL_AWAITED]; // Those that it may wait for. Few have `more_awaited`.
    uint16_t more_awaited_count;
    uint16_t result; // The first register that it writes.
    uint8_t result_words;
    uint8_t unit, timed_as; // A Unit (int, f32, f64, sfu, branch, tensor or memory), and a TimedAs.
    bool pauses;            // The warp waits out its latency, as after a branch.

    uint32_t function;
    uint64_t rows_soon;      // Of the warp's first 64 rows, those that it and the next few name.
    const Op *target;        // Of a branch, or of a call by name.
    const Op *reconverge_at; // NULL if its arms meet only at the function's end.
    const Instruction *instruction;
    uint64_t a64_offset; // Under .a64, `offset` and `scale_shift` give only the address's low word.
    Extender *extend;    // NULL unless it computes, and .a64 extends a source.
    const uint16_t *more_awaited;
    const RowRef *arguments; // Of a print.
    TeamOp team;
};

static inline bool op_touches_memory(const Op *op) {
    return op->kind <= KIND_ATOMIC;
}

static inline bool op_is_end(const Op *op) {
    return op->kind == KIND_KERNEL_END || op->kind == KIND_FUNCTION_END;
}

// For one warp, if the instruction extends no source.
static inline void op_compute_plain(const Op *op, const RowTable *table, const LaneMask *lanes) {
    op->compute(result_row(table, op->d), row_at(table, op->a), row_at(table, op->b),
                row_at(table, op->c), lanes, &one_warp);
}

static inline void op_compute(const Op *op, const RowTable *table, LaneMask lanes) {
    if (op->kind != KIND_COMPUTE && op->extend)
        op->extend(
            op->instruction, op->compute, result_row(table, op->d),
            (const Row *[]){row_at(table, op->a), row_at(table, op->b), row_at(table, op->c)},
            &lanes, &one_warp);
    else
        op_compute_plain(op, table, &lanes);
}

static inline uint64_t a64_extend(A64 a64, Slot slot, uint32_t value) {
    return a64_is_signed(a64, slot) ? (uint64_t)(int32_t)value : value;
}

// The address that a lane asks for in an access with .a64, from the values of its base and index.
static inline uint64_t op_address_64(const Op *op, uint64_t base, uint64_t index) {
    const Instruction *instruction = op->instruction;
    A64 a64 = instruction->a64;
    if (instruction->operands[SLOT_BASE].words != 2)
        base = a64_extend(a64, SLOT_BASE, (uint32_t)base);
    if (instruction->operands[SLOT_INDEX].words != 2)
        index =
            a64_extend(a64, SLOT_INDEX, ((uint32_t)index << a64.index_shift) + a64.index_addend);
    return base + (index << instruction->scale_shift) + op->a64_offset;
}

static inline unsigned scoreboard_entry(unsigned register_number) {
    return register_number == REGISTER_SP ? 1 : 2 + register_number;
}

typedef struct {
    const Program *program;
    Op *ops;
    SimdLevel level;
    Row *launch_rows;
    // Only the read-only registers that the program uses have rows. A warp has its numbered
    // registers besides what is counted here.
    uint32_t row_counts[ROW_KINDS];
    RowRef special_rows[SPECIAL_COUNT], sp_row;
    uint32_t specials; // A bit for each that the program uses.
    unsigned units;    // A bit for each that the timing model sends an instruction to.
    bool prints;       // It has a print instruction.
} Code;

// This leaves `execute` for the model to choose, and its costs and waits for vm/timing/.
Code *code_decode(Pool *pool, const Program *program, SimdLevel level);
// Fills in the arguments and the shape of a launch.
void code_bind_launch(const Code *code, const Launch *launch);

// An instruction of a function, or its end. The end markers of earlier functions displace it.
static inline const Op *code_op(const Code *code, uint32_t function, uint32_t instruction) {
    return &code->ops[instruction + function];
}

static inline const Op *code_entry(const Code *code, uint32_t function) {
    return code_op(code, function, code->program->functions.items[function].first);
}

static inline size_t code_op_count(const Code *code) {
    return code->program->code.count + code->program->functions.count;
}

static inline RowRef code_register_row(const Code *code, unsigned number) {
    return number == REGISTER_SP ? code->sp_row
                                 : row_ref(ROWS_WARP, code->row_counts[ROWS_WARP] + number);
}

// One lane stands for all where an operand is the same in each.
static inline LaneMask lanes_to_look_at(RowRef operand, LaneMask acting) {
    return same_in_all_lanes(operand) ? acting & -acting : acting;
}

#endif
