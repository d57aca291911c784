// Coalescing: lanes whose addresses fall in the same sector share one transfer. So 32 neighbouring
// words take 4 sectors of one line, while 32 scattered ones take 32 sectors of 32 lines.
#ifndef VM_MEMORY_COALESCING_H
#define VM_MEMORY_COALESCING_H

#include "vm/lanes/alike.h"
#include "vm/memory/access.h"

// The sectors of global memory that the lanes touch. Accesses are aligned, so each is in only one.
ALWAYS_INLINE unsigned count_global_sectors(const Row *address, LaneMask lanes) {
    Row sector = row_divided(address, SECTOR_BYTES);
    return count_distinct(&sector, lanes);
}

// The same for the stack. Its words are interleaved, so eight neighbouring lanes share a sector if
// they want the same word.
ALWAYS_INLINE unsigned count_local_sectors(const Row *address, LaneMask lanes, unsigned bytes) {
    Row sector;
    FOR_EACH_VECTOR (at)
        vector_store(&sector.lane[at], vector_load(&address->lane[at]) / 4 * LINE_SECTORS +
                                           vector_lane_numbers(at) / (SECTOR_BYTES / 4));
    return count_distinct(&sector, lanes) * ((bytes + 3) / 4);
}

#endif
