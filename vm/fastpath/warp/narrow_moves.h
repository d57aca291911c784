// One warp's accesses of a word or less, whose lanes are all in one array, for files named
// *.simd.c.
#ifndef VM_FASTPATH_WARP_NARROW_MOVES_H
#define VM_FASTPATH_WARP_NARROW_MOVES_H

#include "vm/fastpath/warp/lane_moves.h"
#include "vm/simt/step.h"

// These are compiled for each size, so that a lane takes one of the host's loads or stores.
ALWAYS_INLINE void load_pieces(const Access *access, unsigned bytes, Row *d) {
    const uint8_t *memory = access->memory;
    int64_t first = access->first;
    FOR_EACH_LANE (lane, access->mask)
        d->lane[lane] = read_piece(memory + (access->address.lane[lane] - first), bytes);
}

ALWAYS_INLINE void store_pieces(const Access *access, unsigned bytes, const Row *a) {
    uint8_t *memory = access->memory;
    int64_t first = access->first;
    FOR_EACH_LANE (lane, access->mask)
        write_piece(memory + (access->address.lane[lane] - first), bytes, a->lane[lane]);
}

static inline void load_narrow(const Access *access, const Instruction *instruction, Row *d) {
    if (access->bytes == 1)
        load_pieces(access, 1, d);
    else
        load_pieces(access, 2, d);
    access_extend(instruction, access->mask, d);
}

static inline void before_write(const GlobalMemory *globals, const Access *access) {
    uint32_t known_bytes = access->consecutive ? WARP_LANES * access->bytes : access->bytes;
    if (access->lanes[SPACE_GLOBAL] && global_before_span(globals, access->first, known_bytes) &&
        !access->consecutive)
        global_before_write(globals, &access->address, access->mask, access->bytes);
}

static inline void store_in_one_array(const GlobalMemory *globals, const Access *access,
                                      const Row *a) {
    before_write(globals, access);
    if (access->bytes == 4 && access->consecutive)
        memcpy(access->memory, a, sizeof *a);
    else if (access->bytes == 4)
        store_pieces(access, 4, a);
    else if (access->bytes == 2)
        store_pieces(access, 2, a);
    else
        store_pieces(access, 1, a);
}

// For an atomic on words.
static inline void update_in_one_array(const Warp *warp, const Op *op, const Access *access,
                                       const Row *a, const Row *b, bool among_threads) {
    bool is_global = access->lanes[SPACE_GLOBAL];
    if (warp->block->runner->observers->count > 0)
        warp_announce_atomic(warp, op, access, access->mask);
    before_write(warp->memory.globals, access);
    uint32_t start =
        is_global ? region_before(warp->memory.globals, access->first)->address : ADDRESS_SHARED;
    Row places;
    FOR_EACH_VECTOR (at)
        vector_store(&places.lane[at], vector_load(&access->address.lane[at]) - start);
    update_words(op, &(Update){access->memory - (access->first - start), &places, a, b,
                               warp_row(warp, op->d), access->mask, is_global,
                               is_global && among_threads});
}

#endif
