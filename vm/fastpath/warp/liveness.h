// Which registers a thread may still read.
#ifndef VM_FASTPATH_WARP_LIVENESS_H
#define VM_FASTPATH_WARP_LIVENESS_H

#include "vm/decode/op.h"

// A bit for each of a warp's ROWS_WARP.
typedef struct {
    uint64_t bits[(MAX_REGISTERS + 1) / 64];
} RowSet;

static inline void row_set_add(RowSet *set, size_t row) {
    set->bits[row / 64] |= UINT64_C(1) << row % 64;
}

static inline bool row_set_has(const RowSet *set, size_t row) {
    return set->bits[row / 64] >> row % 64 & 1;
}

// Those of the rows that a thread at `op` may read before it writes them. It looks only so far, and
// not into calls, so it may give too many.
RowSet live_rows(const Code *code, const Op *op, RowSet rows);

#endif
