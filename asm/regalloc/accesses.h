// Where each word of each name is read and written, and in which lanes.
#ifndef ASM_REGALLOC_ACCESSES_H
#define ASM_REGALLOC_ACCESSES_H

#include "asm/regalloc/allocator.h"

// Which lanes: none, all, or those in which one value of a guard is non-zero (an even number) or
// zero (the odd number after it). Flipping the low bit gives the other lanes.
typedef uint32_t LaneGroup;
enum { NO_LANES, ALL_LANES };

typedef struct {
    uint32_t point;
    LaneGroup lanes;
    bool writes;
} Access;

typedef VEC(Access) Accesses;

// One word of one name.
typedef struct {
    Accesses accesses;
    LaneGroup as_guard; // The lanes in which its latest value is non-zero.
    bool is_parameter;
} Word;

typedef struct {
    Word *words;
    uint32_t *first_word; // For each value.
} WordTable;

// It also gives each value its weight, its loop depth and the extent of its accesses.
WordTable list_accesses(Allocator *allocator);

#endif
