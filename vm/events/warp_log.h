// What is noted about a warp for the user's sake, and is no part of a GPU.
#ifndef VM_EVENTS_WARP_LOG_H
#define VM_EVENTS_WARP_LOG_H

#include "vm/events/fault.h"

// An instruction that sent `part` of the lanes in `whole` their own way.
typedef struct {
    uint32_t instruction;
    LaneMask whole, part;
} Split;

typedef struct {
    Text output;            // Printed since the last barrier.
    VEC(Split) splits;      // Those that still explain why lanes are apart. They use output's pool.
    uint64_t charged_bytes; // Its part of the memory limit,
    uint32_t charged_depth; // which covers calls up to this deep.
} WarpLog;

// The output of a block that has ended, waiting for the blocks before it.
typedef struct {
    uint64_t block;
    Text text;
} BlockOutput;

// False, with nothing taken, if the budget has too few bytes left.
static inline bool log_charge(WarpLog *log, Budget *budget, uint64_t bytes) {
    if (bytes > budget->memory)
        return false;
    budget->memory -= bytes;
    log->charged_bytes += bytes;
    return true;
}

// Gives back all that the warp was charged. False if that was nothing.
static inline bool log_refund(WarpLog *log, Budget *budget) {
    if (log->charged_bytes == 0)
        return false;
    budget->memory += log->charged_bytes;
    log->charged_bytes = log->charged_depth = 0;
    return true;
}

static inline void log_move_output(WarpLog *log, Text *to) {
    if (log->output.length > 0) {
        text_append(to, log->output.bytes, log->output.length);
        text_truncate(&log->output, 0);
    }
}

void log_split(WarpLog *log, Split split, LaneMask live);
// The instruction that last parted two lanes, or NO_INDEX.
uint32_t log_split_between(const WarpLog *log, unsigned one, unsigned other);

// Adds what one lane of a `print` says to the output. `peek` reads a byte of a %s string, and gives
// false if it is unmapped. Gives FAULT_NONE, or else a fault, with nothing added.
typedef bool Peeker(const Warp *warp, unsigned lane, uint32_t address, uint8_t *byte);
typedef struct {
    const Warp *warp;
    const RowTable *rows;
    Peeker *peek;
    Budget *budget;
    uint32_t bad_address; // Set for FAULT_STRING.
} Printer;
FaultKind log_print(WarpLog *log, Printer *printer, const Op *op, unsigned lane);

#endif
