// Moving a word for each lane of a known pattern, for files named *.simd.c.
#ifndef VM_FASTPATH_WARP_WORD_MOVES_H
#define VM_FASTPATH_WARP_WORD_MOVES_H

#include "vm/fastpath/warp/pattern.h"
#include "vm/lanes/vector.h"

// After a warp's run of so many bytes, later warps will probably want what follows.
ALWAYS_INLINE void prefetch_following(const uint8_t *memory, size_t bytes) {
    enum { WARPS_AHEAD = 8 };
    __builtin_prefetch(memory + WARPS_AHEAD * bytes);
    __builtin_prefetch(memory + WARPS_AHEAD * bytes + HOST_LINE_BYTES);
}

ALWAYS_INLINE uint8_t *shared_memory_at(const Warp *warp, uint32_t first) {
    return warp->block->shared + (first - ADDRESS_SHARED);
}

#if VECTOR_LANES > 4
// One group's words of a compact pattern.
ALWAYS_INLINE VectorU32 pick_vector(const uint8_t *memory, const Pattern *pattern, unsigned first) {
    VectorU32 words = vector_load(memory + pattern->group_low[first / VECTOR_LANES]);
    VectorU32 picks = vector_load(&pattern->picks.lane[first]);
#if VECTOR_LANES == 16
    return (VectorU32)_mm512_permutexvar_epi32((__m512i)picks, (__m512i)words);
#else
    return (VectorU32)_mm256_permutevar8x32_epi32((__m256i)words, (__m256i)picks);
#endif
}
#endif

// Reads the word at each lane's offset from `memory`.
ALWAYS_INLINE void gather_words(Row *row, const uint8_t *memory, const Pattern *pattern,
                                Spread spread, LaneMask acting) {
    if (spread == SPREAD_ROW) {
        row_merge(row, memory, ALL_LANES);
        return;
    }
#if VECTOR_LANES > 4
    if (spread == SPREAD_COMPACT) {
        VectorU32 words[ROW_VECTORS];
        FOR_EACH_VECTOR (at)
            words[at / VECTOR_LANES] = pick_vector(memory, pattern, at);
        row_write(row, words, acting);
        return;
    }
#endif
    if (acting == ALL_LANES) {
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < WARP_LANES; lane++)
            memcpy(&row->lane[lane], memory + (int32_t)pattern->access.address.lane[lane], 4);
    } else {
        FOR_EACH_LANE (lane, acting)
            memcpy(&row->lane[lane], memory + (int32_t)pattern->access.address.lane[lane], 4);
    }
}

ALWAYS_INLINE void scatter_words(uint8_t *memory, const Row *row, const Pattern *pattern,
                                 Spread spread, LaneMask acting) {
    if (spread == SPREAD_ROW) {
        FOR_EACH_VECTOR (at)
            vector_store(memory + 4 * at, vector_load(&row->lane[at]));
        return;
    }
    FOR_EACH_LANE (lane, acting)
        memcpy(memory + (int32_t)pattern->access.address.lane[lane], &row->lane[lane], 4);
}

ALWAYS_INLINE Row *moved_rows(const Warp *warp, const Op *op, OpKind kind) {
    return kind == KIND_LOAD ? result_row(&warp->rows, op->d) : warp_row(warp, op->a);
}

ALWAYS_INLINE void move_word(OpKind kind, Row *row, uint8_t *memory, const Pattern *pattern,
                             Spread spread, LaneMask acting) {
    if (kind == KIND_LOAD)
        gather_words(row, memory, pattern, spread, acting);
    else
        scatter_words(memory, row, pattern, spread, acting);
}

ALWAYS_INLINE void move_stack_word(OpKind kind, Row *row, Row *stack, LaneMask acting) {
    row_merge(kind == KIND_LOAD ? row : stack, kind == KIND_LOAD ? stack : row, acting);
}

#endif
