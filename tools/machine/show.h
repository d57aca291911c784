// The two forms in which `simt machine` shows a machine: for a person (show.c), and as JSON.
#ifndef TOOLS_MACHINE_SHOW_H
#define TOOLS_MACHINE_SHOW_H

#include "vm/machines/machine.h"

// A block that the user asked about, and how many like it fit an SM.
typedef struct {
    uint32_t threads, registers;
    uint64_t shared_bytes;
    Occupancy fit;
    uint64_t warps_per_sm;
    double occupancy; // Those warps' share of what an SM can hold.
} BlockQuery;

void machine_show(const Machine *machine, Text *out);
void machine_show_block(const Machine *machine, const BlockQuery *block, Text *out);

// `block` may be NULL.
void machine_write_json(const Machine *machine, const BlockQuery *block, Text *out);
void machine_list_json(const Machine *machines, size_t count, Text *out);

#endif
