#include "vm/exec/memory.h"

#include "support/arith.h"
#include "vm/exec/core.h"

Space space_of(const LaunchState *launch, uint32_t address, uint32_t bytes) {
    uint64_t end = (uint64_t)address + bytes;
    if (address >= ADDRESS_SHARED && end <= (uint64_t)ADDRESS_SHARED + launch->shared_extent)
        return SPACE_SHARED;
    if (address >= ADDRESS_STACK_TOP - launch->code->program->stack_bytes &&
        end <= ADDRESS_STACK_TOP)
        return SPACE_LOCAL;
    return global_bytes(launch->memory, address, bytes) ? SPACE_GLOBAL : SPACE_COUNT;
}

bool stack_reach(Warp *warp, uint32_t address, unsigned lane) {
    if (stack_row(warp, address))
        return true;
    // The table of pages is charged too, at a size that is the same on every host.
    uint32_t page = stack_page_of(address);
    uint64_t new_entries = page + 1 - min_u64(page + 1, warp->stack_pages.count);
    if (!warp_charge(warp, STACK_PAGE_ROWS * sizeof(Row) + 8 * new_entries, lane))
        return false;
    Pool *pool = warp->block->core->pool;
    while (warp->stack_pages.count <= page)
        VEC_PUSH(pool, &warp->stack_pages, NULL);
    warp->stack_pages.items[page] = NEW_ARRAY(pool, Row, STACK_PAGE_ROWS);
    return true;
}

void stack_release(Warp *warp) {
    VEC_FOR_EACH (page, &warp->stack_pages)
        pool_free(*page);
    pool_free(warp->stack_pages.items);
    warp->stack_pages.items = NULL;
    warp->stack_pages.count = warp->stack_pages.capacity = 0;
}

uint8_t *lane_byte(const Warp *warp, unsigned lane, uint32_t address) {
    const LaunchState *launch = warp->block->launch;
    switch (space_of(launch, address, 1)) {
    case SPACE_GLOBAL: return global_bytes(launch->memory, address, 1);
    case SPACE_SHARED: return warp->block->shared + (address - ADDRESS_SHARED);
    case SPACE_LOCAL: {
        Row *row = stack_row(warp, address);
        return row ? (uint8_t *)&row->lane[lane] + address % 4 : NULL;
    }
    default: return NULL;
    }
}

bool lane_peek(const Warp *warp, unsigned lane, uint32_t address, uint8_t *byte) {
    Space space = space_of(warp->block->launch, address, 1);
    const uint8_t *memory = lane_byte(warp, lane, address);
    *byte = memory ? *memory : 0;
    if (space == SPACE_GLOBAL && warp->block->core->pending)
        pending_overlay(warp->block->core->pending, address, 1, byte);
    return space != SPACE_COUNT;
}
