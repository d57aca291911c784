// Atomics whose lanes are anywhere in one array, for files named *.simd.c.
#ifndef VM_FASTPATH_WARP_LANE_MOVES_H
#define VM_FASTPATH_WARP_LANE_MOVES_H

#include "vm/lanes/atomic.h"
#include "vm/lanes/vector.h"
#include "vm/memory/access.h"

// Hosts are limited by how many loads they can do, so this takes two lanes' words in one.
ALWAYS_INLINE uint32_t word_of_pair(const Row *row, unsigned lane) {
    uint64_t pair;
    memcpy(&pair, &row->lane[lane & ~1U], sizeof pair);
    return (uint32_t)(pair >> lane % 2 * 32);
}

// An atomic on a word in each lane.
typedef struct {
    uint8_t *memory;
    const Row *places, *a, *b;
    Row *d; // NULL if nothing wants the old values.
    LaneMask lanes;
    bool is_global;
    bool among_threads; // Other host threads may be at the same words.
} Update;

// Gives the old value.
ALWAYS_INLINE uint32_t update_word(const Update *update, const Instruction *instruction,
                                   uint32_t place, uint32_t a, uint32_t b) {
    uint32_t *word = (uint32_t *)(update->memory + place);
    uint32_t old = update->among_threads ? __atomic_load_n(word, __ATOMIC_RELAXED) : *word;
    if (!update->among_threads)
        *word = (uint32_t)atomic_result(instruction, update->is_global, old, a, b);
    else
        while (!__atomic_compare_exchange_n(word, &old,
                                            (uint32_t)atomic_result(instruction, true, old, a, b),
                                            true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
            continue;
    return old;
}

ALWAYS_INLINE void update_each_lane(const Update *update, const Instruction *instruction) {
    Row unwanted, *d = update->d ? update->d : &unwanted;
    FOR_EACH_LANE (lane, update->lanes)
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an atomic has both rows.
        d->lane[lane] = update_word(update, instruction, update->places->lane[lane],
                                    update->a->lane[lane], update->b->lane[lane]);
}

ALWAYS_INLINE void update_all_lanes(const Update *update, const Instruction *instruction,
                                    bool wants_old, bool a_is_uniform) {
    const uint32_t first = update->a->lane[0];
    UNROLLED_FOR (unsigned lane = 0; lane < WARP_LANES; lane += 2) {
        const uint32_t places[] = {word_of_pair(update->places, lane),
                                   word_of_pair(update->places, lane + 1)};
        const uint32_t a[] = {word_of_pair(update->a, lane), word_of_pair(update->a, lane + 1)};
        UNROLLED_FOR (unsigned i = 0; i < 2; i++) {
            const uint32_t old =
                update_word(update, instruction, places[i], a_is_uniform ? first : a[i], 0);
            if (wants_old)
                update->d->lane[lane + i] = old;
        }
    }
}

ALWAYS_INLINE bool is_uniform_row(const Row *row) {
    VectorU32 differences = {0};
    FOR_EACH_VECTOR (at)
        differences |= vector_load(&row->lane[at]) ^ row->lane[0];
    return !vector_any(differences);
}

// Additions are much the commonest, and get loops of their own.
ALWAYS_INLINE void update_words(const Op *op, const Update *given) {
    static const Instruction add = {.opcode = OP_ATOM_ADD, .type = TYPE_U32};
    const Instruction *instruction = op->instruction;
    const Update update = *given; // No store can change this copy.
    if (instruction->type == TYPE_F32)
        update_each_lane(&update,
                         &(Instruction){.type = TYPE_F32, .flushes = instruction->flushes});
    else if (instruction->opcode != OP_ATOM_ADD)
        update_each_lane(&update, instruction);
    else if (given->among_threads | (given->lanes != ALL_LANES))
        update_each_lane(&update, &add);
    else if (update.d)
        update_all_lanes(&update, &add, true, false);
    else if (is_uniform_row(update.a))
        update_all_lanes(&update, &add, false, true);
    else
        update_all_lanes(&update, &add, false, false);
}

#endif
