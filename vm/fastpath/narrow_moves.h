// Loads and stores of a word or less, whose lanes are all in one array.
#ifndef VM_FASTPATH_NARROW_MOVES_H
#define VM_FASTPATH_NARROW_MOVES_H

#include "vm/memory/access.h"

// It is compiled for each size, so that a lane takes one of the host's loads or stores.
ALWAYS_INLINE void move_pieces(const Access *access, unsigned bytes, Row *loaded,
                               const Row *stored) {
    uint8_t *memory = access->memory;
    int64_t first = access->first;
    FOR_EACH_LANE (lane, access->mask) {
        uint8_t *piece = memory + (access->address.lane[lane] - first);
        if (loaded)
            loaded->lane[lane] = read_piece(piece, bytes);
        else
            write_piece(piece, bytes, stored->lane[lane]);
    }
}

static inline void load_narrow(const Access *access, const Instruction *instruction, Row *d) {
    if (access->bytes == 1)
        move_pieces(access, 1, d, NULL);
    else
        move_pieces(access, 2, d, NULL);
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
        move_pieces(access, 4, NULL, a);
    else if (access->bytes == 2)
        move_pieces(access, 2, NULL, a);
    else
        move_pieces(access, 1, NULL, a);
}

#endif
