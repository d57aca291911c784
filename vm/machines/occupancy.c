// How many blocks fit an SM at once, and what stops one more.
#include "support/arith.h"
#include "vm/machines/machine.h"

#include <inttypes.h>

// What one block takes of its SM, after rounding to the sizes in which things are given out.
typedef struct {
    uint64_t warps, registers_per_warp, shared_bytes;
} Footprint;

// A warp's registers all lie in one part of the register file, so each part wastes its remainder.
static uint64_t warps_with_registers(const Machine *machine, Footprint block) {
    uint64_t parts = machine->sm.register_parts;
    return machine->sm.registers / parts / block.registers_per_warp * parts;
}

static const char *register_limit(Pool *pool, const Machine *machine, Footprint block) {
    Text text = {.pool = pool};
    text_printf(&text, "registers: a block takes %" PRIu64 " and an SM has %" PRIu64,
                block.warps * block.registers_per_warp, machine->sm.registers);
    if (machine->sm.register_parts > 1)
        text_printf(&text, ", in %" PRIu64 " parts that hold %" PRIu64 " such warps in all",
                    machine->sm.register_parts, warps_with_registers(machine, block));
    return text_string(&text);
}

static const char *shared_limit(Pool *pool, const Machine *machine, Footprint block,
                                uint64_t asked) {
    Text text = {.pool = pool};
    text_printf(&text, "shared memory: a block takes %" PRIu64 " bytes", block.shared_bytes);
    if (block.shared_bytes != asked)
        text_printf(&text, " (it asks for %" PRIu64 ")", asked);
    text_printf(&text, " and an SM has %" PRIu64, machine->sm.shared_bytes);
    return text_string(&text);
}

// Where L1 and shared memory are one store, shared memory gets the least size on offer that is
// enough, and L1 gets the rest.
static uint64_t l1_beside(const Machine *machine, uint64_t shared_bytes) {
    const Carveouts *sizes = &machine->carveouts;
    uint64_t taken = sizes->count > 0 ? shared_bytes : 0;
    for (size_t i = sizes->count; i-- > 0 && sizes->kib[i] * 1024 >= shared_bytes;)
        taken = sizes->kib[i] * 1024;
    return machine->l1.bytes - min_u64(taken, machine->l1.bytes);
}

Occupancy machine_occupancy(Pool *pool, const Machine *machine, uint32_t threads,
                            uint32_t registers, uint64_t shared_bytes) {
    Footprint block = {
        .warps = max_u64(divide_up(threads, WARP_LANES), 1),
        .registers_per_warp =
            round_up((uint64_t)registers * WARP_LANES, machine->sm.register_granule),
        .shared_bytes = round_up(min_u64(shared_bytes, INT64_MAX) + machine->sm.shared_reserved,
                                 machine->sm.shared_granule),
    };
    Occupancy fit = {
        .by_warps = machine->sm.max_warps / block.warps,
        .by_registers =
            registers > 0 ? warps_with_registers(machine, block) / block.warps : UINT32_MAX,
        .by_shared =
            block.shared_bytes > 0 ? machine->sm.shared_bytes / block.shared_bytes : UINT32_MAX,
    };
    bool over_block_limit =
        machine->sm.shared_per_block > 0 && shared_bytes > machine->sm.shared_per_block;
    if (over_block_limit)
        fit.by_shared = 0;
    fit.blocks_per_sm = min_u64(min_u64(fit.by_warps, machine->sm.max_blocks),
                                min_u64(fit.by_registers, fit.by_shared));
    fit.l1_bytes = l1_beside(machine, fit.blocks_per_sm * block.shared_bytes);

    if (fit.blocks_per_sm == fit.by_warps)
        fit.limit = pool_printf(pool, "warps: a block has %" PRIu64 " and an SM holds %" PRIu64,
                                block.warps, machine->sm.max_warps);
    else if (fit.blocks_per_sm == machine->sm.max_blocks)
        fit.limit = pool_printf(pool, "blocks: an SM holds %" PRIu64, machine->sm.max_blocks);
    else if (fit.blocks_per_sm == fit.by_registers)
        fit.limit = register_limit(pool, machine, block);
    else if (over_block_limit)
        fit.limit = pool_printf(
            pool, "shared memory: a block asks for %" PRIu64 " bytes and may have %" PRIu64,
            shared_bytes, machine->sm.shared_per_block);
    else
        fit.limit = shared_limit(pool, machine, block, shared_bytes);
    return fit;
}
