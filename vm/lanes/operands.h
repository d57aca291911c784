// Where an instruction's operands are. Every one is a row, so each operation is written once.
#ifndef VM_LANES_OPERANDS_H
#define VM_LANES_OPERANDS_H

#include "vm/lanes/row.h"

// The kinds of row, by who shares them.
typedef enum {
    ROWS_WARP,    // Registers.
    ROWS_THREADS, // threadIdx and the like, which are the same for warp n of every block.
    ROWS_BLOCK,   // blockIdx and the like.
    ROWS_LAUNCH,  // Constants, arguments and the launch's shape.
    ROW_KINDS
} RowKind;

// Where one warp finds the first row of each kind.
typedef struct {
    Row *first[ROW_KINDS];
} RowTable;

typedef struct {
    uint32_t kind;
    uint32_t offset; // In bytes.
} RowRef;

static inline RowRef row_ref(RowKind kind, size_t row) {
    return (RowRef){kind, (uint32_t)(row * sizeof(Row))};
}

static inline Row *row_at(const RowTable *table, RowRef ref) {
    return row_after(table->first[ref.kind], ref.offset);
}

// A destination is always a register, which saves looking up its kind.
static inline Row *result_row(const RowTable *table, RowRef ref) {
    return row_at(table, (RowRef){ROWS_WARP, ref.offset});
}

// Where an operand is in the first of some warps, and the bytes from there to the next warp's.
typedef struct {
    const Row *first;
    size_t stride;
} SourceRows;

ALWAYS_INLINE Row *in_warp(SourceRows rows, size_t warp) {
    return row_after(rows.first, warp * rows.stride);
}

static inline bool same_in_all_lanes(RowRef ref) {
    return ref.kind >= ROWS_BLOCK;
}

#endif
