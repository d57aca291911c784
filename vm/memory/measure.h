// What an access costs in each of the three spaces.
#ifndef VM_MEMORY_MEASURE_H
#define VM_MEMORY_MEASURE_H

#include "vm/memory/bank_conflicts.h"
#include "vm/memory/coalescing.h"

// Works out the sectors and bank conflicts of an access whose lanes have been sorted into spaces.
// Only a timed run needs the list of its lines.
static inline void access_measure(Access *access, const Machine *machine, bool is_timed) {
    const Row *address = &access->address;
    LaneMask shared = access->lanes[SPACE_SHARED], global = access->lanes[SPACE_GLOBAL];
    unsigned banks = (unsigned)machine->shared.banks;
    if (shared)
        access->shared_passes =
            bank_conflict_passes(address, shared, access->bytes, banks, access->kind);
    if (global) {
        access->global_sectors = count_global_sectors(address, global);
        access->line_count = is_timed ? coalesce_global(address, global, access->lines) : 0;
        if (is_timed && machine->l1_lines_per_pass > 0)
            access->l1_bank_passes =
                bank_conflict_passes(address, global, access->bytes, banks, REQUEST_LOAD);
    }
    if (access->lanes[SPACE_LOCAL]) {
        LineUse *lines = access->lines + access->line_count;
        access->local_sectors =
            count_local_sectors(address, access->lanes[SPACE_LOCAL], access->bytes);
        access->local_line_count =
            is_timed ? coalesce_local(address, access->lanes[SPACE_LOCAL], access->bytes, lines)
                     : 0;
    }
}

#endif
