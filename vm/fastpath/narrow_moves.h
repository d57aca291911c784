// Loads and stores of a word or less, whose lanes are all in one array.
#ifndef VM_FASTPATH_NARROW_MOVES_H
#define VM_FASTPATH_NARROW_MOVES_H

#include "vm/memory/access.h"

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

static inline void store_in_one_array(const GlobalMemory *globals, const Access *access,
                                      const Row *a) {
    uint32_t known_bytes = access->consecutive ? WARP_LANES * access->bytes : access->bytes;
    if (access->lanes[SPACE_GLOBAL] && global_before_span(globals, access->first, known_bytes) &&
        !access->consecutive)
        global_before_write(globals, &access->address, access->mask, access->bytes);
    if (access->bytes == 4 && access->consecutive)
        memcpy(access->memory, a, sizeof *a);
    else if (access->bytes == 4)
        store_pieces(access, 4, a);
    else if (access->bytes == 2)
        store_pieces(access, 2, a);
    else
        store_pieces(access, 1, a);
}

#endif
